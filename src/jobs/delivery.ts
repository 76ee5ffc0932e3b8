/** Hands over what a trial has yielded: into the project, or into the store for `review`. */

import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Project } from '../core/project.ts';
import { textOf } from '../project/source.ts';
import { type Change, writeChanges } from '../store/changes.ts';
import { type Item, PROPOSAL_FILE, readWaiting } from '../store/proposals.ts';
import { RECEIPT_FILE, receiptChanges } from '../store/receipts.ts';
import { MARK_NOTE } from '../trial/expected-failure/words.ts';
import { hasTest } from '../trial/receipts.ts';
import { fromCwd } from './file-results.ts';
import { settledAmong } from './findings/standing.ts';
import { type Grounds, waitingOf, type Yield } from './review/items.ts';
import { merged, type News } from './review/rivals.ts';
import { dropLastReports, ignoreNotes, leftAfter, receiptsOf } from './review/settling.ts';

/** Its paths are relative to the folder where the command ran. */
export interface Delivery {
  /** The files with delivered tests. `waitsAt` is the store that has the tests of one that has not been written. */
  files: { file: string; isNew: boolean; waitsAt?: string }[];
  /** Set once tests have been written: the file with their receipts. */
  receipts?: string;
  /** How many wait for `review` now, those of earlier jobs included. */
  waiting?: { delivered: number; unproven?: number; finding: number };
  notes: string[];
}

interface Terms extends Grounds {
  write: boolean;
  /** Those of the job's `check`. A test that waits gives way when the suite has come to kill its mutants. */
  verdicts?: ReadonlyMap<Mutant, Verdict>;
  /** The job did not come to its end. */
  isPartial: boolean;
  /** For a hunt, by item id: the unit of each test, and the failing ones that its findings hold. */
  units?: ReadonlyMap<string, Item['unit']>;
  claimed?: ReadonlySet<string>;
}

/** `made` is as the trial left it, with nothing masked. It may be called again with the same tests, or with more. */
export async function deliver(project: Project, made: Yield, terms: Terms): Promise<Delivery> {
  const { targets, verdicts } = terms;
  const { rulings, changes } = made;
  const { items, sheets } = await waitingOf(project, made, terms);
  const unwritten = items
    .filter((item) => !isAccepted(project, item) && !terms.claimed?.has(item.id))
    .map((item) => ({ ...item, unit: terms.units?.get(item.id) }));
  const isIdle = terms.isPartial && rulings.length === 0;
  // Stored first, so that they still wait if they cannot be written.
  const notes = isIdle
    ? []
    : await keep(project, { waiting: { items: unwritten, sheets }, rulings, targets, verdicts });
  const isKept = notes.length === 0;

  const taken = items.filter(({ kind, file }) => kind === 'delivered' && changes.some((one) => one.file === file));
  const writes = terms.write && taken.length > 0;
  if (writes) {
    await write(project, changes, taken, isKept);
    notes.push(...(await ignoreNotes(project)));
  }
  return {
    files: changes.map(({ file, before }) => ({
      file: fromCwd(project, file),
      isNew: before === undefined,
      waitsAt: writes || !isKept ? undefined : fromCwd(project, PROPOSAL_FILE),
    })),
    receipts: writes ? fromCwd(project, RECEIPT_FILE) : undefined,
    waiting: countsOf(project, isKept ? readWaiting(project).items : []),
    notes,
  };
}

export function countsOf(project: Project, items: Item[]): Delivery['waiting'] {
  const settled = settledAmong(project, items);
  const count = (kind: Item['kind']): number =>
    items.filter((item) => item.kind === kind && !settled.has(item.id)).length;
  return { delivered: count('delivered'), unproven: count('unproven') || undefined, finding: count('finding') };
}

/** A finding that `review` has written fails in the next trial too. */
function isAccepted({ root }: Project, { kind, file, name }: Item): boolean {
  const text = kind === 'finding' ? textOf(join(root, file)) : '';
  return text.includes(MARK_NOTE) && hasTest({ file, text }, name);
}

/** A damaged store or a read-only project must not cost the user the report, so it only gets a note. */
async function keep(project: Project, news: News): Promise<string[]> {
  try {
    await writeChanges(project, async () => {
      const stored = readWaiting(project);
      return stored.changesTo(await merged(stored, news));
    });
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [`Nothing was kept for \`testbite review\`. ${error.problem.cause} ${error.problem.remedy}`];
  }
}

async function write(project: Project, changes: Change[], taken: Item[], isKept: boolean): Promise<void> {
  await writeChanges(project, () => {
    const stored = isKept ? readWaiting(project) : undefined;
    const rest = stored?.changesTo(leftAfter(stored, taken, changes)) ?? [];
    return [...changes, ...receiptChanges(project, receiptsOf(taken)), ...rest];
  });
  dropLastReports(
    project,
    changes.map(({ file }) => file),
  );
}
