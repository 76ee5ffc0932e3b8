/** Runs the search's calls in Python. Each runs once on the original, and its facts are then checked on mutants. */

import { hash } from 'node:crypto';
import type { Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import type { CallText, Witness } from '../../core/witness.ts';
import type { Comparison, Ground, Prober, Reach } from '../prober.ts';
import type { Call, Literal } from '../terms.ts';
import { confirmed } from './confirming.ts';
import { type Answer, extended, withUsedImports } from './facts.ts';
import { Lane } from './lane.ts';
import type { Layout } from './layout.ts';
import { importStatement, notation } from './notation.ts';
import type { Seeded } from './seeds.ts';

/** Calls to a fork. It is fixed, so that results do not hang on the number of workers. */
const BATCH = 100;
const MUTANTS_TO_A_LANE = 15;
const MOST_EXTENSIONS = 2;

export class PythonProber implements Prober {
  readonly notation = notation;
  readonly budget = 200;
  readonly notes: string[] = [];
  readonly #ground: Ground;
  readonly #layout: Layout;
  readonly #seeded: Seeded;
  #lanes: Lane[] = [];
  readonly #originals = new Map<string, Answer>();
  /** Those that take effect as the project is imported, so that any call may show them. */
  readonly #atImport = new Set<Mutant>();
  /** For each call that differed, the calls that would show it in their own results. */
  readonly #extensions = new Map<Mutant, Map<string, CallText[]>>();

  constructor(ground: Ground, layout: Layout, seeded: Seeded) {
    this.#ground = ground;
    this.#layout = layout;
    this.#seeded = seeded;
  }

  seeds(): Promise<Call[]> {
    return Promise.resolve(this.#seeded.seeds);
  }

  constants(mutant: Mutant): Promise<Literal[]> {
    return Promise.resolve(this.#seeded.spots.get(mutant)?.constants ?? []);
  }

  async explore(calls: CallText[]): Promise<Reach[]> {
    const { mutants } = this.#ground;
    const loaded = await this.#open(calls).loaded;
    await this.#learn(calls);
    const originals = calls.map((call) => this.#originalOf(call));
    for (const mutant of mutants) {
      const isOnlyLoaded = (): boolean =>
        this.#runs(loaded, mutant, 'lines') && !originals.some((original) => this.#runs(original, mutant, 'lines'));
      if (!this.#seeded.spots.get(mutant)!.isInBody || isOnlyLoaded()) this.#atImport.add(mutant);
    }
    const [failure] = Object.entries(loaded.failures);
    if (failure && originals.every(({ facts }) => !facts)) {
      this.notes.push(
        `No witnesses were sought, because \`${failure[0]}\` fails outside the tests, with ${failure[1]}.`,
      );
    }
    return originals.map((original) => {
      const runs = (mutant: Mutant, part: 'lines' | 'uses' | 'near'): boolean => this.#runs(original, mutant, part);
      const reached = mutants.filter((mutant) => runs(mutant, 'lines') || runs(mutant, 'uses'));
      const isNear = (mutant: Mutant): boolean =>
        runs(mutant, 'near') || (this.#atImport.has(mutant) && original.facts !== undefined);
      return { reached, near: mutants.filter((mutant) => !reached.includes(mutant) && isNear(mutant)) };
    });
  }

  async compare(trials: { mutant: Mutant; calls: CallText[] }[]): Promise<Comparison[][]> {
    await this.#learn(trials.flatMap(({ calls }) => calls));
    return this.#inLanes(trials, (lane, { mutant, calls }) => this.#try(lane, mutant, calls));
  }

  async confirm(pairs: { mutant: Mutant; call: CallText }[]): Promise<(Witness | undefined)[]> {
    return this.#inLanes(pairs, async (lane, { mutant, call }) => {
      for (const exact of this.#extensions.get(mutant)?.get(keyOf(call)) ?? [withUsedImports(call)]) {
        const witness = await confirmed(lane, mutant, exact);
        if (witness) return witness;
      }
      return undefined;
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#lanes.map((lane) => lane.close()));
  }

  /** Nothing is imported but what these calls import. */
  #open(calls: CallText[]): Lane {
    const ground = this.#ground;
    if (this.#lanes.length === 0) {
      const imports = [...new Set(calls.flatMap((call) => call.imports.map(importStatement)))];
      const course = { ground, layout: this.#layout, files: this.#seeded.files, imports };
      const length = Math.min(ground.workers, Math.ceil(ground.mutants.length / MUTANTS_TO_A_LANE));
      this.#lanes = Array.from({ length }, (_, at) => new Lane(course, at + 1));
    }
    return this.#lanes[0]!;
  }

  async #inLanes<Task, Done>(tasks: Task[], work: (lane: Lane, task: Task) => Promise<Done>): Promise<Done[]> {
    const done: Done[] = [];
    const left = tasks.entries();
    await Promise.all(
      this.#lanes.map(async (lane) => {
        for (const [at, task] of left) done[at] = await work(lane, task);
      }),
    );
    return done;
  }

  async #learn(calls: CallText[]): Promise<void> {
    const unknown = [...new Map(calls.map((call) => [keyOf(call), call]))].filter(([key]) => !this.#originals.has(key));
    const batches = Array.from({ length: Math.ceil(unknown.length / BATCH) }, (_, at) =>
      unknown.slice(at * BATCH, (at + 1) * BATCH),
    );
    await this.#inLanes(batches, async (lane, batch) => {
      const answers = await lane.warm(batch.map(([, call]) => call));
      for (const [at, [key]] of batch.entries()) this.#originals.set(key, answers[at]!);
    });
  }

  #originalOf(call: CallText): Answer {
    return this.#originals.get(keyOf(call))!;
  }

  #runs({ lines }: Pick<Answer, 'lines'>, mutant: Mutant, part: 'lines' | 'uses' | 'near'): boolean {
    const ran = lines?.[this.#seeded.files.indexOf(mutant.file)] ?? [];
    return ran.length > 0 && this.#seeded.spots.get(mutant)![part].some((line) => ran.includes(line));
  }

  async #try(lane: Lane, mutant: Mutant, calls: CallText[]): Promise<Comparison[]> {
    const isAtImport = this.#atImport.has(mutant);
    const reaching = calls.filter((call) => {
      const original = this.#originalOf(call);
      return original.facts?.length && (isAtImport || this.#runs(original, mutant, 'lines'));
    });
    const questions = reaching.map((call) => ({ ...call, facts: this.#originalOf(call).facts }));
    const run = async (): Promise<Answer[]> =>
      isAtImport ? (await lane.cold([0], questions, mutant))[0]! : lane.warm(questions, mutant);
    const answers = questions.length > 0 ? await run() : [];
    return calls.map((call): Comparison => {
      const { facts, throws, isAtom = true } = this.#originalOf(call);
      if (!facts) return { end: 'unfit' };
      const seen = { result: hash('sha1', JSON.stringify(facts)), throws };
      if (!reaching.includes(call)) return { end: 'unreached', ...seen };
      const { broken } = answers[reaching.indexOf(call)]!;
      if (!broken?.length) return { end: broken ? 'same' : 'unfit', ...seen };
      const extensions = broken.slice(0, MOST_EXTENSIONS).map(([place]) => extended(call, facts[place]!, isAtom));
      once(this.#extensions, mutant, () => new Map()).set(keyOf(call), extensions);
      return { end: 'differs', ...seen };
    });
  }
}

function keyOf({ imports, setup, expression }: CallText): string {
  return [...imports.map(importStatement), ...setup, expression].join('\n');
}
