/** Writes tests into their file, records their receipts and takes them off the store, all in one step. */

import { ExitCode } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { type Change, currentText, writeChanges } from '../../store/changes.ts';
import { type Item, readWaiting, type Sheet, stampOf } from '../../store/proposals.ts';
import { receiptChanges } from '../../store/receipts.ts';
import type { Placing } from '../../trial/drafts/draft.ts';
import { type Deed, EDIT_OR_DROP, kept, type ReviewOptions } from './deeds.ts';
import { dropLastReports, leftAfter, receiptsOf } from './settling.ts';
import { outdating } from './standing.ts';
import { fromSheet, placingFor, withTest } from './test-files.ts';

/** The items are delivered tests of one file. */
export async function writeProved(project: Project, asked: Item[], options: ReviewOptions): Promise<Deed[]> {
  const placing = await placingFor(project, asked[0]!, options);
  const { file } = placing;
  const refusals = new Map<string, Deed>();
  await writeChanges(project, async () => {
    const [stored, before] = [readWaiting(project), currentText(project, file)];
    refusals.clear();
    const proved: Item[] = [];
    for (const one of asked) {
      const item = stored.items.find(({ id, text }) => id === one.id && text === one.text);
      const why = item && (await outdating(project, item));
      if (item?.file !== file) refusals.set(one.id, kept(one, 'another command has taken or changed it'));
      else if (why !== undefined) refusals.set(one.id, kept(one, why, { isOutdated: true }));
      else proved.push(item);
    }
    const { text, sheets } = await assembled(before, proved, stored.sheets, placing, refusals);
    const taken = proved.filter(({ id }) => !refusals.has(id));
    // Still a change, so that this is planned again if another review wrote between these readings.
    if (taken.length === 0) return stored.changesTo(stored);
    const change = { file, before, text: text! };
    const rest = stored.changesTo(leftAfter({ items: stored.items, sheets }, taken, [change]));
    return [change, ...receiptChanges(project, receiptsOf(taken)), ...rest];
  });
  if (refusals.size < asked.length) dropLastReports(project, [file]);
  return asked.map((item) => refusals.get(item.id) ?? { item, action: 'accepted', exitCode: ExitCode.Ok });
}

export async function writeFinding(project: Project, item: Item, change: Change): Promise<void> {
  await writeChanges(project, () => {
    const stored = readWaiting(project);
    return [change, ...stored.changesTo(leftAfter(stored, [item], [change]))];
  });
  dropLastReports(project, [item.file]);
}

/** Only one sheet can build on the file. The tests of any other join it one by one, or get an entry in `refusals`. */
async function assembled(
  before: string | undefined,
  items: Item[],
  sheets: Sheet[],
  placing: Placing,
  refusals: Map<string, Deed>,
): Promise<{ text: string | undefined; sheets: Sheet[] }> {
  const itemsOf = (sheet: Sheet): Item[] => items.filter((item) => item.sheet === sheet.id);
  const live = sheets.filter(({ file, base }) => file === placing.file && base === stampOf(before));
  const [best] = live
    .filter((one) => itemsOf(one).length > 0)
    .toSorted((a, b) => itemsOf(b).length - itemsOf(a).length);
  const cut = best && (await fromSheet(before, best, itemsOf(best), placing));
  let text = cut?.text ?? before;
  for (const item of items.filter(({ sheet }) => !cut || sheet !== cut.sheet.id)) {
    if (item.isReshaped) {
      refusals.set(item.id, kept(item, 'its file is no longer as its trial had it', { isOutdated: true }));
      continue;
    }
    const next = await withTest(text, item, placing);
    if (typeof next === 'string') text = next;
    else refusals.set(item.id, kept(item, next.fault, { remedy: EDIT_OR_DROP }));
  }
  return { text, sheets: sheets.map((sheet) => (cut && sheet === best ? cut.sheet : sheet)) };
}
