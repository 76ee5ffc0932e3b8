/** Tells what a run says of the program. It is in another process, so only an assertion speaks of it. */

import type { Failure, Run } from '../../core/run.ts';
import { ASSERTIONS, placeIn } from '../../trial/blame.ts';
import { type Evidence, evidenceOf, type Subject } from '../../trial/evidence.ts';

export function verdictOn(run: Run, test: Subject): Evidence {
  const evidence = evidenceOf(run, test, true);
  if (evidence.kind !== 'failed') return evidence;
  const { failure, message } = evidence;
  return isVerdict(failure, test) ? { ...evidence, isCrash: false } : { kind: 'faulty', message };
}

function isVerdict(failure: Failure, test: Subject): boolean {
  return (
    failure.kind === 'throw' && placeIn(failure, test) !== undefined && ASSERTIONS.test(failure.thrown?.error ?? '')
  );
}
