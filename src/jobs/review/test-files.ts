/** Works out the text of a test file with some of the tests that wait for it. */

import { cannotJudge } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import { pythonPackageOf } from '../../project/python/index.ts';
import { patchBetween, patched } from '../../store/patch.ts';
import { type Item, type Sheet, stampOf } from '../../store/proposals.ts';
import type { Placing, Unreadable } from '../../trial/drafts/draft.ts';
import { draftOfFile, joined } from '../../trial/drafts/index.ts';
import type { Proposal } from '../../trial/proposal.ts';
import { isPython } from '../parts.ts';
import { onlyAdds } from './lines.ts';
import { projectOf, pythonOf } from './origin.ts';

export async function placingFor(here: Project, { file, job }: Item, given: TestChoice): Promise<Placing> {
  if (!isPython(file)) return { file };
  const { interpreter } = await pythonPackageOf(await projectOf(here, job), file, pythonOf(here, job, given));
  return { file, interpreter: interpreter.path };
}

/** `current` is absent when there is no such file. */
export async function withTest(
  current: string | undefined,
  { name, text }: Pick<Proposal, 'name' | 'text'>,
  placing: Placing,
): Promise<string | Unreadable> {
  if (current === undefined || current.trim() === '') return text;
  const draft = await draftOfFile(current, placing);
  if ('tests' in draft && draft.tests.some((test) => test.name === name))
    return { fault: 'its file already has a test of that name' };
  const whole = await joined(current, text, placing);
  return typeof whole === 'string' ? whole : { fault: `it cannot join its file: ${whole.fault}` };
}

export async function withTests(current: string | undefined, tests: Proposal[], placing: Placing): Promise<string> {
  let text = current;
  for (const test of tests) {
    const next = await withTest(text, test, placing);
    if (typeof next !== 'string')
      throw cannotJudge(`"${test.name}" cannot be tried with the others: ${next.fault}.`, 'Accept them one at a time.');
    text = next;
  }
  return text ?? '';
}

/**
 * The sheet less the tests that are not yet chosen, so that the last to be chosen gives the text that passed the trial.
 * `sheet` is what is left of it after that. Nothing, when the sheet does not come apart cleanly.
 */
export async function fromSheet(
  current: string | undefined,
  sheet: Sheet,
  chosen: Item[],
  placing: Placing,
): Promise<{ text: string; sheet: Sheet } | undefined> {
  const whole = patched(current ?? '', sheet.patch);
  const names = sheet.names.filter((name) => !chosen.some((item) => item.name === name));
  const text = names.length === 0 ? whole : await without(whole, names, placing);
  if (text === undefined || !onlyAdds(current ?? '', text)) return undefined;
  return { text, sheet: { ...sheet, base: stampOf(text), patch: patchBetween(text, whole), names } };
}

async function without(text: string, names: string[], placing: Placing): Promise<string | undefined> {
  const draft = await draftOfFile(text, placing);
  if ('fault' in draft) return undefined;
  const kept = draft.tests.filter(({ name }) => !names.includes(name));
  if (kept.length !== draft.tests.length - names.length) return undefined;
  // No run has seen this text.
  const cut = await draft.textWith(kept);
  const again = await draftOfFile(cut, placing);
  return 'tests' in again && again.tests.length === kept.length ? cut : undefined;
}
