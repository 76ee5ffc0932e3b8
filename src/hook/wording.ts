/** The words for the agent and for the user. */

import { quote } from '../project/script/shell.ts';
import { joinLines, visible } from '../reports/plain.ts';
import { cutTo, plural } from '../reports/words.ts';
import type { Concern } from './concerns.ts';
import type { Loophole } from './loopholes.ts';

const LONGEST_LINE = 300;
const MOST_LOOPHOLES = 25;
const MOST_OF_A_KIND = 8;
/** `room` is in characters. With the rest of a reason, they stay under the 10,000 that Claude Code takes. */
const SECTIONS: Record<Concern['kind'], { title: string; noun: string; room: number }> = {
  red: { title: 'These fail with no mutant:', noun: 'failure', room: 1800 },
  placebo: { title: 'Placebo tests, which pass whatever the code returns:', noun: 'placebo test', room: 1000 },
  survivor: { title: 'Survivors. The tests still pass with each of these edits:', noun: 'survivor', room: 3000 },
  uncovered: { title: 'No test runs this code:', noun: 'uncovered place', room: 800 },
};

export function reasonFor(concerns: Concern[], notes: string[]): string {
  const has = (kind: Concern['kind']): boolean => concerns.some((one) => one.kind === kind);
  const steps = [
    has('red') && 'Make the tests pass. If they failed before your change, tell the user and leave them.',
    has('placebo') && 'Make each placebo test assert on what the code returns or does.',
    has('survivor') &&
      'For each survivor, add or tighten a test so that it would fail with the edit. If an edit changes no behaviour, say so.',
    concerns.some(({ hasWitness }) => hasWitness) &&
      'A witness shows what the code does now, which may be the bug. Confirm its value against the task before you pin it in a test.',
    has('uncovered') && 'Add tests that run the uncovered code and check its result.',
    'Do not skip or delete tests, or add disable comments, waivers or exclusions, to get past this: the user is shown each.',
  ];
  return joinLines([
    has('red')
      ? 'testbite: the tests do not pass after your change.'
      : 'testbite checked your change, and the tests would miss faults in it.',
    ...sectionsOf(concerns),
    ...(notes.length > 0 ? ['', ...notes] : []),
    '',
    'What to do:',
    ...steps.flatMap((step) => (step ? `- ${step}` : [])),
  ]);
}

/** For the user, when the agent is not sent back. */
export function leftOver(concerns: Concern[], why: string): string {
  return joinLines([
    `testbite found the following in the agent's change, and did not send it back: ${why}.`,
    ...sectionsOf(concerns),
  ]).trimEnd();
}

export function stillThere(concerns: Concern[]): string {
  const counts = Object.entries(SECTIONS).flatMap(([kind, { noun }]) => {
    const { size } = new Set(
      concerns.filter((one) => one.kind === kind).map((one) => (kind === 'survivor' ? one.key : one.group)),
    );
    return size > 0 ? plural(size, noun) : [];
  });
  return `testbite: the agent has left ${counts.join(', ')} of those it was handed. To see them, run \`testbite check\`.`;
}

function sectionsOf(concerns: Concern[]): string[] {
  return Object.entries(SECTIONS).flatMap(([kind, { title, room }]) => {
    const all = concerns.filter((one) => one.kind === kind);
    if (all.length === 0) return [];
    const [lines, groups] = [[] as string[], new Set<string>()];
    for (const { group, lines: own } of all) {
      if (groups.has(group) || groups.size === MOST_OF_A_KIND) continue;
      const next = own.map((line) => `  ${cut(line)}`);
      if (groups.size > 0 && [...lines, ...next].join('\n').length > room) break;
      lines.push(...next);
      groups.add(group);
    }
    while (lines.join('\n').length > room) lines.splice(-2, 1);
    const hidden =
      kind === 'survivor' ? all.length - groups.size : new Set(all.map(({ group }) => group)).size - groups.size;
    const files = [...new Set(all.flatMap(({ file }) => file ?? []))].slice(0, 5).map(quoted);
    const more = cut(
      `  and ${hidden} more, which this lists: ${['testbite check --verbose', ...files].join(' ')}`,
      200,
    );
    return ['', title, ...lines, ...(hidden > 0 ? [more] : [])];
  });
}

function quoted(file: string): string {
  return visible(quote(file.replace(/^-/, './-')));
}

/** Their texts are masked already, since a cut secret would not be recognised. */
export function loopholesText(loopholes: Loophole[], room = 4000): string {
  // Every kind is named before any is named twice.
  const places = new Map<string, number>();
  const ranked = loopholes.map((one) => ({
    ...one,
    place: places.set(one.kind, (places.get(one.kind) ?? 0) + 1).get(one.kind)!,
  }));
  const lines = ranked
    .toSorted((a, b) => a.place - b.place)
    .slice(0, MOST_LOOPHOLES)
    .map(({ kind, file, line, text }) => cut(visible(`  ${kind}  ${file}${line ? `:${line}` : ''}  ${text}`), 200));
  while (lines.join('\n').length > room) lines.pop();
  const more = loopholes.length > lines.length ? [`  and ${loopholes.length - lines.length} more`] : [];
  return joinLines([
    "testbite: the agent's change affects what gets checked. See that you agree with each:",
    ...lines,
    ...more,
  ]).trimEnd();
}

export function outOfTime(seconds: number): string {
  return `testbite: time ran out after ${seconds} s, so the change is not fully checked. Run \`testbite check\`, or give the hook a longer --max-time.`;
}

/** It is escaped first, so that its length is final. */
function cut(text: string, most = LONGEST_LINE): string {
  return cutTo(joinLines([text]).trimEnd(), most);
}
