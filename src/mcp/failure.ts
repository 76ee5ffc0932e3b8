/** A call that has failed, as a result with its cause and remedy. */

import { inspect } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { VERSION } from '../core/version.ts';
import { secretsOf } from '../project/secrets.ts';
import { messageLines } from '../reports/plain.ts';
import { Secrets } from '../secrets/index.ts';

const KEPT_AT_EACH_END = 2000;
/** Remedies are worded for the command line. */
const IN_PLACE_OF_FLAGS: [RegExp, string][] = [
  [
    /--(?:start|url|reset|bin)\b/,
    'Here, these go under "app" in testbite.config.json, as "start", "url", "reset" and "bin".',
  ],
  [/--(?:test-command|runner|model|max-cost)\b/, 'Here, that goes in testbite.config.json.'],
  [/--(?:no-sandbox|allow-remote)\b/, 'Only the user may allow that, on the command line: ask them.'],
  [/--(?:all|base|tests|python|mode|spec|unit|page|openapi|until)\b/, 'Here, such a flag is an argument of the tool.'],
];

export async function failure(thrown: unknown, project: Project | undefined): Promise<CallToolResult> {
  const { cause, remedy } = problemOf(thrown);
  const secrets = (project && (await secretsOf(project).catch(() => undefined))) ?? new Secrets();
  // Masked first, since a secret that is cut is not recognised.
  const shown = (text: string): string => shortened(messageLines(secrets.redact(text)).join('\n'));
  const advice = [remedy, ...IN_PLACE_OF_FLAGS.flatMap(([flags, hint]) => (flags.test(remedy) ? hint : []))].join(' ');
  return { isError: true, content: [{ type: 'text', text: `${shown(cause)}\nNext: ${shown(advice)}` }] };
}

function problemOf(error: unknown): { cause: string; remedy: string } {
  if (error instanceof UserError) return error.problem;
  const { code, path } = Object(error) as NodeJS.ErrnoException;
  if (code === 'ENOENT') return { cause: `${path} went missing during the call.`, remedy: 'Call again.' };
  return {
    cause: `This is a bug in testbite ${VERSION} (Node.js ${process.version}).\n${inspect(error)}`,
    remedy: 'Tell the user, so that it can be reported.',
  };
}

function shortened(text: string): string {
  const over = text.length - 2 * KEPT_AT_EACH_END;
  if (over <= 0) return text;
  const gap = `[${over} characters are cut. The command line shows them.]`;
  return [text.slice(0, KEPT_AT_EACH_END), gap, text.slice(-KEPT_AT_EACH_END)].join('\n');
}
