/** What follows the triage of a hunt in a running program: waivers, the store for `review`, and the log of catches. */

import { UserError } from '../../../core/errors.ts';
import type { Finding } from '../../../core/finding.ts';
import type { OutsideMode } from '../../../hunt/outside/front.ts';
import { hasMask } from '../../../secrets/index.ts';
import { readFindingWaivers } from '../../../store/finding-waivers.ts';
import { type Item, readWaiting } from '../../../store/proposals.ts';
import type { Proposal } from '../../../trial/proposal.ts';
import { findingItem, isSameUnit, storeFindings, testsOf } from '../../findings/keeping.ts';
import { orNote, recordFindings } from '../../findings/recording.ts';
import { lapseNotes, type Reading } from '../../findings/waived.ts';
import { idOf } from '../../review/items.ts';
import { originOf, type OutsideEnding } from './ending.ts';
import { hear } from './hearing.ts';
import { keepPassing } from './unproven.ts';

/** Adds to `result`, which has its units, rulings and findings by now. */
export async function settleOutside(ending: OutsideEnding): Promise<void> {
  const { project, result, fronts } = ending;
  const readings = [...fronts.byMode].flatMap(([mode, { surfaces }]) =>
    surfaces
      .filter((surface) => result.units.some((unit) => isSameUnit(surface, unit)))
      .map(({ file, name, requirements }): Reading => ({ unit: { file, name }, mode, specs: [], requirements })),
  );
  result.notes.push(...lapseNotes(project, readFindingWaivers(project), readings));
  await recordFindings(ending, async (accepted) => {
    const fresh = result.findings.map((finding) => itemOf(ending, finding, accepted.get(finding.id)));
    return storeFindings(project, fresh, await passingNow(ending, readings), readings);
  });
  await orNote(result.notes, 'No passing test was kept for `testbite review`.', () => keepPassing(ending));
}

function itemOf(ending: OutsideEnding, finding: Finding, acceptedIn: string | undefined): Item {
  const { mode, test } = finding;
  const failing = ending.result.rulings.filter(
    (one) => one.outcome === 'finding' && one.mode === mode && one.proposal.text !== test.text,
  );
  const alike = [...new Set(finding.alike)].flatMap((name) => {
    const named = failing.filter(({ proposal }) => proposal.name === name);
    return named.find(({ unit }) => unit === finding.unit.name) ?? named[0] ?? [];
  });
  const item = findingItem(finding, { alike, specs: [], acceptedIn }, ending.secrets);
  return { ...item, ...originOf(ending, mode as OutsideMode, test) };
}

/** The ids of the tests that pass: this hunt's, and those of the findings that wait for its surfaces. */
async function passingNow(ending: OutsideEnding, readings: Reading[]): Promise<Set<string>> {
  const { project, result, passing } = ending;
  const ids = new Set(passing.flatMap(({ tests }) => tests.map(idOf)));
  const known = new Set(result.rulings.map(({ proposal }) => idOf(proposal)));
  for (const item of readWaiting(project).items.filter(({ hunted }) => hunted)) {
    const reading = readings.find(({ mode, unit }) => mode === item.outside?.mode && isSameUnit(unit, item.unit));
    for (const test of reading ? testsOf(item) : []) {
      if (known.has(idOf(test)) || hasMask(test.text)) continue;
      if (await passes(ending, reading!.mode as OutsideMode, { ...test, aims: [] })) ids.add(idOf(test));
    }
  }
  return ids;
}

/** The hunt has its results by now, so an app that dies here only leaves the finding to wait on. */
async function passes({ fronts, signal }: OutsideEnding, mode: OutsideMode, test: Proposal): Promise<boolean> {
  try {
    return !signal.aborted && (await hear(test, await fronts.roomOf(mode))).ruling.outcome === 'unproven';
  } catch (error) {
    if (signal.aborted || error instanceof UserError) return false;
    throw error;
  }
}
