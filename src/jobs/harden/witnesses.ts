/** The mode `witness` of `harden`: a test for each witness, with no model. */

import type { Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import type { Suites } from '../../core/runner.ts';
import type { Witness } from '../../core/witness.ts';
import { proposeWitnessTests } from '../../harden/witness-tests.ts';
import type { Ruling } from '../../trial/proposal.ts';
import type { Findings, Surveyed } from '../file-results.ts';
import type { Seat, Sitting } from '../sitting.ts';

interface Share extends Seat {
  witnesses: [Mutant, Witness][];
}

export async function pinWitnesses(sitting: Sitting, record: (ruling: Ruling) => void): Promise<void> {
  const { findings, onProgress } = sitting.setting;
  for (const share of sharesOf(findings)) {
    onProgress?.({ kind: 'stage', title: 'Finding a place for new tests' });
    const { homeless, homes, ...tests } = await proposeWitnessTests(share.witnesses, await sitting.groundsOf(share));
    homeless.forEach(record);
    const bases = new Map(homes.map(({ file, before }) => [file, before]));
    await sitting.try(share, { ...tests, isByModel: false, bases, record });
  }
}

/** By the suite whose tests each witness stands beside. */
function sharesOf({ witnesses, surveys, inScope, viaTests }: Findings): Share[] {
  const shares = new Map<Suites, Share>();
  for (const mutant of [...inScope, ...viaTests.keys()].filter((one) => witnesses.has(one))) {
    const witness = witnesses.get(mutant)!;
    const { made } = surveys.get(mutant.file)!;
    const holds = ({ survey }: Surveyed): boolean =>
      survey.baselines.some(({ group }) => group.files.includes(witness.beside));
    const surveyed = made.find(holds) ?? made.find(({ survey }) => survey.runs(mutant)) ?? made[0]!;
    once(shares, surveyed.suites, () => ({ surveyed, file: mutant.file, witnesses: [] })).witnesses.push([
      mutant,
      witness,
    ]);
  }
  return [...shares.values()];
}
