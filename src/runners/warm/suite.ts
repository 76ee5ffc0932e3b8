/** The fast suite of a JavaScript runner, and what all of those need to read a test script. */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { ScriptStep } from '../../core/project.ts';
import type { Unsure } from '../../core/run.ts';
import type { Suite } from '../../core/runner.ts';
import type { Where } from '../runner.ts';
import { sharingSuite } from './sharing.ts';
import { HostStation, type Settings } from './station.ts';

export interface Installed {
  title: string;
  dir: string;
  version: string;
}

export function warmSuite(
  settings: Omit<Settings, 'dir' | 'original' | 'usualLeftovers'>,
  { project, dir, preparation, loader, unseenInputs }: Where,
): Suite {
  const all: Settings = {
    ...settings,
    dir,
    preparation,
    loader,
    unseenInputs,
    original: project.root,
    usualLeftovers: new Map(),
  };
  return sharingSuite(
    settings.runner,
    (copies, number) => new HostStation(preparation?.copyFrom(copies, number) ?? copies.make(number), all),
  );
}

export function findPackage(name: string, from: string): string | undefined {
  try {
    return dirname(createRequire(join(from, 'package.json')).resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}

/** The package is named as its title, in lower case. Throws a `UserError` when it is missing. */
export function installed(title: string, { project, dir }: Where): Installed {
  const found = findPackage(title.toLowerCase(), join(project.root, dir));
  if (!found) {
    throw usageError(
      `The tests run with ${title}, which is not installed in ${join(project.root, dir)}.`,
      "Install the project's dependencies (npm install, or your package manager's equivalent), then run testbite again.",
    );
  }
  const { version } = JSON.parse(readFileSync(join(found, 'package.json'), 'utf8')) as { version: string };
  return { title, dir: found, version };
}

/** The oldest of the `majors` is known only from `firstMinor` on. */
export function unknownVersion({ title, version }: Installed, majors: number[], firstMinor = 0): Unsure | undefined {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (majors.includes(major) && (major !== majors[0] || minor >= firstMinor)) return undefined;
  const oldest = firstMinor > 0 ? `${majors[0]}.${firstMinor}` : majors[0];
  return { unsure: `the fast runner knows ${title} ${oldest} to ${majors.at(-1)}, and this is ${version}` };
}

/** Reads `jest …` and `node --flag node_modules/jest/bin/jest.js …` alike. `program` matches the command's name. */
export function invocationOf(
  { argv = [] }: ScriptStep,
  program: RegExp,
): { nodeFlags: string[]; args: string[] } | undefined {
  const at =
    basename(argv[0] ?? '') === 'node'
      ? argv.findIndex((word) => /node_modules\/|\.bin\//.test(word) && !word.startsWith('-'))
      : 0;
  if (!program.test(basename(argv[at] ?? '').replace(/\.[cm]?js$/, ''))) return undefined;
  return { nodeFlags: argv.slice(1, at), args: argv.slice(at + 1) };
}

export interface Grammar {
  dropped: RegExp;
  /** How many of the words after a flag are its values. */
  values(flag: string): 0 | 1 | 'all';
}

/** Splits a runner's arguments into the flags to keep, with their values, and the other words. `kept` has both, in order. */
export function readArguments(given: string[], grammar: Grammar): Record<'flags' | 'words' | 'kept', string[]> {
  const found = { flags: [] as string[], words: [] as string[], kept: [] as string[] };
  const keep = (word: string, among: string[]): void => {
    among.push(word);
    found.kept.push(word);
  };
  let owner = '';
  let open: 0 | 1 | 'all' = 0;
  for (const [at, word] of given.entries()) {
    const isSetting = given[at - 1] === owner && !owner.includes('=') && setsSwitch(owner, word);
    if (word === '--') open = 0;
    else if (!word.startsWith('-') && open === 0 && !isSetting) keep(word, found.words);
    else {
      if (word.startsWith('-')) [owner, open] = [word, word.includes('=') ? 0 : grammar.values(word)];
      else if (open === 1) open = 0;
      if (!grammar.dropped.test(owner)) keep(word, found.flags);
    }
  }
  return found;
}

/** A flag that needs no value may still be given one. */
function setsSwitch(flag: string, word: string): boolean {
  return /^(?:true|false)$/.test(word) || (/^(?:--bail|-b)$/.test(flag) && /^\d+$/.test(word));
}
