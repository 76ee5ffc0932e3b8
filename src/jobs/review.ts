/** `review`: lists the tests that wait, and accepts, edits or drops them. */

import { ExitCode, usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { secretsOf } from '../project/secrets.ts';
import { type Item, readWaiting } from '../store/proposals.ts';
import { RECEIPT_FILE } from '../store/receipts.ts';
import { fromCwd } from './file-results.ts';
import type { Deed, ReviewOptions } from './review/deeds.ts';
import { updateItems } from './review/renewing.ts';
import { ignoreNotes } from './review/settling.ts';
import { outdating } from './review/standing.ts';
import { stopperFor } from './testing.ts';

/** Each list has ids, `all` for every delivered test, and `findings`. An id outranks those words. */
export type ReviewAction =
  | { kind: 'list'; ids: string[] }
  | { kind: 'decide'; accept: string[]; drop: string[] }
  | { kind: 'edit'; id: string; text: string };

export interface Listed extends Item {
  /** Why it would be tried again before it is written. */
  outdated?: string;
}

/** Its paths are relative to the folder where the command ran. */
export interface ReviewResult {
  deeds: Deed[];
  /** What waits after them. */
  waiting: Listed[];
  /** Set once a test has been written with a receipt: the file of those. */
  receipts?: string;
  notes: string[];
}

export async function review(
  project: Project,
  action: ReviewAction,
  options: ReviewOptions = {},
): Promise<ReviewResult> {
  const stopper = stopperFor(options);
  let deeds: Deed[] = [];
  await stopper.guard(async () => {
    deeds = await perform(project, action, { ...options, signal: stopper.signal });
  });
  const { items } = readWaiting(project);
  const asked = action.kind === 'list' && action.ids.length > 0 ? pick(items, action.ids) : items;
  const listed = asked.map(async (item) => ({ ...shown(project, item), outdated: await outdating(project, item) }));
  const secrets = deeds.some(({ reason }) => reason !== undefined) ? await secretsOf(project) : undefined;
  const hasReceipts = deeds.some(({ action: done, item }) => done === 'accepted' && item.kind === 'delivered');
  return {
    deeds: deeds.map((deed) => ({
      ...deed,
      item: shown(project, deed.item),
      reason: deed.reason && secrets?.redact(deed.reason),
    })),
    waiting: await Promise.all(listed),
    receipts: hasReceipts ? fromCwd(project, RECEIPT_FILE) : undefined,
    notes: hasReceipts ? await ignoreNotes(project) : [],
  };
}

async function perform(project: Project, action: ReviewAction, options: ReviewOptions): Promise<Deed[]> {
  if (action.kind === 'list') return [];
  const { items } = readWaiting(project);
  if (action.kind === 'edit') {
    const { edit } = await import('./review/edit.ts');
    return [await edit(project, pick(items, [action.id])[0]!, action.text, options)];
  }

  const dropped = pick(items, action.drop).filter(({ id }) => !action.accept.includes(id));
  const accepted = pick(items, action.accept).filter((item) => !dropped.includes(item));
  if (dropped.length > 0)
    await updateItems(project, (all) => all.filter(({ id }) => !dropped.some((one) => one.id === id)));
  const deeds = dropped.map((item): Deed => ({ item, action: 'dropped', exitCode: ExitCode.Ok }));
  if (accepted.length === 0) return deeds;
  const { accept } = await import('./review/accept.ts');
  return [...deeds, ...(await accept(project, accepted, options))];
}

/** In the order in which they wait. */
function pick(items: Item[], words: string[]): Item[] {
  const groupOf = ({ kind }: Item): string => (kind === 'delivered' ? 'all' : 'findings');
  const unknown = words.find((word) => word !== 'all' && word !== 'findings' && !items.some(({ id }) => id === word));
  if (unknown === undefined) return items.filter((item) => words.includes(item.id) || words.includes(groupOf(item)));
  throw usageError(
    `No test that waits has the id ${unknown}, so nothing was done.`,
    '`testbite review --list` shows the ids.',
  );
}

function shown(project: Project, item: Item): Item {
  const mutants = item.mutants.map((aim) => ({ ...aim, file: fromCwd(project, aim.file) }));
  return { ...item, file: fromCwd(project, item.file), mutants };
}
