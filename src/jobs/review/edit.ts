/** Tries the user's text in the place of an item's. Whatever comes of it, neither text is lost. */

import { ExitCode, usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { secretsOf } from '../../project/secrets.ts';
import { hasMask, type Secrets } from '../../secrets/index.ts';
import { currentText } from '../../store/changes.ts';
import type { Item, Sheet } from '../../store/proposals.ts';
import type { DraftTest, Unreadable } from '../../trial/drafts/draft.ts';
import { draftOfFile } from '../../trial/drafts/index.ts';
import type { Outcome } from '../../trial/proposal.ts';
import { ledBy, testsOf } from '../findings/keeping.ts';
import { type Deed, kept, orKept, type ReviewOptions } from './deeds.ts';
import { idOf } from './items.ts';
import { successorsOf, updateItems } from './renewing.ts';
import { retry } from './retrial.ts';
import { misplacement } from './standing.ts';
import { placingFor, withTest } from './test-files.ts';

/** Throws only while the text is not yet in the store. */
export async function edit(project: Project, item: Item, given: string, options: ReviewOptions): Promise<Deed> {
  const text = given.replace(/^\uFEFF/, '');
  const secrets = await secretsOf(project);
  refuseUnfit(project, item, text, secrets);
  const note = async (outcome: Outcome, reason: string): Promise<Deed> => {
    const attempt = { text, outcome, reason: secrets.redact(reason) };
    await updateItems(project, (items) => withItem(items, item, (known) => ({ ...known, attempt })));
    return kept(item, attempt.reason, { outcome });
  };
  await note('unproven', 'its trial did not come to an end');

  const [deed] = await orKept([item], options.signal, async () => {
    const test = await onlyTestOf(project, item, text, options);
    if ('fault' in test) return [await note('broken', test.fault)];
    const { name } = test;
    const edited = { ...item, name, text, sentence: text === item.text ? item.sentence : test.sentence };
    if (item.outside) return [await editOutside(project, item, edited)];
    const retried = await retry(project, [edited], options);
    const [{ outcome, reason }] = retried.rulings as [(typeof retried.rulings)[0]];
    const [successor] = successorsOf([edited], retried);
    if (!successor) return [await note(outcome, reason)];

    const own = { ...successor, isEdited: item.isEdited || text !== item.text, attempt: undefined };
    if (item.hunted) return [await editHunted(project, item, own, { outcome, reason }, retried.waiting.sheets)];
    if (outcome === 'delivered' || text === item.text) {
      await updateItems(project, (items) => withItem(items, item, () => own), retried.waiting.sheets);
      if (outcome !== 'delivered') return [kept(own, own.failure!, { outcome })];
      return [{ item: own, action: 'edited', outcome, reason, exitCode: ExitCode.Ok }];
    }
    // It may be the bug, so it waits as a finding of its own.
    const finding = { ...own, id: idOf(edited) };
    const cleared = (items: Item[]): Item[] => withItem(items, item, (known) => ({ ...known, attempt: undefined }));
    await updateItems(project, (items) => withItem(cleared(items), finding, () => finding));
    return [kept(item, finding.failure!, { outcome, finding: finding.id })];
  });
  return { ...deed!, isEdit: true };
}

/** It is not run, since the program need not be there. The earlier test of a finding is kept with it. */
async function editOutside(project: Project, item: Item, edited: Item): Promise<Deed> {
  const marks = { attempt: undefined, isEdited: item.isEdited || edited.text !== item.text };
  const earlier = testsOf(item).filter(({ text }) => text !== edited.text);
  const next = item.hunted ? ledBy({ ...item, ...marks }, [testsOf(edited)[0]!, ...earlier])! : { ...edited, ...marks };
  await updateItems(project, (items) => withItem(items, item, () => next));
  return { item: next, action: 'edited', exitCode: ExitCode.Ok };
}

/** A text that still fails leads the finding, and the earlier one is kept with it. One that is delivered gets an id of its own. */
async function editHunted(
  project: Project,
  item: Item,
  own: Item,
  verdict: { outcome: Outcome; reason: string },
  sheets: Sheet[],
): Promise<Deed> {
  const earlier = testsOf(item).filter(({ text }) => text !== own.text);
  const { isEdited } = own;
  const cleared = { ...item, attempt: undefined };
  const isDelivered = own.kind === 'delivered';
  const next = isDelivered
    ? { ...own, id: idOf(own), hunted: undefined }
    : ledBy({ ...cleared, isEdited }, [testsOf(own)[0]!, ...earlier])!;
  const heir = isDelivered ? ledBy({ ...cleared, isEdited: undefined }, testsOf(item).slice(1)) : undefined;
  const replaced = (items: Item[]): Item[] =>
    items.flatMap((one) => (one.id === item.id && isDelivered ? (heir ?? []) : one));
  await updateItems(project, (items) => withItem(replaced(items), next, () => next), sheets);
  return { item: next, action: 'edited', ...verdict, exitCode: ExitCode.Ok };
}

/** Another review may have taken the item, and the user's text has to stay somewhere. */
function withItem(items: Item[], item: Item, change: (known: Item) => Item): Item[] {
  const isKnown = items.some(({ id }) => id === item.id);
  return (isKnown ? items : [...items, item]).map((one) => (one.id === item.id ? change(one) : one));
}

function refuseUnfit(project: Project, item: Item, text: string, secrets: Secrets): void {
  const fault = misplacement(project, item);
  if (fault) throw usageError(`${item.id} cannot be tried: ${fault}.`, `Drop it: testbite review --drop ${item.id}`);
  if (text.trim() === '')
    throw usageError('The new text is empty.', 'Give a whole test file with one test, by --from FILE or on stdin.');
  const masked = secrets.redact(text, item.file).split('\n');
  const line = text.split('\n').findIndex((one, at) => one !== masked[at] || hasMask(one)) + 1;
  if (line === 0) return;
  throw usageError(
    `Line ${line} of the new text holds what looks like a secret, or the mask of one, so it was not stored.`,
    'Put a plain value in its place.',
  );
}

async function onlyTestOf(
  project: Project,
  item: Item,
  text: string,
  options: ReviewOptions,
): Promise<DraftTest | Unreadable> {
  const placing = await placingFor(project, item, options);
  const [aim] = item.mutants;
  const subject = item.outside
    ? undefined
    : (item.unit ?? (aim?.within === undefined ? undefined : { file: aim.file, name: aim.within }));
  const draft = await draftOfFile(text, { ...placing, subject });
  if ('fault' in draft) return draft;
  const [test, second] = draft.tests;
  if (!test || second) return { fault: `it has ${draft.tests.length} tests, and an edit has to have one` };
  if (test.objection !== undefined) return { fault: test.objection };
  const whole = await withTest(currentText(project, item.file), { name: test.name, text }, placing);
  return typeof whole === 'string' ? test : whole;
}
