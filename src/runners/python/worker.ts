/**
 * A worker of the fast Python runner. The tests share one process, so any of them may depend on any before it.
 * It therefore skips tests only to look for a failure, and then has a run that skips none bear that failure out.
 */

import { join } from 'node:path';
import type { Site } from '../../core/language.ts';
import {
  isUnsure,
  mostContact,
  type Plan,
  reachesOutside,
  type Run,
  symptomOf,
  type TestGroup,
  type Unsure,
} from '../../core/run.ts';
import type { Copy, Worker } from '../../core/runner.ts';
import { Atlas, type Ranges, START } from './atlas.ts';
import { coverageOf, fromRoot, type Place, runOf } from './facts.ts';
import { type Common, type Finished, Forks } from './forks.ts';
import { Soundness } from './soundness.ts';

/** Past this share of the time, running every test costs less than skipping some and confirming. */
const WORTH_SEARCHING = 0.5;
/** Code that can tell a fork from the process that loaded it may take another path there. */
const NOTICES_FORKS = /\b(?:getpid|register_at_fork)\b/;

/** A run with no gaps, from at or before `first` to `last`. */
interface Route {
  first: number;
  last: number;
  /** Set when a run of only the tests in `reach` has ended in the same failure, and kept to its process. */
  shortcut?: { reach: number[]; symptom: string };
}

export class PythonWorker implements Worker {
  readonly groups: TestGroup[];
  forks: Forks;
  readonly #place: Place;
  readonly #common: Common;
  readonly #soundness: Soundness;
  /** Mutants come in source order, and neighbours tend to fail alike. */
  #lastColdFailure = 0;

  constructor(copy: Copy, common: Common, group: TestGroup) {
    this.groups = [group];
    this.forks = new Forks(copy, common);
    this.#place = { copy, dir: common.command.dir };
    this.#common = common;
    this.#soundness = new Soundness(common, () => this.forks);
  }

  async run(plan: Plan, signal: AbortSignal): Promise<Run | Unsure> {
    const { atlas } = this.#common;
    this.forks = await this.forks.skipping(plan.skip ?? []);
    if (plan.record) return this.#record(plan, signal);
    if (plan.only && atlas) return this.#runOnly(plan, atlas.positionsOf(plan.only), signal);
    if (!atlas || plan.fresh) return this.#runCold(plan, signal);
    const route = plan.route as Route | undefined;
    const again =
      route && ((await this.#runShortcut(plan, route, signal)) ?? (await this.#runRoute(plan, route, signal)));
    if (!plan.mutant) return again ?? this.#runCold(plan, signal);
    if (again && (isUnsure(again) || again.end !== 'passed' || route.first === START)) return again;

    const recorded = atlas.reach([...plan.mutant.reach, ...plan.overlay.keys()]);
    const noticesForks = [...plan.overlay.values()].some((text) => NOTICES_FORKS.test(text));
    const reach = await this.forks.locate(noticesForks ? [START, ...recorded] : recorded, signal);
    const [first = START] = reach;
    const search = first > START ? this.#search.bind(this) : this.#searchCold.bind(this);
    const found = plan.shortcut ? await search(plan, reach, signal) : undefined;
    return found ?? (await this.#runRoute(plan, { first, last: atlas.end }, signal)) ?? this.#runCold(plan, signal);
  }

  async close(): Promise<Site[]> {
    await this.forks.close();
    return [];
  }

  async #record(plan: Plan, signal: AbortSignal): Promise<Run | Unsure> {
    const from = await this.forks.cold(signal);
    const started = performance.now();
    const job = { finish: true, bail: plan.bail, record: true, profileMs: plan.scrutinyMs };
    const finished = await this.forks.run(from, job, { ...plan, mutated: false }, signal);
    const { recording, digests, marks } = finished;
    const durationMs = performance.now() - started;
    const run = this.#runOf(finished, { first: START, last: START });
    if (isUnsure(run)) return run;
    if (!recording || !digests)
      return run.end === 'passed' && !(plan.isOneOff && run.exitedEarly)
        ? { unsure: 'the tests run in a way that testbite does not know' }
        : run;

    const atlas = new Atlas(recording, { digests, marks }, durationMs, (path) => fromRoot(path, this.#place));
    if (run.end === 'passed' && plan.overlay.size > 0 && !plan.isOneOff)
      Object.assign(this.#common, { atlas, passedFrom: [] });
    this.#noteInstalledTwin(recording.installed);
    const coverage = coverageOf(recording, atlas, this.#place);
    plan.group.files = [...new Set(coverage.byTest.map(({ file }) => file))];
    return {
      ...run,
      durationMs,
      testCount: recording.testsRun,
      // With no atlas, every run is taken to vary.
      contact: mostContact([plan.isOneOff && run.contact === 'variable' ? 'none' : run.contact, atlas.contact]),
      leftProcess: recording.leftProcess,
      leftTimers: recording.leftTimer ? plan.group.files : [],
      coverage,
    };
  }

  #noteInstalledTwin(installed: string[]): void {
    const { files, notes } = this.#common;
    const twin = files.find((file) => installed.some((path) => path.includes('/') && `/${file}`.endsWith(`/${path}`)));
    if (twin)
      notes.add(
        `The tests import an installed copy of ${twin}, which no edit reaches. Install the project with \`pip install -e\`.`,
      );
  }

  /** From just after collection, unless the edit may matter earlier. */
  async #runOnly(plan: Plan, positions: number[], signal: AbortSignal): Promise<Run | Unsure> {
    const atlas = this.#common.atlas!;
    const ranges = positions.map((position): Ranges[number] => [position, position + 1]);
    const job = { ranges, digest: atlas.digest, finish: false, bail: plan.bail };
    const how = { ...plan, mutated: plan.mutant !== undefined };
    const [first] = atlas.reach([...(plan.mutant?.reach ?? []), ...plan.overlay.keys()]);
    const collected = first === START ? undefined : await this.forks.before(0, signal);
    let finished = collected && (await this.forks.run(collected, job, how, signal));
    if (!finished || finished.end === 'unsure')
      finished = await this.forks.run(await this.forks.cold(signal), job, how, signal);
    // A process that leaves after its last range has no exit code to speak of.
    const code = finished.failures.length > 0 ? 1 : finished.code;
    return this.#runOf({ ...finished, code, mutated: false }, { first: 0, last: atlas.end });
  }

  /** Runs only the tests that reach the edit. `undefined` when that settles nothing. */
  async #search(plan: Plan, reach: number[], signal: AbortSignal): Promise<Run | Unsure | undefined> {
    const atlas = this.#common.atlas!;
    const from = await this.forks.before(reach[0]!, signal);
    if (!from) return undefined;
    const ranges = atlas.rangesFor(from.position!, reach);
    const searchMs = ranges.reduce((ms, [first, end]) => ms + atlas.msBetween(first, end), 0);
    if (searchMs > WORTH_SEARCHING * atlas.msBetween(from.position!, atlas.end)) return undefined;
    const finish = reach.at(-1) === atlas.end;
    const finished = await this.forks.run(from, { ranges, finish, bail: true }, { ...plan, mutated: true }, signal);
    if (finished.end === 'unsure') return this.#runCold(plan, signal);

    const last = finished.pastTests ? atlas.end : (finished.at ?? from.position!);
    const hasSkipped = last > ranges[0]![1] || (last === ranges[0]![1] && last < atlas.end);
    const route = { first: reach[0]!, last };
    const run = this.#runOf(finished, route);
    if (isUnsure(run) || run.blocked.length > 0) return run;
    if (run.end === 'passed') return { ...run, reachedBy: reach };
    // A hang is only a suspicion so far, and the patient run will take the route.
    if (run.end !== 'failed' && !plan.limits.patient) return run;
    if (!hasSkipped) return (await this.#soundness.isSound(from, last, signal)) ? run : undefined;
    const isSelfContained = run.end === 'failed' && last < atlas.end && !reachesOutside(run.contact);
    const shortcut = isSelfContained ? { reach, symptom: symptomOf(run) } : undefined;
    const confirmed = await this.#runRoute(plan, { ...route, shortcut }, signal);
    return confirmed && (isUnsure(confirmed) || confirmed.end !== 'passed') ? confirmed : undefined;
  }

  /** Runs from the very start, as far as the file in which a failure is likely. `undefined` when none came. */
  async #searchCold(plan: Plan, reach: number[], signal: AbortSignal): Promise<Run | Unsure | undefined> {
    const { atlas, command } = this.#common;
    const likely = Math.max(reach[1] ?? 0, this.#lastColdFailure);
    const prefix = command.tests.runner === 'pytest' ? atlas!.filesUpTo(likely) : undefined;
    // A run with other tests than expected is given up on the spot, with no teardown.
    if (!prefix || atlas!.contactBetween(START, 0) === 'shared') return undefined;
    const unlisted = prefix.later.map((file) => join(this.#place.copy.root, file));
    const job = { ranges: [[0, prefix.end]] as Ranges, unlisted, digest: prefix.digest, finish: false, bail: true };
    const finished = await this.forks.run(await this.forks.cold(signal), job, { ...plan, mutated: true }, signal);
    const run = this.#runOf(finished, { first: START, last: finished.at ?? START });
    // The exit code of a session with tests missing says nothing, so only a named failure or a hang counts.
    return isUnsure(run) || (finished.end === 'exited' && finished.failures.length === 0) ? undefined : run;
  }

  /** `undefined` when the edit cannot be made in a process that has already loaded the project. */
  async #runRoute(plan: Plan, route: Route, signal: AbortSignal): Promise<Run | Unsure | undefined> {
    const { first, last } = route;
    const { end } = this.#common.atlas!;
    const from = first === START ? undefined : await this.forks.before(first, signal);
    if (!from) return first === START || !plan.mutant ? this.#runCold(plan, signal, last) : undefined;
    const job = { ranges: [[from.position!, Math.min(last + 1, end)]] as Ranges, finish: last === end, bail: true };
    const finished = await this.forks.run(from, job, { ...plan, mutated: plan.mutant !== undefined }, signal);
    if (finished.end === 'unsure') return undefined;
    const reached = finished.pastTests ? end : (finished.at ?? last);
    const run = this.#runOf(finished, { first, last: reached });
    if (isUnsure(run) || run.end === 'passed') return run;
    const shortcut = reached === last && route.shortcut?.symptom === symptomOf(run) ? route.shortcut : undefined;
    if (!(await this.#soundness.isSound(from, reached, signal, shortcut?.reach)))
      return this.#runRoute(plan, route, signal);
    // What a mutant has left in a database may show in any test.
    return shortcut && run.contact !== 'shared' ? { ...run, route } : run;
  }

  /**
   * Repeats a failure that a run with no gaps has borne out, or its control, without the tests that do not reach the
   * edit. `undefined` unless those that are left pass unmutated, and fail in the same way with the edit.
   */
  async #runShortcut(plan: Plan, route: Route, signal: AbortSignal): Promise<Run | undefined> {
    const { first, last, shortcut } = route;
    const from = shortcut && (await this.forks.before(first, signal));
    if (!from) return undefined;
    const ranges = this.#common.atlas!.rangesFor(from.position!, shortcut.reach, last);
    const mutated = plan.mutant !== undefined;
    if (mutated && !(await this.#soundness.passes(from, ranges, signal))) return undefined;
    const finished = await this.forks.run(from, { ranges, finish: false, bail: true }, { ...plan, mutated }, signal);
    const run = this.#runOf(finished, route);
    if (isUnsure(run) || finished.at !== last) return undefined;
    if (!mutated && run.end === 'passed') this.#soundness.notePass(from, ranges);
    return (mutated ? symptomOf(run) === shortcut.symptom : run.end === 'passed') ? run : undefined;
  }

  /** An edit may change which tests there are, so only an unmutated run can stop at `last`. */
  async #runCold(plan: Plan, signal: AbortSignal, last = Infinity): Promise<Run | Unsure> {
    const stopsEarly = !plan.mutant && last < (this.#common.atlas?.end ?? 0);
    const job = { ranges: stopsEarly ? ([[0, last + 1]] as Ranges) : undefined, finish: !stopsEarly, bail: plan.bail };
    const from = await this.forks.cold(signal);
    const finished = await this.forks.run(from, job, { ...plan, mutated: plan.mutant !== undefined }, signal);
    const reached = finished.pastTests ? Infinity : (finished.at ?? START);
    return this.#runOf(finished, { first: START, last: reached });
  }

  #runOf(finished: Finished, route: Route): Run | Unsure {
    const run = runOf(finished, this.#place);
    if (isUnsure(run)) return run;
    if (route.first === START && finished.code !== 0 && finished.at !== undefined) this.#lastColdFailure = finished.at;
    if (run.end === 'passed' && finished.mutated && this.#common.writesOutside)
      return { unsure: 'its tests may pass on what earlier runs left outside the copy' };
    return { ...run, route };
  }
}
