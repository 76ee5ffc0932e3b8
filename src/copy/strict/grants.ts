/** How much of `sandbox.allow` a strict copy gets. */

import { homedir, tmpdir } from 'node:os';
import { basename, relative } from 'node:path';
import type { Allowance, Endpoint } from '../../core/allowance.ts';
import { realOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Grant } from '../../core/runner.ts';
import { SYSTEM } from '../../process/view.ts';
import { inheritedVariables } from '../environment.ts';
import { isSecret } from './secrets.ts';

/** `testbite` reads its own settings, and a model's key, from variables like these. */
const OF_A_PROVIDER =
  /^(?:TESTBITE_|GOOGLE_(?:API_KEY|GENERATIVE|APPLICATION_CREDENTIALS))|(?:^|_)(?:ANTHROPIC|CLAUDE|OPENAI|GEMINI|OLLAMA|OPENROUTER|GROQ|MISTRAL|DEEPSEEK|TOGETHER|FIREWORKS|XAI|COHERE|PERPLEXITY|HF|LLM|BEDROCK)(?:_|$)/i;
const SHORTEST_KEY = 16;
/** These name a login in the home folder, and come with its file. */
const LOGINS = ['PGPASSFILE', 'PGSERVICEFILE'];
const OF_THE_MACHINE = [...SYSTEM, '/run', '/var/run', '/var/tmp', '/dev', '/proc'];

export interface Grants {
  /** Left in the copy or shown outside it, whatever their names, and with their sockets. */
  opened: string[];
  writable: string[];
  ports: Endpoint[];
  /** Whether `sandbox.allow` can open no more servers. */
  isAlone?: boolean;
  env: Record<string, string>;
}

export const NO_GRANTS: Grants = { opened: [], writable: [], ports: [], env: {} };

export function grantsOf({ files, ports, variables }: Allowance, root: string, more: Grant = {}): Grants {
  // Such a folder would open all that the policy is there to hide.
  const closed = [root, homedir(), tmpdir(), '/tmp', '/run'].map((place) => realOf(place) ?? place);
  const opened = files.filter((path) => !closed.some((place) => isWithin(place, realOf(path) ?? path)));
  const inherited = inheritedVariables();
  const logins = LOGINS.filter((name) => opened.includes(inherited[name] ?? ''));
  return {
    opened,
    writable: opened.filter((path) => [path, realOf(path) ?? path].every((one) => isSafeToWrite(one, root))),
    ports: [...(more.isAlone ? [] : ports), ...(more.ports ?? [])],
    isAlone: more.isAlone,
    env: { ...variablesAmong(inherited, [...variables, ...logins]), ...more.env },
  };
}

/** A credential is there to be read, and so are the repository's records. */
function isSafeToWrite(path: string, root: string): boolean {
  const names = (isWithin(path, root) ? relative(root, path) : path).split('/');
  const isRecord = names.some((name) => name === '.testbite' || (name.startsWith('.') && isSecret(name, [])));
  return !isRecord && !isSecret(basename(path), []) && !OF_THE_MACHINE.some((place) => isWithin(place, path));
}

/** A provider's key gets in only by its whole name, also where another variable holds it. */
function variablesAmong(env: Record<string, string>, names: string[]): Record<string, string> {
  const patterns = names.map((name) => new RegExp(`^${name.replaceAll('*', '.*')}$`));
  const keys = Object.entries(env).flatMap(([name, value]) =>
    OF_A_PROVIDER.test(name) && /KEY|TOKEN/i.test(name) && value.length >= SHORTEST_KEY ? value : [],
  );
  const isMatched = (name: string, value: string): boolean =>
    patterns.some((pattern) => pattern.test(name)) &&
    !OF_A_PROVIDER.test(name) &&
    !keys.some((key) => value.includes(key));
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => names.includes(name) || isMatched(name, value)),
  );
}
