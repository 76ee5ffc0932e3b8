/** Learns from one suite which tests bear on each topic, and which of those that have a place earn it. */

import { basename } from 'node:path';
import { Gate } from '../core/gate.ts';
import type { Site } from '../core/language.ts';
import { isAmong, reachesOutside, type TestRun, wholeOf } from '../core/run.ts';
import type { Worker } from '../core/runner.ts';
import { Proof } from '../engine/placebos/proof.ts';
import type { Grounds } from '../engine/placebos/search.ts';
import { casesOf } from '../engine/placebos/suspects.ts';
import type { Baseline } from '../engine/survey.ts';
import { Audition, type Candidate } from './audition.ts';
import { Reach, sitesIn } from './reach.ts';
import type { GridTest } from './tests.ts';
import { type Ledger, names, SET_ASIDE, type Topic } from './topic.ts';

export interface Reading {
  /** Empty for a file that cannot be parsed. */
  testsOf(file: string, setting: { ran: string[]; runner: string }): Promise<GridTest[]>;
  textOf(file: string): string;
}

interface Trial extends Candidate {
  topic: Topic;
  baseline: Baseline;
  /** It is not seen to run the code, and is listed only if it kills a mutant there. */
  isLongShot: boolean;
}

const BYPASSED = {
  status: 'unknown',
  reason: 'it may import an installed or built copy, which no mutant reaches',
} as const;

export async function inquire(grounds: Grounds, ledger: Ledger, reading: Reading): Promise<void> {
  const { surveyor, targets, signal, onProgress } = grounds;
  const reaches = new Map(ledger.topics.map((topic) => [topic, new Reach(topic, targets, surveyor.survey)]));
  const bears = ({ group, coverage, needsPlainSource }: Baseline): boolean =>
    [...reaches].some(([topic, reach]) =>
      'code' in topic
        ? needsPlainSource || !coverage || reach.isAmong(sitesIn(coverage))
        : group.files.some((file) => names(topic, { file })),
    );
  const listed = surveyor.survey.baselines.filter(({ group }) => group.files.length > 0);
  if (listed.some(bears)) await surveyor.proveGroups(new Set(listed.filter(bears).map(({ group }) => group.id)));

  const { fast: crew, survey, overlay } = surveyor;
  for (const baseline of survey.baselines) {
    ledger.isBlind ||= baseline.group.files.length === 0;
    for (const file of baseline.group.files) if (!ledger.told.has(file)) ledger.told.set(file, !bears(baseline));
  }
  if (!crew) return;
  const court = { startsClean: crew.suite.startsClean ?? false, targets, overlay, survey, verdicts: new Map(), signal };
  const outside = new Gate();
  const inTurn = <T>(worker: Worker, baseline: Baseline, work: (proof: Proof) => Promise<T>): Promise<T> => {
    const go = (): Promise<T> => work(new Proof(court, worker, baseline));
    return reachesOutside(baseline.contact) ? outside.pass(undefined, go) : go();
  };

  const trials: Trial[] = [];
  const usable = survey.judges.filter((one) => one.group.files.length > 0 && !one.needsPlainSource && !one.unsure);
  await crew.each(usable.filter(bears), async (worker, baseline) => {
    const ran = await inTurn(worker, baseline, (proof) => proof.record(baseline.group.files));
    if (!ran) return;
    const outsideTests = sitesIn(baseline.coverage);
    for (const site of ran.flatMap(({ sites }) => sites)) outsideTests.delete(site);
    for (const file of baseline.group.files) {
      const own = ran.filter((run) => run.file === file);
      const tests = await reading.testsOf(file, { ran: own.map(({ name }) => name), runner: crew.suite.runner });
      const sheet = { baseline, tests, ran: own, outsideTests, text: reading.textOf(file) };
      for (const [topic, reach] of reaches) trials.push(...enrol(sheet, topic, reach, ledger));
      ledger.told.set(file, true);
    }
  });

  if (trials.length > 0)
    onProgress?.({ kind: 'stage', title: 'Putting each tagged test to the mutants that it reaches' });
  const runsNothing = survey.baselines.every(({ coverage }) => sitesIn(coverage).size === 0);
  await crew.each(trials, async (worker, trial) => {
    const { topic, test, baseline, isLongShot } = trial;
    const standing = await inTurn(worker, baseline, async (proof) => {
      const found = await new Audition(proof, targets, baseline, trial).hold();
      // What a mutant has left outside the copy is for the unmutated tests to put right.
      if (baseline.stateful) await proof.firstThatPasses([wholeOf(baseline.group.files)]);
      return found;
    });
    const mayBeBypassed = !test.suspicion && (runsNothing || Boolean(baseline.coverage?.bypassed.length));
    if (isLongShot && standing.status !== 'earned') return;
    ledger.enter(topic, test, standing.status === 'unearned' && mayBeBypassed ? BYPASSED : standing);
  });
}

/** One test file, and what it ran. */
interface Sheet {
  baseline: Baseline;
  tests: GridTest[];
  ran: TestRun[];
  /** What its group ran while loading, in a shared set-up or in another process. */
  outsideTests: Set<Site>;
  text: string;
}

/** Enters the file's tests that bear on the topic, and returns those that are to be tried. */
function enrol(
  { baseline, tests, ran, outsideTests, text }: Sheet,
  topic: Topic,
  reach: Reach,
  ledger: Ledger,
): Trial[] {
  const runsOf = casesOf(ran, tests);
  const isNamed = (file: string): boolean => text.includes(basename(file).replace(/\.\w+$/, ''));
  const mayUse = 'code' in topic && reach.isAmong(outsideTests) && reach.files.some(isNamed);
  return tests.flatMap((test): Trial[] => {
    const runs = runsOf.get(test) ?? [];
    const sites = new Set(runs.flatMap((run) => run.sites));
    const isOfCode = 'code' in topic && !ledger.topics.some((other) => names(other, test));
    const bears = isOfCode ? reach.isAmong(sites) : names(topic, test);
    // What only looks like a test is one if it has run, or has been tagged.
    if (test.isIndirect && runs.length === 0 && test.place?.by !== 'comment') return [];
    const cases = runs.length > 0 ? [...new Set(runs.map(({ name }) => name))] : [test.name];
    const isSetAside = cases.some((name) =>
      isAmong({ kind: 'throw', test: { ...test, name }, message: '' }, baseline.setAside),
    );
    if (bears) ledger.enter(topic, test, isSetAside && test.place ? SET_ASIDE : undefined);
    if (!test.place || test.isSkipped || isSetAside || !(bears || (isOfCode && mayUse && sites.size === 0))) return [];

    const reached = reach.of(bears ? sites : outsideTests, baseline.coverage);
    if (bears) for (const { file } of reached) ledger.filesRun.add(file);
    const taken = ran.filter((run) => cases.includes(run.name) && !runs.includes(run)).map(({ line }) => line);
    const hasTwin = taken.length > 0 || tests.some((other) => other !== test && other.name === test.name);
    const ownLines = hasTwin ? runs.map(({ line }) => line).filter((line) => !taken.includes(line)) : undefined;
    if (ownLines?.length === 0 && runs.length > 0) {
      ledger.enter(topic, test, {
        status: 'unknown',
        reason: 'the runner cannot tell it from a test of the same name',
      });
      return [];
    }
    const tried = new Set(reached);
    const further: Trial['further'] = (coverage = baseline.coverage) =>
      bears ? reach.of(sitesIn(coverage), baseline.coverage).filter((mutant) => !tried.has(mutant)) : [];
    return [{ topic, test, baseline, cases, ownLines, reached, further, isLongShot: !bears }];
  });
}
