/** Tries the answers of a wave in the project's own suites, where they face mutants. */

import type { Assemble } from '../trial/company.ts';
import { joined } from '../trial/drafts/index.ts';
import type { Proposal } from '../trial/proposal.ts';
import type { Seat, Sitting } from './sitting.ts';
import type { Party, Tribunal } from './waves.ts';

export interface SeatedParty extends Party {
  seat: Seat;
}

export function seatedIn(sitting: Sitting): Tribunal<SeatedParty> {
  return {
    setting: sitting.setting,
    async hold(proposals) {
      for (const seat of new Set([...proposals.keys()].map((party) => party.seat)))
        await tryAt(sitting, seat, proposals);
    },
  };
}

async function tryAt(sitting: Sitting, seat: Seat, all: Map<SeatedParty, Proposal[]>): Promise<void> {
  const own = [...all].filter(([party]) => party.seat === seat);
  const proposals = own.flatMap(([{ ledger }, some]) => some.filter((one) => ledger.holds(one)));
  const ledgers = own.map(([{ ledger }]) => ledger);
  const bases = new Map<string, string | undefined>();
  const assemble: Assemble = async (kept) => {
    const files = new Map<string, string>();
    for (const ledger of ledgers) {
      const addition = await ledger.additionOf(kept);
      if (!addition) continue;
      const { text, intake } = addition;
      bases.set(intake.file, intake.existing);
      const base = files.get(intake.file) ?? intake.existing;
      const whole = base === undefined ? text : await joined(base, text, intake);
      // Tests that are left out here kill nothing in company, and so lose their place.
      files.set(intake.file, typeof whole === 'string' ? whole : base!);
    }
    return files;
  };
  await sitting.try(seat, {
    proposals,
    assemble,
    isByModel: true,
    bases,
    record: (ruling) => ledgers.forEach((ledger) => ledger.record(ruling)),
  });
}
