/** The exact test of a witness: fresh imports from disk, without and with the edit, that agree whatever the hashes. */

import { isDeepStrictEqual } from 'node:util';
import type { Mutant } from '../../core/mutant.ts';
import type { CallText, Witness } from '../../core/witness.ts';
import { type Answer, outcomeOf } from './facts.ts';
import type { Lane } from './lane.ts';

const USUAL_SEEDS = [0, 1];
/** Two strings in a set come in the same order under half of all seeds. */
const FURTHER_SEEDS = [2, 3, 4, 5, 6, 7];

export async function confirmed(lane: Lane, mutant: Mutant, call: CallText): Promise<Witness | undefined> {
  const question = { ...call, isExact: true };
  const originals = await lane.cold(USUAL_SEEDS, [question]);
  const { facts = [], usesSets } = originals[0]![0]!;
  if (facts.length !== 1 || !agree(originals, 'facts')) return undefined;

  const mutated = await lane.cold(USUAL_SEEDS, [{ ...question, facts }], mutant);
  const { broken = [], usesSets: comesToUseSets } = mutated[0]![0]!;
  if (broken.length !== 1 || !agree(mutated, 'broken')) return undefined;

  if (usesSets || comesToUseSets) {
    if (!agree([...mutated, ...(await lane.cold(FURTHER_SEEDS, [{ ...question, facts }], mutant))], 'broken'))
      return undefined;
    if (!agree([...originals, ...(await lane.cold(FURTHER_SEEDS, [question]))], 'facts')) return undefined;
  }
  return { ...call, original: outcomeOf(facts[0]!), mutated: broken[0]![1] };
}

function agree(runs: Answer[][], part: 'facts' | 'broken'): boolean {
  return runs.every(([answer]) => isDeepStrictEqual(answer![part], runs[0]![0]![part]));
}
