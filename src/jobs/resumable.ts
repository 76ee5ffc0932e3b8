/** Keeps a job that uses a model for `resume`, until it has come to its end. */

import type { Project } from '../core/project.ts';
import type { Account } from '../models/model.ts';
import type { JobOptions } from './options.ts';
import { forgetJob, keepJob } from './resume.ts';

type Hooks = Pick<JobOptions, 'signal' | 'onProgress'>;

/** At its first progress: early enough to outlast a kill, and late enough that a mistyped command replaces no job. */
export function keepingJob(project: Project, words: string[], { signal, onProgress }: Hooks): Hooks {
  let isKept = false;
  return {
    signal,
    onProgress(progress) {
      if (!isKept) keepJob(project, words);
      isKept = true;
      onProgress?.(progress);
    },
  };
}

export function settleJob(project: Project, words: string[], { waiting, failure }: Account, isCutShort: boolean): void {
  if (waiting.length > 0 || failure || isCutShort) keepJob(project, words, waiting);
  else forgetJob(project);
}
