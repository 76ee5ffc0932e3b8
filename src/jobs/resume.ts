/** Keeps a job that could not finish, and finds it again for `resume`. */

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { promptsFolder } from '../models/folders.ts';
import type { Account, OpenRequest } from '../models/model.ts';
import { removeTree } from '../process/remove-tree.ts';
import { pathFrom } from '../project/folders.ts';
import { tracksAnything } from '../project/git.ts';
import { valueAt } from '../project/json.ts';
import { secretsIn } from '../project/secrets.ts';
import { dropJob, jobPath, readJob, saveJob } from '../store/job.ts';
import type { JobOptions } from './options.ts';

/** `words` are those after `testbite`. It replaces any earlier job. */
export function keepJob(project: Project, words: string[], waiting: OpenRequest[] = []): void {
  const isSafe = !secretsIn(project, []).holdsSecret(words.join(' '));
  const folder = pathFrom(project.packageDir, project.cwd);
  saveJob(project, { folder, words: isSafe ? words : undefined, requests: waiting });
}

/** The answers stay. */
export function forgetJob(project: Project): void {
  dropJob(project);
  if (existsSync(promptsFolder(project))) removeTree(promptsFolder(project));
}

interface KeptJob {
  /** Where it ran. The paths of its requests lead from there. */
  cwd: string;
  /** Absent when they held a secret. */
  words?: string[];
  /** Those that still have no answer. */
  open: OpenRequest[];
}

export async function keptJob(project: Project): Promise<KeptJob> {
  const job = readJob(project, isRequest);
  if (!job) {
    throw usageError(
      `There is no job to resume in ${project.packageDir}.`,
      'A job is kept only while it waits for answers, or after it was stopped. Start one with `testbite harden`.',
    );
  }
  // A stranger's job could name any command, and any server to send a key to.
  if (project.git && (await tracksAnything(dirname(jobPath(project)), 'job.json'))) {
    throw usageError(
      `${jobPath(project)} is committed, so it may not be your own.`,
      'Take it out of git, and run the command that you want.',
    );
  }
  const cwd = resolve(project.packageDir, job.folder);
  if (!existsSync(cwd)) throw usageError(`The job ran in ${cwd}, which is gone.`, 'Start a new one.');
  const isThere = (file: string): boolean => existsSync(resolve(cwd, file));
  // A prompt that is gone is written again by running the job.
  return {
    cwd,
    words: job.words,
    open: job.requests.filter((one) => isThere(one.promptFile) && !isThere(one.answerFile)),
  };
}

function isRequest(value: unknown): value is OpenRequest {
  return ['id', 'kind', 'promptFile', 'answerFile'].every((key) => typeof valueAt(value, key) === 'string');
}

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
