/** What `doctor` finds. */

import { type Problem, UserError } from '../../core/errors.ts';

export interface Diagnosed {
  /** `off` is something optional that is not there. With an `error`, `check` cannot run. */
  status: 'ok' | 'off' | 'warning' | 'error';
  detail: string;
  /** Set whenever the status is not `ok`. */
  remedy?: string;
}

export interface PackageDiagnosis {
  /** From the project's root, for which it is `.`. */
  dir: string;
  name?: string;
  language: 'javascript' | 'python';
  runner?: string;
  testCommand?: string;
  interpreter?: { path: string; version: string };
  /** The unmutated run. */
  tests: Diagnosed;
  /** Absent where the tests cannot run. `available` is absent when the runner gave no answer in time. */
  fastPath?: Diagnosed & { available?: boolean };
}

export interface DoctorResult {
  root: string;
  /** Whether nothing has the status `error`. */
  canCheck: boolean;
  project: Diagnosed;
  config: Diagnosed;
  base: Diagnosed & { commit?: string };
  packages: PackageDiagnosis[];
  sandbox: { standard: Diagnosed; strict: Diagnosed };
  browser: Diagnosed;
  model: Diagnosed;
  agents: { skill: Diagnosed; hook: Diagnosed; mcp: Diagnosed };
}

export function ok(detail: string): Diagnosed {
  return { status: 'ok', detail };
}

export function diagnosed(status: Diagnosed['status'], { cause, remedy }: Omit<Problem, 'exitCode'>): Diagnosed {
  return { status, detail: cause, remedy };
}

/** Gives this status to the `UserError` in which a look may end. */
export async function orElse<Found extends Diagnosed>(
  status: Diagnosed['status'],
  look: () => Found | Promise<Found>,
): Promise<Found | Diagnosed> {
  try {
    return await look();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return diagnosed(status, error.problem);
  }
}
