/** `.testbite/receipts.jsonl`, at the project's root: what each delivered test was proved to kill. A team commits it. */

import type { Project } from '../core/project.ts';
import { type Change, writeChanges } from './changes.ts';
import { readLines, sharedChanges } from './line-file.ts';
import { type Receipt, RECEIPTS } from './receipt-format.ts';

export const RECEIPT_FILE = RECEIPTS.file;

export function readReceipts(project: Project): Receipt[] {
  return readLines(project, RECEIPTS).entries;
}

export function updateReceipts(project: Project, update: (receipts: Receipt[]) => Receipt[]): Promise<void> {
  return writeChanges(project, () => sharedChanges(project, RECEIPTS, update));
}

/** What records these receipts, in place of any earlier ones of the same tests. */
export function receiptChanges(project: Project, receipts: Receipt[]): Change[] {
  if (receipts.length === 0) return [];
  const isReplaced = (old: Receipt): boolean =>
    receipts.some(({ file, name }) => file === old.file && name === old.name);
  return sharedChanges(project, RECEIPTS, (known) => [...known.filter((old) => !isReplaced(old)), ...receipts]);
}
