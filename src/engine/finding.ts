/** What one run of a group says of a mutant, once the examiner believes that run. */

import type { Verdict } from '../core/mutant.ts';
import type { Run, Unsure } from '../core/run.ts';
import type { Baseline } from './survey.ts';

const HANGS = {
  stalled: 'the tests were stuck in a loop or a wait that nothing would end',
  'timed-out': 'the tests did not finish in time',
  'out-of-memory': 'the tests ran out of memory',
};

/**
 * What shows that no earlier run is to blame for a failure. With `group`, there was no such run, or the group passed in
 * between. With `test`, the failing test passed alone, which says nothing of the others.
 */
export type Proof = 'group' | 'test' | 'none';

export type Finding =
  | { kind: 'passed'; process?: string }
  /** The tests that reach the mutant have passed, and the others are yet to run. */
  | { kind: 'partial'; reachedBy: number[] }
  /** The same run has passed before, so none was made. */
  | { kind: 'known' }
  | { kind: 'detected'; verdict: Verdict; proof: Proof; process?: string }
  /** This group cannot say. The verdict stands unless another group detects the mutant. */
  | { kind: 'void'; verdict: Verdict }
  | Unsure;

interface Circumstances {
  judgedBy: string;
  proof: Proof;
  /** The group that ran, and all that judge. */
  baseline: Baseline;
  judges: Baseline[];
}

export function findingOf(run: Run, { judgedBy, proof, baseline, judges }: Circumstances): Finding {
  const process = run.process?.id;
  const detected = (verdict: Verdict): Finding => ({ kind: 'detected', verdict, proof, process });
  if (run.blocked.length > 0) {
    const reason = `it tried to write outside the private copy, and was stopped: ${run.blocked[0]}`;
    return { kind: 'void', verdict: { status: 'RuntimeError', reason } };
  }
  if (run.end === 'failed') {
    const failure = run.failures[0]!;
    if (failure.kind === 'build') return detected({ status: 'CompileError', judgedBy, reason: failure.message });
    return detected({ status: 'Killed', judgedBy, failure });
  }
  if (run.end !== 'passed') return detected({ status: 'Timeout', judgedBy, reason: HANGS[run.end] });
  if (run.reachedBy) return { kind: 'partial', reachedBy: run.reachedBy };

  const others = judges.filter((other) => other !== baseline);
  const mayUse = ({ inputs }: Baseline, file: string): boolean =>
    !baseline.altered.has(file) || (inputs !== 'unknown' && inputs.includes(file));
  const lost = run.altered.find((file) => others.some((other) => mayUse(other, file)));
  return lost === undefined
    ? { kind: 'passed', process }
    : { unsure: `a mutant changes ${lost}, which other tests may read` };
}
