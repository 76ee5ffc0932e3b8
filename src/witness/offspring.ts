/** New calls from those at hand: in order, one change at a time, and by chance, several at once. */

import type { Random } from './random.ts';
import { type Call, type Change, changed, everywhere, type Literal, type Path, type Term, termsOf } from './terms.ts';
import { variationsOf } from './variations.ts';

const MOST_TERMS = 16;

type Placed = { path: Path; term: Term };

/** Calls that differ from a seed in one term. Early variations of early seeds come first, and no seed waits long. */
export function* neighbours(seeds: Call[], constants: Literal[]): Generator<Call> {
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

/** For each term. The last terms come first, since they are the arguments of the call itself. */
function changesOf(call: Call, constants: Literal[]): Change[][] {
  const terms = termsOf(call).toReversed();
  const peers = terms.map(({ term }) => term);
  return terms
    .filter(({ term }) => term.kind !== 'choice' || term.among.some((other) => other !== term.chosen))
    .slice(0, MOST_TERMS)
    .map(({ path, term }) => variationsOf(term, constants, peers).map((to) => ({ path, to })));
}

export function* descendants(parents: Call[], constants: Literal[], random: Random, count: number): Generator<Call> {
  for (let made = 0; made < count && parents.length > 0; made++) {
    let call = random.pick(parents)!;
    for (let steps = 1 + random.below(3); steps > 0; steps--) {
      call = changed(call, ...step(termsOf(call), () => termsOf(random.any(parents)!), constants, random));
    }
    yield call;
  }
}

function step(terms: Placed[], strangers: () => Placed[], constants: Literal[], random: Random): Change[] {
  const { path, term } = random.any(terms)!;
  if (term.kind === 'choice' && term.remote && (term.among.length === 0 || random.below(4) > 0)) {
    // What serves one argument often has to serve another.
    const twins = terms.flatMap(({ term: other }) =>
      other.kind === 'choice' && other !== term && other.remote === term.remote ? other.chosen : [],
    );
    const pool = twins.length > 0 && random.below(3) === 0 ? twins : term.remote;
    const chosen = random.below(2) === 0 ? random.pick(pool) : random.any(pool);
    return chosen ? [{ path, to: { ...term, chosen, isRemote: true } }] : [];
  }
  const peers = 'value' in term ? strangers().map((other) => other.term) : [];
  const options = variationsOf(term, constants, peers);
  const to = term.kind === 'list' ? random.any(options) : random.pick(options);
  if (!to) return [];
  return 'value' in term && random.below(3) === 0 ? everywhere(terms, term, to) : [{ path, to }];
}
