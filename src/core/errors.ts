/** The exit codes, and the one error class that prints without a stack. */

export const ExitCode = {
  Ok: 0,
  GateFailed: 1,
  Usage: 2,
  CannotJudge: 3,
  Waiting: 4,
  Bug: 70,
  Interrupted: 130,
} as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

export interface Problem {
  /** What happened, with the actual values. */
  cause: string;
  /** The flag, command or edit that helps. */
  remedy: string;
  exitCode: ExitCode;
  /** For the few that callers tell apart. `broken` is code that does not parse, build or pass its tests. */
  kind?: 'no-runner' | 'no-tests' | 'broken';
}

export class UserError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(`${problem.cause}\n${problem.remedy}`);
    this.problem = problem;
  }
}

export function usageError(cause: string, remedy: string, kind?: Problem['kind']): UserError {
  return new UserError({ cause, remedy, exitCode: ExitCode.Usage, ...(kind && { kind }) });
}

export function cannotJudge(cause: string, remedy: string, kind?: Problem['kind']): UserError {
  return new UserError({ cause, remedy, exitCode: ExitCode.CannotJudge, ...(kind && { kind }) });
}
