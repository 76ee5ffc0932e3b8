/** Runs the tests in warm workers with no mutant, to prove them green and to learn what they reach. */

import { Gate } from '../core/gate.ts';
import {
  isUnsure,
  type Overlay,
  type Plan,
  type Run,
  type SetAside,
  type TestGroup,
  UNLIMITED,
  type Unsure,
} from '../core/run.ts';
import type { Worker } from '../core/runner.ts';
import type { Crew } from './crew.ts';
import { secondLook } from './second-look.ts';
import { type Baseline, baselineOf, type Sidelined } from './survey.ts';

export interface Unmutated {
  overlay: Overlay;
  /** Test files for which to learn what each single test runs. */
  detailed: ReadonlySet<string>;
  scrutinyMs: number;
  /** Those that need not run again. */
  known: Baseline[];
  /** By the id of their group. */
  sidelined: ReadonlyMap<string, Sidelined>;
  /** The tests that the plain command has shown to fail or vary. */
  confirmed: SetAside[];
  signal: AbortSignal;
}

export interface Warm {
  baselines: Baseline[];
  /** Set when some tests fail here even on plain source. Only the reference runner can say that they are red. */
  unsure?: string;
  /** Those tests. */
  red: SetAside[];
  /** By the id of each group that has no baseline yet, the tests that are set aside already. */
  sidelined: Map<string, Sidelined>;
}

export async function warmBaselines(crew: Crew, options: Unmutated): Promise<Warm> {
  const { overlay, detailed, scrutinyMs, known, sidelined, confirmed, signal } = options;
  const run = (worker: Worker, group: TestGroup, plan: Partial<Plan> = {}): Promise<Run | Unsure> => {
    const record = group.files.some((file) => detailed.has(file)) ? 'tests' : 'coverage';
    return worker.run({ group, overlay, record, scrutinyMs, bail: false, limits: UNLIMITED, ...plan }, signal);
  };

  const baselines = new Map<TestGroup, Baseline>();
  for (const group of crew.groups) {
    const baseline = known.find((other) => other.group.id === group.id);
    if (baseline) baselines.set(group, baseline);
  }
  const unknown = (): TestGroup[] => crew.groups.filter((group) => !baselines.has(group));
  const failed = new Map<TestGroup, Run | Unsure>();
  const setupSites: number[] = [];
  // Once one group is seen to use a database or a port, any other may too.
  const gate = new Gate();
  let mayOverlap = !known.some(({ stateful }) => stateful);
  await crew.each(
    unknown().filter(({ id }) => !sidelined.has(id)),
    (worker, group) =>
      gate.pass(mayOverlap ? gate : undefined, async () => {
        if (baselines.size === 0 && shareAnObstacle([...failed.values()])) return;
        const result = await run(worker, group);
        mayOverlap &&= isUnsure(result) || result.contact !== 'shared';
        if (!isUnsure(result) && result.end === 'passed') return void baselines.set(group, baselineOf(group, result));
        failed.set(group, result);
        if (!isUnsure(result)) setupSites.push(...(result.coverage?.inSetup ?? []));
      }),
  );

  // A group may have failed for running beside another, or after it. So the rest run alone, in new processes.
  let unsure: string | undefined;
  const found: Pick<Warm, 'red' | 'sidelined'> = { red: [], sidelined: new Map() };
  await crew.each(unknown().length > 0 ? [unknown()] : [], async (worker, groups) => {
    for (const group of groups) {
      const outcome = await secondLook({
        group,
        first: failed.get(group),
        sidelined: sidelined.get(group.id),
        confirmed,
        startsClean: crew.suite.startsClean ?? false,
        run: (plan) => run(worker, group, { ...plan, fresh: true }),
      });
      if (!isUnsure(outcome)) baselines.set(group, outcome);
      else {
        unsure ??= outcome.unsure;
        found.red.push(...outcome.red);
        if (outcome.sidelined?.setAside.length) found.sidelined.set(group.id, outcome.sidelined);
        if (found.red.length === 0) return;
      }
    }
  });
  const ordered = crew.groups.flatMap((group) => baselines.get(group) ?? []);
  if (!ordered.some(({ hasTests, setAside }) => hasTests || setAside.length > 0))
    return { baselines: [], unsure: unsure ?? 'the fast runner found no test', ...found };
  ordered.find(({ coverage }) => coverage)?.coverage?.inSetup.push(...setupSites);
  return { baselines: ordered, unsure, ...found };
}

/** What stopped each of the first few groups would likely stop the rest too, so those wait for the second look. */
function shareAnObstacle(results: (Run | Unsure)[]): boolean {
  const [first] = results;
  if (!first || !isUnsure(first) || results.length < 3) return false;
  return results.every((result) => isUnsure(result) && result.unsure === first.unsure);
}
