/** Changes the store under a review. Each change is planned on the store as it is by then, since another may be open. */

import type { Project } from '../../core/project.ts';
import { writeChanges } from '../../store/changes.ts';
import { type Item, readWaiting, type Sheet } from '../../store/proposals.ts';
import { idOf } from './items.ts';
import type { Retried } from './retrial.ts';

export function updateItems(project: Project, update: (items: Item[]) => Item[], sheets: Sheet[] = []): Promise<void> {
  return writeChanges(project, () => {
    const stored = readWaiting(project);
    const others = stored.sheets.filter(({ id }) => !sheets.some((sheet) => sheet.id === id));
    return stored.changesTo({ items: update(stored.items), sheets: [...others, ...sheets] });
  });
}

/** What each item is after its trial, where it was delivered or failed. It keeps its id. */
export function successorsOf(items: Item[], { waiting }: Retried): (Item | undefined)[] {
  return items.map((item) => {
    const next = waiting.items.find(({ id }) => id === idOf(item));
    return next && { ...item, ...next, id: item.id };
  });
}

/** Puts the successors in their items' places. An item that was edited or dropped meanwhile stays so. */
export async function renew(project: Project, items: Item[], retried: Retried): Promise<(Item | undefined)[]> {
  const successors = successorsOf(items, retried);
  const renewed = (item: Item): Item => {
    const successor = successors.find((one) => one?.id === item.id && one.text === item.text);
    return successor ? { ...successor, attempt: item.attempt } : item;
  };
  await updateItems(project, (all) => all.map(renewed), retried.waiting.sheets);
  return successors;
}
