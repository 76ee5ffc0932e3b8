/** Finds the files that some tests load, without instrumenting any. */

import { isUnsure, PLAIN, UNLIMITED, wholeOf } from '../core/run.ts';
import type { Copies, Suite } from '../core/runner.ts';
import { Crew } from './crew.ts';

/** `unknown` when a file is no test file itself, as a helper is not, or when its tests start other processes. */
export async function inputsOf(
  testFiles: string[],
  options: { suite: Suite; copies: Copies; workers: number; signal: AbortSignal },
): Promise<Set<string> | 'unknown'> {
  const { suite, copies, workers, signal } = options;
  const crew = new Crew({ suite, copies, overlay: PLAIN, atFirst: 1, atMost: workers, signal });
  try {
    await crew.open();
    const listed = new Set(crew.groups.flatMap(({ files }) => files));
    if (!testFiles.every((file) => listed.has(file))) return 'unknown';
    const found: (string[] | 'unknown')[] = [];
    const groups = crew.groups.filter(({ files }) => files.some((file) => testFiles.includes(file)));
    await crew.each(groups, async (worker, group) => {
      const plan = { group, overlay: PLAIN, record: 'coverage', bail: true, limits: UNLIMITED } as const;
      const only = wholeOf(group.files.filter((file) => testFiles.includes(file)));
      // Of files that share a process, these may not need the rest.
      const isPart = only.length < group.files.length;
      const lean = isPart ? await worker.run({ ...plan, only, isLean: true }, signal) : undefined;
      const run = lean && !isUnsure(lean) && lean.end === 'passed' ? lean : await worker.run(plan, signal);
      found.push(isUnsure(run) ? 'unknown' : run.inputs);
    });
    return found.includes('unknown') ? 'unknown' : new Set(found.flat());
  } finally {
    await crew.close();
  }
}
