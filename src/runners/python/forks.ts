/**
 * One worker's checkpoints: unmutated test processes, each paused before some test. A run that is forked from one
 * is the same as a run from the very start, provided that the edit could not have mattered earlier.
 */

import { join } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import {
  type Contact,
  type Limits,
  mostContact,
  type Overlay,
  PLAIN,
  reachesOutside,
  type TestRef,
  UNLIMITED,
} from '../../core/run.ts';
import type { Journal, Copy } from '../../core/runner.ts';
import { trace } from '../../core/trace.ts';
import { type Atlas, type Ranges, START } from './atlas.ts';
import { type Command, type Job, type Outcome, Supervisor } from './supervisor.ts';
import { putBack, saveFiles, type TemporaryFiles, withOwnFolders } from './temporary-files.ts';

/** A shorter run-up is cheaper to repeat than to keep. A checkpoint costs more where more has been loaded. */
const WORTH_A_CHECKPOINT = { ms: 8, shareOfLoading: 0.02 };
const MOST_CHECKPOINTS = 80;
const TOOL_FILES = /\/\.(?:hypothesis|pytest_cache)(?:\/|$)/;

export interface Checkpoint {
  /** Absent for a new process. */
  position?: number;
  files: TemporaryFiles;
}

const NEW_PROCESS: Checkpoint = { files: new Map() };

/** What the workers of a suite share. */
export interface Common {
  /** By test, the latest checkpoint in a fork of which it has passed. */
  passedFrom: number[];
  command: Command;
  /** The files that may be edited, from the project's root. */
  files: string[];
  atlas?: Atlas;
  writesOutside?: boolean;
  notes: Set<string>;
}

export interface Finished extends Outcome {
  mutated: boolean;
  /** With what the tests that it ran usually touch. */
  contact: Contact;
  /** What it had written that was still there at its end. */
  left: string[];
  /** For a run that has paused, if they could be saved. */
  files?: TemporaryFiles;
  altered: string[];
  wroteOutside: boolean;
  blocked: string[];
  withheld?: Journal['withheld'];
}

export class Forks {
  readonly #copy: Copy;
  readonly #common: Common;
  readonly #skip: readonly TestRef[];
  #supervisor: Supervisor | undefined;
  #taught: Atlas | undefined;
  /** The most recently used comes last. */
  readonly #checkpoints = new Map<number, Checkpoint>();
  readonly #refused = new Set<number>();
  #digest: number | undefined;
  #unsettled = new Map<number, number[]>();
  /** No checkpoint lies past it. */
  #horizon = Infinity;

  constructor(copy: Copy, common: Common, skip: readonly TestRef[] = []) {
    this.#skip = skip;
    this.#copy = copy;
    this.#common = common;
    // Forking is unsafe on macOS, whose system libraries start threads of their own.
    if (process.platform !== 'linux' || process.env.TESTBITE_FORK === 'off') this.#horizon = START - 1;
  }

  /** These checkpoints, or new ones where other tests are to be skipped on the way to them. */
  async skipping(skip: readonly TestRef[]): Promise<Forks> {
    if (JSON.stringify(skip) === JSON.stringify(this.#skip)) return this;
    await this.close();
    return new Forks(this.#copy, this.#common, skip);
  }

  /** From before the project loads. */
  async cold(signal: AbortSignal): Promise<Checkpoint> {
    return this.#checkpoints.get(START) ?? (await this.#pause(NEW_PROCESS, START, signal)) ?? NEW_PROCESS;
  }

  /** Where these tests of the atlas may stand in this worker's checkpoints. */
  async locate(positions: number[], signal: AbortSignal): Promise<number[]> {
    if ((positions[0] ?? START) === START || !(await this.#collected(signal))) return positions;
    const places = new Set(positions.map((position) => this.#unsettled.get(position) ?? position));
    return [...places].flat().toSorted((a, b) => a - b);
  }

  /** The nearest at or before a test, made now if that pays. `undefined` when there is only the cold one. */
  async before(position: number, signal: AbortSignal): Promise<Checkpoint | undefined> {
    const atlas = this.#common.atlas!;
    if (!(await this.#collected(signal)) || this.#digest !== atlas.digest) return undefined;
    const usable = [...this.#checkpoints].filter(([at]) => at > START && at <= position);
    const [at, nearest] = usable.reduce((best, next) => (next[0] > best[0] ? next : best));
    this.#checkpoints.delete(at);
    this.#checkpoints.set(at, nearest);
    const isWorthIt =
      position < atlas.end &&
      atlas.msBetween(at, position) >
        Math.max(WORTH_A_CHECKPOINT.ms, WORTH_A_CHECKPOINT.shareOfLoading * atlas.restMs) &&
      atlas.contactBetween(0, position) !== 'shared';
    return isWorthIt ? this.#walk(nearest, position, signal) : nearest;
  }

  /** Unmutated tests fail from it, so neither it nor any later one is used again. */
  discard({ position = START }: Checkpoint): void {
    if (position === 0) this.#noteSlowStart('they fail in a fork of the process');
    this.#horizon = Math.min(this.#horizon, position - 1);
    for (const at of this.#checkpoints.keys()) if (at > this.#horizon) this.#drop(at);
  }

  async run(
    from: Checkpoint,
    job: Omit<Job, 'edited' | 'tearDown' | 'mutated' | 'skip'>,
    how: { overlay: Overlay; mutated: boolean; limits: Limits; explains?: boolean },
    signal: AbortSignal,
  ): Promise<Finished> {
    const copy = this.#copy;
    const { atlas, command } = this.#common;
    copy.lay(how.overlay);
    copy.setMutated(how.mutated);
    const supervisor = (this.#supervisor ??= new Supervisor(copy, command));
    if (atlas && this.#taught !== atlas) supervisor.learn(atlas.durations, atlas.restMs);
    this.#taught = atlas;

    const edited = [...how.overlay.keys()].map((file) => join(copy.root, file));
    const skip = this.#skip.map(({ file, name }) => ({ file: join(copy.root, file), name }));
    const ranges = job.ranges ?? [[START, Infinity]];
    const usualBefore = (limit: number): Contact[] =>
      ranges.map(([first, end]) => atlas?.contactBetween(first, Math.min(end, limit)) ?? 'variable');
    const loadsProject = (from.position ?? START) === START && job.pauseAt !== START;
    const startUp = atlas && loadsProject ? atlas.contactBetween(START, 0) : 'none';
    const tearDown = !atlas || [startUp, ...usualBefore(Infinity)].includes('shared');
    putBack(from.files);
    const started = performance.now();
    const outcome = await supervisor.run(
      from.position,
      { ...job, edited, tearDown, skip, mutated: how.mutated, explains: how.explains },
      how.limits,
      signal,
    );
    const tests = job.ranges?.map(([first, end]) => `${first}-${end - 1}`).join(' ') ?? 'all';
    const ending = `${outcome.end} ${outcome.reason ?? outcome.code ?? ''} at ${outcome.pastTests ? 'the end' : outcome.at}`;
    const took = (performance.now() - started).toFixed(1);
    trace(
      `worker ${copy.number}, ${how.mutated ? 'edit' : 'unmutated'}, from ${from.position}, tests ${tests}: ${ending} in ${took} ms`,
    );
    if (outcome.end === 'lost') await this.close();
    else if (job.bail || outcome.failures.length === 0) this.#notePasses(from, job.ranges ?? [], outcome);

    const contact = mostContact([
      startUp,
      ...outcome.contacts,
      ...usualBefore(outcome.pastTests ? Infinity : (outcome.at ?? START) + 1),
    ]);
    const sawAllWrites = outcome.end !== 'lost' && !job.record && !atlas?.hasNativeCode && !reachesOutside(contact);
    const logs = withOwnFolders(outcome.logs ?? [], copy.root);
    const files = outcome.end === 'paused' ? saveFiles(copy.tmp, logs, from.files) : undefined;
    const lent = [...from.files.keys()].filter((path) => !isWithin(path, copy.tmp));
    const written = from.files.size > 0 ? [copy.tmp, ...lent, ...outcome.written] : outcome.written;
    const { altered, created } = copy.restore(sawAllWrites ? written : 'unknown');
    const left = created.filter((path) => !TOOL_FILES.test(path));
    const { blocked, withheld, wroteOutside, connected } = copy.readJournal();
    this.#common.writesOutside ||= wroteOutside;
    return {
      ...outcome,
      mutated: how.mutated,
      left,
      files,
      altered,
      wroteOutside,
      blocked,
      withheld,
      // Unseen, another process or native code may write where the config allows that.
      contact: wroteOutside || connected || (contact === 'outside' && copy.allowsWritesOutside) ? 'shared' : contact,
    };
  }

  async close(): Promise<void> {
    const supervisor = this.#supervisor;
    this.#supervisor = this.#taught = undefined;
    this.#checkpoints.clear();
    await supervisor?.close();
  }

  /** From just after the tests are collected, where that is safe. */
  async #collected(signal: AbortSignal): Promise<Checkpoint | undefined> {
    // A paused process is never torn down, so it must not come to hold a test database.
    if (this.#common.atlas!.contactBetween(START, 0) === 'shared') {
      this.#noteSlowStart('the process may hold a database or a port');
      return undefined;
    }
    return this.#checkpoints.get(0) ?? this.#pause(await this.cold(signal), 0, signal);
  }

  /** It leaves checkpoints on the way, since the next mutant may be reached sooner. Resolves to the last. */
  async #walk(from: Checkpoint, position: number, signal: AbortSignal): Promise<Checkpoint> {
    let latest = from;
    for (const stop of this.#common.atlas!.milestones(from.position!, position)) {
      if (this.#refused.has(stop)) continue;
      const made = await this.#pause(latest, stop, signal, { isOnTheWay: true });
      // What is in the way may stay, and each try repeats the tests since the latest.
      if (!made) break;
      latest = made;
    }
    return (await this.#pause(latest, position, signal)) ?? latest;
  }

  async #pause(
    from: Checkpoint,
    position: number,
    signal: AbortSignal,
    { isOnTheWay = false } = {},
  ): Promise<Checkpoint | undefined> {
    if (position > this.#horizon || this.#refused.has(position)) return undefined;
    const { root } = this.#copy;
    const ranges: Ranges = position > 0 ? [[from.position!, position]] : [];
    const sources = this.#common.files.map((file) => join(root, file));
    const job = { ranges, pauseAt: position, finish: false, bail: true, files: sources };
    const { end, reason, digest, marks, left, files, altered, contact } = await this.run(
      from,
      job,
      { overlay: PLAIN, mutated: false, limits: UNLIMITED },
      signal,
    );

    const isLasting =
      [...altered.map((file) => join(root, file)), ...left].some(
        (path) => !isWithin(path, this.#copy.tmp) && !files?.has(path),
      ) ||
      (end === 'paused' && !files) ||
      contact === 'shared';
    if (!files || isLasting) {
      if (end === 'paused') this.#supervisor?.drop(position);
      if (isLasting && !isOnTheWay) this.#horizon = position - 1;
      this.#refused.add(position);
      const why = reason ?? (isLasting ? 'files have been written' : undefined);
      if (position === 0 && why) this.#noteSlowStart(why);
      return undefined;
    }
    if (position === 0) {
      this.#digest = digest;
      this.#unsettled = this.#common.atlas!.unsettled(marks ?? []);
    }
    const checkpoint = { position, files };
    this.#checkpoints.set(position, checkpoint);
    if (this.#checkpoints.size > MOST_CHECKPOINTS) this.#drop([...this.#checkpoints.keys()].find((at) => at > 0)!);
    return checkpoint;
  }

  /** A fork that is made later has inherited more, so what passes there does not fail for being forked earlier. */
  #notePasses({ position = START }: Checkpoint, ranges: Ranges, { at = START, end, code }: Outcome): void {
    const { passedFrom } = this.#common;
    if (position === START) return;
    const passedUpTo = end === 'paused' || (end === 'exited' && code === 0) ? at + 1 : at;
    for (const [first, stop] of ranges) {
      for (let test = first; test < Math.min(stop, passedUpTo); test++)
        if (!this.#unsettled.has(test)) passedFrom[test] = Math.max(passedFrom[test] ?? START, position);
    }
  }

  #noteSlowStart(why: string): void {
    this.#common.notes.add(
      `Each Python mutant imported the project anew, which is slower: once the tests are collected, ${why}.`,
    );
  }

  #drop(position: number): void {
    this.#checkpoints.delete(position);
    this.#supervisor?.drop(position);
  }
}
