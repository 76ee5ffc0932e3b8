/** Scores, gates and the exit codes that follow from them. */

import { describe, expect, test } from 'vitest';
import type { CheckResult, FileResult } from '../../src/core/result.ts';
import { assess, summarise } from '../../src/jobs/gates.ts';
import { assessReplays } from '../../src/jobs/verify/outcome.ts';
import { fileWith, replaysOf, resultOf } from '../reports/results.ts';

const EVERY_GATE = { failUnder: 100, minCoverage: 100, failOnSurvivors: true };

function covering(covered: number[], uncovered: number[]): FileResult {
  return { ...fileWith({ Killed: 1 }), coverage: { covered, uncovered: uncovered.map((line) => ({ line })) } };
}

describe('the summary', () => {
  test('scores kills and timeouts against survivors and uncovered mutants, and nothing else', () => {
    const counts = {
      Killed: 3,
      Timeout: 1,
      Survived: 2,
      NoCoverage: 1,
      Ignored: 5,
      CompileError: 6,
      RuntimeError: 7,
      Pending: 8,
    };
    expect(summarise(resultOf([fileWith(counts)]))).toMatchObject({ counts, score: { part: 4, whole: 7 } });
  });

  test('adds up line coverage over files', () => {
    const { lineCoverage } = summarise(resultOf([covering([1, 2], [3]), covering([1], [2])]));
    expect(lineCoverage).toEqual({ part: 3, whole: 5 });
  });

  test('has no line coverage when one file lacks it', () => {
    const unmeasured = { ...fileWith({}), coverage: undefined };
    expect(summarise(resultOf([covering([1], []), unmeasured])).lineCoverage).toBeUndefined();
  });
});

describe('gates', () => {
  test('survivors alone fail nothing, and nor does a partial run', () => {
    const result = resultOf([fileWith({ Survived: 3, Pending: 1 })], { stopped: 'max-time' });
    expect(assess(result, {})).toMatchObject({ gates: [], exitCode: 0 });
  });

  test('every whole percentage passes at equality and fails one mutant short, however it was computed', () => {
    for (let killed = 1; killed <= 100; killed++) {
      for (const failUnder of [killed, (killed / 100) * 100]) {
        const at = resultOf([fileWith({ Killed: killed, Survived: 100 - killed })]);
        const short = resultOf([fileWith({ Killed: killed - 1, Survived: 101 - killed })]);
        expect([assess(at, { failUnder }).exitCode, assess(short, { failUnder }).exitCode]).toEqual([0, 1]);
      }
    }
  });

  test('89.96% does not reach 90%', () => {
    expect(assess(resultOf([fileWith({ Killed: 2249, Survived: 251 })]), { failUnder: 90 }).exitCode).toBe(1);
  });

  test('--min-coverage compares lines', () => {
    const result = resultOf([covering([1, 2, 3], [4])]);
    expect([75, 75.1].map((minCoverage) => assess(result, { minCoverage }).exitCode)).toEqual([0, 1]);
  });

  test.for([
    ['Survived', 1],
    ['NoCoverage', 1],
    ['Timeout', 0],
    ['CompileError', 0],
    ['Ignored', 0],
  ] as const)('--fail-on-survivors with a %s mutant exits %i', ([status, exitCode]) => {
    expect(assess(resultOf([fileWith({ Killed: 9, [status]: 1 })]), { failOnSurvivors: true }).exitCode).toBe(exitCode);
  });

  test('nothing to score passes', () => {
    expect(assess(resultOf([]), EVERY_GATE).exitCode).toBe(0);
    expect(assess(resultOf([fileWith({ Ignored: 2 })]), EVERY_GATE).exitCode).toBe(0);
  });

  test('code that only changed tests brought in counts in no gate', () => {
    const result = resultOf([fileWith({ Killed: 1 }), fileWith({ Survived: 5, RuntimeError: 1 }, true)]);
    expect(assess(result, EVERY_GATE)).toMatchObject({ summary: { score: { part: 1, whole: 1 } }, exitCode: 0 });
  });

  test.for<[string, CheckResult]>([
    ['unjudged', resultOf([fileWith({ Killed: 9, Pending: 1 })])],
    ['unjudged', resultOf([fileWith({ Survived: 9, RuntimeError: 1 })])],
    ['stopped', resultOf([], { stopped: 'max-time' })],
    ['skipped', resultOf([], { skipped: [{ file: 'big.ts', reason: 'too large' }] })],
  ])('no gate is decided with a gap in its scope: %s', ([kind, result]) => {
    const undecided = { outcome: 'undecided', gaps: [{ kind }] };
    expect(assess(result, EVERY_GATE)).toMatchObject({ gates: [undecided, undecided, undecided], exitCode: 3 });
  });

  test('unmeasured coverage leaves only its own gate undecided, and a failed gate outranks it', () => {
    const result = resultOf([{ ...fileWith({ Killed: 1, Survived: 1 }), coverage: undefined }]);
    expect(assess(result, { failUnder: 50 }).exitCode).toBe(0);
    expect(assess(result, { failUnder: 50, minCoverage: 0 }).exitCode).toBe(3);
    expect(assess(result, { failUnder: 51, minCoverage: 0 }).exitCode).toBe(1);
  });
});

describe('verify', () => {
  const wrong = { observed: 'failed', agrees: false } as const;
  const unknown = { observed: 'unknown', agrees: false } as const;

  test.for([
    ['agreement', replaysOf([{}]), 0],
    ['nothing to replay', replaysOf([]), 0],
    ['an unknown replay', replaysOf([{}, unknown]), 3],
    ['a stop', replaysOf([{}], { stopped: 'max-time' }), 3],
    ['a disagreement, whatever else', replaysOf([wrong, unknown], { stopped: 'max-time' }), 1],
  ] as const)('names the exit code for %s', ([, result, exitCode]) => {
    expect(assessReplays(result).exitCode).toBe(exitCode);
  });
});
