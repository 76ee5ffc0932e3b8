/** What `verify` returns, and the exit code that it comes to. */

import { ExitCode } from '../../core/errors.ts';
import type { Replay, VerifyResult } from '../../core/result.ts';
import type { ReceiptReplay } from './receipts.ts';

export interface Verification extends VerifyResult {
  /** The report's mutants that have no verdict to replay. */
  unjudged?: number;
  /** Why no report was read, where there were receipts to replay all the same. */
  noReportBecause?: string;
  /** Absent where there are none. Each count is of the mutants that receipts name. */
  receipts?: { total: number; replays: ReceiptReplay[]; notReached: number; isPruned: boolean };
}

/** A test that is gone, or whose code has changed, proves nothing wrong. One that has stopped killing does. */
export function exitCodeOf(result: Verification): ExitCode {
  const { replayable, unjudged = 0, receipts } = result;
  const has = (state: ReceiptReplay['state']): boolean => receipts?.replays.some((one) => one.state === state) ?? false;
  const { exitCode } = assessReplays(result);
  if (exitCode === ExitCode.GateFailed || has('fails-now') || (has('kills-no-more') && !receipts?.isPruned))
    return ExitCode.GateFailed;
  return has('unknown') || (replayable === 0 && unjudged > 0) ? ExitCode.CannotJudge : exitCode;
}

interface VerifyAssessment {
  agreed: Replay[];
  disagreed: Replay[];
  unknown: Replay[];
  exitCode: ExitCode;
}

export function assessReplays({ replays, stopped }: VerifyResult): VerifyAssessment {
  const unknown = replays.filter(({ observed }) => observed === 'unknown');
  const known = replays.filter(({ observed }) => observed !== 'unknown');
  const disagreed = known.filter(({ agrees }) => !agrees);
  const unlessDisagreed = unknown.length > 0 || stopped ? ExitCode.CannotJudge : ExitCode.Ok;
  return {
    agreed: known.filter(({ agrees }) => agrees),
    disagreed,
    unknown,
    exitCode: disagreed.length > 0 ? ExitCode.GateFailed : unlessDisagreed,
  };
}
