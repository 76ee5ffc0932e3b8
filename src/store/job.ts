/** The job that `resume` goes on with. A package has one at a time. */

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { localPath, writeLocal } from './local.ts';

const NAME = 'job.json';
const FORMAT_VERSION = 1;

export interface StoredJob<Open> {
  /** Where it ran, from the package's folder. */
  folder: string;
  /** The words after `testbite`. Absent when they held a secret. */
  words?: string[];
  requests: Open[];
}

export function jobPath(project: Project): string {
  return localPath(project, NAME);
}

export function saveJob<Open>(project: Project, job: StoredJob<Open>): void {
  writeLocal(project, NAME, JSON.stringify({ testbite: 'job', formatVersion: FORMAT_VERSION, ...job }, undefined, 2));
}

export function dropJob(project: Project): void {
  if (existsSync(jobPath(project))) rmSync(jobPath(project));
}

export function readJob<Open>(project: Project, isOpen: (one: unknown) => one is Open): StoredJob<Open> | undefined {
  const path = jobPath(project);
  if (!existsSync(path)) return undefined;
  const { formatVersion, folder, words, requests } = fieldsOf(path);
  if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
    const versions = `format ${formatVersion}, and this testbite reads format ${FORMAT_VERSION}`;
    throw usageError(`${path} has ${versions}.`, 'Upgrade testbite, or run the first command again.');
  }
  const hasWords = words === undefined || (Array.isArray(words) && words.every((word) => typeof word === 'string'));
  if (typeof folder === 'string' && hasWords && Array.isArray(requests) && requests.every(isOpen)) {
    return { folder, words, requests };
  }
  throw usageError(`${path} is damaged.`, 'Run the first command again. The answers that are stored will be used.');
}

function fieldsOf(path: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(readFileSync(path, 'utf8')) as object) };
  } catch {
    return {};
  }
}
