/** Accepts the tests of a running program. Nothing is run, since the program need not be there. */

import { ExitCode } from '../../core/errors.ts';
import { withoutCitations } from '../../core/grid.ts';
import type { Project } from '../../core/project.ts';
import { subjectKey } from '../../core/subject-key.ts';
import { hasMask } from '../../secrets/index.ts';
import { type Change, currentText, writeChanges } from '../../store/changes.ts';
import { patched } from '../../store/patch.ts';
import { type Item, readWaiting, type Sheet } from '../../store/proposals.ts';
import type { DraftTest, Placing, Unreadable } from '../../trial/drafts/draft.ts';
import { draftOfFile } from '../../trial/drafts/index.ts';
import { MARK_NOTE } from '../../trial/expected-failure/words.ts';
import { markedAs, withRequirement } from '../findings/accepted.ts';
import { isAccepted } from '../findings/standing.ts';
import { type Deed, EDIT_OR_DROP, kept, type ReviewOptions } from './deeds.ts';
import { companionsFor } from './standing.ts';
import { placingFor, withTest } from './test-files.ts';

/** A model may write for another runner than it was asked to. */
const RUNNER = /^(?:import\b.*|\} *)from *['"]@?(vitest|jest|mocha|playwright|node:test)['"/]/m;
const RENAME = 'Give it another name with --edit, or drop it.';

/** The items share a file. */
export async function acceptOutside(project: Project, asked: Item[], options: ReviewOptions): Promise<Deed[]> {
  const placing = await placingFor(project, asked[0]!, options);
  const { file } = placing;
  let deeds: Deed[] = [];
  await writeChanges(project, async () => {
    const [stored, before] = [readWaiting(project), currentText(project, file)];
    let [text, items] = [before, stored.items];
    const isAsked = (one: Item): boolean => asked.some((item) => item.id === one.id && item.text === one.text);
    for (const sheet of stored.sheets) {
      const own = items.filter((one) => one.sheet === sheet.id && !one.isEdited && isAsked(one));
      if (own.length > 1) text = await together(text, sheet, own, placing);
    }
    deeds = [];
    for (const item of asked) {
      const own = items.find((one) => one.id === item.id && one.text === item.text);
      const next = own && !isAccepted(project, own) ? await textWith(text, own, placing) : undefined;
      if (!own) deeds.push(kept(item, 'another command has taken or changed it'));
      else if (next === undefined) deeds.push(kept(item, 'it is in the project already', { exitCode: ExitCode.Ok }));
      else if (typeof next !== 'string')
        deeds.push(kept(item, next.fault, { remedy: next.fault.endsWith('that name') ? RENAME : EDIT_OR_DROP }));
      else {
        const reason =
          !own.hunted && (await testIn(before, own.name, placing)) ? 'The file had it already.' : undefined;
        deeds.push({ item, action: 'accepted', reason, exitCode: ExitCode.Ok });
        // A finding stays, out of sight, so that its id still works.
        const heir = own.hunted && { ...own, hunted: { ...own.hunted, acceptedIn: file } };
        [text, items] = [next, items.flatMap((one) => (one === own ? (heir ?? []) : one))];
      }
    }
    const taken = deeds.filter(({ action }) => action === 'accepted');
    const companions = companionsFor(
      project,
      taken.map(({ item }) => item),
    );
    const changes: Change[] = taken[0] ? [{ file, before, text: text! }, ...companions] : [];
    if (companions.length > 0) taken[0]!.companions = companions.map((change) => change.file);
    return [...changes, ...stored.changesTo({ ...stored, items })];
  });
  return deeds;
}

/** Tests of one answer share their suites and hooks, as they did there. Any that cannot are left to join one by one. */
async function together(
  current: string | undefined,
  { patch }: Sheet,
  items: Item[],
  placing: Placing,
): Promise<string | undefined> {
  const draft = await draftOfFile(patched('', patch), placing);
  const tests = 'tests' in draft ? draft.tests.filter(({ name }) => items.some((item) => item.name === name)) : [];
  if ('fault' in draft || tests.length < items.length) return current;
  for (const { name } of items) if (await testIn(current, name, placing)) return current;
  const text = withoutCitations(await draft.textWith(tests));
  const whole = hasMask(text) ? undefined : await textWith(current, { ...items[0]!, text }, placing);
  if (typeof whole !== 'string') return current;
  // Joining may rename what the file has too, and each test has to be known again.
  for (const item of items) if ((await textWith(whole, item, placing)) !== whole) return current;
  return whole;
}

/** A test that the file has is not added again. If it has come to fail, it is marked where it stands. */
async function textWith(current: string | undefined, item: Item, placing: Placing): Promise<string | Unreadable> {
  const { name, unit, hunted, outside } = item;
  const [theirs, its] = [current ?? '', item.text].map((text) => RUNNER.exec(text)?.[1]);
  if (theirs && its && theirs !== its) return { fault: `it is written for ${its}, and its file for ${theirs}` };
  const text = withRequirement(item, name, hunted?.requirement);
  const [twin, own] = [await testIn(current, name, placing), await testIn(text, name, placing)];
  const isThere = twin && own && essenceOf(twin) === essenceOf(own) && !twin.notes.includes(MARK_NOTE);
  const whole = isThere ? current! : await withTest(current, { name, text }, placing);
  if (typeof whole !== 'string' || !unit || !hunted) return whole;
  const runner = its ?? theirs ?? outside!.runner.toLowerCase();
  return markedAs({ ...placing, text: whole }, { name, runner, key: subjectKey(unit, hunted.fingerprint) });
}

async function testIn(text: string | undefined, name: string, placing: Placing): Promise<DraftTest | undefined> {
  const draft = text === undefined ? undefined : await draftOfFile(text, placing);
  return draft && 'tests' in draft ? draft.tests.find((test) => test.name === name) : undefined;
}

/** Less comments, and what a formatter changes. */
function essenceOf({ code }: DraftTest): string {
  return code.replaceAll(/^\s*(?:\/\/|#).*/gm, '').replaceAll(/[\s;,'"()]/g, '');
}
