/** Keeps a hunt's findings for `review`, beside what is left of those of earlier hunts. */

import { join } from 'node:path';
import type { Finding } from '../../core/finding.ts';
import type { Project } from '../../core/project.ts';
import { fingerprintOf } from '../../core/subject-key.ts';
import { textOf } from '../../project/source.ts';
import { hasMask, type Secrets } from '../../secrets/index.ts';
import { currentText } from '../../store/changes.ts';
import { type FailingTest, type Item, readWaiting, stampOf } from '../../store/proposals.ts';
import type { Ruling } from '../../trial/proposal.ts';
import type { Ground } from '../hunt/ground.ts';
import type { Triaged } from '../hunt/triage.ts';
import { idOf, jobOf } from '../review/items.ts';
import { updateItems } from '../review/renewing.ts';
import { hasLapsed, type Reading } from './waived.ts';

export interface Catchings {
  triaged: Triaged[];
  rulings: Ruling[];
  readings: Reading[];
  /** The file in which each is accepted, by its id. */
  accepted: Map<string, string>;
  ground: Ground;
  secrets: Secrets;
}

/** Returns how many earlier findings have come to pass. */
export async function keepFindings(project: Project, news: Catchings): Promise<number> {
  const fresh = news.triaged.map((one) => itemOf(project, one, news));
  return storeFindings(project, fresh, await passingNow(project, fresh, news), news.readings);
}

/** `passing` are the ids of tests. Returns how many findings have left with them. */
export async function storeFindings(
  project: Project,
  fresh: Item[],
  passing: ReadonlySet<string>,
  readings: Reading[],
): Promise<number> {
  const lapsed = (item: Item): Item => {
    const { unit, hunted } = item;
    const reading = readings.find((one) => isSameUnit(one.unit, unit) && one.mode === item.outside?.mode);
    if (!hunted || !reading) return item;
    const { origin, file: source } = hunted.requirement ?? {};
    const isLapsed = hasLapsed(project, { origin, source, fingerprint: hunted.fingerprint }, reading);
    return { ...item, hunted: { ...hunted, isLapsed } };
  };
  let fixed = 0;
  await updateItems(project, (items) => {
    fixed = items.filter((item) => item.hunted && !without(item, passing)).length;
    return mergedFindings(items.map(lapsed), fresh, passing);
  });
  return fixed;
}

/** A test leaves the store only when it passes. One that a fresh finding of its id does not have becomes alike to that. */
export function mergedFindings(old: Item[], fresh: Item[], passing: ReadonlySet<string>): Item[] {
  const settled = new Set([...passing, ...fresh.flatMap((item) => testsOf(item).map(idOf))]);
  const items = [...fresh];
  const others: Item[] = [];
  for (const item of old) {
    const left = item.hunted ? without(item, settled) : item;
    if (!left) continue;
    const at = items.findIndex(
      ({ id, hunted, outside }) =>
        id === left.id && hunted?.fingerprint === left.hunted?.fingerprint && outside?.mode === left.outside?.mode,
    );
    if (at === -1) others.push(left);
    else items[at] = isUsers(left) ? joined(left, items[at]!) : joined(items[at]!, left);
  }
  const taken = new Set([...items, ...others].map(({ id }) => id));
  const renamed = (item: Item): Item => {
    if (!items.some(({ id }) => id === item.id)) return item;
    let count = 2;
    while (taken.has(`${item.id.slice(0, 8)}-${count}`)) count++;
    const id = `${item.id.slice(0, 8)}-${count}`;
    taken.add(id);
    return { ...item, id };
  };
  return [...others.map(renamed), ...items];
}

export function testsOf({ name, sentence, file, text, failure = '', hunted }: Item): FailingTest[] {
  return [{ name, sentence, file, text, failure }, ...(hunted?.alike ?? [])];
}

/** With these as its tests, of which the first leads. What was known only of the earlier leader goes with it. */
export function ledBy(item: Item, [leader, ...alike]: FailingTest[]): Item | undefined {
  if (!leader) return undefined;
  const gone = {
    expected: undefined,
    actual: undefined,
    counterexample: undefined,
    plainTest: undefined,
    scene: undefined,
  };
  return { ...item, ...leader, hunted: { ...item.hunted!, ...(leader.text !== item.text && gone), alike } };
}

function without(item: Item, gone: ReadonlySet<string>): Item | undefined {
  const stays = (test: FailingTest, at: number): boolean => (at === 0 && isUsers(item)) || !gone.has(idOf(test));
  return ledBy(item, testsOf(item).filter(stays));
}

function joined(leader: Item, other: Item): Item {
  return ledBy(leader, [...new Map([...testsOf(leader), ...testsOf(other)].map((one) => [idOf(one), one])).values()])!;
}

export function isUsers({ isEdited, attempt }: Item): boolean {
  return isEdited === true || attempt !== undefined;
}

export function isSameUnit(one: Reading['unit'], other: Item['unit']): boolean {
  return one.file === other?.file && one.name === other.name;
}

/** The ids of the waiting tests of the hunted units that pass now. A model seldom writes one again, so they are run. */
async function passingNow(project: Project, fresh: Item[], { ground, rulings }: Catchings): Promise<Set<string>> {
  const { sitting, stands } = ground;
  const passed = rulings.filter(({ outcome }) => ['delivered', 'trivial', 'redundant'].includes(outcome));
  const passing = new Set(passed.map(({ proposal }) => idOf(proposal)));
  const known = new Set([...passing, ...fresh.flatMap((item) => testsOf(item).map(idOf))]);
  const { items } = readWaiting(project);
  const { signal } = sitting.setting;
  for (const [target, stand] of stands) {
    if (typeof stand === 'string' || signal.aborted) continue;
    const tests = items
      .filter(({ hunted, unit }) => hunted && isSameUnit(target, unit))
      .flatMap(testsOf)
      .filter((test) => !known.has(idOf(test)) && !hasMask(test.text));
    const shown = await sitting.rerun(stand.seat, tests).catch((error: unknown) => {
      if (signal.aborted) return [];
      throw error;
    });
    for (const [at, { kind }] of shown.entries()) if (kind === 'passed') passing.add(idOf(tests[at]!));
  }
  return passing;
}

function itemOf(project: Project, { finding, suspects }: Triaged, { ground, secrets, accepted }: Catchings): Item {
  const { id, unit, test } = finding;
  const alike = suspects.slice(1).map(({ ruling }) => ruling);
  return {
    ...findingItem(finding, { alike, specs: suspects[0]!.target.specs, acceptedIn: accepted.get(id) }, secrets),
    proof: {
      file: stampOf(currentText(project, test.file)),
      sources: { [unit.file]: stampOf(textOf(join(project.root, unit.file)))! },
    },
    job: jobOf(project, ground.sitting.setting.choice, secrets),
  };
}

/** It has no proof, and no job. */
export function findingItem(
  finding: Finding,
  { specs, acceptedIn, ...more }: { alike: Ruling[]; specs: string[]; acceptedIn: string | undefined },
  secrets: Secrets,
): Item {
  const { id, name, sentence, unit, test, failure, plainTest, scene } = finding;
  const { requirement, expected, actual, counterexample, confidence, doubts } = finding;
  const alike = more.alike.map(({ proposal: { name, sentence, file, text }, reason }) => {
    return { name, sentence, file, text: secrets.redact(text, file), failure: reason };
  });
  const plain = plainTest && { ...plainTest, text: secrets.redact(plainTest.text, test.file) };
  const facts = { requirement, expected, actual, counterexample, confidence, doubts, alike, plainTest: plain };
  return {
    kind: 'finding',
    id,
    order: 0,
    file: test.file,
    ...secrets.redactData({ name, sentence, failure }),
    text: secrets.redact(test.text, test.file),
    mutants: [],
    proof: { sources: {} },
    job: {},
    unit,
    hunted: {
      ...secrets.redactData({ ...facts, scene: scene && { ...scene } }),
      fingerprint: fingerprintOf(finding),
      specs,
      acceptedIn,
    },
  };
}
