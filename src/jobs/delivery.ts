/** Hands over what a trial has yielded: into the project, or into the store for `review`. */

import { rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Project } from '../core/project.ts';
import type { Targets } from '../engine/target.ts';
import { upwards } from '../project/folders.ts';
import { ignoresAny } from '../project/git.ts';
import { type Change, writeChanges } from '../store/changes.ts';
import { lastReportPath } from '../store/last-report.ts';
import { dropProposals, saveProposals } from '../store/proposals.ts';
import type { Receipt } from '../store/receipt-format.ts';
import { RECEIPT_FILE, receiptChanges } from '../store/receipts.ts';
import type { Ruling } from '../trial/proposal.ts';
import { receiptOf } from '../trial/receipts.ts';
import { fromCwd } from './file-results.ts';
import type { TestChoice } from '../core/result.ts';

/** Fills up as a job goes, so that one that is stopped still accounts for each proposal. */
export interface Yield {
  rulings: Ruling[];
  changes: Change[];
}

/** Its paths are relative to the folder where the command ran. */
export interface Delivery {
  /** The files with delivered tests. `waitsAt` holds the text of one that has not been written. */
  files: { file: string; isNew: boolean; waitsAt?: string }[];
  /** Set once tests have been written: the file with their receipts. */
  receipts?: string;
  notes: string[];
}

interface Terms {
  targets: Targets;
  choice: TestChoice;
  write: boolean;
  /** The job did not come to its end. */
  isPartial: boolean;
}

export async function deliver(project: Project, made: Yield, terms: Terms): Promise<Delivery> {
  const delivered = made.rulings.filter(({ outcome }) => outcome === 'delivered');
  const receipts = await Promise.all(delivered.map((ruling) => receiptOf(ruling, terms.targets)));
  const writes = terms.write && delivered.length > 0;
  const waiting = terms.isPartial && made.changes.length === 0 ? [] : saveProposals(project, made.changes, receipts);
  if (writes) await write(project, made.changes, receipts);
  return {
    files: made.changes.map(({ file, before: text }, at) => ({
      file: fromCwd(project, file),
      isNew: text === undefined,
      waitsAt: writes || waiting[at] === undefined ? undefined : relative(project.cwd, waiting[at]),
    })),
    receipts: writes ? fromCwd(project, RECEIPT_FILE) : undefined,
    notes: writes ? await ignoreNotes(project) : [],
  };
}

async function write(project: Project, changes: Change[], receipts: Receipt[]): Promise<void> {
  await writeChanges(project, () => [...changes, ...receiptChanges(project, receipts)]);
  dropProposals(project);
  // Their verdicts are those of a suite that is no more. Each package keeps its own.
  const folders = changes.flatMap(({ file }) => upwards(dirname(join(project.root, file)), project.root));
  for (const packageDir of new Set([project.packageDir, ...folders]))
    rmSync(lastReportPath({ ...project, packageDir }), { force: true });
}

async function ignoreNotes({ git, root }: Project): Promise<string[]> {
  if (!git || !(await ignoresAny(root, [RECEIPT_FILE]))) return [];
  return [`git ignores ${RECEIPT_FILE}. If .gitignore lists .testbite/, change that to .testbite/local/.`];
}
