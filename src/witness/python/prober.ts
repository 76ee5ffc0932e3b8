/** Runs the search's calls in Python. Each runs once on the original, and its facts are then checked on mutants. */

import { hash } from 'node:crypto';
import type { Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import type { CallText, Witness } from '../../core/witness.ts';
import type { Comparison, Ground, Prober, Reach } from '../prober.ts';
import type { Call, Literal } from '../terms.ts';
import { confirmed } from './confirming.ts';
import type { Answer, Fact } from './facts.ts';
import type { Lane } from './lane.ts';
import { Lanes } from './lanes.ts';
import type { Layout } from './layout.ts';
import { importStatement, notation } from './notation.ts';
import type { Seeded } from './seeds.ts';
import { extended, joined, withUsedImports } from './wording.ts';

/** Of the facts that a mutant breaks, how many are followed up. */
const MOST_FACTS = 2;
/** In characters: two values say more about an edit than a value and an error do. */
const THROWING_COSTS = 10;

interface Tried {
  call: CallText;
  original: Answer;
  isReached: boolean;
  /** The facts that fail on the mutant. Absent where the call could not be made. */
  broken?: Fact[];
  mutantThrows?: boolean;
}

export class PythonProber implements Prober {
  readonly notation = notation;
  readonly budget = 200;
  readonly notes: string[] = [];
  readonly #ground: Ground;
  readonly #layout: Layout;
  readonly #seeded: Seeded;
  /** Started by `explore`, so that nothing is imported but what its calls import. */
  #lanes: Lanes | undefined;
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

  isCostly(mutant: Mutant): boolean {
    return this.#atImport.has(mutant);
  }

  async explore(calls: CallText[]): Promise<Reach[]> {
    const { mutants } = this.#ground;
    const imports = [...new Set(calls.flatMap((call) => call.imports.map(importStatement)))];
    this.#lanes ??= new Lanes({ ground: this.#ground, layout: this.#layout, files: this.#seeded.files, imports });
    const loaded = await this.#lanes.loaded;
    await this.#learn(calls);
    const originals = calls.map((call) => this.#originalOf(call));
    for (const mutant of mutants) {
      const isOnlyLoaded = (): boolean =>
        this.#runs(loaded, mutant, 'lines') && !originals.some((original) => this.#runs(original, mutant, 'lines'));
      if (!this.#seeded.spots.get(mutant)!.isInBody || isOnlyLoaded()) this.#atImport.add(mutant);
    }
    const isUntouched = this.#seeded.files.some((_, at) => originals.every(({ lines }) => !lines?.[at]?.length));
    if (loaded.failure && isUntouched) this.notes.push(`Some witnesses were not sought, because ${loaded.failure}.`);
    return originals.map((original) => {
      const runs = (mutant: Mutant, part: 'lines' | 'uses' | 'near'): boolean => this.#runs(original, mutant, part);
      const reached = mutants.filter((mutant) => runs(mutant, 'lines') || runs(mutant, 'uses'));
      const isNear = (mutant: Mutant): boolean =>
        runs(mutant, 'near') || (this.#atImport.has(mutant) && original.facts !== undefined);
      const near = mutants.filter((mutant) => !reached.includes(mutant) && isNear(mutant));
      return { reached, near, route: hash('sha1', JSON.stringify(original.lines ?? [])) };
    });
  }

  async compare(trials: { mutant: Mutant; calls: CallText[] }[]): Promise<Comparison[][]> {
    await this.#learn(trials.flatMap(({ calls }) => calls));
    const tried = await this.#lanes!.map(trials, (lane, { mutant, calls }) => this.#try(lane, mutant, calls));
    // A fact may fail on the original too, when it hangs on an address or on what an earlier call left.
    const suspects = tried.flat().filter(({ broken }) => broken?.length);
    const controls = await this.#lanes!.onOriginal(suspects.map(({ call, broken }) => ({ ...call, facts: broken })));
    for (const [at, suspect] of suspects.entries()) {
      const failed = controls[at]!.broken;
      suspect.broken = failed && suspect.broken!.filter((_, place) => failed.every(([other]) => other !== place));
    }
    return tried.map((ones, at) => ones.map((one) => this.#comparisonOf(trials[at]!.mutant, one)));
  }

  confirm(pairs: { mutant: Mutant; call: CallText }[]): Promise<(Witness | undefined)[]> {
    return this.#lanes!.map(pairs, async (lane, { mutant, call }) => {
      const extensions = this.#extensions.get(mutant)?.get(keyOf(call)) ?? [withUsedImports(call)];
      for (const exact of new Set([joined(extensions[0]!), ...extensions])) {
        const witness = await confirmed(lane, mutant, exact);
        if (witness) return witness;
      }
      return undefined;
    });
  }

  async close(): Promise<void> {
    await this.#lanes?.close();
  }

  async #learn(calls: CallText[]): Promise<void> {
    const unknown = [...new Map(calls.map((call) => [keyOf(call), call]))].filter(([key]) => !this.#originals.has(key));
    const answers = await this.#lanes!.onOriginal(unknown.map(([, call]) => call));
    for (const [at, [key]] of unknown.entries()) this.#originals.set(key, answers[at]!);
  }

  #originalOf(call: CallText): Answer {
    return this.#originals.get(keyOf(call))!;
  }

  #runs({ lines }: Pick<Answer, 'lines'>, mutant: Mutant, part: 'lines' | 'uses' | 'near'): boolean {
    const ran = lines?.[this.#seeded.files.indexOf(mutant.file)] ?? [];
    return ran.length > 0 && this.#seeded.spots.get(mutant)![part].some((line) => ran.includes(line));
  }

  async #try(lane: Lane, mutant: Mutant, calls: CallText[]): Promise<Tried[]> {
    const isAtImport = this.#atImport.has(mutant);
    const tried = calls.map((call): Tried => {
      const original = this.#originalOf(call);
      return { call, original, isReached: isAtImport || this.#runs(original, mutant, 'lines') };
    });
    const reaching = tried.filter(({ original, isReached }) => original.facts && isReached);
    if (reaching.length === 0) return tried;
    const questions = reaching.map(({ call, original }) => ({ ...call, facts: original.facts }));
    const answers = isAtImport ? (await lane.cold([0], questions, mutant))[0]! : await lane.warm(questions, mutant);
    for (const [at, one] of reaching.entries()) {
      const { broken } = answers[at]!;
      one.mutantThrows = broken?.[0]?.[1].kind === 'throws';
      one.broken = broken?.slice(0, MOST_FACTS).map(([place]) => one.original.facts![place]!);
    }
    return tried;
  }

  #comparisonOf(mutant: Mutant, { call, original, isReached, broken, mutantThrows }: Tried): Comparison {
    const { facts, isAtom = true } = original;
    if (!facts || (isReached && !broken)) return { end: 'unfit' };
    const result = hash('sha1', JSON.stringify(facts));
    if (!broken?.length) return { end: isReached ? 'same' : 'unreached', result };
    const extensions = broken.map((fact) => extended(call, fact, isAtom));
    once(this.#extensions, mutant, () => new Map()).set(keyOf(call), extensions);
    const [path, outcome] = broken[0]!;
    const cost = path.join('').replaceAll('{}', '').length + (mutantThrows ? THROWING_COSTS : 0);
    return { end: 'differs', result, throws: typeof outcome !== 'string', cost };
  }
}

function keyOf({ imports, setup, expression }: CallText): string {
  return [...imports.map(importStatement), ...setup, expression].join('\n');
}
