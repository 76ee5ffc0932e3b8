/** What every kind of hunt does with its findings: applies waivers, and has them stored and logged. */

import { UserError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { fingerprintOf } from '../../core/subject-key.ts';
import type { Model } from '../../models/model.ts';
import type { Secrets } from '../../secrets/index.ts';
import { readFindingWaivers } from '../../store/finding-waivers.ts';
import { logCatches } from '../catches.ts';
import type { HuntOptions } from '../hunt/options.ts';
import type { HuntResult } from '../hunt/result.ts';
import { acceptedAmong } from './accepted.ts';
import { acceptedWords } from './standing.ts';
import { reasonFor } from './waived.ts';

export interface Hunted {
  project: Project;
  options: HuntOptions;
  model: Model;
  secrets: Secrets;
  result: HuntResult;
}

export function isPartial({ result, model }: Hunted): boolean {
  return result.stopped !== undefined || model.account.waiting.length > 0;
}

/** `keep` is given the file in which each finding is accepted, by id, and returns how many earlier ones pass now. */
export async function recordFindings(
  hunted: Hunted,
  keep: (accepted: Map<string, string>) => Promise<number>,
): Promise<void> {
  const { project, options, model, secrets, result } = hunted;
  const { findings, notes } = result;
  const waivers = readFindingWaivers(project);
  const accepted = new Map([...(await acceptedAmong(project, findings))].map(([{ id }, file]) => [id, file]));
  for (const finding of findings) {
    const file = accepted.get(finding.id);
    finding.waived = file ? acceptedWords(project, file) : reasonFor(waivers, finding.unit, fingerprintOf(finding));
  }
  await orNote(notes, 'No finding was kept for `testbite review`.', async () => {
    const fixed = await keep(accepted);
    return fixed > 0 ? [`Earlier findings whose tests pass now, and that no longer wait: ${fixed}.`] : [];
  });
  // An answer that is still open may lower a confidence.
  if (options.classify && isPartial(hunted)) return;
  const terms = { gate: options.gateConfidence, model: model.account.model, secrets };
  await orNote(notes, 'The log of catches may lack these findings.', () => logCatches(project, findings, terms));
}

/** A damaged store or a read-only project must not cost the user the report. */
export async function orNote(notes: string[], loss: string, work: () => Promise<string[]>): Promise<void> {
  try {
    notes.push(...(await work()));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    notes.push(`${loss} ${error.problem.cause} ${error.problem.remedy}`);
  }
}
