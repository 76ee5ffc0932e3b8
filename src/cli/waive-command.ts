/** The command line of `testbite waive`. */

import { type Command, Option } from 'commander';
import { usageError } from '../core/errors.ts';
import { isFindingId } from '../core/subject-key.ts';
import type { WaiveAction } from '../jobs/waive.ts';
import { pythonFlag, valued } from './flags.ts';
import type { Presentation } from './output.ts';
import { type OutputFlags, presentationOf } from './requests.ts';
import { parsePath, parseText } from './values.ts';

export interface WaiveRequest {
  command: 'waive';
  action: WaiveAction;
  python?: string;
  presentation: Presentation;
}

interface Flags extends OutputFlags {
  reason?: string;
  all?: boolean;
  remove?: boolean;
  prune?: boolean;
  move?: boolean;
  python?: string;
}

const EXAMPLES = `
Waivers are kept in .testbite/waivers.jsonl at the project's root. Commit that folder.

Examples:
  testbite waive 3f9a1c07be42 --reason "both branches give the same result"
  testbite waive --all
  testbite waive --remove 3f9a1c07be42
  testbite waive --prune
  testbite waive --move src/old.ts src/new.ts`;

export function defineWaive(program: Command, give: (request: WaiveRequest) => void): void {
  const actions = ['all', 'remove', 'prune', 'move'];
  const action = (name: string, help: string): Option => {
    const others = actions.filter((other) => other !== name);
    return new Option(`--${name}`, help).conflicts(name === 'all' ? others : [...others, 'reason']);
  };
  program
    .command('waive')
    .summary('accept survivors or findings, so that gates leave them out')
    .description(
      'Accept mutants that no test notices, or findings, with a reason. Gates leave them out until their code or requirement changes.',
    )
    .argument('[ids...]', 'the ids of mutants or findings, as a report shows them')
    .addHelpText('after', EXAMPLES)
    .addOption(valued('--reason <text>', 'why they are accepted (required with ids)', parseText))
    .addOption(
      action('all', 'waive every survived and uncovered mutant of the last report; after a hunt, its findings'),
    )
    .addOption(action('remove', 'remove the waivers of these ids'))
    .addOption(action('prune', 'remove the waivers whose code or requirement has changed or is gone'))
    .addOption(action('move', 'given two paths, carry waivers over to a renamed file or folder'))
    .addOption(pythonFlag())
    .option('--verbose', 'shorten no list')
    .option('--no-color', 'print no colours')
    .action((words: string[], flags: Flags) => {
      const presentation = presentationOf({ ...flags, format: 'text' });
      give({ command: 'waive', action: waiveAction(words, flags), python: flags.python, presentation });
    });
}

function waiveAction(words: string[], { reason, all, remove, prune, move }: Flags): WaiveAction {
  if (all || prune) {
    const flag = all ? '--all' : '--prune';
    if (words.length === 0) return all ? { kind: 'all', reason } : { kind: 'prune' };
    const narrow = all ? ' To waive all of one path, run `testbite check PATH` and then `testbite waive --all`.' : '';
    throw usageError(`${flag} takes no ids or paths, and got "${words[0]}".`, `Give ${flag} alone.${narrow}`);
  }
  if (move) {
    const [from, to, extra] = words.map((word) => parsePath(word, '--move'));
    if (from !== undefined && to !== undefined && extra === undefined) return { kind: 'move', from, to };
    throw usageError(
      `--move takes two paths, and got ${words.length}.`,
      'Give the old path and then the new: testbite waive --move src/old.ts src/new.ts',
    );
  }
  const ids = [...new Set(words.map(parseId))];
  if (ids.length === 0) {
    throw usageError(
      `No id says what to ${remove ? 'remove' : 'waive'}.`,
      remove
        ? 'Give the ids of waivers, or drop the stale ones with `testbite waive --prune`.'
        : 'Give the ids that `testbite check` shows, with --reason, or accept every survivor with --all.',
    );
  }
  if (remove) return { kind: 'remove', ids };
  if (reason !== undefined) return { kind: 'add', ids, reason };
  throw usageError(
    'A waiver needs a reason, for those who review it.',
    `Add one: testbite waive ${ids[0]} --reason "why no test needs to notice this"`,
  );
}

function parseId(word: string): string {
  if (/^[\da-f]{12}$/i.test(word) || isFindingId(word)) return word.toLowerCase();
  throw usageError(
    `"${word}" is not the id of a mutant, which is 12 of the characters 0-9 and a-f, nor of a finding, which is 8.`,
    '`testbite report --verbose` shows the ids of the last run. Put quotes around a reason of several words.',
  );
}
