/** The search for one mutant. It only proposes calls and hears how they fared, so that many can share a process. */

import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { CallText } from '../core/witness.ts';
import { descendants, neighbours } from './offspring.ts';
import type { Comparison } from './prober.ts';
import { Random } from './random.ts';
import { combinations, oddnessOf, simplifications, sweeps } from './shrinking.ts';
import { type Call, type Change, changed, type Literal, type Notation, printCall } from './terms.ts';

/** The shares of the budget that the rounds get. The first is small, since most witnesses lie next to a seed.
 * The last only follows up tips. */
const ROUNDS = { usual: [0.2, 0.25, 0.25, 0.3, 0], costly: [1] };
const SHRINKING_ROUNDS = { usual: 6, costly: 2 };
const MOST_SIMPLIFICATIONS = 50;
const MOST_SEEDS = 24;
const MOST_HINTS = 3;
/** In characters: a call that returns is preferred to one that throws, unless it is this much longer. */
const THROWING_COSTS = 60;

export interface Start {
  mutant: Mutant;
  /** Those that reach the mutant, and those that come near. */
  reaching: Call[];
  near: Call[];
  routes: Map<Call, string | undefined>;
  /** What the quests have found so far. A call that tells one mutant apart comes close for its neighbours. */
  finds: Map<Mutant, Call>;
  /** By mutant: calls of other quests that seemed to tell it apart. */
  tips: Map<Mutant, Call[]>;
  isCostly?: boolean;
  constants: Literal[];
  notation: Notation;
  budget: number;
}

interface Tried {
  call: Call;
  text: CallText;
  cost: number;
  /** For a simplification, how it was made. */
  change?: Change;
}

/** Yields calls to compare, or none to let the others catch up, and returns those that differ, the simplest first. */
export type Quest = Generator<CallText[], CallText[], Comparison[]>;

export function* quest(start: Start): Quest {
  const proposals = new Proposals(start.notation);
  const found = yield* seek(start, proposals);
  if (found.length === 0) return [];
  start.finds.set(start.mutant, found[0]!.call);
  const shrunk = yield* shrink(found[0]!, proposals, SHRINKING_ROUNDS[start.isCostly ? 'costly' : 'usual']);
  start.finds.set(start.mutant, shrunk.call);
  return [...new Set([shrunk, ...found])].map(({ text }) => text);
}

/** Many quests start from the same ones. */
const weighedSeeds = new WeakMap<Call, Tried>();

class Proposals {
  readonly #notation: Notation;
  readonly #seen = new Set<string>();

  constructor(notation: Notation) {
    this.#notation = notation;
  }

  weigh(call: Call, change?: Change): Tried {
    const text = printCall(call, this.#notation);
    return { call, text, change, cost: keyOf(text).length + oddnessOf(call) };
  }

  weighSeed(seed: Call): Tried {
    if (!weighedSeeds.has(seed)) weighedSeeds.set(seed, this.weigh(seed));
    return weighedSeeds.get(seed)!;
  }

  /** The first so many that have not been proposed before. */
  take(count: number, candidates: Iterator<Tried>): Tried[] {
    const taken: Tried[] = [];
    while (taken.length < count) {
      const next = candidates.next();
      if (next.done) break;
      const key = keyOf(next.value.text);
      if (!this.#seen.has(key)) taken.push(next.value);
      this.#seen.add(key);
    }
    return taken;
  }
}

function keyOf({ setup, expression }: CallText): string {
  return [...setup, expression].join('; ');
}

function* seek(start: Start, proposals: Proposals): Generator<CallText[], Tried[], Comparison[]> {
  const { mutant, reaching, near, routes, constants, budget } = start;
  const weighed = function* (calls: Iterable<Call>): Generator<Tried> {
    for (const call of calls) yield proposals.weigh(call);
  };
  const ranked = (calls: Call[]): Tried[] => diverse(byCost(calls.map((call) => proposals.weighSeed(call))), routes);
  const seeds = [...ranked(reaching), ...(reaching.length < MOST_SEEDS ? ranked(near) : [])];
  const parents = seeds.slice(0, MOST_SEEDS).map(({ call }) => call);
  const results = new Set<string>();
  const random = new Random(mutant.id);
  const nearby = weighed(neighbours([...parents], constants));

  for (const [round, share] of ROUNDS[start.isCostly ? 'costly' : 'usual'].entries()) {
    // The other quests hear of the last round first.
    if (round > 0) yield [];
    const tips = proposals.take(MOST_HINTS, weighed(start.tips.get(mutant) ?? []));
    const count = tips.length > 0 ? 0 : Math.ceil(budget * share);
    const hints = proposals.take(share > 0 ? MOST_HINTS : 0, weighed(hintsFor(start)));
    const own = proposals.take(count >> (round === 0 ? 1 : 3), seeds.values());
    own.push(...proposals.take((count - own.length) >> Math.max(0, round - 1), nearby));
    own.push(...proposals.take(count - own.length, weighed(descendants(parents, constants, random, 4 * count))));
    const tried = [...hints, ...tips, ...own];
    if (tried.length === 0) continue;
    const comparisons = yield tried.map(({ text }) => text);
    passOnTips(tried, comparisons, start.tips);
    const found = differing(tried, comparisons);
    if (found.length > 0) return found;
    for (const [at, { end, result }] of comparisons.entries()) {
      const isNew =
        (end === 'same' || (end === 'unreached' && reaching.length === 0)) && !results.has(`${end} ${result}`);
      results.add(`${end} ${result}`);
      if (isNew || (end === 'same' && at < hints.length))
        parents.splice(random.below(parents.length + 1), 0, tried[at]!.call);
    }
  }
  return [];
}

function passOnTips(tried: Tried[], comparisons: Comparison[], tips: Start['tips']): void {
  for (const [at, { others = [] }] of comparisons.entries()) {
    for (const other of others) once(tips, other, () => []).push(tried[at]!.call);
  }
}

/** The finds for other mutants of the file, nearest first. */
function hintsFor({ mutant, finds }: Start): Call[] {
  const distance = ({ span }: Mutant): number => Math.abs(span.start - mutant.span.start);
  const others = [...finds.keys()].filter(({ file }) => file === mutant.file);
  return others.toSorted((a, b) => distance(a) - distance(b)).map((other) => finds.get(other)!);
}

/** The simplest seeds are much alike. So the first of each route leads, and every other one comes from across the rest. */
function diverse(seeds: Tried[], routes: Start['routes']): Tried[] {
  const counts = new Map<string | undefined, number>();
  const turns = seeds.map((seed) => {
    const route = routes.get(seed.call);
    counts.set(route, (counts.get(route) ?? 0) + 1);
    return { seed, turn: counts.get(route)! };
  });
  const sorted = turns.toSorted((a, b) => a.turn - b.turn).map(({ seed }) => seed);
  if (sorted.length <= MOST_SEEDS) return sorted;
  const half = MOST_SEEDS / 2;
  const stride = (sorted.length - half) / half;
  const leaders = sorted.slice(0, half).flatMap((seed, at) => [seed, sorted[half + Math.floor(at * stride)]!]);
  return [...new Set([...leaders, ...sorted])];
}

function* shrink(first: Tried, proposals: Proposals, rounds: number): Generator<CallText[], Tried, Comparison[]> {
  let best = first;
  let combined: Call[] = [];
  for (let round = 0; round < rounds; round++) {
    const from = best;
    const singles = simplifications(from.call).map((change) => proposals.weigh(changed(from.call, change), change));
    const candidates = byCost([
      ...[...combined, ...sweeps(from.call)].map((call) => proposals.weigh(call)),
      ...singles,
    ]);
    const tried = proposals.take(MOST_SIMPLIFICATIONS, candidates.filter(({ cost }) => cost < from.cost).values());
    if (tried.length === 0) break;
    const kept = differing(tried, yield tried.map(({ text }) => text)).filter(({ cost }) => cost < from.cost);
    best = kept[0] ?? from;
    combined = combinations(
      from.call,
      kept.flatMap(({ change }) => change ?? []),
    );
  }
  return best;
}

function differing(tried: Tried[], comparisons: Comparison[]): Tried[] {
  return byCost(
    tried.flatMap((one, at) => {
      const { end, throws, cost = 0 } = comparisons[at]!;
      return end === 'differs' ? { ...one, cost: one.cost + cost + (throws ? THROWING_COSTS : 0) } : [];
    }),
  );
}

function byCost(calls: Tried[]): Tried[] {
  return calls.toSorted((a, b) => a.cost - b.cost);
}
