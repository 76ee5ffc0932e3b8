/** Sums up a result, holds it against the gates that the user set, and names the exit code. */

import { ExitCode } from '../core/errors.ts';
import type { Status } from '../core/mutant.ts';
import type { Config } from '../core/project.ts';
import type { CheckResult, FileResult, Gates, Thresholds } from '../core/result.ts';
import { settingsOf } from '../project/config.ts';
import { sharesOf } from './package-shares.ts';

/** Kept as two counts, so that nothing is rounded before it is compared. */
export interface Ratio {
  part: number;
  whole: number;
}

/** Mutants that are in scope only through changed tests count nowhere in it. */
export interface Summary {
  counts: Record<Status, number>;
  score: Ratio;
  /** Absent unless it was measured for every file. */
  lineCoverage?: Ratio;
}

type Measure =
  | { gate: 'fail-under' | 'min-coverage'; threshold: number; ratio: Ratio }
  | { gate: 'fail-on-survivors'; undetected: number }
  | { gate: 'fail-on-placebo'; placebos: number };

/** Why a scope was not wholly judged. */
export type Gap =
  | { kind: 'unjudged' | 'skipped'; count: number }
  | { kind: 'stopped' | 'no-coverage' }
  | { kind: 'placebos'; why: string };

/** `deferred`: left to the join of the shards. */
export type GateResult = Measure & { /** The package's name or folder, where it is of one package. */ of?: string } & (
    | { outcome: 'passed' | 'failed' | 'deferred' }
    | { outcome: 'undecided'; gaps: Gap[] }
  );

export interface Assessment {
  summary: Summary;
  /** Empty unless the scope has several. */
  packages: { title: string; summary: Summary }[];
  gates: GateResult[];
  /** Some tests always fail, and that is not allowed. */
  isRed: boolean;
  exitCode: ExitCode;
}

/** Gate by gate, the first that sets it wins. */
export function chooseGates(...choices: Gates[]): Gates {
  const first = <Key extends keyof Gates>(key: Key): Gates[Key] =>
    choices.find((choice) => choice[key] !== undefined)?.[key];
  return {
    failUnder: first('failUnder'),
    minCoverage: first('minCoverage'),
    failOnSurvivors: first('failOnSurvivors'),
    failOnPlacebo: first('failOnPlacebo'),
    allowFailing: first('allowFailing'),
  };
}

/** Flags come first, then what the shards were given, then a package's entry in the config, then the rest of it. */
export function gatesFor({ packages = [] }: CheckResult, config: Config, flags: Gates, deferred: Gates = {}): Gates {
  const { failUnder, minCoverage } = config;
  const all = chooseGates(flags, deferred, { failUnder, minCoverage });
  const own = packages.flatMap((pkg): [string, Thresholds][] => {
    const { failUnder, minCoverage } = chooseGates(
      flags,
      thresholdsIn(deferred, pkg.dir),
      settingsOf(config, pkg),
      all,
    );
    return failUnder === all.failUnder && minCoverage === all.minCoverage
      ? []
      : [[pkg.dir, { failUnder, minCoverage }]];
  });
  return own.length > 0 ? { ...all, packages: Object.fromEntries(own) } : all;
}

export function thresholdsIn(gates: Gates, dir: string | undefined): Thresholds {
  return dir !== undefined && gates.packages && Object.hasOwn(gates.packages, dir) ? gates.packages[dir]! : gates;
}

export function assess(result: CheckResult, asked: Gates): Assessment {
  const summary = summarise(result);
  const { counts } = summary;
  const gaps = gapsIn(result, summary);
  const shares = sharesOf(result).map((share) => ({ ...share, summary: summarise(share.result) }));
  const gates = shares.flatMap(({ dir, title, result, summary }) =>
    thresholdGates(result, summary, thresholdsIn(asked, dir)).map((gate): GateResult =>
      title === undefined ? gate : { ...gate, of: title },
    ),
  );
  const packages = shares.length > 1 ? shares.map(({ title = '', summary }) => ({ title, summary })) : [];
  if (asked.failOnSurvivors) {
    gates.push(decide({ gate: 'fail-on-survivors', undetected: counts.Survived + counts.NoCoverage }, gaps));
  }
  if (asked.failOnPlacebo) gates.push(placeboGate(result, gaps));
  const isRed = hasRedTests(result, asked);
  // A part's score says nothing sure of the whole's, and a shard that failed would have CI skip the join.
  if (result.shard) {
    return {
      summary,
      packages,
      isRed,
      gates: gates.map((gate) => ({ ...gate, outcome: 'deferred' })),
      exitCode: ExitCode.Ok,
    };
  }
  return { summary, packages, gates, isRed, exitCode: isRed ? ExitCode.CannotJudge : exitCodeOf(gates) };
}

function thresholdGates(result: CheckResult, summary: Summary, { failUnder, minCoverage }: Thresholds): GateResult[] {
  const { score, lineCoverage } = summary;
  const gaps = gapsIn(result, summary);
  const gates: GateResult[] = [];
  if (failUnder !== undefined) gates.push(decide({ gate: 'fail-under', threshold: failUnder, ratio: score }, gaps));
  if (minCoverage !== undefined) {
    const ratio = lineCoverage ?? { part: 0, whole: 0 };
    const coverageGaps: Gap[] = lineCoverage ? gaps : [...gaps, { kind: 'no-coverage' }];
    gates.push(decide({ gate: 'min-coverage', threshold: minCoverage, ratio }, coverageGaps));
  }
  return gates;
}

/** One that has been proved fails it, whatever else is unknown. */
function placeboGate({ placebos }: CheckResult, gaps: Gap[]): GateResult {
  const { tests = [], gaps: unknown = ['placebo tests were not sought'] } = placebos ?? {};
  const measure = { gate: 'fail-on-placebo', placebos: tests.length } as const;
  if (tests.length > 0) return { ...measure, outcome: 'failed' };
  const all = [...gaps, ...unknown.map((why): Gap => ({ kind: 'placebos', why }))];
  return all.length > 0 ? { ...measure, outcome: 'undecided', gaps: all } : { ...measure, outcome: 'passed' };
}

export function summarise({ files }: CheckResult): Summary {
  const counts: Record<Status, number> = {
    Killed: 0,
    Timeout: 0,
    Survived: 0,
    NoCoverage: 0,
    Ignored: 0,
    CompileError: 0,
    RuntimeError: 0,
    Pending: 0,
  };
  for (const { verdict, viaTests } of files.flatMap((file) => file.mutants)) {
    if (!viaTests) counts[verdict.status]++;
  }
  const detected = counts.Killed + counts.Timeout;
  const score = { part: detected, whole: detected + counts.Survived + counts.NoCoverage };
  return { counts, score, lineCoverage: lineCoverageOf(files) };
}

function lineCoverageOf(files: FileResult[]): Ratio | undefined {
  const ratio = { part: 0, whole: 0 };
  for (const { coverage, mutants } of files) {
    const onlyViaTests = mutants.length > 0 && mutants.every(({ viaTests }) => viaTests);
    if (coverage) {
      ratio.part += coverage.covered.length;
      ratio.whole += coverage.covered.length + coverage.uncovered.length;
    } else if (!onlyViaTests) {
      return undefined;
    }
  }
  return ratio;
}

/** Whether some tests always fail, and that is not allowed. */
export function hasRedTests({ setAside }: Pick<CheckResult, 'setAside'>, { allowFailing }: Gates): boolean {
  return !allowFailing && setAside.some(({ kind }) => kind === 'failing');
}

function gapsIn(result: CheckResult, { counts }: Summary): Gap[] {
  return gapsOf(result, counts.Pending + counts.RuntimeError);
}

export function gapsOf({ stopped, skipped }: Pick<CheckResult, 'stopped' | 'skipped'>, unjudged: number): Gap[] {
  const gaps: Gap[] = [];
  if (stopped) gaps.push({ kind: 'stopped' });
  if (unjudged > 0) gaps.push({ kind: 'unjudged', count: unjudged });
  if (skipped.length > 0) gaps.push({ kind: 'skipped', count: skipped.length });
  return gaps;
}

function decide(measure: Exclude<Measure, { placebos: number }>, gaps: Gap[]): GateResult {
  if (gaps.length > 0) return { ...measure, outcome: 'undecided', gaps };
  const passed =
    measure.gate === 'fail-on-survivors' ? measure.undetected === 0 : reaches(measure.ratio, measure.threshold);
  return { ...measure, outcome: passed ? 'passed' : 'failed' };
}

/** In whole billionths of a percent: in floating point, 57 ÷ 100 × 100 falls short of 57. 0 of 0 reaches anything. */
function reaches({ part, whole }: Ratio, percent: number): boolean {
  return BigInt(part) * 100_000_000_000n >= BigInt(Math.round(percent * 1e9)) * BigInt(whole);
}

function exitCodeOf(gates: GateResult[]): ExitCode {
  if (gates.some(({ outcome }) => outcome === 'failed')) return ExitCode.GateFailed;
  return gates.some(({ outcome }) => outcome === 'undecided') ? ExitCode.CannotJudge : ExitCode.Ok;
}
