/** Accepts items. One whose proof is out of date is tried again first, and so is every finding. */

import { ExitCode } from '../../core/errors.ts';
import { groupBy } from '../../core/group.ts';
import type { Project } from '../../core/project.ts';
import { hasMask } from '../../secrets/index.ts';
import { currentText } from '../../store/changes.ts';
import type { Item } from '../../store/proposals.ts';
import { type Deed, EDIT_OR_DROP, kept, orKept, type ReviewOptions } from './deeds.ts';
import { renew } from './renewing.ts';
import { retry } from './retrial.ts';
import { misplacement, outdating } from './standing.ts';
import { placingFor, withTest } from './test-files.ts';
import { writeFinding, writeProved } from './writing.ts';

export async function accept(project: Project, items: Item[], options: ReviewOptions): Promise<Deed[]> {
  const deeds = new Map<string, Deed>();
  const attempt = async (own: Item[], step: typeof writeProved): Promise<void> => {
    for (const deed of await orKept(own, options.signal, () => step(project, own, options)))
      deeds.set(deed.item.id, deed);
  };
  const fit = items.filter((item) => {
    const refusal = refusalOf(project, item);
    if (refusal) deeds.set(item.id, refusal);
    return !refusal;
  });

  for (const own of groupsOf(
    fit.filter(({ outside }) => outside),
    ({ file }) => file,
  ))
    await attempt(own, (await import('./accept-outside.ts')).acceptOutside);
  const tests = fit.filter(({ kind, outside }) => kind === 'delivered' && !outside);
  for (const own of groupsOf(tests, ({ file }) => file)) await attempt(own, writeProved);
  const outdated = tests.filter(({ id }) => deeds.get(id)!.isOutdated);
  for (const own of groupsOf(outdated, ({ file, job }) => JSON.stringify([file, job])))
    await attempt(own, proveAndWrite);
  for (const finding of fit.filter(({ kind, outside }) => kind === 'finding' && !outside))
    await attempt([finding], finding.unit ? (await import('./accept-hunted.ts')).acceptHunted : proveAndWrite);
  return items.map(({ id }) => deeds.get(id)!);
}

function groupsOf(items: Item[], keyOf: (item: Item) => string): Item[][] {
  return [...groupBy(items, keyOf).values()];
}

export function refusalOf(project: Project, item: Item): Deed | undefined {
  const fault = misplacement(project, item);
  if (fault && item.outside) return kept(item, fault, { remedy: 'Move what is in the way, or drop it.' });
  if (fault) return kept(item, fault, { remedy: 'Drop it. `testbite harden --write` finds a place for itself.' });
  if (!hasMask(item.text)) return undefined;
  return kept(item, 'it held what looks like a secret, which was stored masked', {
    remedy: `Put another value in its place: testbite review --edit ${item.id}`,
  });
}

async function proveAndWrite(project: Project, all: Item[], options: ReviewOptions): Promise<Deed[]> {
  const deeds: Deed[] = [];
  const items: Item[] = [];
  const placing = await placingFor(project, all[0]!, options);
  let text = currentText(project, placing.file);
  for (const item of all) {
    const next = await withTest(text, item, placing);
    if (typeof next === 'string') items.push(item);
    else deeds.push(kept(item, next.fault, { remedy: EDIT_OR_DROP }));
    text = typeof next === 'string' ? next : text;
  }
  if (items.length === 0) return deeds;

  const why = await Promise.all(items.map((item) => outdating(project, item)));
  const retried = await retry(project, items, options, items[0]!.kind === 'finding');
  const renewed = await renew(project, items, retried);
  const delivered = renewed.filter((item): item is Item => item?.kind === 'delivered');
  const written = delivered.length > 0 ? await writeProved(project, delivered, options) : [];
  deeds.push(...written.map((deed): Deed => ({ ...deed, outcome: 'delivered' })));

  for (const [at, { outcome, reason }] of retried.rulings.entries()) {
    if (outcome === 'delivered') continue;
    const item = renewed[at] ?? items[at]!;
    const { marked } = retried;
    if (marked && 'text' in marked) {
      await writeFinding(project, item, marked);
      deeds.push({ item, action: 'accepted', outcome, exitCode: ExitCode.Ok });
    } else {
      const told =
        marked?.fault ??
        `${why[at] ? `${why[at]}, and ` : ''}it is now ${outcome === 'finding' ? 'a finding' : outcome}: ${reason}`;
      deeds.push(kept(item, told, { outcome, remedy: EDIT_OR_DROP }));
    }
  }
  return deeds;
}
