/** `review`: lists the tests that wait, and accepts, edits or drops them. */

import { cannotJudge, ExitCode, usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import type { Scene } from '../core/scene.ts';
import { secretsOf } from '../project/secrets.ts';
import { type Item, readWaiting } from '../store/proposals.ts';
import { RECEIPT_FILE } from '../store/receipts.ts';
import { fromCwd, withFileFromCwd } from './file-results.ts';
import { settledAmong } from './findings/standing.ts';
import type { Deed, ReviewOptions } from './review/deeds.ts';
import { updateItems } from './review/renewing.ts';
import { type Running, runningOf } from './review/running.ts';
import { ignoreNotes } from './review/settling.ts';
import { outdating } from './review/standing.ts';
import { stopperFor } from './testing.ts';

/** Each list has ids, `all` for every passing test, and `findings`. An id outranks those words. */
export type ReviewAction =
  | { kind: 'list'; ids: string[] }
  | { kind: 'decide'; accept: string[]; drop: string[] }
  | { kind: 'try'; id: string }
  | { kind: 'edit'; id: string; text: string };

export interface Listed extends Item {
  /** Why it would be tried again before it is written. */
  outdated?: string;
  /** Why it waits for no decision. Such a finding is listed only when it is asked for by its id. */
  settled?: string;
}

/** Its paths are relative to the folder where the command ran. */
export interface ReviewResult {
  deeds: Deed[];
  /** What waits after them. */
  waiting: Listed[];
  /** Set once a test has been written with a receipt: the file of those. */
  receipts?: string;
  running: Running[];
  notes: string[];
}

export async function review(
  project: Project,
  action: ReviewAction,
  options: ReviewOptions = {},
): Promise<ReviewResult> {
  const stopper = stopperFor(options);
  let deeds: Deed[] = [];
  const stopped = await stopper.guard(async () => {
    deeds = await perform(project, action, { ...options, signal: stopper.signal });
  });
  if (stopped && action.kind === 'try' && deeds.length === 0)
    throw cannotJudge(
      'The run was stopped before the test had ended.',
      'Run it again, with no or a longer --max-time.',
    );
  const { items } = readWaiting(project);
  const settled = settledAmong(project, items);
  const asked = pick(
    items,
    action.kind === 'list' && action.ids.length > 0 ? action.ids : ['all', 'findings'],
    settled,
  );
  const listed = asked.map(async (item) => ({
    ...shown(project, item),
    outdated: await outdating(project, item),
    settled: settled.get(item.id),
  }));
  const secrets = deeds.some(({ reason }) => reason !== undefined) ? await secretsOf(project) : undefined;
  const hasReceipts = deeds.some(({ action: done, item }) => done === 'accepted' && item.kind === 'delivered');
  return {
    deeds: deeds.map((deed) => ({
      ...deed,
      item: shown(project, deed.item),
      seen: deed.seen?.scene ? { scene: sceneFrom(project, deed.seen.scene) } : deed.seen,
      companions: deed.companions?.map((file) => fromCwd(project, file)),
      reason: deed.reason && secrets?.redact(deed.reason),
    })),
    waiting: await Promise.all(listed),
    receipts: hasReceipts ? fromCwd(project, RECEIPT_FILE) : undefined,
    running: runningOf(project, deeds),
    notes: hasReceipts ? await ignoreNotes(project) : [],
  };
}

async function perform(project: Project, action: ReviewAction, options: ReviewOptions): Promise<Deed[]> {
  if (action.kind === 'list') return [];
  const { items } = readWaiting(project);
  const settled = settledAmong(project, items);
  if (action.kind === 'try') {
    const { tryAgain } = await import('./review/trying.ts');
    return [await tryAgain(project, pick(items, [action.id], settled)[0]!, options)];
  }
  if (action.kind === 'edit') {
    const { edit } = await import('./review/edit.ts');
    return [await edit(project, pick(items, [action.id], settled)[0]!, action.text, options)];
  }

  const dropped = pick(items, action.drop, settled).filter(({ id }) => !action.accept.includes(id));
  const accepted = pick(items, action.accept, settled).filter((item) => !dropped.includes(item));
  if (dropped.length > 0)
    await updateItems(project, (all) => all.filter(({ id }) => !dropped.some((one) => one.id === id)));
  const deeds = dropped.map((item): Deed => ({ item, action: 'dropped', exitCode: ExitCode.Ok }));
  if (accepted.length === 0) return deeds;
  const { accept } = await import('./review/accept.ts');
  return [...deeds, ...(await accept(project, accepted, options))];
}

/** In the order in which they wait. */
function pick(items: Item[], words: string[], settled: ReadonlyMap<string, string>): Item[] {
  const groupOf = ({ kind }: Item): string => (kind === 'finding' ? 'findings' : 'all');
  const unknown = words.find((word) => word !== 'all' && word !== 'findings' && !items.some(({ id }) => id === word));
  if (unknown === undefined)
    return items.filter((item) => words.includes(item.id) || (words.includes(groupOf(item)) && !settled.has(item.id)));
  throw usageError(
    `No test that waits has the id ${unknown}, so nothing was done.`,
    '`testbite review --list` shows the ids.',
  );
}

function shown(project: Project, item: Item): Item {
  const mutants = item.mutants.map((aim) => withFileFromCwd(project, aim));
  const { unit, hunted } = item;
  const facts = hunted && {
    ...hunted,
    requirement: hunted.requirement && withFileFromCwd(project, hunted.requirement),
    alike: hunted.alike.map((one) => withFileFromCwd(project, one)),
    scene: hunted.scene && sceneFrom(project, hunted.scene),
  };
  return { ...withFileFromCwd(project, item), mutants, unit: unit && withFileFromCwd(project, unit), hunted: facts };
}

function sceneFrom<One extends Scene>(project: Project, scene: One): One {
  const [screenshot, trace] = [scene.screenshot, scene.trace].map((file) => file && fromCwd(project, file));
  return { ...scene, screenshot, trace };
}
