/** Runs one proposed test file at a time, under the strict policy, on the fastest runner that can vouch for the result. */

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { once } from '../core/once.ts';
import {
  isUnsure,
  type Limits,
  type Overlay,
  type Plan,
  PLAIN,
  type Run,
  type TestRef,
  type Unsure,
  wholeOf,
} from '../core/run.ts';
import type { Copies, Suite, Suites, Worker } from '../core/runner.ts';
import { patientLimits } from '../engine/limits.ts';
import { blinded } from './blindfold.ts';
import { unsettled } from './unsettling.ts';

/** A test that eats memory gets there in a second or two. */
const MOST_MEMORY_MB = 2048;

export interface Premises {
  root: string;
  /** Their commands take in `files`, once those are on disk. */
  suites: Pick<Suites, 'fast' | 'reference'>;
  files: string[];
  /** The commands name each of `files`, and run no other. */
  namesFiles: boolean;
  copies: Copies;
  setAside: TestRef[];
  /** How long the whole suite takes. */
  suiteMs: number;
  signal: AbortSignal;
}

export interface Order extends Pick<Plan, 'mutant' | 'record' | 'fresh'> {
  file: string;
  text: string;
  /** The file holds the tests that it had before, too. */
  isWhole?: boolean;
  bail?: boolean;
  /** Which of the ways to show it another clock, or other draws. */
  unsettles?: number;
  /** It fails if it asks for the text of one of `sources`, or for the text or the bytecode of a function. */
  isBlind?: boolean;
  /** Stands in for source files. */
  sources?: Overlay;
  /** About how long it takes, for a run that may be given up early. */
  usualMs?: number;
}

export class Lane {
  readonly #number: number;
  readonly #premises: Premises;
  /** Empty files, which let a runner list the proposed ones as it starts. */
  readonly #blanks: Overlay;
  readonly #workers = new Map<Suite, Promise<Worker | Unsure>>();

  constructor(premises: Premises, number: number) {
    const { root, files, namesFiles } = premises;
    this.#premises = premises;
    this.#number = number;
    this.#blanks = new Map(
      files.filter((file) => namesFiles || !existsSync(join(root, file))).map((file) => [file, '']),
    );
  }

  /** Whether a mutant can be switched on in instrumented code, which is quicker than an edit, and proves nothing. */
  async canSwitch(file: string): Promise<boolean> {
    return (await this.#lists(file)) === true;
  }

  /** Whether the runner has listed the files that the command runs, and this is none of them. */
  async passesOver(file: string): Promise<boolean> {
    return !this.#premises.namesFiles && (await this.#lists(file)) === false;
  }

  /** `isAlone` says that no test outside the file ran, and `isPlain` that the plain command ran it. */
  async run(order: Order): Promise<{ run: Run | Unsure; isAlone: boolean; isPlain?: boolean }> {
    const { suites, namesFiles } = this.#premises;
    const quick = isUnsure(suites.fast) ? suites.fast : await this.#runOn(suites.fast, order);
    if (!isUnsure(quick) || order.mutant?.site !== undefined) return { run: quick, isAlone: true };
    return { run: await this.#runOn(suites.reference, order), isAlone: namesFiles, isPlain: true };
  }

  async close(): Promise<void> {
    const workers = await Promise.all([...this.#workers.values()].map((worker) => worker.catch(() => undefined)));
    this.#workers.clear();
    await Promise.all(workers.map(async (worker) => worker && !isUnsure(worker) && worker.close()));
  }

  /** `undefined` where there is no warm runner to ask. */
  async #lists(file: string): Promise<boolean | undefined> {
    const { fast } = this.#premises.suites;
    if (isUnsure(fast) || fast.startsClean) return undefined;
    const worker = await this.#workerOf(fast);
    return isUnsure(worker) ? undefined : worker.groups.some(({ files }) => files.includes(file));
  }

  #workerOf(suite: Suite): Promise<Worker | Unsure> {
    const { copies, signal } = this.#premises;
    // Workers that are given the same copies share one of them, and each lane lays files of its own.
    const own: Copies = Object.create(copies.strict, {
      lasting: { value: false },
      strict: { get: () => own },
    }) as Copies;
    return once(this.#workers, suite, () =>
      suite.open({ copies: own, number: this.#number, overlay: this.#blanks }, signal),
    );
  }

  async #runOn(suite: Suite, order: Order): Promise<Run | Unsure> {
    const { suites, namesFiles, setAside, suiteMs, signal } = this.#premises;
    const text = order.isBlind ? blinded(order, [...(order.sources?.keys() ?? [])]) : unsettled(order, order.unsettles);
    const { file, isWhole, sources = PLAIN, mutant, record, usualMs, fresh, bail = false } = order;
    const worker = await this.#workerOf(suite);
    if (isUnsure(worker)) return worker;
    const isListed = suite !== suites.reference && !namesFiles;
    const group = isListed ? worker.groups.find(({ files }) => files.includes(file)) : worker.groups[0];
    if (!group) return { unsure: `the runner does not list ${file}` };

    const others = isListed ? group.files.filter((other) => other !== file) : [];
    const skip = [...setAside, ...wholeOf(others)];
    const blanks = isListed || namesFiles ? this.#blanks : PLAIN;
    const overlay = new Map([...blanks, ...(isWhole ? [] : this.#snapshotsOf(file)), ...sources, [file, text]]);
    const limits = limitsFor(isListed ? 0 : suiteMs, suite === suites.reference ? undefined : usualMs);
    const manner = { bail, fresh: fresh || suite.startsClean, explains: true, isOneOff: true };
    const started = performance.now();
    const run = await worker.run({ group, overlay, mutant, record, skip, limits, ...manner }, signal);
    return isUnsure(run) ? run : { ...run, durationMs: performance.now() - started };
  }

  /** A snapshot that no test asks for can fail a run, so a test that stands in for a whole file hides that file's. */
  #snapshotsOf(file: string): [string, string][] {
    const snapshots = posix.join(posix.dirname(file), '__snapshots__', `${posix.basename(file)}.snap`);
    return existsSync(join(this.#premises.root, snapshots)) ? [[snapshots, '']] : [];
  }
}

/** A loop is given up after a number of turns, whatever time they took. */
function limitsFor(suiteMs: number, usualMs: number | undefined): Limits {
  const patient = patientLimits(suiteMs);
  const common = { stall: { ...patient.stall, ms: 0 }, memoryMb: Math.min(patient.memoryMb, MOST_MEMORY_MB) };
  if (usualMs === undefined) return { ...patient, ...common };
  const ms = Math.min(1500 + 4 * usualMs, patient.ms);
  return { ...common, ms, perTest: { ms, times: 0 }, patient: false };
}
