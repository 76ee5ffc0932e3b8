/** The command line of `testbite review`. */

import { type Command, Option } from 'commander';
import { usageError } from '../core/errors.ts';
import { isFindingId } from '../core/subject-key.ts';
import type { ReviewOptions } from '../jobs/review/deeds.ts';
import { addOutputFlags, addRunFlags, valued } from './flags.ts';
import { type Presentation, refuseOverwriting } from './output.ts';
import { type OutputFlags, presentationOf } from './requests.ts';
import { parseText } from './values.ts';

interface Asked {
  list?: boolean;
  accept?: string[];
  drop?: string[];
  edit?: string;
  try?: string;
  /** A file, or `-` for stdin. */
  from?: string;
}

export interface ReviewRequest extends Asked {
  command: 'review';
  ids: string[];
  options: ReviewOptions;
  presentation: Presentation;
}

const EXAMPLES = `
In the place of ids, \`all\` means every passing test, and \`findings\` every finding.

Examples:
  testbite review                   go through them one by one; without a terminal, list them
  testbite review --accept all --drop 3f9a1c07
  testbite review --edit 3f9a1c07 --from better.txt
  testbite review --try 3f9a1c07    exit with 1 while that finding's test fails`;

export function defineReview(program: Command, give: (request: ReviewRequest) => void): void {
  const review = program
    .command('review')
    .summary('accept, edit or drop the tests that harden and hunt left waiting')
    .description('Go through the passing tests and findings that wait, and accept, edit or drop each.')
    .argument('[ids...]', 'show only these')
    .addHelpText('after', EXAMPLES)
    .addOption(new Option('--list', 'list them, also on a terminal').conflicts(['accept', 'drop', 'edit']))
    .option('--accept <ids...>', 'add these to the project; a finding, as an expected failure')
    .option('--drop <ids...>', 'forget these')
    .addOption(valued('--edit <id>', 'try a new text for this one', parseId).conflicts(['accept', 'drop']))
    .addOption(
      valued('--try <id>', 'run its test on the present code, and change nothing', parseId).conflicts([
        'list',
        'accept',
        'drop',
        'edit',
      ]),
    )
    .addOption(valued('--from <file>', 'that text (default: stdin, or on a terminal $VISUAL or $EDITOR)', parseText));
  addRunFlags(review)
    .option('--no-sandbox', 'try tests even where no sandbox can hold them')
    .option('--allow-remote', 'let --try reach an app that is not on loopback');
  addOutputFlags(review, 'show every mutant, and your edits');
  review.action((ids: string[]) => give(reviewRequest(ids, review.opts())));
}

function reviewRequest(words: string[], flags: Asked & ReviewOptions & OutputFlags): ReviewRequest {
  const { list, edit, from, tests, runner, testCommand, python, maxTime, sandbox, allowRemote, output = [] } = flags;
  const [ids = [], accept, drop] = [words, flags.accept, flags.drop].map((some) => some?.map(parseChoice));
  if (ids.length > 0 && (accept ?? drop ?? edit ?? flags.try) !== undefined)
    throw usageError(`Nothing says what to do with ${ids[0]}.`, 'Put each id after --accept, --drop or --edit.');
  const both = accept?.find((word) => drop?.includes(word));
  if (both !== undefined) throw usageError(`Both --accept and --drop have ${both}.`, 'Give it to one of them.');
  if (from !== undefined && edit === undefined)
    throw usageError('--from has the text for --edit, which is not given.', `For example: --edit ID --from ${from}`);
  if (from !== undefined) refuseOverwriting([from], output);
  const options = { tests, runner, testCommand, python, maxTime, sandbox, allowRemote };
  return {
    command: 'review',
    ids,
    list,
    accept,
    drop,
    edit,
    try: flags.try,
    from,
    options,
    presentation: presentationOf(flags),
  };
}

function parseChoice(word: string): string {
  return word === 'all' || word === 'findings' ? word : parseId(word);
}

function parseId(word: string): string {
  if (isFindingId(word)) return word.toLowerCase();
  throw usageError(
    `"${word}" is not the id of a test, which is 8 of the characters 0-9 and a-f.`,
    '`testbite review --list` shows the ids.',
  );
}
