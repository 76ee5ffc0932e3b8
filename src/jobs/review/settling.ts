/** What goes with the writing of tests into the project: their receipts, the store, and the last report. */

import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Project } from '../../core/project.ts';
import { upwards } from '../../project/folders.ts';
import { ignoresAny } from '../../project/git.ts';
import type { Change } from '../../store/changes.ts';
import { lastReportPath } from '../../store/last-report.ts';
import { type Item, stampOf, type Waiting } from '../../store/proposals.ts';
import { kill, type Receipt } from '../../store/receipt-format.ts';
import { RECEIPT_FILE } from '../../store/receipts.ts';

/** A finding has none. */
export function receiptsOf(items: Item[]): Receipt[] {
  return items.flatMap(({ kind, file, name, sentence, mutants }) =>
    kind === 'delivered' ? { kind: 'test', file, name, sentence, kills: mutants.map((aim) => kill.parse(aim)) } : [],
  );
}

/** What still waits once `taken` stand in their files. Tests that testbite adds outdate no proof. */
export function leftAfter({ items, sheets }: Waiting, taken: Item[], changes: Change[]): Waiting {
  const stamps = new Map(changes.map(({ file, before, text }) => [file, { from: stampOf(before), to: stampOf(text) }]));
  const carried = (item: Item): Item => {
    const stamp = stamps.get(item.file);
    return stamp && stamp.from === item.proof.file ? { ...item, proof: { ...item.proof, file: stamp.to } } : item;
  };
  return {
    items: items.filter(({ id, text }) => !taken.some((one) => one.id === id && one.text === text)).map(carried),
    sheets: sheets.filter(({ file, base }) => !stamps.has(file) || stamps.get(file)!.to === base),
  };
}

/** Their verdicts are those of a suite that is no more. Each package keeps its own. */
export function dropLastReports(project: Project, files: string[]): void {
  const folders = files.flatMap((file) => upwards(dirname(join(project.root, file)), project.root));
  for (const packageDir of new Set([project.packageDir, ...folders]))
    rmSync(lastReportPath({ ...project, packageDir }), { force: true });
}

export async function ignoreNotes({ git, root }: Project): Promise<string[]> {
  if (!git || !(await ignoresAny(root, [RECEIPT_FILE]))) return [];
  return [`git ignores ${RECEIPT_FILE}. If .gitignore lists .testbite/, change that to .testbite/local/.`];
}
