/** Runs one proposed test file at a time, under the strict policy, on the fastest runner that can vouch for the result. */

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { once } from '../core/once.ts';
import { isUnsure, type Overlay, type Plan, PLAIN, type Run, type TestRef, type Unsure } from '../core/run.ts';
import type { Copies, Suite, Suites, Worker } from '../core/runner.ts';
import { patientLimits, quickLimits } from '../engine/limits.ts';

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

export interface Order extends Pick<Plan, 'mutant' | 'record'> {
  file: string;
  text: string;
  /** The file holds the tests that it had before, too. */
  isWhole?: boolean;
  bail?: boolean;
  /** Stands in for source files. */
  sources?: Overlay;
  /** About how long it takes, for a run that may be given up early. */
  usualMs?: number;
}

export class Bench {
  readonly #premises: Premises;
  /** Empty files, which let a runner list the proposed ones as it starts. */
  readonly #blanks: Overlay;
  readonly #workers = new Map<Suite, Promise<Worker | Unsure>>();

  constructor(premises: Premises) {
    const { root, files, namesFiles } = premises;
    this.#premises = premises;
    this.#blanks = new Map(
      files.filter((file) => namesFiles || !existsSync(join(root, file))).map((file) => [file, '']),
    );
  }

  /** Whether a mutant can be switched on in instrumented code, which is quicker than an edit, and proves nothing. */
  async canSwitch(file: string): Promise<boolean> {
    const { fast } = this.#premises.suites;
    const worker = isUnsure(fast) || fast.startsClean ? undefined : await this.#workerOf(fast);
    return worker !== undefined && !isUnsure(worker) && worker.groups.some(({ files }) => files.includes(file));
  }

  /** `isAlone` says that no test outside the file ran. */
  async run(order: Order): Promise<{ run: Run | Unsure; isAlone: boolean }> {
    const { suites, namesFiles } = this.#premises;
    const quick = isUnsure(suites.fast) ? suites.fast : await this.#runOn(suites.fast, order);
    if (!isUnsure(quick) || order.mutant?.site !== undefined) return { run: quick, isAlone: true };
    return { run: await this.#runOn(suites.reference, order), isAlone: namesFiles };
  }

  async close(): Promise<void> {
    const workers = await Promise.all([...this.#workers.values()].map((worker) => worker.catch(() => undefined)));
    this.#workers.clear();
    await Promise.all(workers.map(async (worker) => worker && !isUnsure(worker) && worker.close()));
  }

  #workerOf(suite: Suite): Promise<Worker | Unsure> {
    const { copies, signal } = this.#premises;
    return once(this.#workers, suite, () =>
      suite.open({ copies: copies.strict, number: 1, overlay: this.#blanks }, signal),
    );
  }

  async #runOn(suite: Suite, order: Order): Promise<Run | Unsure> {
    const { suites, namesFiles, setAside, suiteMs, signal } = this.#premises;
    const { file, text, isWhole, sources = PLAIN, mutant, record, usualMs, bail = false } = order;
    const worker = await this.#workerOf(suite);
    if (isUnsure(worker)) return worker;
    const isListed = suite !== suites.reference && !namesFiles;
    const group = isListed ? worker.groups.find(({ files }) => files.includes(file)) : worker.groups[0];
    if (!group) return { unsure: `the runner does not list ${file}` };

    const others = isListed ? group.files.filter((other) => other !== file) : [];
    const skip = [...setAside, ...others.map((other) => ({ file: other, name: '' }))];
    const blanks = isListed || namesFiles ? this.#blanks : PLAIN;
    const overlay = new Map([...blanks, ...(isWhole ? [] : this.#snapshotsOf(file)), ...sources, [file, text]]);
    const limits = usualMs === undefined ? patientLimits(isListed ? 0 : suiteMs) : quickLimits(usualMs + 500, false);
    return worker.run({ group, overlay, mutant, record, skip, limits, bail, fresh: suite.startsClean }, signal);
  }

  /** A snapshot that no test asks for can fail a run, so a test that stands in for a whole file hides that file's. */
  #snapshotsOf(file: string): [string, string][] {
    const snapshots = posix.join(posix.dirname(file), '__snapshots__', `${posix.basename(file)}.snap`);
    return existsSync(join(this.#premises.root, snapshots)) ? [[snapshots, '']] : [];
  }
}
