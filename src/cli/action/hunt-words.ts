/** The Action's `args` are written for `check`. This tells which of them go to `hunt` too. */

import { Command } from 'commander';
import { modesOf } from '../../jobs/hunt/modes.ts';
import { parseArguments } from '../arguments.ts';
import { defineCheck } from '../check-command.ts';
import { defineHunt, type HuntRequest } from '../hunt-command.ts';

/** `own` are the words for `hunt` alone. `needsCheck` says that `args` has a flag that only `check` would heed. */
export function huntWords(args: string[], own: string[]): { words: string[]; needsCheck: boolean } {
  const program = new Command();
  for (const define of [defineCheck, defineHunt]) define(program, () => {});
  const [ofCheck, ofHunt] = program.commands.map(({ options }) => new Map(options.map((one) => [one.long, one])));

  // A hunt that only tests a program from outside has no scope.
  const { options } = parseArguments(['hunt', ...own]) as HuntRequest;
  const takesScope = !(options.paths ?? options.all ?? options.base) && modesOf(options).inCode.length > 0;

  const words = [...own];
  let needsCheck = false;
  for (const rest = [...args]; rest.length > 0;) {
    const [name = ''] = rest[0]!.split('=');
    const given = rest.splice(0, ofCheck!.get(rest[0])?.required ? 2 : 1);
    const isScope = !name.startsWith('-') || name === '--all' || name === '--base';
    if (ofCheck!.has(name) && !ofHunt!.has(name)) needsCheck = true;
    else if (takesScope || !isScope) words.push(...given);
  }
  return { words, needsCheck };
}
