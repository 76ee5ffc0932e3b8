/** Reads the command line of a JavaScript runner. */

import { basename } from 'node:path';
import type { ScriptStep } from '../core/project.ts';

/** A flag that needs no value may still be given one. */
const SETTING = /^(?:(?:--bail|-b) \d+|--silent passed-only|(?:--update|-u) (?:all|new|none))$/;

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

function setsSwitch(flag: string, word: string): boolean {
  return /^(?:true|false)$/.test(word) || SETTING.test(`${flag} ${word}`);
}
