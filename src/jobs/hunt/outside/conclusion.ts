/** What follows the triage of a hunt in a running program: waivers, the store for `review`, and the log of catches. */

import { join } from 'node:path';
import { digestOfAll } from '../../../core/digest.ts';
import { UserError } from '../../../core/errors.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Front, OutsideMode } from '../../../hunt/outside/front.ts';
import { textOf } from '../../../project/source.ts';
import { hasMask } from '../../../secrets/index.ts';
import { readFindingWaivers } from '../../../store/finding-waivers.ts';
import { patchBetween } from '../../../store/patch.ts';
import { type Item, PROPOSAL_FILE, readWaiting, type Sheet } from '../../../store/proposals.ts';
import { draftOfFile } from '../../../trial/drafts/index.ts';
import type { Proposal } from '../../../trial/proposal.ts';
import { countsOf } from '../../delivery.ts';
import { fromCwd } from '../../file-results.ts';
import { findingItem, isSameUnit, storeFindings, testsOf } from '../../findings/keeping.ts';
import { type Hunted, isPartial, orNote, recordFindings } from '../../findings/recording.ts';
import { mergedUnproven } from '../../findings/unproven.ts';
import { lapseNotes, type Reading } from '../../findings/waived.ts';
import { idOf, jobOf } from '../../review/items.ts';
import { updateItems } from '../../review/renewing.ts';
import { hear, type Room } from './hearing.ts';

/** The tests of one answer that pass. */
export interface Passing {
  mode: OutsideMode;
  unit: { file: string; name: string };
  file: string;
  tests: Proposal[];
  textWith(tests: Proposal[]): Promise<string>;
}

export interface OutsideEnding extends Hunted {
  fronts: Map<OutsideMode, Front>;
  passing: Passing[];
  /** Where the tests of earlier findings are run again. */
  roomOf: (mode: OutsideMode) => Promise<Room>;
  signal: AbortSignal;
}

/** Adds to `result`, which has its units, rulings and findings by now. */
export async function settleOutside(ending: OutsideEnding): Promise<void> {
  const { project, options, result, fronts } = ending;
  if (options.dryRun) return;
  const readings = [...fronts].flatMap(([mode, { surfaces }]) =>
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

function originOf(
  { project, options, secrets, fronts }: OutsideEnding,
  mode: OutsideMode,
  { file, text }: Finding['test'],
): Pick<Item, 'job' | 'outside'> {
  const { dialect } = fronts.get(mode)!;
  const { start, url, reset, bin, openapi, specs, pages } = options;
  const outside = {
    mode,
    runner: dialect.runner,
    command: secrets.redact(dialect.commandFor(file, text)),
    companions: secrets.redactData(dialect.companionsOf(file, text)),
    flags: secrets.redactData({ start, url, reset, bin, openapi, specs, pages }),
  };
  return { job: jobOf(project, options, secrets), outside };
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
async function passes({ roomOf, signal }: OutsideEnding, mode: OutsideMode, test: Proposal): Promise<boolean> {
  try {
    return !signal.aborted && (await hear(test, await roomOf(mode))).ruling.outcome === 'unproven';
  } catch (error) {
    if (signal.aborted || error instanceof UserError) return false;
    throw error;
  }
}

/** Returns notes for the report. */
async function keepPassing(ending: OutsideEnding): Promise<string[]> {
  const { project, options, result, passing } = ending;
  const fresh: Item[] = [];
  const sheets: Sheet[] = [];
  for (const one of passing) {
    const { file, tests } = one;
    const text = ending.secrets.redact(await one.textWith(tests), file);
    const id = digestOfAll(file, text);
    sheets.push({ kind: 'sheet', id, file, patch: patchBetween('', text), names: tests.map(({ name }) => name) });
    fresh.push(...(await unprovenItems(ending, one)).map((item) => ({ ...item, sheet: id })));
  }
  const news = {
    fresh,
    rulings: result.rulings,
    surfaces: isPartial(ending) ? [] : passing.filter(({ tests }) => tests.length > 0),
  };
  await updateItems(project, (items) => mergedUnproven(items, news), sheets);
  result.waiting = countsOf(project, readWaiting(project).items);
  if (!options.write || fresh.length === 0) return [];
  return [
    `--write adds no unproven test. Those that pass wait in ${fromCwd(project, PROPOSAL_FILE)}, and \`testbite review --accept all\` keeps them.`,
  ];
}

/** Less those that were kept at an earlier time, which are known by their names, since the user may have changed them. */
async function unprovenItems(ending: OutsideEnding, passing: Passing): Promise<Item[]> {
  const { project, secrets, fronts } = ending;
  const { mode, unit, file } = passing;
  const text = textOf(join(project.root, file));
  const kept =
    text === '' ? undefined : await draftOfFile(text, { file, interpreter: fronts.get(mode)!.dialect.interpreter });
  const names = new Set(kept && 'tests' in kept ? kept.tests.map(({ name }) => name) : []);
  return passing.tests
    .filter(({ name }) => !names.has(name))
    .map((test) => ({
      kind: 'unproven',
      id: idOf(test),
      order: 0,
      file,
      ...secrets.redactData({ name: test.name, sentence: test.sentence }),
      text: secrets.redact(test.text, file),
      mutants: [],
      proof: { sources: {} },
      unit: { file: unit.file, name: unit.name },
      ...originOf(ending, mode, test),
    }));
}
