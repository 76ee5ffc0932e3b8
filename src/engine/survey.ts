/** What the unmutated run showed: which tests reach which code, and so how each mutant has to be judged. */

import type { Site } from '../core/language.ts';
import type { Mutant } from '../core/mutant.ts';
import { type Contact, type Coverage, isVolatile, type Run, type SetAside, type TestGroup } from '../core/run.ts';
import type { Targets } from './target.ts';

/** One group of tests, as it behaves with no mutant. */
export interface Baseline {
  group: TestGroup;
  durationMs: number;
  contact: Contact;
  altered: Set<string>;
  inputs: Run['inputs'];
  setupInputs: string[];
  hasTests: boolean;
  /** Absent where the runner cannot tell. */
  testCount?: number;
  /** Its results are never cached. */
  volatile: boolean;
  /** It uses something that all its runs share, and that may outlast them, such as a database. */
  stateful: boolean;
  /** Its tests that do not run, and the sites that it reached while they still did. */
  setAside: SetAside[];
  reachedWithAll?: Site[] | 'unknown';
  /** It fails on instrumented code, so only plain edits can be put to it. */
  needsPlainSource: boolean;
  /** Why the fast runner cannot run these tests. What they reach goes to the reference runner. */
  unsure?: string;
  /** Absent when it could not be measured. */
  coverage?: Coverage;
}

/** A group that could notice a mutant, and the way to put the mutant to it. */
export interface Step {
  baseline: Baseline;
  by: 'switch' | 'edit';
  /** How many of its tests run the mutated code. */
  tests: number;
  /** Steps of one group that share this make the very same run, so one pass answers for all. */
  sameAs?: string;
  /** Every test of the group has to run, since those that reach the mutant have passed. */
  whole?: boolean;
}

/** What is known of a group from runs in which some of its tests failed. */
export type Sidelined = Pick<Baseline, 'setAside' | 'reachedWithAll'>;

export function baselineOf(group: TestGroup, run: Run, sidelined: Sidelined = { setAside: [] }): Baseline {
  const { durationMs, contact, inputs, setupInputs = [], coverage, testCount } = run;
  const facts = { durationMs, contact, inputs, setupInputs, coverage, testCount, hasTests: testCount !== 0 };
  return {
    group,
    ...facts,
    ...sidelined,
    altered: new Set(run.altered),
    volatile: isVolatile(run) || sidelined.setAside.length > 0,
    stateful: contact === 'shared' && !run.selfContained,
    needsPlainSource: false,
  };
}

/** Adds the sites of a run or baseline in which tests that are now set aside took part. */
export function withSitesOf(coverage: Coverage | undefined, known: Site[] | 'unknown' = []): Site[] | 'unknown' {
  if (!coverage || known === 'unknown') return 'unknown';
  return [...new Set([...known, ...coverage.switchable.keys(), ...coverage.onDisk])];
}

/** Whether all its tests are set aside. */
export function isIdle({ setAside, hasTests }: Baseline): boolean {
  return setAside.length > 0 && !hasTests;
}

export class Survey {
  readonly baselines: Baseline[];
  /** Those that have tests left to judge with. */
  readonly judges: Baseline[];
  readonly #targets: Targets;
  readonly #ran = new Set<Site>();
  readonly #reachedWithAll: Set<Site>;
  readonly #inSetup: Set<Site>;
  readonly #bypassed: Set<string>;
  readonly #onDisk = new Map<Baseline, Set<Site>>();

  /** `inTeardown` are the sites that ran as the workers shut down. */
  constructor(targets: Targets, baselines: Baseline[], inTeardown: Site[] = []) {
    this.#targets = targets;
    this.baselines = baselines;
    this.judges = baselines.filter((baseline) => !isIdle(baseline));
    this.#reachedWithAll = new Set(
      baselines.flatMap(({ reachedWithAll = [] }) => (reachedWithAll === 'unknown' ? [] : reachedWithAll)),
    );
    this.#inSetup = new Set([...inTeardown, ...baselines.flatMap(({ coverage }) => coverage?.inSetup ?? [])]);
    this.#bypassed = new Set(baselines.flatMap(({ coverage }) => coverage?.bypassed ?? []));
    for (const site of this.#inSetup) this.#ran.add(site);
    for (const baseline of this.judges) {
      const { switchable = new Map<Site, number>(), onDisk = [] } = baseline.coverage ?? {};
      for (const site of [...switchable.keys(), ...onDisk]) this.#ran.add(site);
      this.#onDisk.set(baseline, new Set(onDisk));
    }
  }

  get knowsCoverage(): boolean {
    return this.judges.every(({ coverage }) => coverage !== undefined);
  }

  ran(site: Site): boolean {
    return this.#ran.has(site) || this.#reachedWithAll.has(site);
  }

  /** Whether anything runs the mutated code, as far as is known. */
  runs(mutant: Mutant): boolean {
    return !this.knowsCoverage || this.ran(this.siteOf(mutant));
  }

  /** Whether only tests that are set aside run it, or may. */
  isLeftToSetAside(mutant: Mutant): boolean {
    const site = this.siteOf(mutant);
    if (!this.knowsCoverage || this.#ran.has(site)) return false;
    return this.#reachedWithAll.has(site) || this.baselines.some(({ reachedWithAll }) => reachedWithAll === 'unknown');
  }

  /** Code that a warm worker runs only as it starts or stops is beyond its reach. */
  runsInSetup(mutant: Mutant): boolean {
    return this.#inSetup.has(this.siteOf(mutant));
  }

  /** Whether tests load the user's own file, so that no edit of the copy can fully reach them. */
  isBypassed(mutant: Mutant): boolean {
    return this.#bypassed.has(mutant.file);
  }

  siteOf({ file, id }: Mutant): Site {
    return this.#targets.get(file)!.instrumented.placements.get(id)!.site;
  }

  /** Every other group would run exactly as it did unmutated. */
  steps(mutant: Mutant): Step[] {
    const { loadSite, placements } = this.#targets.get(mutant.file)!.instrumented;
    const { site, switchable, recompiles } = placements.get(mutant.id)!;
    return this.judges.flatMap((baseline): Step[] => {
      const { coverage, needsPlainSource } = baseline;
      const onDisk = this.#onDisk.get(baseline)!;
      const tests = coverage?.switchable.get(site);
      // A run that failed may have stopped short of code that it would otherwise reach.
      const mayReach =
        needsPlainSource &&
        (baseline.inputs === 'unknown' || baseline.inputs.includes(mutant.file) || onDisk.has(loadSite));
      const edit: Step = { baseline, by: 'edit', tests: tests ?? 0 };
      if (!coverage || mayReach || onDisk.has(site) || coverage.read.includes(mutant.file)) return [edit];
      if (tests === undefined) {
        // The compiler may drop an import that the edit leaves unused, and with it whatever loading that module did.
        const loads = coverage.switchable.has(loadSite) || onDisk.has(loadSite);
        return recompiles !== undefined && loads ? [{ ...edit, sameAs: `${mutant.file} ${recompiles}` }] : [];
      }
      if (!switchable) return [edit];
      return [{ ...edit, by: 'switch' }, ...(recompiles === undefined ? [] : [edit])];
    });
  }
}
