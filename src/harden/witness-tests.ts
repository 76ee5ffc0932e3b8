/** Proposes a test for each witness of one suite. */

import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Witness } from '../core/witness.ts';
import type { Assemble } from '../trial/company.ts';
import type { Proposal, Ruling } from '../trial/proposal.ts';
import { witnessFileBeside } from './file-names.ts';
import { type Grounds, type Home, homesFor } from './homes.ts';
import { type NamedPin, pinsOf, sentenceOf, titleOf } from './pins.ts';

export interface WitnessTests {
  proposals: Proposal[];
  /** Those that have no file to stand in. */
  homeless: Ruling[];
  homes: Home[];
  assemble: Assemble;
}

export async function proposeWitnessTests(witnesses: [Mutant, Witness][], grounds: Grounds): Promise<WitnessTests> {
  const pins = pinsOf(witnesses);
  const besides = [...new Set(pins.map(({ beside }) => beside))];
  const wishes = besides.map((beside) => ({ file: witnessFileBeside(beside), beside }));
  const homes = await homesFor(wishes, grounds);
  /** By file, and then by name. */
  const tenants = new Map<string, { home: Home; pins: Map<string, NamedPin> }>();
  const [proposals, homeless]: [Proposal[], Ruling[]] = [[], []];
  for (const pin of pins) {
    const found = homes[besides.indexOf(pin.beside)]!;
    const common = { sentence: sentenceOf(pin), aims: pin.aims };
    if (typeof found === 'string') {
      const proposal = { ...common, name: titleOf(pin), file: pin.beside, text: '' };
      homeless.push({ proposal, outcome: 'broken', reason: `it has no file to stand in: ${found}`, kills: [] });
      continue;
    }
    const { home, pins: own } = once(tenants, found.file, () => ({ home: found, pins: new Map<string, NamedPin>() }));
    const named = { ...pin, name: home.writer.nameFor(pin, new Set(own.keys())) };
    own.set(named.name, named);
    proposals.push({ ...common, name: named.name, file: home.file, text: home.writer.alone([named]) });
  }

  const assemble: Assemble = (kept) =>
    new Map(
      [...tenants].flatMap(([file, { home, pins: own }]) => {
        const chosen = kept.filter((proposal) => proposal.file === file).map(({ name }) => own.get(name)!);
        return chosen.length > 0 ? [[file, home.writer.added(chosen)] as const] : [];
      }),
    );
  return { proposals, homeless, assemble, homes: [...tenants.values()].map(({ home }) => home) };
}
