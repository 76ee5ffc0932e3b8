/** `.testbite/receipts.jsonl`, at the project's root: what each delivered test was proved to kill. A team commits it. */

import { join, relative } from 'node:path';
import type { Project } from '../core/project.ts';
import { type Change, currentText, writeChanges } from './changes.ts';
import { parseReceipts, printReceipts, type Receipt } from './receipt-format.ts';
import { ATTRIBUTES_FILE } from './waivers.ts';

export const RECEIPT_FILE = '.testbite/receipts.jsonl';

export function readReceipts(project: Project): Receipt[] {
  return parseReceipts(currentText(project, RECEIPT_FILE) ?? '', nameIn(project)).receipts;
}

/** Writes the receipts together with the `others`, or nothing. */
export function updateReceipts(
  project: Project,
  update: (receipts: Receipt[]) => Receipt[],
  others: Change[] = [],
): void {
  writeChanges(project, () => {
    const before = currentText(project, RECEIPT_FILE);
    const file = parseReceipts(before ?? '', nameIn(project));
    const text = printReceipts({ ...file, receipts: update(file.receipts) });
    return [...others, { file: RECEIPT_FILE, before, text }, ...mergeRule(project)];
  });
}

/** Git then keeps the lines of both sides where it would report a conflict. */
function mergeRule(project: Project): Change[] {
  const before = currentText(project, ATTRIBUTES_FILE);
  if (/^\/?receipts\.jsonl\s.*\bmerge\b/m.test(before ?? '')) return [];
  const text = `${(before ?? '').replace(/(?<=[^\n])$/, '\n')}receipts.jsonl merge=union\n`;
  return [{ file: ATTRIBUTES_FILE, before, text }];
}

function nameIn({ root, cwd }: Project): string {
  return relative(cwd, join(root, RECEIPT_FILE));
}
