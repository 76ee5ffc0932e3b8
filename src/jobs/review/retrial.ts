/** Puts items of one job through the trial again: under the strict policy, and against their own mutants only. */

import { posix } from 'node:path';
import { refuseUnconfined } from '../../copy/strict/refusal.ts';
import { cannotJudge } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { PLAIN } from '../../core/run.ts';
import { type Change, currentText } from '../../store/changes.ts';
import type { Item, Waiting } from '../../store/proposals.ts';
import type { Placing, Unreadable } from '../../trial/drafts/draft.ts';
import { markedToFail } from '../../trial/expected-failure/index.ts';
import type { PlainCommand } from '../../trial/plain-command.ts';
import type { Proposal, Ruling } from '../../trial/proposal.ts';
import { Trial } from '../../trial/trial.ts';
import { examine } from '../check.ts';
import { openVenue } from '../courts.ts';
import type { Findings, Surveyed } from '../file-results.ts';
import { stopperFor } from '../testing.ts';
import { Workshop } from '../workshop.ts';
import type { ReviewOptions } from './deeds.ts';
import { waitingOf } from './items.ts';
import { choiceOf, projectOf } from './origin.ts';
import { ownMutants } from './own-mutants.ts';
import { placingFor, withTest, withTests } from './test-files.ts';

export interface Retried {
  /** One for each item, in the same order. */
  rulings: Ruling[];
  /** As `deliver` would store them. */
  waiting: Waiting;
  /** Their file with the finding as an expected failure, as the plain command passed it. */
  marked?: Change | Unreadable;
}

/** The items share a job and a file. With `marks`, a first item that still fails is also tried as an expected failure. */
export async function retry(from: Project, items: Item[], options: ReviewOptions, marks = false): Promise<Retried> {
  if (items.every(({ unit }) => unit)) return (await import('./seating.ts')).retryAsHunted(from, items, options);
  const [{ file, job }] = items as [Item];
  const project = await projectOf(from, job);
  const choice = choiceOf(project, from, job, options);
  const workshop = new Workshop(project, choice);
  try {
    if (options.sandbox !== false) refuseUnconfined(await workshop.copies);
    const { subjects, aims } = await ownMutants(project, items, choice.python);
    const scope = { description: 'the tests under review', sources: [], changedTests: [], skipped: [] };
    const found = { scope, subjects, staleWaivers: [] };
    const { signal, onProgress } = options;
    const checking = { ...choice, signal, onProgress, witness: false, placebos: false };
    const { findings } = await examine(project, checking, workshop, () => Promise.resolve(found));
    signal?.throwIfAborted();

    const proposals = items.map(({ id, name, sentence, text }) => ({
      name,
      sentence,
      file,
      text,
      aims: aims.get(id)!,
    }));
    const setting = { project, findings, workshop, choice, signal: stopperFor({ signal }).signal, onProgress };
    const venue = await openVenue(setting, ...suiteFor(file, findings));
    try {
      const [before, placing] = [currentText(project, file), await placingFor(from, items[0]!, options)];
      const court = venue.court([file], new Set(), PLAIN, { isStrict: true });
      const trial = new Trial(court, proposals, async (some) =>
        some.length === 0 ? PLAIN : new Map([[file, await withTests(before, some, placing)]]),
      );
      await trial.hold();
      const { rulings } = trial;
      const changes = [...trial.files.values()].map((text) => ({ file, before, text }));
      const waiting = await waitingOf(project, { rulings, changes }, { targets: findings.targets, choice });
      if (!marks || rulings[0]!.outcome !== 'finding') return { rulings, waiting };
      onProgress?.({ kind: 'stage', title: 'Running the whole suite with the expected failure' });
      return { rulings, waiting, marked: await mark(proposals[0]!, before, placing, venue.runner, court.plain) };
    } finally {
      await venue.close();
    }
  } finally {
    await workshop.close();
  }
}

/** The suite that has the file or a neighbour of it, and a source file that it judges. */
function suiteFor(file: string, { surveys }: Findings): [Surveyed, string] {
  const all = [...surveys].flatMap(([source, { made }]) => made.map((one): [Surveyed, string] => [one, source]));
  const having = (matches: (test: string) => boolean): [Surveyed, string] | undefined =>
    all.find(([{ survey }]) => survey.baselines.some(({ group }) => group.files.some(matches)));
  const found =
    having((test) => test === file) ?? having((test) => posix.dirname(test) === posix.dirname(file)) ?? all[0];
  if (found) return found;
  throw cannotJudge('The code that it tests is gone, or no suite runs it.', 'Drop it, or run `testbite harden` again.');
}

async function mark(
  proposal: Proposal,
  before: string | undefined,
  placing: Placing,
  runner: string | undefined,
  plain: PlainCommand,
): Promise<Change | Unreadable> {
  const { file, name } = proposal;
  const whole = await withTest(before, proposal, placing);
  const text = typeof whole === 'string' ? await markedToFail({ ...placing, text: whole }, name, runner) : whole;
  if (typeof text !== 'string') return text;
  const files = await plain.tidied(new Map([[file, text]]));
  const objection = await plain.objectionTo(files, PLAIN);
  if (!objection) return { file, before, text: files.get(file)! };
  return { fault: `the plain test command fails even with it marked: ${objection.message}` };
}
