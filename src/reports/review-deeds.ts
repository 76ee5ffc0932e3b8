/** The text of `review` on what it has accepted, edited or dropped. */

import { groupBy } from '../core/group.ts';
import type { ReviewResult } from '../jobs/review.ts';
import type { Deed } from '../jobs/review/deeds.ts';
import { messageLines, visible } from './plain.ts';
import { leftLine } from './review-text.ts';
import { indent, page, paint, spaced, type TextOptions } from './style.ts';

const VARIABLES: Partial<Record<string, string>> = {
  TESTBITE_URL: 'the address of the app, as for --url',
  TESTBITE_CHROMIUM: 'only if Playwright finds no Chromium by itself: the path of one',
  TESTBITE_BIN: 'the absolute path of the program',
};

export function deedsText(result: ReviewResult, options: TextOptions): string {
  const { deeds } = result;
  const idle = deeds.length === 0 ? ['Nothing to do. `all` means the passing tests, and `findings` the findings.'] : [];
  return page([idle, deedLines(deeds, options), closingLines(result)]);
}

/** Items that met one fate share its lines. */
export function deedLines(deeds: Deed[], options: TextOptions): string[] {
  const blocks = [...groupBy(deeds, (deed) => JSON.stringify(fateOf(deed))).values()].map((own) => {
    const [title, ...details] = fateOf(own[0]!);
    return [
      paint(own[0]!.action === 'kept' ? 'yellow' : 'bold', title, options),
      ...indent([...own.map(({ item }) => `${item.id}  ${visible(item.sentence)}`), ...details.flatMap(messageLines)]),
    ];
  });
  const companions = deeds.flatMap((deed) => deed.companions ?? []).map(visible);
  return spaced([
    ...blocks,
    companions.length > 0 ? [`Written too, since the tests need it: ${companions.join(', ')}`] : [],
  ]);
}

export function closingLines({ waiting, receipts, running, notes }: ReviewResult): string[] {
  const commit = receipts === undefined ? [] : [`Commit the new tests with ${visible(receipts)}.`];
  return [...runningLines(running), ...commit, ...notes.map(visible), leftLine(waiting)];
}

function runningLines(running: ReviewResult['running']): string[] {
  if (running.length === 0) return [];
  const starter = running.find((one) => one.starter)?.starter;
  const meaningOf = (name: string): string =>
    name === 'TESTBITE_BIN' && starter
      ? `the absolute path of ${visible(starter)}`
      : (VARIABLES[name] ?? 'as that identity has it in the config');
  const names = [...new Set(running.flatMap(({ variables }) => variables))].toSorted();
  const width = Math.max(...names.map(({ length }) => length));
  const start = running.some(({ mode }) => mode !== 'cli') ? 'start the app, and ' : '';
  return [
    `To run them without testbite, ${start}in the project's root:`,
    ...indent([...new Set(running.map(({ command }) => visible(command)))]),
    ...(names.length > 0 ? ['They need these variables:'] : []),
    ...indent(names.map((name) => `${name.padEnd(width)}  ${meaningOf(name)}`)),
    '',
  ];
}

export function fateOf({
  item,
  action,
  outcome,
  reason,
  remedy,
  finding,
  isEdit,
  isFixed,
}: Deed): [title: string, ...details: string[]] {
  const file = visible(item.file);
  if (action === 'dropped') return ['Dropped'];
  if (item.outside && action === 'edited')
    return ['Your edit has taken its place, and waits to be accepted', 'It has not been run.'];
  if (item.outside && action === 'accepted')
    return item.kind === 'finding'
      ? [`Added to ${file}, as an expected failure`, 'It was not run again.']
      : [`Added to ${file}, as unproven, with no receipt`, ...(reason ? [reason] : [])];
  if (action === 'edited' && item.kind === 'finding')
    return ['Your edit fails too, and is now the test of this finding', reason!];
  if (action === 'edited') return ['Your edit is delivered, and waits to be accepted', `delivered: ${reason}`];
  const how = isFixed ? 'a plain test, since it passes now' : 'an expected failure';
  if (action === 'accepted' && item.kind === 'finding')
    return [`Added to ${file}, as ${how}`, ...(reason ? [reason] : [])];
  if (action === 'accepted') return [`${outcome ? 'Proved again, and added' : 'Added'} to ${file}`];
  const advice = remedy === undefined ? [] : [remedy];
  if (!isEdit) return ['Not accepted', reason!, ...advice];
  const kept = finding === undefined ? 'Your text is kept with it.' : `Your text waits too, as the finding ${finding}.`;
  return [
    item.outside ? 'Your edit cannot take its place' : 'Your edit is not delivered',
    outcome ? `${outcome}: ${reason}` : reason!,
    ...advice,
    `The test still waits. ${kept}`,
  ];
}
