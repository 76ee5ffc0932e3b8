/** Adds attempts up into the rows of the leaderboard. */

import { once } from '../../core/once.ts';
import { OUTSIDE_MODES } from '../../hunt/outside/front.ts';
import type { Cost } from '../../models/model.ts';
import type { Ratio } from '../gates.ts';
import { sumOf } from './contenders.ts';
import type { Attempt, Scores } from './result.ts';

const TOGETHER = 'spec+property';
const ORDER = ['spec', 'property', TOGETHER, 'assumptions', ...OUTSIDE_MODES, 'baseline'];

type Test = Attempt['tests'][number];
type Finding = Attempt['findings'][number];

export interface Row extends Pick<Attempt, 'corpus' | 'mode' | 'model'> {
  units: number;
  caught: number;
  caughtAtGate: number;
  /** The ids of the units whose bug was not caught, and of those that were not wholly judged. */
  missed: string[];
  unjudged: string[];
  fidelity: Ratio;
  mutationScore?: Ratio;
  /** Of the findings classed as `spec-violation`, those that are real or show another bug. */
  classifierPrecision?: Ratio;
  blocking: { total: number; real: number; otherBugs: number; falseBlocks: number };
  /** For a running program: the findings that block in a hunt of its correct version, if that was wholly judged. */
  blocksOnCorrect?: number;
  /** For the baseline: the kept tests that fail on the correct version, and the bugs that a discarded test shows. */
  baseline?: { pinningTests: number; pinnedBugs: number; discardedBugs: number };
  cost: Cost;
}

export type FalseBlock = Pick<Attempt, 'corpus' | 'unit' | 'mode' | 'model'> & Finding;

export function rowsOf({ corpora, attempts, gateConfidence }: Scores): Row[] {
  return corpora.flatMap(({ name }) =>
    groupsOf(
      attempts.filter(({ corpus }) => corpus === name),
      'model',
    ).flatMap((own) => {
      const byMode = new Map(groupsOf(own, 'mode').map((group) => [group[0]!.mode, group]));
      const [spec, property] = [byMode.get('spec'), byMode.get('property')];
      if (spec && property) byMode.set(TOGETHER, [...spec, ...property]);
      return [...byMode]
        .toSorted(([a], [b]) => ORDER.indexOf(a) - ORDER.indexOf(b))
        .map(([mode, group]) => rowOf(mode, group, gateConfidence));
    }),
  );
}

/** Blocking findings that are not real, those that the manifest lists as other bugs included. */
export function unrealBlocks({ attempts, gateConfidence }: Scores): FalseBlock[] {
  return attempts.flatMap(({ corpus, unit, mode, model, findings }) =>
    findings
      .filter((finding) => finding.confidence >= gateConfidence && !isReal(finding))
      .map((finding) => ({ corpus, unit, mode, model, ...finding })),
  );
}

export function isOtherBug({ onCorrect, otherBug }: Finding): boolean {
  return onCorrect === 'fails' && otherBug !== undefined;
}

function rowOf(mode: string, all: Attempt[], gate: number): Row {
  const [originals, attempts] = [all.filter((one) => one.isCorrect), all.filter((one) => !one.isCorrect)];
  const isProgram = originals.length > 0;
  const units = groupsOf(attempts, 'unit');
  const having = (holds: (attempt: Attempt) => boolean): string[] =>
    units.filter((group) => group.some(holds)).map(([first]) => first!.unit);
  const keptOf = ({ tests }: Attempt): Test[] =>
    tests.filter((test) => mode !== 'baseline' || test.onBuggy === 'passes');
  const blocks = (finding: Finding): boolean => finding.confidence >= gate;

  const caughtAtGate = having((one) => one.findings.some((finding) => blocks(finding) && isReal(finding)));
  // A test of a running program can fail once by chance, and the versions of one share their tests.
  const caught = isProgram ? caughtAtGate : having((one) => keptOf(one).some(catches) || one.findings.some(isReal));
  const tests = (isProgram ? originals : attempts).flatMap(keptOf);
  const findings = attempts.flatMap((one) => one.findings);
  const blocking = findings.filter(blocks);
  const [real, otherBugs] = [blocking.filter(isReal).length, blocking.filter(isOtherBug).length];
  const upheld = findings.filter((finding) => finding.class === 'spec-violation');
  const isClassified = findings.some((finding) => finding.class !== 'unclassified');
  return {
    corpus: all[0]!.corpus,
    mode,
    model: all[0]!.model,
    units: units.length,
    caught: caught.length,
    caughtAtGate: caughtAtGate.length,
    missed: having(({ unit }) => !caught.includes(unit)),
    unjudged: having(({ problem }) => problem !== undefined),
    fidelity: shareOf(tests, ({ onCorrect }) => onCorrect === 'passes'),
    mutationScore: mutationOf(units),
    classifierPrecision: isClassified ? shareOf(upheld, (one) => isReal(one) || isOtherBug(one)) : undefined,
    blocking: { total: blocking.length, real, otherBugs, falseBlocks: blocking.length - real - otherBugs },
    blocksOnCorrect:
      isProgram && originals.every(({ problem }) => problem === undefined)
        ? originals.flatMap((one) => one.findings).filter(blocks).length
        : undefined,
    baseline:
      mode === 'baseline'
        ? {
            pinningTests: tests.filter(pins).length,
            pinnedBugs: having((one) => one.tests.some(pins)).length,
            discardedBugs: having((one) => one.tests.some(catches)).length,
          }
        : undefined,
    cost: sumOf(all.map(({ cost }) => cost)),
  };
}

function catches({ onBuggy, onCorrect }: Test): boolean {
  return onBuggy !== 'passes' && onCorrect === 'passes';
}

function pins({ onBuggy, onCorrect }: Test): boolean {
  return onBuggy === 'passes' && onCorrect === 'fails';
}

function isReal({ onCorrect }: Finding): boolean {
  return onCorrect === 'passes';
}

/** A mutant that two modes kill counts once. */
function mutationOf(units: Attempt[][]): Ratio | undefined {
  const measured = units
    .map((group) => group.flatMap(({ mutants }) => mutants ?? []))
    .filter(({ length }) => length > 0);
  if (measured.length === 0) return undefined;
  return {
    part: measured.reduce((sum, group) => sum + new Set(group.flatMap(({ killed }) => killed)).size, 0),
    whole: measured.reduce((sum, group) => sum + Math.max(...group.map(({ total }) => total)), 0),
  };
}

function shareOf<T>(items: T[], holds: (item: T) => boolean): Ratio {
  return { part: items.filter(holds).length, whole: items.length };
}

function groupsOf(attempts: Attempt[], key: 'model' | 'mode' | 'unit'): Attempt[][] {
  const groups = new Map<string, Attempt[]>();
  for (const attempt of attempts) once(groups, attempt[key], () => []).push(attempt);
  return [...groups.values()];
}
