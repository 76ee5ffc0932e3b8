/** The text report of `hunt`: the findings first, and the figures last. */

import type { Finding } from '../core/finding.ts';
import { DIRECTIONS, LAYERS } from '../core/grid.ts';
import { groupBy } from '../core/group.ts';
import type { HuntGate } from '../jobs/hunt/gate.ts';
import type { HuntedUnit, HuntResult } from '../jobs/hunt/result.ts';
import { isOutside } from '../jobs/hunt/modes.ts';
import type { Digest } from './digest.ts';
import { figure, reproductionOf, row } from './finding-rows.ts';
import { pathIn, sceneIn, sourceOf } from './hunt-paths.ts';
import { sceneLines } from './hunt-scene.ts';
import { notesSection } from './left-out.ts';
import { accountLines, dryRunSection, failureSection, waitingSection } from './model-text.ts';
import { messageLines, visible } from './plain.ts';
import { capped, GATE_TINTS, hiddenNote, indent, page, paint, section, spaced, type TextOptions } from './style.ts';
import { deliveryLines, funnelLines, lapseSection, rulingSection, unitsByReason } from './trial-text.ts';
import { duration, plural, STOPPED } from './words.ts';

const MOST_FINDINGS = 10;
const MOST_DELIVERED = 10;

export function huntText(result: HuntResult, gate: HuntGate | undefined, options: TextOptions): string {
  const { scope, units, emptyBecause, rulings, findings, account, quotes, stopped, durationMs } = result;
  const heading = [
    `Scope: ${visible(scope)} (${plural(units.length, 'unit')}, ${duration(durationMs)})`,
    ...(emptyBecause === undefined ? [] : messageLines(`Nothing to do. ${emptyBecause}`)),
  ];
  const isSkipped = ({ passedOver }: HuntedUnit): boolean => result.modes.every((mode) => mode in passedOver);
  const skipped = passedOverIn(result, units.filter(isSkipped), result.leftOut);
  const inPart = passedOverIn(
    result,
    units.filter((unit) => !isSkipped(unit)),
  );
  const passedOver = spaced([
    section('Not hunted', unitsByReason(skipped, options), options),
    section('Not hunted in every mode', unitsByReason(inPart, options), options),
  ]);
  const notes = notesSection({ notes: [...new Set([...result.notes, ...account.notes])] }, options);
  if (quotes) return page([heading, passedOver, notes, dryRunSection(quotes, account, options)]);

  const open = findings.filter(({ waived }) => waived === undefined);
  const shown = capped(inTurns(open), MOST_FINDINGS, options).map((finding) => findingEntry(finding, result, options));
  const waived = findings.flatMap(({ id, sentence, waived: why }) =>
    why === undefined ? [] : visible(`${id}  ${sentence} (${why})`),
  );
  const delivered = rulings
    .filter(({ outcome }) => outcome === 'delivered')
    .map(({ proposal }) => visible(proposal.sentence));
  const listed = capped(delivered, MOST_DELIVERED, options);
  const unusable = rulings.filter(
    ({ outcome, reason }) => outcome === 'broken' || outcome === 'flaky' || reason.startsWith('over --'),
  );
  return page([
    heading,
    ...units.map((unit) => assumptionSection(unit, result, options)),
    section(
      'Findings: these tests fail on the present code',
      spaced([...shown, hiddenNote(open.length - shown.length, options)]),
      options,
    ),
    section('Findings that are waived or accepted', waived, options),
    section(
      'Delivered: these pass, and kill a mutant that the suite misses',
      [...listed, ...hiddenNote(delivered.length - listed.length, options)],
      options,
    ),
    rulingSection('Tests that say nothing', unusable, options),
    lapseSection(result.exchanges, options),
    passedOver,
    notes,
    [...(stopped ? [paint('yellow', STOPPED[stopped], options)] : []), ...figures(result, open)],
    gate && account.waiting.length === 0 ? [gateLine(gate, options)] : [],
    failureSection(account, options),
    account.waiting.length > 0 ? waitingLines(result, options) : section('Next', nextSteps(result, open), options),
  ]);
}

/** One bug may show as many findings, which must not crowd out those of other units. */
export function inTurns(findings: Finding[]): Finding[] {
  const byUnit = [...groupBy(findings, ({ unit }) => `${unit.file} ${unit.name}`).values()];
  const turnOf = (finding: Finding): number => Math.max(...byUnit.map((own) => own.indexOf(finding)));
  return findings.toSorted((a, b) => turnOf(a) - turnOf(b));
}

function findingEntry(finding: Finding, result: HuntResult, options: TextOptions): string[] {
  const { id, unit, sentence, requirement, expected, actual, counterexample, failure, factors, doubts, alike } =
    finding;
  const labelled = (label: string, text: string | undefined): string[] => row(label, text, options);
  const product = Object.entries({ ...factors }).map(([name, factor]) => `${name} ${figure(factor)}`);
  const classed = finding.class === 'unclassified' ? [] : [`classed as ${finding.class}`];
  const title = isOutside(finding.mode)
    ? `${unit.name} (${finding.mode})`
    : `${unit.name} in ${pathIn(result, unit.file)}`;
  return [
    `${paint('cyan', visible(title), options)}  ${paint('dim', id, options)}`,
    ...indent([
      ...labelled('Test', sentence),
      ...labelled(
        'Violates',
        requirement && `${requirement.id}, ${sourceOf(result, requirement)}: "${requirement.text}"`,
      ),
      ...labelled('Under', requirement?.context),
      ...labelled('Input', counterexample),
      ...(expected === undefined
        ? labelled('Failure', failure)
        : [...labelled('Expected', expected), ...labelled('Actual', actual)]),
      ...sceneLines(sceneIn(result, finding), options),
      ...labelled(
        'Confidence',
        [`${figure(finding.confidence)} = ${product.join(' × ')}`, ...classed, ...doubts].join('\n'),
      ),
      ...labelled('Also fails', alike.length > 0 ? alike.join('\n') : undefined),
      ...labelled('Reproduce', reproductionOf(finding)),
      ...(options.verbose ? messageLines(finding.test.text).map((line) => `| ${line}`.trimEnd()) : []),
    ]),
  ];
}

function assumptionSection({ name, assumptions = [] }: HuntedUnit, result: HuntResult, options: TextOptions): string[] {
  const entries = assumptions.flatMap(({ id, text, severity, layer, direction, isBlindSpot, ...place }) => {
    const cell = `${layer} ${LAYERS[layer].name}, ${direction} ${DIRECTIONS[direction].name}`;
    const standing = isBlindSpot === undefined ? '' : isBlindSpot ? '; a blind spot' : '; a test has earned that cell';
    return [
      visible(`${id}  ${text}`),
      `    ${visible(sourceOf(result, place))}; ${severity} severity; ${cell}${standing}`,
    ];
  });
  return section(`What ${visible(name)} takes for granted`, entries, options);
}

function passedOverIn(
  result: HuntResult,
  units: HuntedUnit[],
  leftOut: HuntResult['leftOut'] = [],
): HuntResult['leftOut'] {
  const own = units.flatMap(({ file, name, passedOver }) =>
    Object.values(passedOver).map((reason) => ({ file, name, reason })),
  );
  return [...leftOut, ...own].map((unit) => ({ ...unit, file: pathIn(result, unit.file) }));
}

function figures(result: HuntResult, open: Finding[]): string[] {
  const { rulings, findings, exchanges, account } = result;
  const waived = findings.length > open.length ? `, and ${findings.length - open.length} waived` : '';
  return [
    ...funnelLines(rulings),
    ...(rulings.length > 0 ? [`Findings        ${open.length}${waived}`] : []),
    ...(exchanges.length > 0 ? accountLines(account) : []),
    ...deliveryLines(result),
  ];
}

function gateLine(gate: HuntGate, options: TextOptions): string {
  const { standing, text } = gateOf(gate);
  return paint(GATE_TINTS[standing], `Gate ${standing}: ${visible(text)}`, options);
}

export function gateOf({ confidence, blocking, gap }: HuntGate): Digest['gates'][number] {
  if (blocking.length > 0)
    return {
      standing: 'failed',
      text: `${plural(blocking.length, 'finding')} at a confidence of ${confidence} or more.`,
    };
  if (gap !== undefined) return { standing: 'undecided', text: `${gap}.` };
  return { standing: 'passed', text: `no finding has a confidence of ${confidence} or more.` };
}

function waitingLines({ account, modes }: HuntResult, options: TextOptions): string[] {
  const isBlind = modes.some((mode) => mode !== 'assumptions');
  const advice =
    'Tests from the spec are worth most when their writer has not seen the code. Give each request to a fresh subagent, and let it open nothing else.';
  return [...waitingSection(account.waiting, options), ...(isBlind ? indent([advice]) : [])];
}

export function nextSteps({ files, receipts, units, until, rulings, waiting }: HuntResult, open: Finding[]): string[] {
  const steps: string[] = [];
  if (open.length > 0)
    steps.push(
      'For each finding, either the code or the requirement is wrong, or the test misreads it. `testbite review` shows the tests.',
      'Fix the code, accept the test as an expected failure, or waive it with `testbite waive ID --reason TEXT`.',
    );
  if (files.length > 0 && receipts === undefined)
    steps.push('To add the delivered tests, run `testbite review --accept all`.');
  const unproven = rulings.filter(
    ({ mode, outcome, isUntried }) => isOutside(mode) && outcome === 'unproven' && !isUntried,
  );
  // Those that were kept at an earlier time do not wait.
  const count = Math.min(unproven.length, waiting ? (waiting.unproven ?? 0) : Infinity);
  if (count > 0)
    steps.push(
      `Passing tests of the running program are unproven: no mutant has shown that they can fail. To keep ${count === 1 ? 'the one' : `any of the ${count}`}, run \`testbite review\`.`,
    );
  if (!until && units.some(({ requirements, assumptions }) => requirements.length === 0 && !assumptions))
    steps.push('Where there is nothing to go on, write a doc comment, give --spec, or use --mode assumptions.');
  return steps;
}
