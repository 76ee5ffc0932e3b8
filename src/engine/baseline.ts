/** Runs the tests in warm workers with no mutant, to prove them green and to learn what they reach. */

import {
  isUnsure,
  PLAIN,
  UNLIMITED,
  type Overlay,
  type Plan,
  type Run,
  type TestGroup,
  type Unsure,
} from '../core/run.ts';
import type { Worker } from '../core/runner.ts';
import type { Crew } from './crew.ts';
import { type Baseline, baselineOf } from './survey.ts';

export interface Unmutated {
  overlay: Overlay;
  /** Test files for which to learn what each single test runs. */
  detailed: ReadonlySet<string>;
  /** Those that need not run again. */
  known: Baseline[];
  signal: AbortSignal;
}

export interface Warm {
  baselines: Baseline[];
  /** Set when some tests fail here even on plain source. Only the reference runner can say that they are red. */
  unsure?: string;
}

export async function warmBaselines(crew: Crew, options: Unmutated): Promise<Warm> {
  const { overlay, detailed, known, signal } = options;
  const run = (worker: Worker, group: TestGroup, plan: Partial<Plan> = {}): Promise<Run | Unsure> => {
    const record = group.files.some((file) => detailed.has(file)) ? 'tests' : 'coverage';
    return worker.run({ group, overlay, record, bail: false, limits: UNLIMITED, ...plan }, signal);
  };

  const baselines = new Map<TestGroup, Baseline>();
  for (const group of crew.groups) {
    const baseline = known.find((other) => other.group.id === group.id);
    if (baseline) baselines.set(group, baseline);
  }
  let testCount = [...baselines.values()].filter(({ hasTests }) => hasTests).length;
  const accept = (group: TestGroup, result: Run | Unsure): Baseline | undefined => {
    if (isUnsure(result) || result.end !== 'passed') return undefined;
    testCount += result.testCount ?? 1;
    baselines.set(group, baselineOf(group, result));
    return baselines.get(group);
  };
  const setupSites: number[] = [];
  const unknown = (): TestGroup[] => crew.groups.filter((group) => !baselines.has(group));
  await crew.each(unknown(), async (worker, group) => {
    const result = await run(worker, group);
    if (!accept(group, result) && !isUnsure(result)) setupSites.push(...(result.coverage?.inSetup ?? []));
  });

  // A group may have failed for running beside another, or after it. So the rest run alone, in new processes.
  let unsure: string | undefined;
  await crew.each(unknown().length > 0 ? [unknown()] : [], async (worker, failed) => {
    for (const group of failed) {
      const again = await run(worker, group, { fresh: true });
      const alone = accept(group, again);
      if (alone) {
        alone.contact = alone.contact === 'none' ? 'variable' : 'shared';
        alone.volatile = true;
        continue;
      }
      const plain = await run(worker, group, { fresh: true, overlay: PLAIN });
      const baseline = accept(group, plain);
      if (!baseline) {
        unsure = isUnsure(plain) ? plain.unsure : `${group.files[0] ?? 'the suite'} fails in the fast runner`;
        return;
      }
      baseline.needsPlainSource = true;
      baseline.coverage = isUnsure(again) ? undefined : again.coverage;
    }
  });
  if (testCount === 0) return { baselines: [], unsure: unsure ?? 'the fast runner found no test' };
  const ordered = crew.groups.flatMap((group) => baselines.get(group) ?? []);
  ordered.find(({ coverage }) => coverage)?.coverage?.inSetup.push(...setupSites);
  return { baselines: ordered, unsure };
}
