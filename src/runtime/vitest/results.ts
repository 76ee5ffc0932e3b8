/** Reads Vitest's tree of tasks after a run. */

import type { Report, TestFailure } from './protocol.ts';

export interface TestError {
  name?: string;
  message?: string;
}

export interface TestTask {
  type: string;
  name: string;
  file: { filepath: string };
  tasks?: TestTask[];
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
      const test = { file: task.file.filepath, name: titles.join(' > ') };
      failures.push({ kind: kindOf(task, errors[0]), test, message: describe(errors[0]) });
    }
  };
  for (const file of files) visit(file, []);
  return { failures, testCount };
}

export function unhandled(error: TestError): TestFailure {
  return { kind: 'throw', message: `Unhandled error: ${describe(error)}` };
}

export function readSites(ran: Map<object | undefined, Set<number>>, byTest: boolean): Pick<Report, 'ran' | 'byTest'> {
  const counts = new Map<number, number>();
  const tests: NonNullable<Report['byTest']> = [];
  for (const [owner, sites] of ran) {
    const task = owner as TestTask | undefined;
    const isTest = task?.type === 'test';
    for (const site of sites) counts.set(site, (counts.get(site) ?? 0) + Number(isTest));
    if (byTest && isTest) tests.push({ file: task.file.filepath, line: task.location?.line ?? 0, sites: [...sites] });
  }
  return { ran: [...counts], byTest: byTest ? tests : undefined };
}

function kindOf(task: TestTask, error: TestError | undefined): TestFailure['kind'] {
  if (task.type !== 'test') return task.tasks?.length ? 'hook' : 'load';
  return error?.name === 'AssertionError' ? 'assertion' : 'throw';
}

function describe(error: TestError | undefined): string {
  const message: unknown = error?.message ?? error;
  return (typeof message === 'string' ? message : 'It failed with no message.').slice(0, 500);
}
