/** The text of `review` on the tests that wait, and on one that was tried. */

import type { Listed, ReviewResult } from '../jobs/review.ts';
import type { Deed } from '../jobs/review/deeds.ts';
import { diff } from './diff.ts';
import { findingRows, row, unitWords } from './finding-rows.ts';
import { sceneLines } from './hunt-scene.ts';
import { messageLines, visible } from './plain.ts';
import { capped, hiddenNote, indent, page, paint, section, spaced, type TextOptions } from './style.ts';
import { place, plural } from './words.ts';

const MOST_KILLS = 3;
const READ = 'A kill shows that a test is sensitive, not that the behaviour is intended. Read each sentence.';
const UNPROVEN =
  'These passed against the running program, but faced no mutant: nothing shows that they would catch a bug.';
export const NOTHING_WAITS = 'Nothing waits for review. `testbite harden` and `testbite hunt` propose tests.';

export function waitingText({ waiting }: ReviewResult, options: TextOptions): string {
  if (waiting.length === 0) return page([[NOTHING_WAITS]]);
  const [tests, unproven, findings] = (['delivered', 'unproven', 'finding'] as const).map((kind) =>
    waiting.filter((item) => item.kind === kind).map((item) => itemLines(item, options)),
  ) as [string[][], string[][], string[][]];
  const steps = [
    [
      '--accept ID...',
      `add tests to the project; \`all\` is every ${unproven.length > 0 ? 'passing' : 'delivered'} test`,
    ],
    ['--edit ID --from FILE', 'try your own text in the place of one'],
    ['--drop ID...', 'forget them'],
    ...(findings.length > 0 ? [['--try ID', "run a finding's test on the present code"]] : []),
  ].map(([flags, help]) => `testbite review ${flags!.padEnd(22)} ${help}`);
  if (findings.length > 0) steps.push('An accepted finding is marked as an expected failure, until the code is fixed.');
  return page([
    section('Delivered', tests.length > 0 ? spaced([[paint('yellow', READ, options)], ...tests]) : [], options),
    section(
      'Unproven',
      unproven.length > 0 ? spaced([[paint('yellow', UNPROVEN, options)], ...unproven]) : [],
      options,
    ),
    section('Findings: these tests fail on the present code', spaced(findings), options),
    waiting.some(({ settled }) => settled === undefined) ? [leftLine(waiting)] : [],
    section('Next', steps, options),
  ]);
}

export function triedText({ deeds }: ReviewResult, options: TextOptions): string {
  const [{ item, action, reason, seen }] = deeds as [Deed];
  const { id, kind, sentence, text, hunted, outside } = item;
  const facts = [
    ...codeLines(text, options),
    ...findingRows({ requirement: hunted?.requirement, ...seen }, options),
    ...row('Failure', reason, options),
    ...sceneLines(seen?.scene, options),
  ];
  const advice =
    hunted?.acceptedIn !== undefined
      ? ' If the project has it as an expected failure, remove that mark.'
      : kind === 'finding' && outside
        ? ' The next hunt forgets the finding.'
        : kind === 'finding'
          ? ` To keep it as a test: testbite review --accept ${id}`
          : '';
  const verdict =
    action === 'fails'
      ? paint('red', 'It fails on the present code.', options)
      : paint('green', 'It passes on the present code.', options) + advice;
  return page([[`${paint('bold', id, options)}  ${visible(sentence)}`, ...indent(facts)], [verdict]]);
}

function huntedLines({ hunted, unit, outside, settled }: Listed, options: TextOptions): string[] {
  if (!hunted || !unit) return [];
  const { alike, isLapsed } = hunted;
  const remarks = [
    ...(isLapsed ? ['Its requirement has changed or is gone. Drop it, unless the test is still right.'] : []),
    ...(settled === undefined ? [] : messageLines(`It is ${settled}`)),
  ];
  return [
    ...row('Unit', unitWords(unit) + (outside ? ` (${outside.mode})` : ''), options),
    ...findingRows(hunted, options),
    ...sceneLines(hunted.scene, options),
    ...row('Also fails', alike.map(({ name }) => name).join('\n') || undefined, options),
    ...(options.verbose ? alike.flatMap(({ text }) => ['', ...codeLines(text, options)]) : []),
    ...remarks.map((line) => paint('yellow', line, options)),
  ];
}

export function itemLines(item: Listed, options: TextOptions): string[] {
  const { id, kind, file, sentence, text, mutants, failure, outdated, attempt, outside, isEdited } = item;
  const shown = kind === 'delivered' ? capped(mutants, MOST_KILLS, options) : [];
  const kills = shown.flatMap((aim) => [
    `kills ${paint('cyan', place(aim.file, aim), options)}`,
    ...indent(diff(aim.before, aim.after, options)),
  ]);
  const edit = attempt ? messageLines(`Your edit is kept. It is ${attempt.outcome}: ${attempt.reason}`) : [];
  return [
    `${paint('bold', id, options)}  ${visible(sentence)}`,
    ...indent([
      `for ${paint('cyan', visible(file), options)}`,
      ...codeLines(text, options),
      ...kills,
      ...hiddenNote(kind === 'delivered' ? mutants.length - shown.length : 0, options),
      ...(failure === undefined ? [] : messageLines(failure).map((line) => paint('red', line, options))),
      ...huntedLines(item, options),
      ...(outdated === undefined ? [] : [paint('yellow', `${visible(outdated)}. Accepting tries it again.`, options)]),
      ...(outside && isEdited
        ? [paint('yellow', 'This text is your edit, which was stored without a run.', options)]
        : []),
      ...edit.map((line) => paint('yellow', line, options)),
      ...(attempt && options.verbose ? codeLines(attempt.text, options) : []),
    ]),
  ];
}

function codeLines(text: string, options: TextOptions): string[] {
  const lines = text.trimEnd().split(/\r?\n/);
  return lines.map((line) => `${paint('dim', '|', options)} ${visible(line.replaceAll('\t', '  '))}`.trimEnd());
}

export function leftLine(listed: Listed[]): string {
  const waiting = listed.filter(({ settled }) => settled === undefined);
  const nouns = { delivered: 'delivered test', unproven: 'unproven test', finding: 'finding' };
  const parts = Object.entries(nouns).flatMap(([kind, noun]) => {
    const count = waiting.filter((item) => item.kind === kind).length;
    return count > 0 ? plural(count, noun) : [];
  });
  return parts.length === 0
    ? 'Nothing else waits.'
    : `${parts.join(', ').replace(/, (?=[^,]*$)/, ' and ')} ${waiting.length === 1 ? 'waits' : 'wait'}.`;
}
