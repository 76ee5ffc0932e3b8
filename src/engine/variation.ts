/** Tells, by running them again with no mutant, which tests always fail and which only sometimes. */

import {
  isAmong,
  isUnsure,
  reachesOutside,
  type Run,
  type SetAside,
  type TestGroup,
  testOf,
  type TestRef,
  type Unsure,
} from '../core/run.ts';

/** These find a test that fails one run in five more than nine times in ten. */
const PROBES = { least: 3, most: 12 };
const RERUNS = { least: 1, most: 3 };
/** After this long, only the least number of runs is made. */
const BUDGET_MS = 10_000;
/** A file with this many flaky tests is set aside whole, since finding each costs a round of judging. */
const MOST_FLAKY_IN_A_FILE = 4;
/** Mocha names a hook as if it were a test of its suite. */
const HOOK = /(?:^| > )"(?:before|after) (?:all|each)" hook.*$/s;

/** Runs the same tests in a new process. */
export type Rerun = () => Promise<Run | Unsure>;

/** Stands for all the tests of a group. */
export function asWhole({ files }: TestGroup): TestRef {
  return { file: files.length === 1 ? files[0]! : '', name: '' };
}

/** What has to be set aside for this run's failures. One that names no test takes the whole group with it. */
export function testsOf({ end, failures }: Run, group: TestGroup, kind: SetAside['kind']): SetAside[] {
  const whole = asWhole(group);
  if (end !== 'failed') return [{ ...whole, kind, message: 'It did not finish.' }];
  return failures.map((failure) => {
    const { file, name } = testOf(failure) ?? whole;
    return { file, name: name.replace(HOOK, ''), kind, message: failure.message.replace(`${failure.title}: `, '') };
  });
}

export function includes(tests: readonly SetAside[], test: SetAside): boolean {
  return isAmong({ kind: 'throw', test, message: '' }, tests);
}

export function isWhole(tests: readonly SetAside[], group: TestGroup): boolean {
  return tests.some(({ file, name }) => name === '' && (file === '' || file === asWhole(group).file));
}

/** Adds to a list of tests. It comes back no longer when all of them are in it already. */
export function adding(tests: readonly SetAside[], more: SetAside[]): SetAside[] {
  const all = [...tests];
  for (const test of more) {
    if (includes(all, test)) continue;
    const flaky = all.filter(({ file, kind }) => kind === 'flaky' && file !== '' && file === test.file);
    all.push(test.kind === 'flaky' && flaky.length >= MOST_FLAKY_IN_A_FILE ? { ...test, name: '' } : test);
  }
  return all;
}

/** Whether nothing but the test itself can be to blame: no earlier run, no neighbour and no want of time. */
export function failedByItself(run: Run, startsClean: boolean): boolean {
  const isFirst = startsClean || run.process?.isNew === true;
  return isFirst && run.end === 'failed' && !reachesOutside(run.contact) && timeoutsIn(run).length === 0;
}

/** For tests that have just passed. Resolves to the first run in which they do not. */
export async function probe(rerun: Rerun): Promise<Run | undefined> {
  for await (const run of repeated(rerun, PROBES)) if (run.end !== 'passed') return run;
  return undefined;
}

/** The tests that failed in a run: `failing` those that fail every time, and the others `flaky`. */
export async function classify(red: Run, group: TestGroup, rerun: Rerun): Promise<SetAside[]> {
  const found = testsOf(red, group, 'failing');
  if (red.contact === 'none') return found;
  for await (const run of repeated(rerun, RERUNS)) {
    const again = run.end === 'passed' ? [] : testsOf(run, group, 'failing');
    for (const test of found) if (!includes(again, test)) test.kind = 'flaky';
    if (found.every(({ kind }) => kind === 'flaky')) break;
  }
  return found;
}

/** The limits, in milliseconds, of the tests that its runner timed out. */
export function timeoutsIn({ failures }: Run): number[] {
  const timeouts = failures.map(({ message }) => /(?:timed out (?:in|after)|timeout of) (\d+) ?ms/i.exec(message)?.[1]);
  return timeouts.filter((ms) => ms !== undefined).map(Number);
}

async function* repeated(rerun: Rerun, { least, most }: typeof PROBES): AsyncGenerator<Run> {
  const end = performance.now() + BUDGET_MS;
  for (let made = 0; made < least || (made < most && performance.now() < end); made++) {
    const run = await rerun();
    if (isUnsure(run)) return;
    yield run;
  }
}
