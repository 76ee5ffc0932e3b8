/** Finds witnesses for the survivors of one suite. */

import type { Mutant } from '../core/mutant.ts';
import type { Witness } from '../core/witness.ts';
import { JavaScriptProber } from './javascript/index.ts';
import type { Ground, Prober } from './prober.ts';
import { provablyPure } from './purity/index.ts';
import { openPythonProber } from './python/index.ts';
import { search } from './search.ts';
import { withoutSecrets } from './secrecy.ts';
import { alternativesOf, type Call, type Notation, printCall } from './terms.ts';
import { withheldNotes } from './variables.ts';

const UNCONFINED =
  'With no sandbox, witnesses were sought only in functions that provably have no effect. To search the rest, install bubblewrap.';

export interface Searched {
  witnesses: Map<Mutant, Witness>;
  notes: string[];
  /** Something went wrong that may not do so again. */
  isFaulty?: boolean;
}

export async function searchWitnesses(ground: Ground): Promise<Searched> {
  const prober: Prober | undefined = ground.suites.python
    ? await openPythonProber(ground)
    : new JavaScriptProber(ground);
  if (!prober) return { witnesses: new Map(), notes: [] };
  try {
    const all = await prober.seeds();
    const seeds = ground.copies.isConfined ? all : await pureOnes(ground, all, prober.notation);
    const witnesses = await withoutSecrets(ground, await search(prober, ground.mutants, seeds));
    const isCut = seeds.length < all.length && witnesses.size < ground.mutants.length;
    const isFaulty = prober.notes.length > 0;
    const notes = [...prober.notes, ...(isFaulty ? withheldNotes(ground) : []), ...(isCut ? [UNCONFINED] : [])];
    return { witnesses, notes, isFaulty };
  } finally {
    await prober.close();
  }
}

async function pureOnes(ground: Ground, seeds: Call[], notation: Notation): Promise<Call[]> {
  const forms = seeds.flatMap((seed) =>
    alternativesOf(seed).map((form) => ({ seed, text: printCall(form, notation) })),
  );
  const isPure = await provablyPure(
    ground,
    forms.map(({ text }) => text),
  );
  const impure = new Set(forms.filter((_, at) => !isPure[at]).map(({ seed }) => seed));
  return seeds.filter((seed) => !impure.has(seed));
}
