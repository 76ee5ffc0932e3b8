/** Hands each mutant from suite to suite, along its file's lineup, until one detects it. A suite runs only if needed. */

import { UserError } from '../core/errors.ts';
import type { Mutant, Verdict } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { ScopedFile } from '../core/project.ts';
import { isUnsure } from '../core/run.ts';
import type { Copies } from '../core/runner.ts';
import type { Engine } from '../engine/engine.ts';
import { reachesIn } from '../engine/placebos/reach.ts';
import type { Baseline } from '../engine/survey.ts';
import { settingsOf } from '../project/config.ts';
import { outputsOf } from './arrangements.ts';
import type { Candidates } from './candidates.ts';
import { linesOf } from './file-results.ts';
import { hasNoTests, isFinal, type Leg, Legs, merge, titleOf } from './legs.ts';
import type { PackageTests } from './lineups/package-tests.ts';
import { type Job, Part } from './part.ts';
import type { Parts } from './parts.ts';
import { costOf, sitesRunBy, sourcesJudgedBy, widenTo } from './via-tests.ts';

/** With no verdict, one that was given is taken back. */
type OnVerdict = (mutant: Mutant, verdict: Verdict | undefined) => void;

const UNTESTED: Verdict = { status: 'NoCoverage', judgedBy: 'none' };

export class Relay {
  /** The unmutated runs of the suites whose tests have changed. */
  readonly followed: Baseline[] = [];
  readonly #job: Job;
  readonly #parts: Parts;
  readonly #copies: Copies;
  readonly #legs = new Legs();
  readonly #started = new Map<Leg, Part>();
  readonly #finished = new Set<Leg>();
  /** By file: all its legs, and those whose surveys it has. */
  readonly #routes = new Map<string, { legs: Leg[]; surveyed: Set<Leg> }>();
  /** The files with mutants to judge or lines to cover. */
  readonly #wanted = new Set<string>();
  readonly #changedTests = new Map<PackageTests, ScopedFile[]>();
  /** The legs that judge nothing: for want of tests of their own, or else for this cause. */
  readonly #idle = new Map<Leg, UserError | undefined>();
  /** The places of the copies that were made for each leg. */
  readonly #copiesOf = new Map<Leg, number[]>();
  #running: Engine | undefined;

  constructor(job: Job, parts: Parts, copies: Copies) {
    this.#job = job;
    this.#parts = parts;
    this.#copies = copies;
  }

  /** Proves the first suite of each file green before any mutant runs, so that a red one is told of at once. */
  async survey(files: string[], changedTests: ScopedFile[], likely: Candidates): Promise<void> {
    const { findings } = this.#job;
    for (const changed of changedTests) {
      const holders = (await this.#parts.of(changed.file)).filter(({ pkg }) => isInside(changed.file, pkg.dir));
      for (const tests of holders) once(this.#changedTests, tests, () => []).push(changed);
    }
    const candidates = await sourcesJudgedBy(likely, this.#parts, [...this.#changedTests.keys()]);
    for (const file of files) this.#wanted.add(file);
    for (const file of [...files, ...[...candidates.values()].flat()]) {
      this.#routes.set(file, { legs: this.#legs.of(await this.#parts.of(file)), surveyed: new Set() });
    }
    const changedLegs = this.#legs.of([...this.#changedTests.keys()]);
    const all = new Set([...[...this.#routes.values()].flatMap(({ legs }) => legs), ...changedLegs]);
    const outputs = [...all].flatMap(({ suites }) => (suites instanceof UserError ? [] : outputsOf(suites)));
    await this.#copies.read([...findings.targets.keys(), ...this.#routes.keys(), ...outputs]);
    await widenTo(this.#job, this.#copies, candidates, this.#changedTests, !likely.isGuess);
    for (const [file, { legs }] of this.#routes) findings.surveys.set(file, { made: [], missing: legs.length });

    for (const leg of changedLegs) await this.#attempt(leg, true, (part) => this.#followChanges(leg, part));
    for (const file of files) {
      const [first] = this.#routes.get(file)!.legs;
      if (first) await this.#surveyFor(first, file, true);
    }
  }

  async judge(mutants: Mutant[], onVerdict: OnVerdict): Promise<void> {
    const { findings } = this.#job;
    const open = new Map<string, Map<Mutant, Verdict | undefined>>([...this.#wanted].map((file) => [file, new Map()]));
    for (const mutant of mutants) open.get(mutant.file)!.set(mutant, undefined);
    const ahead = new Map([...this.#wanted].map((file) => [file, [...this.#routes.get(file)!.legs]]));
    const isWaiting = (file: string): boolean =>
      ahead.get(file)!.length > 0 &&
      (open.get(file)!.size > 0 || linesOf(findings.targets.get(file)!, findings.surveys.get(file)).missed.length > 0);

    for (const [file, legs] of ahead) if (legs.length === 0) await this.#noteUntested(file);
    for (let waiting = [...ahead.keys()]; ;) {
      for (const file of waiting.filter((one) => ahead.get(one)!.length === 0)) {
        for (const [mutant, verdict] of open.get(file)!) onVerdict(mutant, verdict ?? UNTESTED);
      }
      waiting = waiting.filter(isWaiting);
      const queues = waiting.map((file) => ahead.get(file)!);
      const finished = [...this.#started].filter(([leg]) => !queues.some((legs) => legs.includes(leg)));
      for (const [leg, part] of finished) await this.#finish(leg, part, ahead);
      if (waiting.length === 0) return this.#finishUnneeded(ahead);
      // Or a package with many dependents would fill the disk. Lasting copies are needed in the next job.
      if (!this.#copies.lasting)
        this.#copies.discard(finished.flatMap(([leg]) => this.#copiesOf.get(leg)?.splice(0) ?? []));

      // A suite that is still to get other files waits for them, and so starts only once.
      const later = new Set(queues.flatMap((legs) => legs.slice(1)));
      const leg = (queues.find(([first]) => !later.has(first!)) ?? queues[0]!)[0]!;
      const files = waiting.filter((file) => ahead.get(file)![0] === leg);
      for (const file of files) ahead.get(file)!.shift();
      const verdicts = await this.#hear(
        leg,
        files,
        files.flatMap((file) => [...open.get(file)!.keys()]),
        (mutant, verdict) => {
          const merged = merge(open.get(mutant.file)!.get(mutant), verdict);
          onVerdict(mutant, isFinal(merged) || ahead.get(mutant.file)!.length === 0 ? merged : undefined);
        },
      );
      for (const [mutant, verdict] of verdicts) {
        const own = open.get(mutant.file)!;
        if (isFinal(verdict)) own.delete(mutant);
        else own.set(mutant, merge(own.get(mutant), verdict));
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#started.values()].map((part) => part.close()));
    const { project, findings } = this.#job;
    const packages = new Set([...this.#started.keys()].map(({ tests }) => tests.pkg.path));
    const isObvious = packages.size === 1 && packages.has(project.packageDir);
    const notes = [...this.#started].flatMap(([leg, part]) =>
      part.notes.map((note) => (isObvious ? note : `${note} (${titleOf(leg)})`)),
    );
    this.#job.notes.unshift(...notes);
    findings.setAside = [
      ...new Map(findings.setAside.map((test) => [`${test.kind} ${test.file} > ${test.name}`, test])).values(),
    ];
  }

  /** Its workers are still warm, and its tests may hold placebos even for files that no longer needed them. */
  async #finish(leg: Leg, part: Part, ahead: Map<string, Leg[]>): Promise<void> {
    const { options, findings } = this.#job;
    if (options.placebos !== false && !this.#finished.has(leg)) {
      const files = options.failOnPlacebo ? [...ahead].filter(([, legs]) => legs.includes(leg)) : [];
      for (const [file] of files) await this.#surveyFor(leg, file, false);
      await this.#attempt(leg, false, () => part.seekPlacebos());
      if (this.#idle.get(leg)) findings.placebos.gaps.push(`the tests of ${titleOf(leg)} cannot run`);
    }
    this.#finished.add(leg);
    await part.close();
  }

  /** The suites that no mutant came to are started only for the gate on placebos. */
  async #finishUnneeded(ahead: Map<string, Leg[]>): Promise<void> {
    const { options, findings } = this.#job;
    for (const leg of new Set([...this.#wanted].flatMap((file) => this.#routes.get(file)!.legs))) {
      if (this.#finished.has(leg) || options.placebos === false) continue;
      if (options.failOnPlacebo) await this.#attempt(leg, false, (part) => this.#finish(leg, part, ahead));
      else if (!this.#isRunByRoot(leg)) findings.placebos.gaps.push(`the tests of ${titleOf(leg)} did not run`);
      if (this.#idle.get(leg)) findings.placebos.gaps.push(`the tests of ${titleOf(leg)} cannot run`);
    }
  }

  /** Resolves to the last verdict that the leg gave each mutant, where it gave one. */
  async #hear(
    leg: Leg,
    files: string[],
    mutants: Mutant[],
    onVerdict: (mutant: Mutant, verdict: Verdict) => void,
  ): Promise<Map<Mutant, Verdict>> {
    const verdicts = new Map<Mutant, Verdict>();
    const take = (mutant: Mutant, verdict: Verdict): void => {
      verdicts.set(mutant, verdict);
      onVerdict(mutant, verdict);
    };
    for (const file of files) await this.#surveyFor(leg, file, false);
    const isFirst = files.some((file) => this.#routes.get(file)!.legs[0] === leg);
    await this.#attempt(leg, isFirst, (part) => part.judge(mutants, take));
    const fault = this.#idle.get(leg);
    const reason = `the tests of ${titleOf(leg)}, which may run it, cannot judge: ${fault?.problem.cause}`;
    if (fault) for (const mutant of mutants) take(mutant, { status: 'Pending', reason });
    return verdicts;
  }

  async #surveyFor(leg: Leg, file: string, mustWork: boolean): Promise<void> {
    const { surveyed } = this.#routes.get(file)!;
    const surveys = this.#job.findings.surveys.get(file)!;
    if (surveyed.has(leg)) return;
    surveyed.add(leg);
    await this.#attempt(leg, mustWork, async (part) => void surveys.made.push(await part.surveyFor(file)));
    if (!this.#idle.get(leg)) surveys.missing--;
  }

  /** The tests of a package that merely uses the code do not end the job when they cannot run. */
  async #attempt(leg: Leg, mustWork: boolean, work: (part: Part) => Promise<void>): Promise<void> {
    if (!this.#started.has(leg) && this.#isRunByRoot(leg)) {
      this.#job.findings.testedFromRoot.add(leg.tests.pkg.dir);
      this.#idle.set(leg, undefined);
    }
    if (this.#idle.has(leg)) return;
    const { made } = this.#copies;
    try {
      await work(this.#partOf(leg));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const isEmpty = hasNoTests(leg, error);
      if (mustWork && !isEmpty) throw this.#located(leg, error);
      this.#idle.set(leg, isEmpty ? undefined : error);
      await this.#started.get(leg)?.close();
      if (isEmpty) this.#started.get(leg)?.notes.splice(0, Infinity, 'The test script finds no tests.');
      else
        this.#job.findings.setAside.push({
          file: leg.tests.pkg.dir,
          name: '',
          kind: 'failing',
          message: error.message,
        });
    } finally {
      for (let place = made; place < this.#copies.made; place++) once(this.#copiesOf, leg, () => []).push(place);
    }
  }

  #located(leg: Leg, error: UserError): UserError {
    const { problem } = error;
    if (leg.tests.pkg.path === this.#job.project.packageDir || !leg.tests.mayBeEmpty) return error;
    return new UserError({ ...problem, cause: `In ${titleOf(leg)}: ${problem.cause}` });
  }

  /** Whether the suite of a folder above has run this package's tests, as Vitest's `projects` does. */
  #isRunByRoot(leg: Leg): boolean {
    const { project } = this.#job;
    const { pkg } = leg.tests;
    const { runner, testCommand } = settingsOf(project.config, pkg);
    const legs = this.#legs.of([leg.tests]);
    if ((runner ?? testCommand) !== undefined || legs.length > 1 || leg.suites instanceof UserError) return false;
    const routes = [...this.#routes.values()].filter((route) => route.legs.includes(leg));
    return [...this.#started].some(
      ([other, part]) =>
        other.tests.pkg.dir !== pkg.dir &&
        isInside(pkg.dir, other.tests.pkg.dir) &&
        runnerOf(other) !== undefined &&
        runnerOf(other) === runnerOf(leg) &&
        routes.every((route) => route.legs.includes(other)) &&
        part.testFiles.some((file) => isInside(file, pkg.dir)),
    );
  }

  #partOf(leg: Leg): Part {
    const { tests, suites } = leg;
    if (suites instanceof UserError) throw suites;
    return once(this.#started, leg, () => {
      const changedTests = this.#changedTests.get(tests) ?? [];
      const isOwn = (file: string): boolean =>
        (changedTests.length > 0 || this.#wanted.has(file)) && this.#routes.get(file)?.legs.includes(leg) === true;
      const targets = [...this.#job.findings.targets.values()].filter(({ source }) => isOwn(source.file));
      const takeTurn = (engine?: Engine): Promise<void> => this.#takeTurn(engine);
      return new Part(this.#job, { tests, suites, copies: this.#copies, targets, changedTests, takeTurn });
    });
  }

  /** A suite at rest holds no port that the next one's tests use. */
  async #takeTurn(engine: Engine | undefined): Promise<void> {
    if (this.#running !== engine) await this.#running?.rest();
    this.#running = engine;
  }

  async #followChanges(leg: Leg, part: Part): Promise<void> {
    const { project, options, findings } = this.#job;
    for (const { survey, files } of await part.surveyChanged()) {
      this.followed.push(...survey.baselines);
      const ran = await sitesRunBy(project, this.#changedTests.get(leg.tests)!, survey.baselines, options.python);
      const reaches = reachesIn(findings.targets, survey);
      for (const mutant of files.flatMap((file) => findings.targets.get(file)!.mutants)) {
        if (findings.inScope.has(mutant) || mutant.ignored !== undefined) continue;
        if (!reaches(mutant, (site) => ran.has(site))) continue;
        const isFirst = this.#routes.get(mutant.file)?.legs[0] === leg;
        if (isFirst || !findings.viaTests.has(mutant)) findings.viaTests.set(mutant, costOf(mutant, survey, isFirst));
        this.#wanted.add(mutant.file);
      }
    }
  }

  async #noteUntested(file: string): Promise<void> {
    const [pkg] = await this.#parts.packagesOf([file]);
    this.#job.notes.push(`No tests were found in ${pkg?.dir || 'the root'}, or in any package that depends on it.`);
  }
}

/** Both are paths from the project's root. */
function isInside(path: string, dir: string): boolean {
  return dir === '' || path.startsWith(`${dir}/`);
}

function runnerOf({ suites }: Leg): string | undefined {
  if (suites instanceof UserError) return undefined;
  const { fast } = suites.staging?.bare ?? suites;
  return isUnsure(fast) ? undefined : fast.runner;
}
