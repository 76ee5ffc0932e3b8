/** The exit codes of the jobs that have no assessment to name theirs. */

import { ExitCode } from '../core/errors.ts';
import type { DoctorResult } from './doctor/result.ts';
import type { HardenResult } from './harden.ts';
import type { HuntGate } from './hunt/gate.ts';
import type { HuntResult } from './hunt/result.ts';
import type { ReviewResult } from './review.ts';

/** `isRed`: some tests always fail, and that is not allowed. */
export function hardenExitCode({ model }: HardenResult, isRed: boolean): ExitCode {
  if (model?.account.waiting.length) return ExitCode.Waiting;
  return isRed || model?.account.failure ? ExitCode.CannotJudge : ExitCode.Ok;
}

export function huntExitCode({ account }: HuntResult, gate: HuntGate | undefined): ExitCode {
  if (account.waiting.length > 0) return ExitCode.Waiting;
  if (gate?.blocking.length) return ExitCode.GateFailed;
  return account.failure || gate?.gap !== undefined ? ExitCode.CannotJudge : ExitCode.Ok;
}

export function matrixExitCode(isRed: boolean): ExitCode {
  return isRed ? ExitCode.CannotJudge : ExitCode.Ok;
}

export function reviewExitCode({ deeds }: ReviewResult): ExitCode {
  return deeds.reduce<ExitCode>((worst, { exitCode }) => (exitCode > worst ? exitCode : worst), ExitCode.Ok);
}

export function doctorExitCode({ canCheck }: DoctorResult): ExitCode {
  return canCheck ? ExitCode.Ok : ExitCode.CannotJudge;
}
