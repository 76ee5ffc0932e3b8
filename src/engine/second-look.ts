/** Finds out why a group of tests failed with no mutant, and under which terms it can still judge. */

import { isUnsure, PLAIN, type Plan, type Run, type SetAside, type TestGroup, type Unsure } from '../core/run.ts';
import { type Baseline, baselineOf, type Sidelined, withSitesOf } from './survey.ts';
import { adding, asWhole, classify, failedByItself, includes, isWhole, probe, testsOf } from './variation.ts';

/** A failing test can hide others, and skipping one can fail the next. */
const MOST_ROUNDS = 12;

export interface Doubted {
  group: TestGroup;
  /** The run that did not pass, or else what is known of it already. */
  first?: Run | Unsure;
  sidelined?: Sidelined;
  /** The tests that the plain command has shown to fail or vary. */
  confirmed: SetAside[];
  startsClean: boolean;
  /** Runs it alone, in a new process. */
  run: (plan: Partial<Plan>) => Promise<Run | Unsure>;
}

/** The group cannot judge in the fast runner, unless the plain command confirms that the `red` tests fail. */
interface Unsettled extends Unsure {
  red: SetAside[];
  /** What has been found of its other tests, which may not show again. */
  sidelined?: Sidelined;
}

export async function secondLook(doubted: Doubted): Promise<Baseline | Unsettled> {
  const { group, first, confirmed, run } = doubted;
  let sidelined: Sidelined = doubted.sidelined ?? { setAside: [] };
  const fails = { unsure: `${group.files[0] ?? 'the suite'} fails in the fast runner`, red: [] };

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const skip = sidelined.setAside;
    if (isWhole(skip, group)) return idle(group, sidelined);
    const again = await run({ skip });
    let found: SetAside[] = [];
    if (!isUnsure(again) && again.end === 'passed') {
      const isExplained = round > 0 || first === undefined;
      const varied = isExplained ? undefined : await failureByChance(doubted, again);
      if (!varied) return isExplained ? baselineOf(group, again, sidelined) : disturbed(group, again);
      found = testsOf(varied, group, 'flaky');
    } else if (!isUnsure(again) && again.blocked.length === 0) {
      found = confirmedAmong(testsOf(again, group, 'failing'), confirmed);
      if (found.length === 0)
        found = (await classify(again, group, () => run({ skip }))).filter(({ kind }) => kind === 'flaky');
    }

    if (isUnsure(again) || found.length === 0) {
      const plain = await run({ skip, overlay: PLAIN });
      if (isUnsure(plain)) return { ...plain, red: [] };
      if (plain.end !== 'passed') return { ...fails, red: testsOf(plain, group, 'failing'), sidelined };
      const coverage = isUnsure(again) ? undefined : again.coverage;
      return { ...baselineOf(group, plain, sidelined), needsPlainSource: true, coverage };
    }

    let setAside = adding(skip, found);
    if (setAside.length === skip.length) {
      // The runner could not pass over them.
      if (group.files.length !== 1) return fails;
      setAside = [...skip, { ...found[0]!, ...asWhole(group) }];
    }
    const hasCrashed = again.failures.some(({ kind }) => kind === 'exit');
    sidelined = {
      setAside,
      reachedWithAll: withSitesOf(hasCrashed ? undefined : again.coverage, sidelined.reachedWithAll),
    };
  }
  return fails;
}

/** The plain command's word decides whether a test is red, and whether always. */
function confirmedAmong(failing: SetAside[], confirmed: SetAside[]): SetAside[] {
  // Its output names a file that fails whole in many ways.
  const isSame = (test: SetAside, other: SetAside): boolean =>
    includes([other], test) ||
    (test.name === '' && test.file !== '' && (other.file === test.file || other.name.endsWith(test.file)));
  return failing.flatMap((test) => {
    const twin = confirmed.find((other) => isSame(test, other));
    return twin ? [{ ...test, kind: twin.kind }] : [];
  });
}

/** For a group that failed, and now passes: a failure for which no other run can be to blame. */
async function failureByChance({ first, startsClean, run }: Doubted, passed: Run): Promise<Run | undefined> {
  if (!first || isUnsure(first)) return undefined;
  if (failedByItself(first, startsClean) && passed.contact !== 'shared') return first;
  // Two runs that want one port or database are cause enough.
  return passed.contact === 'none' || passed.contact === 'shared' ? undefined : probe(() => run({}));
}

/** It passes alone, so something that testbite cannot see ties it to other runs. */
function disturbed(group: TestGroup, run: Run): Baseline {
  const isShared = run.contact !== 'none';
  return { ...baselineOf(group, run), contact: isShared ? 'shared' : 'variable', volatile: true };
}

function idle(group: TestGroup, sidelined: Sidelined): Baseline {
  const nothing: Run = {
    end: 'passed',
    failures: [],
    durationMs: 0,
    contact: 'none',
    testCount: 0,
    inputs: 'unknown',
    altered: [],
    blocked: [],
  };
  return baselineOf(group, nothing, sidelined);
}
