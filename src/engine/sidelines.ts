/** The tests that one engine has had to set aside while judging, and the verdicts that fall with them. */

import type { Verdict } from '../core/mutant.ts';
import { isAmong, type SetAside, testOf } from '../core/run.ts';
import { type Baseline, type Sidelined, withSitesOf } from './survey.ts';
import { adding, asWhole } from './variation.ts';

export class Sidelines {
  /** By the id of their group, which has to run again without them. */
  readonly groups = new Map<string, Sidelined>();

  /** Returns the baselines that no longer hold: those whose tests varied, and others that have the same test files. */
  takeIn(varied: ReadonlyMap<Baseline, SetAside[]>, baselines: Baseline[]): Set<Baseline> {
    const all = [...varied.values()].flat();
    const fallen = new Set<Baseline>();
    for (const baseline of new Set([...varied.keys(), ...baselines])) {
      const { group, setAside, coverage, reachedWithAll } = baseline;
      const own = varied.get(baseline);
      let tests = adding(setAside, own ?? all.filter(({ file }) => group.files.includes(file)));
      if (tests.length === setAside.length) {
        if (!own) continue;
        // The runner could not pass over them.
        tests = [...setAside, { ...own[0]!, ...asWhole(group) }];
      }
      this.groups.set(group.id, { setAside: tests, reachedWithAll: withSitesOf(coverage, reachedWithAll) });
      fallen.add(baseline);
    }
    return fallen;
  }

  get tests(): SetAside[] {
    return [...this.groups.values()].flatMap(({ setAside }) => setAside);
  }
}

/** Whether it is a kill by a test that is known not to be among these. */
export function owesNothingTo(verdict: Verdict, tests: SetAside[]): boolean {
  if (verdict.status !== 'Killed' || !testOf(verdict.failure)?.name) return false;
  return !isAmong(verdict.failure, tests) && !tests.some(({ file, name }) => file === '' && name === '');
}

export function isKillBy(verdict: Verdict, tests: SetAside[]): boolean {
  if (verdict.status !== 'Killed') return false;
  // A name with no file may be another test's too, which the runner has told apart.
  const known = tests.filter(({ file, kind }) => kind === 'flaky' || (file !== '' && verdict.failure.test));
  return isAmong(verdict.failure, known);
}
