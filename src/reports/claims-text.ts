/** The text report of `claims`. What needs action comes first, and of that, what the README advertises. */

import type { Claim, ClaimsResult, SymbolRef } from '../core/claims.ts';
import type { ClaimsAssessment } from '../jobs/claims/gate.ts';
import type { Gap } from '../jobs/gates.ts';
import type { Digest } from './digest.ts';
import { notesSection, skippedSection } from './left-out.ts';
import { messageLines, visible } from './plain.ts';
import { redLine, setAsideSections } from './set-aside.ts';
import { capped, GATE_TINTS, hiddenNote, page, paint, section, type TextOptions } from './style.ts';
import { duration, plural, STOPPED } from './words.ts';

interface Group {
  label: string;
  title: string;
  holds: (claim: Claim) => boolean;
  /** What to do about its symbols. A group with none is fine, and is listed in full only with `--verbose`. */
  step?: string;
}

type Gate = Digest['gates'][number];

const MAX_ROWS = 40;
const MAX_WIDTH = 48;

const LEVELS: Group[] = [
  {
    label: 'untested',
    title: 'Untested: no test runs these',
    holds: ({ level }) => level === 'untested',
    step: 'For each untested symbol, write a test that calls it and checks the result, or stop exporting it.',
  },
  {
    label: 'unnoticed',
    title: 'Unnoticed: these run, but the tests pass when they are emptied',
    holds: ({ level }) => level === 'unnoticed',
    step: 'For each unnoticed symbol, assert on what it returns or changes.',
  },
  {
    label: 'not judged',
    title: 'Not judged',
    holds: ({ level }) => level === undefined,
    step: 'For each symbol that was not judged, see to the reason beside it.',
  },
  { label: 'proven', title: 'Proven: the tests fail when these are emptied', holds: ({ level }) => level === 'proven' },
];

const NAMES: Group[] = [
  {
    label: 'named by no test',
    title: 'Named by no test',
    holds: ({ named }) => !named,
    step: 'Write a test for each symbol that none names, or stop exporting it.',
  },
  { label: 'named by a test', title: 'Named by a test', holds: ({ named }) => named },
];

export function claimsText(result: ClaimsResult, { gate, isRed }: ClaimsAssessment, options: TextOptions): string {
  const { claims, alreadyEmpty, stopped } = result;
  const groups = groupsOf(result);
  const advertised = claims.filter((claim) => claim.advertised);
  return page([
    heading(result),
    ...groups.map((group) => groupSection(group, result, options)),
    section(
      'Left out: these are empty as it is',
      rows(alreadyEmpty, 3, () => [], options),
      options,
    ),
    ...setAsideSections(result, options),
    skippedSection(result, options),
    notesSection(result, options),
    [
      ...(stopped ? [paint('yellow', STOPPED[stopped], options)] : []),
      ...(claims.length > 0 ? [`Public symbols  ${tally(groups, claims)}`] : []),
      ...(advertised.length > 0 ? [`In the README   ${tally(groups, advertised)}`] : []),
    ],
    [...(gate ? [gateLine(gateOf(gate, result), options)] : []), ...(isRed ? [redLine(options)] : [])],
    section('Next', nextSteps(result), options),
  ]);
}

export function groupsOf({ isStatic }: ClaimsResult): Group[] {
  return isStatic ? NAMES : LEVELS;
}

export function nextSteps(result: ClaimsResult): string[] {
  const { claims, isStatic } = result;
  const steps = groupsOf(result).flatMap(({ holds, step }) => (step !== undefined && claims.some(holds) ? [step] : []));
  if (isStatic && claims.length > 0)
    steps.push('A name proves nothing. To see what the tests notice, leave out --static.');
  return steps;
}

function heading({ scope, emptyBecause, claims, isStatic, durationMs = 0 }: ClaimsResult): string[] {
  const title = `Scope: ${visible(scope)}`;
  if (emptyBecause !== undefined) return [title, ...messageLines(`Nothing to judge. ${emptyBecause}`)];
  const size = `${plural(claims.length, 'public symbol')} in ${plural(new Set(claims.map(({ file }) => file)).size, 'file')}`;
  return [`${title} (${size}, ${isStatic ? 'names only, ' : ''}${duration(durationMs)})`];
}

function groupSection(
  { title, holds, step }: Group,
  { claims, isStatic }: ClaimsResult,
  options: TextOptions,
): string[] {
  const rank = ({ advertised }: Claim): number => Number(!advertised);
  const marksOf = ({ advertised, named, reason }: Claim): string[] => [
    ...(advertised ? [paint(step === undefined ? 'dim' : 'yellow', 'in the README', options)] : []),
    ...(named || isStatic ? [] : ['named by no test']),
    ...(reason === undefined ? [] : [messageLines(reason).slice(0, 3).join(' ')]),
  ];
  const own = claims.filter(holds).toSorted((a, b) => rank(a) - rank(b));
  return section(title, rows(own, step === undefined ? 10 : MAX_ROWS, marksOf, options), options);
}

function rows<T extends SymbolRef>(
  all: T[],
  limit: number,
  marksOf: (symbol: T) => string[],
  options: TextOptions,
): string[] {
  const shown = capped(all, limit, options);
  const cells = shown.map(({ file, line, name }) => [`${visible(file)}:${line}`, visible(name)] as const);
  const [placeWidth, nameWidth] = [0, 1].map((at) =>
    cells.reduce((width, cell) => Math.min(MAX_WIDTH, Math.max(width, cell[at]!.length)), 0),
  ) as [number, number];
  const lines = cells.map(([place, name], at) =>
    `${paint('cyan', place.padEnd(placeWidth), options)}  ${name.padEnd(nameWidth)}  ${marksOf(shown[at]!).join(', ')}`.trimEnd(),
  );
  return [...lines, ...hiddenNote(all.length - shown.length, options)];
}

export function tally(groups: Group[], claims: Claim[]): string {
  return groups
    .map(({ label, holds }) => ({ label, count: claims.filter(holds).length }))
    .flatMap(({ label, count }) => (count === 0 ? [] : [`${count} ${label}`]))
    .join(', ');
}

function gateLine({ standing, text }: Gate, options: TextOptions): string {
  return `${paint(GATE_TINTS[standing], `Gate ${standing}`, options)}: ${text}`;
}

export function gateOf({ short, gaps }: NonNullable<ClaimsAssessment['gate']>, result: ClaimsResult): Gate {
  const gate = (standing: Gate['standing'], why: string): Gate => ({ standing, text: `--fail-on-claims, as ${why}.` });
  if (gaps.length > 0) return gate('undecided', new Intl.ListFormat('en-GB').format(gaps.map(gapText)));
  const fault = result.isStatic ? 'named by no test' : 'not proven';
  if (short > 0) return gate('failed', `${plural(short, 'symbol')} ${short === 1 ? 'is' : 'are'} ${fault}`);
  const merit = `every symbol is ${result.isStatic ? 'named by a test' : 'proven'}`;
  return gate('passed', result.claims.length === 0 ? 'there is nothing to judge' : merit);
}

function gapText(gap: Gap): string {
  if (gap.kind === 'unjudged') return `${plural(gap.count, 'symbol')} could not be judged`;
  return gap.kind === 'skipped' ? `${plural(gap.count, 'file')} had to be skipped` : 'the run stopped early';
}
