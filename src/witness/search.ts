/** Searches for the witnesses of many survivors together, round by round, through one prober. */

import type { Mutant } from '../core/mutant.ts';
import { trace } from '../core/trace.ts';
import type { CallText, Witness } from '../core/witness.ts';
import type { Comparison, Prober } from './prober.ts';
import { type Quest, quest } from './quest.ts';
import { type Call, printCall } from './terms.ts';

/** How many of the calls that seemed to differ are put to the exact test. */
const MOST_CONFIRMATIONS = 3;

export async function search(prober: Prober, mutants: Mutant[], seeds: Call[]): Promise<Map<Mutant, Witness>> {
  const { notation, budget } = prober;
  const reaches = seeds.length > 0 ? await prober.explore(seeds.map((seed) => printCall(seed, notation))) : [];
  trace(`witnesses: ${seeds.length} seeds explored for ${mutants.length} survivors`);
  const routes = new Map(seeds.map((seed, at) => [seed, reaches[at]?.route]));
  const finds = new Map<Mutant, Call>();
  const tips = new Map<Mutant, Call[]>();
  const quests = new Map<Mutant, Quest>();
  for (const mutant of mutants) {
    const reaching = seeds.filter((_, at) => reaches[at]!.reached.includes(mutant));
    const near = seeds.filter((_, at) => reaches[at]!.near.includes(mutant));
    if (reaching.length + near.length === 0) continue;
    const [constants, isCostly] = [await prober.constants(mutant), prober.isCostly?.(mutant)];
    quests.set(mutant, quest({ mutant, reaching, near, routes, finds, tips, constants, notation, budget, isCostly }));
  }
  return confirm(prober, await pursue(prober, quests));
}

async function pursue(prober: Prober, quests: Map<Mutant, Quest>): Promise<Map<Mutant, CallText[]>> {
  const found = new Map<Mutant, CallText[]>();
  const open = new Map(quests);
  let heard = new Map<Mutant, Comparison[]>();
  while (open.size > 0) {
    const asked = new Map<Mutant, CallText[]>();
    const advance = (mutant: Mutant, comparisons: Comparison[]): void => {
      const { done, value: calls } = open.get(mutant)!.next(comparisons);
      (done ? found : asked).set(mutant, calls);
      if (done) open.delete(mutant);
    };
    for (const mutant of open.keys()) advance(mutant, heard.get(mutant) ?? []);
    for (const [mutant, calls] of asked) if (calls.length === 0) advance(mutant, []);
    const trials = [...asked].flatMap(([mutant, calls]) => (calls.length > 0 ? { mutant, calls } : []));
    const answers = trials.length > 0 ? await prober.compare(trials) : [];
    trace(`witnesses: ${answers.flat().length} calls compared for ${trials.length} survivors`);
    heard = new Map(trials.map(({ mutant }, at) => [mutant, answers[at]!]));
  }
  return found;
}

async function confirm(prober: Prober, found: Map<Mutant, CallText[]>): Promise<Map<Mutant, Witness>> {
  const witnesses = new Map<Mutant, Witness>();
  for (let attempt = 0; attempt < MOST_CONFIRMATIONS; attempt++) {
    const pairs = [...found].flatMap(([mutant, { [attempt]: call }]) =>
      call && !witnesses.has(mutant) ? { mutant, call } : [],
    );
    if (pairs.length === 0) break;
    for (const [at, witness] of (await prober.confirm(pairs)).entries()) {
      if (witness) witnesses.set(pairs[at]!.mutant, witness);
    }
    trace(`witnesses: ${witnesses.size} confirmed`);
  }
  return witnesses;
}
