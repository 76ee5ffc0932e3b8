/** Opens a sitting for an item as `hunt` does, so that the project may have no test, or a red suite. */

import { refuseUnconfined } from '../../copy/strict/refusal.ts';
import { cannotJudge, UserError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import type { Target } from '../../hunt/target.ts';
import { currentText } from '../../store/changes.ts';
import type { Item } from '../../store/proposals.ts';
import type { Ruling } from '../../trial/proposal.ts';
import { fromCwd } from '../file-results.ts';
import { Seating } from '../hunt/ground/seats.ts';
import { findTargets } from '../hunt/targets.ts';
import { type Seat, Sitting } from '../sitting.ts';
import { isGone } from '../stale-waivers.ts';
import { stopperFor } from '../testing.ts';
import { Workshop } from '../workshop.ts';
import type { ReviewOptions } from './deeds.ts';
import { waitingOf } from './items.ts';
import { choiceOf, projectOf } from './origin.ts';
import type { Retried } from './retrial.ts';
import { placingFor, withTests } from './test-files.ts';

/** The items share a job. With `mutation`, their units are mutated, so that a passing test can be proved. */
export async function inSitting<T>(
  from: Project,
  items: Item[],
  options: ReviewOptions & { mutation: boolean },
  use: (sitting: Sitting, seat: Seat) => Promise<T>,
): Promise<T> {
  const [{ job }] = items as [Item];
  const project = await projectOf(from, job);
  const choice = choiceOf(project, from, job, options);
  const { mutation, onProgress } = options;
  const { signal } = stopperFor({ signal: options.signal });
  const targets: Target[] = [];
  for (const item of items) targets.push(await targetOf(project, item, mutation, choice.python));
  const workshop = new Workshop(project, choice);
  let sitting: Sitting | undefined;
  try {
    if (options.sandbox !== false) refuseUnconfined(await workshop.copies);
    const paths = targets.map(({ file }) => fromCwd(project, file));
    const seating = new Seating({ project, options: { ...choice, paths, mutation, onProgress }, workshop, signal });
    const { findings, seats } = await seating.of([
      ...new Map(targets.map((one) => [one.file + one.name, one])).values(),
    ]);
    const [seat] = seats.values();
    if (seat instanceof UserError) throw seat;
    sitting = new Sitting({ project, findings, workshop, choice, unprovable: seating.unprovable, signal, onProgress });
    await seating.checkUnderStrict(sitting);
    return await use(sitting, seat!);
  } finally {
    await sitting?.close();
    await workshop.close();
  }
}

/** As `retry`, against the mutants of the items' units. */
export async function retryAsHunted(project: Project, items: Item[], options: ReviewOptions): Promise<Retried> {
  const [{ file }] = items as [Item];
  const [before, placing] = [currentText(project, file), await placingFor(project, items[0]!, options)];
  return inSitting(project, items, { ...options, mutation: true }, async (sitting, seat) => {
    const rulings: Ruling[] = [];
    await sitting.try(seat, {
      proposals: items.map(({ name, sentence, text }) => ({ name, sentence, file, text, aims: [] })),
      assemble: async (some) => new Map(some.length === 0 ? [] : [[file, await withTests(before, some, placing)]]),
      isByModel: true,
      bases: new Map([[file, before]]),
      record: (ruling) => rulings.push(ruling),
    });
    const { project: own, findings, choice } = sitting.setting;
    const made = { rulings, changes: sitting.changes };
    return { rulings, waiting: await waitingOf(own, made, { targets: findings.targets, choice }) };
  });
}

async function targetOf(
  project: Project,
  { unit, proof }: Item,
  needsLines: boolean,
  python?: string,
): Promise<Target> {
  const { file = '', name = '' } = unit ?? { file: Object.keys(proof.sources)[0] };
  if (isGone(project, file))
    throw cannotJudge(`The code that it tests, ${fromCwd(project, file)}, is gone.`, 'Drop it, and hunt again.');
  if (!needsLines) return { file, name, aliases: [], lines: [], dir: '', specs: [] };
  const { targets } = await findTargets(project, { paths: [fromCwd(project, file)], units: [name], python });
  return targets[0]!;
}
