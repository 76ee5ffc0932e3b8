/** What follows triage: waivers, the store for `review`, delivery, and the log of catches. */

import { UserError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { fingerprintOf } from '../../core/subject-key.ts';
import type { Target } from '../../hunt/target.ts';
import type { Model } from '../../models/model.ts';
import type { Secrets } from '../../secrets/index.ts';
import { readFindingWaivers } from '../../store/finding-waivers.ts';
import { saveLastHunt } from '../../store/last-hunt.ts';
import { logCatches } from '../catches.ts';
import { deliver } from '../delivery.ts';
import { acceptedAmong } from '../findings/accepted.ts';
import { keepFindings } from '../findings/keeping.ts';
import { acceptedWords } from '../findings/standing.ts';
import { lapseNotes, type Reading, reasonFor } from '../findings/waived.ts';
import { idOf } from '../review/items.ts';
import type { Ground } from './ground.ts';
import type { HuntOptions } from './options.ts';
import type { HuntParty } from './party.ts';
import type { HuntResult } from './result.ts';
import type { Triaged } from './triage.ts';

export interface Ending {
  project: Project;
  options: HuntOptions;
  model: Model;
  secrets: Secrets;
  result: HuntResult;
  ground?: Ground;
  parties: HuntParty[];
  triaged: Triaged[];
}

/** Adds to `result`, which has its rulings and findings by now. */
export async function settle(ending: Ending, targets: Target[]): Promise<void> {
  const { project, options, model, secrets, result, ground, triaged } = ending;
  const { findings, notes, units, scope } = result;
  if (options.dryRun || options.until || result.modes.includes('baseline')) return;
  const readings = units.map(({ file, name, requirements }): Reading => {
    const { specs } = targets.find((one) => one.file === file && one.name === name)!;
    return { unit: { file, name }, specs, requirements };
  });
  const waivers = readFindingWaivers(project);
  notes.push(...lapseNotes(project, waivers, readings));
  if (!ground) return;

  const accepted = new Map([...(await acceptedAmong(project, findings))].map(([{ id }, file]) => [id, file]));
  for (const finding of findings) {
    const file = accepted.get(finding.id);
    finding.waived = file ? acceptedWords(project, file) : reasonFor(waivers, finding.unit, fingerprintOf(finding));
  }
  const isWaiting = model.account.waiting.length > 0;
  const isPartial = result.stopped !== undefined || isWaiting;
  await orNote(notes, 'No finding was kept for `testbite review`.', async () => {
    const news = { triaged, rulings: result.rulings, readings, accepted, ground, secrets };
    const fixed = await keepFindings(project, news);
    return fixed > 0 ? [`Earlier findings whose tests pass now, and that no longer wait: ${fixed}.`] : [];
  });
  saveLastHunt(project, { scope: secrets.redact(scope), ids: findings.map(({ id }) => id), isPartial });
  // An answer that is still open may lower a confidence.
  if (!options.classify || !isPartial) {
    const terms = { gate: options.gateConfidence, model: model.account.model, secrets };
    await orNote(notes, 'The log of catches may lack these findings.', () => logCatches(project, findings, terms));
  }
  // A job that is to be resumed has to find the project as it was.
  const write = options.write === true && result.stopped !== 'interrupted' && !isWaiting;
  await handOver(ending, ground, { write, isPartial });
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

/** A damaged store or a read-only project must not cost the user the report. */
async function orNote(notes: string[], loss: string, work: () => Promise<string[]>): Promise<void> {
  try {
    notes.push(...(await work()));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notes.push(`${loss} ${error.problem.cause} ${error.problem.remedy}`);
  }
}
