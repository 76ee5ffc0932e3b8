/** What every call of the library goes through: its options are checked, its job is run, and its JSON is read back. */

import { ExitCode, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { openProject } from '../project/project.ts';
import type { CallOptions } from './options.ts';
import { type RequestOf, requestOf } from './request.ts';
import type { Ended } from './ended.ts';
import type { JobName } from './spellings.ts';

type Hooks = Pick<CallOptions, 'signal' | 'onProgress'>;
type Job<Name extends JobName, Place> = (
  place: Place,
  request: RequestOf<Name>,
  hooks: Hooks,
) => Promise<{ json: string; exitCode: ExitCode }>;

export function call<Name extends JobName, Report>(
  name: Name,
  options: CallOptions,
  job: Job<Name, Project>,
): Promise<Ended<Report>> {
  return callInFolder(name, options, async (cwd, request, hooks) => job(await openProject(cwd), request, hooks));
}

/** For a job that can do without a sound project. */
export async function callInFolder<Name extends JobName, Report>(
  name: Name,
  options: CallOptions,
  job: Job<Name, string>,
): Promise<Ended<Report>> {
  const { request, cwd } = requestOf(name, options);
  const { signal, onProgress } = options;

  // Thrown inside the job, the caller's error could pass for a fault of the project's tests, or crash the process.
  const fault = new AbortController();
  const hooks: Hooks = {
    signal: signal ? AbortSignal.any([signal, fault.signal]) : fault.signal,
    onProgress(progress) {
      try {
        if (!fault.signal.aborted) onProgress?.(progress);
      } catch (error) {
        fault.abort(error);
      }
    },
  };
  try {
    const { json, exitCode } = await job(cwd, request, hooks);
    fault.signal.throwIfAborted();
    const value = signal?.aborted ? ExitCode.Interrupted : exitCode;
    return Object.defineProperty(JSON.parse(json) as Ended<Report>, 'exitCode', { value });
  } catch (error) {
    fault.signal.throwIfAborted();
    throw error instanceof UserError ? await masked(error, cwd) : error;
  }
}

async function masked({ problem }: UserError, cwd: string): Promise<UserError> {
  const secrets = await (await import('../cli/masked-failure.ts')).secretsAround(cwd);
  return new UserError(secrets.redactData(problem));
}
