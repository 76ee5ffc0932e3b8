/** What follows triage: waivers, the store for `review`, delivery, and the log of catches. */

import type { Target } from '../../hunt/target.ts';
import { readFindingWaivers } from '../../store/finding-waivers.ts';
import { deliver } from '../delivery.ts';
import { keepFindings } from '../findings/keeping.ts';
import { type Hunted, isPartial, recordFindings } from '../findings/recording.ts';
import { lapseNotes, type Reading } from '../findings/waived.ts';
import { idOf } from '../review/items.ts';
import type { Ground } from './ground.ts';
import type { HuntParty } from './party.ts';
import type { Triaged } from './triage.ts';

export interface Ending extends Hunted {
  ground?: Ground;
  parties: HuntParty[];
  triaged: Triaged[];
}

/** Adds to `result`, which has its rulings and findings by now. */
export async function settle(ending: Ending, targets: Target[]): Promise<void> {
  const { project, options, model, secrets, result, ground, triaged } = ending;
  const { notes, units } = result;
  if (options.dryRun || options.until || result.modes.includes('baseline')) return;
  const readings = units.map(({ file, name, requirements }): Reading => {
    const { specs } = targets.find((one) => one.file === file && one.name === name)!;
    return { unit: { file, name }, specs, requirements };
  });
  notes.push(...lapseNotes(project, readFindingWaivers(project), readings));
  if (!ground) return;

  await recordFindings(ending, (accepted) =>
    keepFindings(project, { triaged, rulings: result.rulings, readings, accepted, ground, secrets }),
  );
  // A job that is to be resumed has to find the project as it was.
  const write = options.write === true && result.stopped !== 'interrupted' && model.account.waiting.length === 0;
  await handOver(ending, ground, { write, isPartial: isPartial(ending) });
}

/** A failing test that triage did not get to waits as a finding of its own. */
async function handOver(
  { project, secrets, result, parties, triaged }: Ending,
  { sitting: { setting, changes } }: Ground,
  manner: { write: boolean; isPartial: boolean },
): Promise<void> {
  const { targets, verdicts } = setting.findings;
  const units = new Map(
    parties.flatMap(({ ledger, unit: { file, name } }) =>
      ledger.rulings.map(({ proposal }) => [idOf(proposal), { file, name }] as const),
    ),
  );
  const claimed = new Set(triaged.flatMap(({ suspects }) => suspects.map(({ ruling }) => idOf(ruling.proposal))));
  const terms = { targets, verdicts, choice: setting.choice, secrets, units, claimed, ...manner };
  const { notes, ...delivery } = await deliver(project, { rulings: result.rulings, changes }, terms);
  Object.assign(result, delivery).notes.push(...notes);
}
