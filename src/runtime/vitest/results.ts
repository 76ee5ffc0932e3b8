/** Reads Vitest's tree of tasks after a run. */

import type { Report, TestFailure } from '../protocol.ts';
import type { Located } from '../warm/driver.ts';
import { failureOf } from '../warm/failures.ts';
import { isSkipped, type Selection } from '../warm/skipping.ts';

export interface TestError {
  name?: string;
  message?: string;
}

export interface TestTask {
  type: string;
  name: string;
  mode: string;
  file: { filepath: string };
  tasks?: TestTask[];
  suite?: TestTask;
  location?: { line: number };
  result?: { state: string; errors?: TestError[] };
}

export function readResults(files: TestTask[]): Pick<Report, 'failures' | 'testCount'> {
  const failures: TestFailure[] = [];
  let testCount = 0;
  const visit = (task: TestTask, titles: string[]): void => {
    const { state, errors = [] } = task.result ?? {};
    const failuresBefore = failures.length;
    for (const child of task.tasks ?? []) visit(child, [...titles, child.name]);
    if (task.type === 'test' && (state === 'pass' || state === 'fail')) testCount++;
    if (state === 'fail' && (errors.length > 0 || failures.length === failuresBefore)) {
      const test = { file: task.file.filepath, name: titles.join(' > '), line: task.location?.line };
      failures.push(failureOf(task.type === 'test' ? 'throw' : task.tasks?.length ? 'hook' : 'load', errors[0], test));
    }
  };
  for (const file of files) visit(file, []);
  return { failures, testCount };
}

export function passOver(task: TestTask, selection: Selection, titles: string[] = []): void {
  if (isSkipped(selection, task.file.filepath, titles)) task.mode = 'skip';
  for (const child of task.tasks ?? []) passOver(child, selection, [...titles, child.name]);
}

export function locate(task: object): Located | undefined {
  const { type, file, location } = task as TestTask;
  if (type !== 'test') return undefined;
  return { file: file.filepath, name: titlesOf(task as TestTask).join(' > '), line: location?.line ?? 0 };
}

function titlesOf(task: TestTask | undefined): string[] {
  return task && !('filepath' in task) ? [...titlesOf(task.suite), task.name] : [];
}
