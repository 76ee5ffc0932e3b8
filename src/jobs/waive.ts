/** `waive`: adds, removes and moves waivers. All is checked before the file is touched. */

import { posix, relative, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Edit } from '../core/mutant.ts';
import { abridged } from '../core/one-line.ts';
import type { Project } from '../core/project.ts';
import type { StaleWaiver } from '../core/result.ts';
import { isFindingId } from '../core/subject-key.ts';
import { languageOf } from '../languages/index.ts';
import { ignoresAny } from '../project/git.ts';
import { secretsOf } from '../project/secrets.ts';
import { type FindingWaiver, readFindingWaivers, updateFindingWaivers } from '../store/finding-waivers.ts';
import { huntIfLast } from '../store/last-hunt.ts';
import type { Waiver } from '../store/waiver-format.ts';
import { ATTRIBUTES_FILE } from '../store/line-file.ts';
import { readWaivers, updateWaivers, WAIVER_FILE } from '../store/waivers.ts';
import { fromCwd, withFileFromCwd } from './file-results.ts';
import { followIn, isGone, shown } from './stale-waivers.ts';
import { sourceOf } from './subjects.ts';
import { type Choice, chooseIds, chooseUndetected } from './waive/choice.ts';
import {
  addingFindings,
  findingKey,
  type FindingPlan,
  movingFindings,
  pruningFindings,
  removingFindings,
  startingLine,
} from './waive/findings.ts';
import { followWaivers, keyOf } from './waivers.ts';

/** The paths of `move` are relative to the folder where the command ran. */
export type WaiveAction =
  | { kind: 'add'; ids: string[]; reason: string }
  | { kind: 'all'; reason?: string }
  | { kind: 'remove'; ids: string[] }
  | { kind: 'prune' }
  | { kind: 'move'; from: string; to: string };

export interface WaiveResult {
  kind: WaiveAction['kind'];
  /** Those that were added, or else removed. */
  waivers: StaleWaiver[];
  findings: FindingWaiver[];
  notes: string[];
  warnings: string[];
  /** `.testbite`, from the folder where the command ran. */
  folder: string;
}

interface Plan {
  findings?: FindingPlan;
  added?: Waiver[];
  removed?: Waiver[];
  notes?: string[];
  warnings?: string[];
}

const STARTING_LINE = 'waived as the starting line';

export async function waive(project: Project, action: WaiveAction, python?: string): Promise<WaiveResult> {
  // A damaged file is told of before any slow search.
  readWaivers(project);
  readFindingWaivers(project);
  const plan = await planFor(project, action, python);
  const {
    added = [],
    removed = [],
    notes = [],
    warnings = [],
    findings = {},
  } = (await secretsOf(project)).redactData(plan);
  const changed = added.length > 0 ? added : removed;
  if (changed.length > 0) {
    const outgoing = new Set([...removed, ...added].map(keyOf));
    await updateWaivers(project, (waivers) => [...waivers.filter((waiver) => !outgoing.has(keyOf(waiver))), ...added]);
  }
  return {
    findings: await changeFindings(project, findings),
    kind: action.kind,
    waivers: shown(project, changed),
    notes: [...notes, ...(findings.notes ?? [])],
    warnings: [...warnings, ...(findings.warnings ?? []), ...(await ignoreWarnings(project))],
    folder: fromCwd(project, posix.dirname(WAIVER_FILE)),
  };
}

async function planFor(project: Project, action: WaiveAction, python?: string): Promise<Plan> {
  const all = 'ids' in action ? action.ids : [];
  const [ids, findingIds] = [all.filter((id) => !isFindingId(id)), all.filter(isFindingId)];
  switch (action.kind) {
    case 'add': {
      const findings = addingFindings(project, findingIds, action.reason);
      if (ids.length === 0) return { findings };
      return { findings, ...(await adding(project, await chooseIds(project, ids, python), action.reason, 'replace')) };
    }
    case 'all': {
      const [hunt, reason] = [huntIfLast(project), action.reason ?? STARTING_LINE];
      if (hunt) return { findings: startingLine(project, hunt, reason) };
      return adding(project, await chooseUndetected(project, python), reason, 'keep');
    }
    case 'remove':
      return { findings: removingFindings(project, findingIds), ...(await removing(project, ids, python)) };
    case 'prune':
      return { findings: await pruningFindings(project, python), ...(await pruning(project, python)) };
    case 'move':
      return moving(project, action, python);
  }
}

/** Returns those that were added, or else removed. */
async function changeFindings(project: Project, { added = [], removed = [] }: FindingPlan): Promise<FindingWaiver[]> {
  const distinct = (some: FindingWaiver[]): FindingWaiver[] =>
    some.filter((one, at) => some.findIndex((other) => findingKey(other) === findingKey(one)) === at);
  const outgoing = new Set([...removed, ...added].map(findingKey));
  if (outgoing.size > 0)
    await updateFindingWaivers(project, (all) => [
      ...all.filter((one) => !outgoing.has(findingKey(one))),
      ...distinct(added),
    ]);
  return distinct(added.length > 0 ? added : removed).map((one) => withFileFromCwd(project, one));
}

/** `earlier` says what becomes of a waiver that a mutant already has. */
async function adding(project: Project, choice: Choice, reason: string, earlier: 'keep' | 'replace'): Promise<Plan> {
  const [added, removed]: [Waiver[], Waiver[]] = [[], []];
  let kept = 0;
  for (const { source, mutants } of choice.chosen) {
    const { file } = source;
    const followed = await followWaivers(source, readWaivers(project).get(file) ?? []);
    const waived = new Set(earlier === 'keep' ? followed.values() : []);
    const fresh = new Set<string | undefined>();
    for (const [at, { id, within, fingerprint }] of (await languageOf(file)!.identify(source, mutants)).entries()) {
      if (waived.has(id)) continue;
      const edit = describe(source.text, mutants[at]!);
      added.push({ kind: 'mutant', file, within: within || undefined, ...edit, reason, id, fingerprint });
      fresh.add(id);
    }
    kept += mutants.length - fresh.size;
    for (const [waiver, id] of followed) if (fresh.has(id)) removed.push(waiver);
  }
  const notes = [...choice.notes, ...(kept > 0 ? [`Already waived, and left as they were: ${kept}.`] : [])];
  return { added, removed, notes, warnings: choice.warnings };
}

/** An id is a waiver's own, or the one that its mutant has now. */
async function removing(project: Project, ids: string[], python?: string): Promise<Plan> {
  const byFile = readWaivers(project);
  const asked = new Set<string | undefined>(ids);
  const missing = new Set<string | undefined>(ids);
  const removed: Waiver[] = [];
  const named = [...byFile.keys()].filter((file) => byFile.get(file)!.some(({ id }) => asked.has(id)));
  for (const file of new Set([...named, ...byFile.keys()])) {
    if (missing.size === 0 && !named.includes(file)) break;
    const followed = await followIn(project, file, () => sourceOf(project, file, python));
    for (const waiver of byFile.get(file)!) {
      const own = [waiver.id, followed?.get(waiver)].filter((id) => asked.has(id));
      if (own.length > 0) removed.push(waiver);
      for (const id of own) missing.delete(id);
    }
  }
  if (missing.size === 0) return { removed };
  throw usageError(
    `No waiver has the id ${[...missing].join(' or ')}.`,
    `Take the id from ${fromCwd(project, WAIVER_FILE)}.`,
  );
}

async function pruning(project: Project, python?: string): Promise<Plan> {
  const [removed, warnings]: [Waiver[], string[]] = [[], []];
  for (const file of readWaivers(project).keys()) {
    const followed = await followIn(project, file, () => sourceOf(project, file, python));
    if (!followed) warnings.push(`${fromCwd(project, file)} cannot be read or parsed, so its waivers were kept.`);
    for (const [waiver, id] of followed ?? []) if (id === undefined) removed.push(waiver);
  }
  return { removed, warnings };
}

async function moving(project: Project, paths: { from: string; to: string }, python?: string): Promise<Plan> {
  const fromRoot = (path: string): string => relative(project.root, resolve(project.cwd, path));
  const [from, to] = [fromRoot(paths.from), fromRoot(paths.to)];
  const [added, removed]: [Waiver[], Waiver[]] = [[], []];
  for (const [old, waivers] of readWaivers(project)) {
    if (old !== from && !old.startsWith(`${from}/`)) continue;
    const file = posix.join(to, old.slice(from.length)).replace(/^\//, '');
    if (file.startsWith('../') || isGone(project, file) || !languageOf(file)) continue;
    for (const [waiver, id] of await followWaivers(await sourceOf(project, file, python), waivers)) {
      if (id === undefined) continue;
      removed.push(waiver);
      added.push({ ...waiver, file, id });
    }
  }
  const findings = await movingFindings(project, paths, python);
  if (added.length > 0 || findings.added?.length) return { added, removed, findings };
  throw usageError(
    `No waiver of ${paths.from} fits the code in ${paths.to}.`,
    'Move the code first. Then give the path that it had, and the path that it has now.',
  );
}

async function ignoreWarnings(project: Project): Promise<string[]> {
  if (!project.git || isGone(project, WAIVER_FILE)) return [];
  if (await ignoresAny(project.root, [WAIVER_FILE])) {
    return [
      `git ignores ${WAIVER_FILE}, so CI and your team will not see these waivers. If .gitignore lists .testbite/, change that to .testbite/local/. To find the rule: git check-ignore -v ${fromCwd(project, WAIVER_FILE)}`,
    ];
  }
  if (!(await ignoresAny(project.root, [ATTRIBUTES_FILE]))) return [];
  return [
    `git ignores ${ATTRIBUTES_FILE}, without which waivers conflict in merges. To commit it: git add --force ${fromCwd(project, ATTRIBUTES_FILE)}`,
  ];
}

/** For the reader of the file. It holds no line number, which every edit above would make wrong. */
function describe(text: string, { span, replacement }: Edit): Pick<Waiver, 'at' | 'original' | 'replacement'> {
  const lineEnd = text.indexOf('\n', span.start);
  const line = text.slice(text.lastIndexOf('\n', span.start) + 1, lineEnd === -1 ? undefined : lineEnd);
  return {
    at: abridged(line),
    original: abridged(text.slice(span.start, span.end)),
    replacement: abridged(replacement),
  };
}
