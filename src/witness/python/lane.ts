/** One strict copy, and the probe's processes in it. It does one thing at a time, since edits go on its disk. */

import { dirname, join } from 'node:path';
import { applyMutant, type Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import { PLAIN } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import type { CallText } from '../../core/witness.ts';
import type { Ground } from '../prober.ts';
import type { Answer, Fact } from './facts.ts';
import type { Layout } from './layout.ts';
import { importStatement } from './notation.ts';
import { ProbeProcess } from './process.ts';

/** Calls that end their fork are slow, and a mutant that makes several do so will make more. */
const MOST_LOSSES = { original: 30, mutant: 4 };
/** Far apart, so that a result which hangs on the time zone does not repeat. */
const TIME_ZONES = ['UTC', 'AAA-13:45'];

export interface Question extends CallText {
  /** To check on a mutant. */
  facts?: Fact[];
  /** Only the result itself matters, and no part of it. */
  isExact?: boolean;
}

export interface Loaded {
  /** Those that ran as the project was imported, for each file. */
  lines: number[][];
  /** The modules that it needed from elsewhere, and the names that it set from the clock, chance or environment. */
  outside: string[];
  tainted: string[];
  /** A clause on the first import that failed. */
  failure: string | null;
}

export interface Course {
  ground: Ground;
  layout: Layout;
  /** Those with survivors. */
  files: string[];
  /** All the statements that calls will need. */
  imports: string[];
}

export class Lane {
  readonly loaded: Promise<Loaded>;
  readonly #course: Course;
  readonly #copy: Copy;
  readonly #settings: object;
  readonly #warm: Promise<ProbeProcess>;
  /** By the seed of their hashes. */
  readonly #cold = new Map<number, Promise<ProbeProcess>>();
  readonly #started: ProbeProcess[] = [];

  constructor(course: Course, number: number) {
    const { ground, layout, files, imports } = course;
    const copy = ground.copies.make(number);
    const placed = (paths: string[]): string[] => paths.map((path) => join(copy.root, path));
    this.#course = course;
    this.#copy = copy;
    this.#settings = {
      root: copy.root,
      files: placed(files),
      paths: placed(layout.paths),
      lastPaths: placed(layout.lastPaths),
      django: layout.django,
      private: [dirname(dirname(copy.tmp)), copy.cache, ground.project.root],
      mayCall: ground.copies.isConfined,
    };
    this.#warm = copy.prepare(ground.signal).then(() => {
      copy.lay(PLAIN);
      return this.#launch(0);
    });
    this.loaded = this.#warm.then((warm) => warm.start<Loaded>({ ...this.#settings, seed: 0, imports }));
    this.loaded.catch(() => {});
  }

  /** In a fork of a process that has imported the project. A mutant that cannot be swapped in there goes cold. */
  async warm(calls: Question[], mutant?: Mutant): Promise<Answer[]> {
    await this.loaded;
    this.#lay(mutant);
    const edited = mutant ? [join(this.#copy.root, mutant.file)] : [];
    return (await ask(await this.#warm, calls, mutant, edited)) ?? (await this.cold([0], calls, mutant))[0]!;
  }

  /** In forks that import the project from disk, one for each seed of the hashes. */
  async cold(seeds: number[], calls: Question[], mutant?: Mutant): Promise<Answer[][]> {
    const { outside, tainted } = await this.loaded;
    this.#lay(mutant);
    const start = async (seed: number): Promise<ProbeProcess> => {
      const cold = this.#launch(seed);
      await cold.start({ ...this.#settings, seed, tainted, preload: outside });
      return cold;
    };
    const answers: Answer[][] = [];
    // In turn, since a module may write a file as it loads, and the first leaves bytecode for the rest.
    for (const cold of await Promise.all(seeds.map((seed) => once(this.#cold, seed, () => start(seed))))) {
      answers.push((await ask(cold, calls, mutant, []))!);
    }
    return answers;
  }

  async close(): Promise<void> {
    await this.#warm.catch(() => {});
    await Promise.all(this.#started.map((started) => started.close()));
  }

  #launch(seed: number): ProbeProcess {
    const env = { PYTHONHASHSEED: String(seed), TZ: TIME_ZONES[seed % 2]! };
    const started = new ProbeProcess(this.#course.ground, this.#copy, env);
    this.#started.push(started);
    return started;
  }

  #lay(mutant: Mutant | undefined): void {
    const { targets } = this.#course.ground;
    const edit = ({ file }: Mutant): [string, string] => [file, applyMutant(targets.get(file)!.source.text, mutant!)];
    this.#copy.setMutated(mutant !== undefined);
    this.#copy.lay(mutant ? new Map([edit(mutant)]) : PLAIN);
  }
}

async function ask(
  probe: ProbeProcess,
  questions: Question[],
  mutant: Mutant | undefined,
  edited: string[],
): Promise<Answer[] | undefined> {
  const calls = questions.map((question) => ({ ...question, imports: question.imports.map(importStatement) }));
  const mostLosses = MOST_LOSSES[mutant ? 'mutant' : 'original'];
  return (await probe.ask<{ answers?: Answer[] }>({ calls, edited, mostLosses })).answers;
}
