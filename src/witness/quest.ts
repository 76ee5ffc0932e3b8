/** The search for one mutant. It only proposes calls and hears how they fared, so that many can share a process. */

import type { Mutant } from '../core/mutant.ts';
import type { CallText } from '../core/witness.ts';
import type { Comparison } from './prober.ts';
import { Random } from './random.ts';
import { combinations, oddnessOf, simplifications } from './shrinking.ts';
import { type Call, type Change, changed, type Literal, type Notation, printCall, termsOf } from './terms.ts';
import { variationsOf } from './variations.ts';

/** The shares of the budget that the rounds get. The first is small, since most witnesses lie next to a seed. */
const ROUNDS = [0.15, 0.35, 0.25, 0.25];
const MOST_SEEDS = 24;
const SHRINKING = { rounds: 5, calls: 60 };
/** In characters: a call that returns is preferred to one that throws, unless it is this much longer. */
const THROWING_COSTS = 60;

export interface Start {
  mutant: Mutant;
  /** Those that reach the mutant, and those that come near. */
  reaching: Call[];
  near: Call[];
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

/** Yields calls to compare, and returns those that differ, the simplest first. */
export type Quest = Generator<CallText[], CallText[], Comparison[]>;

export function* quest(start: Start): Quest {
  const proposals = new Proposals(start.notation);
  const found = yield* seek(start, proposals);
  if (found.length === 0) return [];
  const shrunk = yield* shrink(found[0]!, proposals);
  return [...new Set([shrunk, ...found])].map(({ text }) => text);
}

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
  const { mutant, reaching, near, constants, budget } = start;
  const ranked = (calls: Call[]): Tried[] => spread(byCost(calls.map((call) => proposals.weigh(call))));
  const seeds = [...ranked(reaching), ...ranked(near)].slice(0, MOST_SEEDS);
  const parents = seeds.map(({ call }) => call);
  const results = new Set<string | undefined>();
  const random = new Random(mutant.id);
  const weighed = function* (calls: Iterable<Call>): Generator<Tried> {
    for (const call of calls) yield proposals.weigh(call);
  };
  const nearby = weighed(neighbours([...parents], constants));

  for (const [round, share] of ROUNDS.entries()) {
    const count = Math.ceil(budget * share);
    const tried = proposals.take(count >> 1, seeds.values());
    tried.push(...proposals.take((count - tried.length) >> (round < 2 ? 0 : 1), nearby));
    tried.push(...proposals.take(count - tried.length, weighed(descendants(parents, constants, random, 4 * count))));
    if (tried.length === 0) break;
    const comparisons = yield tried.map(({ text }) => text);
    const found = differing(tried, comparisons);
    if (found.length > 0) return found;
    for (const [at, { end, result }] of comparisons.entries()) {
      if (end !== 'same' || results.has(result)) continue;
      results.add(result);
      parents.splice(random.below(parents.length + 1), 0, tried[at]!.call);
    }
  }
  return [];
}

/** The simplest seeds are much alike, so every other one comes from across the rest. */
function spread(seeds: Tried[]): Tried[] {
  if (seeds.length <= MOST_SEEDS) return seeds;
  const half = MOST_SEEDS / 2;
  const stride = (seeds.length - half) / half;
  return seeds.slice(0, half).flatMap((seed, at) => [seed, seeds[half + Math.floor(at * stride)]!]);
}

/** Calls that differ from a seed in one term. Early variations of early seeds come first, and no seed waits long. */
function* neighbours(seeds: Call[], constants: Literal[]): Generator<Call> {
  const options: Change[][][] = [];
  for (let level = 0, isLeft = true; isLeft; level++) {
    isLeft = level < seeds.length;
    for (const [place, seed] of seeds.slice(0, level + 1).entries()) {
      for (const changes of (options[place] ??= changesOf(seed, constants))) {
        const change = changes[level - place];
        isLeft ||= change !== undefined;
        if (change) yield changed(seed, change);
      }
    }
  }
}

function* descendants(parents: Call[], constants: Literal[], random: Random, count: number): Generator<Call> {
  for (let made = 0; made < count && parents.length > 0; made++) {
    let call = random.pick(parents)!;
    for (let steps = 1 + random.below(3); steps > 0; steps--) {
      const terms = termsOf(call);
      const { path, term } = terms[random.below(terms.length)]!;
      const peers = termsOf(random.pick(parents)!).map((other) => other.term);
      const to = random.pick(variationsOf(term, constants, peers));
      if (to) call = changed(call, { path, to });
    }
    yield call;
  }
}

/** For each term. The last terms come first, since they are the arguments of the call itself. */
function changesOf(call: Call, constants: Literal[]): Change[][] {
  const terms = termsOf(call).toReversed();
  const peers = terms.map(({ term }) => term);
  return terms.slice(0, 16).map(({ path, term }) => variationsOf(term, constants, peers).map((to) => ({ path, to })));
}

function* shrink(first: Tried, proposals: Proposals): Generator<CallText[], Tried, Comparison[]> {
  let best = first;
  let combined: Call[] = [];
  for (let round = 0; round < SHRINKING.rounds; round++) {
    const from = best;
    const singles = simplifications(from.call).map((change) => proposals.weigh(changed(from.call, change), change));
    const candidates = byCost([...combined.map((call) => proposals.weigh(call)), ...singles]);
    const tried = proposals.take(SHRINKING.calls, candidates.filter(({ cost }) => cost < from.cost).values());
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
