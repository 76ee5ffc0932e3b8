/** The part of `waive` that is about findings. */

import { posix, relative, resolve } from 'node:path';
import { usageError, UserError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { OUTSIDE_MODES } from '../../hunt/outside/front.ts';
import { languageOf } from '../../languages/index.ts';
import { type Catch, readCatches } from '../../store/catches.ts';
import { type FindingWaiver, readFindingWaivers } from '../../store/finding-waivers.ts';
import type { LastHunt } from '../../store/last-hunt.ts';
import { type Item, readWaiting } from '../../store/proposals.ts';
import { fromCwd } from '../file-results.ts';
import { settledAmong } from '../findings/standing.ts';
import { hasLapsed, type Reading } from '../findings/waived.ts';
import { isGone } from '../stale-waivers.ts';
import { sourceOf } from '../subjects.ts';

const PROSE = /\.(?:md|markdown|mdx|txt|rst)$/i;

export interface FindingPlan {
  added?: FindingWaiver[];
  removed?: FindingWaiver[];
  notes?: string[];
  warnings?: string[];
}

export function findingKey({ file, unit, fingerprint }: FindingWaiver): string {
  return JSON.stringify([file, unit, fingerprint]);
}

export function addingFindings(project: Project, ids: string[], reason: string): FindingPlan {
  if (ids.length === 0) return {};
  const waiting = waitingIn(project);
  const known = [...waiting, ...readFindingWaivers(project), ...readCatches(project).catches.map(waiverOf)];
  const added = ids.map((id) => {
    const found = known.find((one) => one.id === id);
    if (found) return { ...found, reason };
    throw usageError(
      `No finding of a hunt has the id ${id}, among those that wait for review, the waivers and the catches.`,
      'Run `testbite hunt` here, and take the id from its report.',
    );
  });
  const also = waiting.filter((one) => !ids.includes(one.id) && added.map(findingKey).includes(findingKey(one)));
  const named = also.map(({ id }) => id).join(', ');
  return { added, notes: also.length > 0 ? [`A waiver covers its whole requirement, and so ${named} too.`] : [] };
}

export function startingLine(project: Project, { ids, scope, isPartial }: LastHunt, reason: string): FindingPlan {
  const settled = settledAmong(project, readWaiting(project).items);
  return {
    added: waitingIn(project).flatMap((one) =>
      ids.includes(one.id) && !settled.has(one.id) ? { ...one, reason } : [],
    ),
    notes: [
      `Scope: the findings of the last hunt, of ${scope}. To waive survivors, run \`testbite check\` and then this again.`,
    ],
    warnings: isPartial ? ['The last hunt did not come to its end, so it may find more.'] : [],
  };
}

/** An id is a waiver's own, or that of a finding which it waives. */
export function removingFindings(project: Project, ids: string[]): FindingPlan {
  if (ids.length === 0) return {};
  const [waivers, waiting] = [readFindingWaivers(project), waitingIn(project)];
  const removed = ids.flatMap((id) => {
    const keys = [...waivers, ...waiting].filter((one) => one.id === id).map(findingKey);
    const own = waivers.filter((one) => keys.includes(findingKey(one)));
    if (own.length > 0) return own;
    throw usageError(`No waiver has the id ${id}.`, 'Take the id from the report of `testbite hunt`.');
  });
  return { removed };
}

export async function pruningFindings(project: Project, python?: string): Promise<FindingPlan> {
  const [removed, warnings]: [FindingWaiver[], string[]] = [[], []];
  for (const waiver of readFindingWaivers(project)) {
    try {
      if (await isStale(project, waiver, python)) removed.push(waiver);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warnings.push(`The waiver ${waiver.id} was kept, since it cannot be checked: ${error.problem.cause}`);
    }
  }
  return { removed, warnings };
}

/** A waiver follows its unit, and its spec. */
export async function movingFindings(
  project: Project,
  paths: { from: string; to: string },
  python?: string,
): Promise<FindingPlan> {
  const [from, to] = [paths.from, paths.to].map((path) => relative(project.root, resolve(project.cwd, path)));
  const moved = (old: string): string => {
    if (old === '') return old;
    if (old !== from && !old.startsWith(`${from}/`)) return old;
    const file = posix.join(to!, old.slice(from!.length)).replace(/^\//, '');
    return isGone(project, file) ? old : file;
  };
  const [added, removed]: [FindingWaiver[], FindingWaiver[]] = [[], []];
  for (const waiver of readFindingWaivers(project)) {
    const { file, source, specs } = waiver;
    const next = { ...waiver, file: moved(file), source: source && moved(source), specs: specs.map(moved) };
    if (JSON.stringify(next) === JSON.stringify(waiver) || next.file.startsWith('../')) continue;
    if (await isStale(project, next, python)) continue;
    removed.push(waiver);
    added.push(next);
  }
  return { added, removed };
}

async function isStale(project: Project, waiver: FindingWaiver, python?: string): Promise<boolean> {
  if (waiver.mode !== undefined) return isUnsaid(project, waiver);
  const reading = await readingOf(project, waiver, python);
  return !reading || hasLapsed(project, waiver, reading);
}

/** For a running program. Only prose can be read without it, so for any other source the last hunt has the say. */
async function isUnsaid(project: Project, waiver: FindingWaiver): Promise<boolean> {
  const { source = '', requirement } = waiver;
  if (PROSE.test(source)) {
    if (isGone(project, source)) return true;
    const { proseOf } = await import('../../hunt/outside/prose.ts');
    const flowed = (text = ''): string =>
      text
        .replaceAll(/\s+/g, ' ')
        .replaceAll(/\bR\d+\b/g, 'R')
        .trim();
    if (!proseOf(project, [source], []).some(({ text }) => flowed(text) === flowed(requirement))) return true;
  }
  const { items } = readWaiting(project);
  return items.some(
    ({ unit, hunted }) => hunted?.isLapsed && hunted.fingerprint === waiver.fingerprint && unit?.name === waiver.unit,
  );
}

/** Nothing when its unit is gone. Throws a `UserError` when that cannot be told. */
async function readingOf(project: Project, waiver: FindingWaiver, python?: string): Promise<Reading | undefined> {
  const { file, unit: name } = waiver;
  const language = languageOf(file);
  if (!language || isGone(project, file)) return undefined;
  // A file that does not parse would seem to have no units.
  await language.outline(await sourceOf(project, file, python));
  const [{ findTargets }, { facadeOf }, { specOf }] = await Promise.all([
    import('../hunt/targets.ts'),
    import('../../hunt/facade/index.ts'),
    import('../../hunt/spec/index.ts'),
  ]);
  const specs = waiver.specs.filter((spec) => !isGone(project, spec)).map((spec) => fromCwd(project, spec));
  const request = { paths: [fromCwd(project, file)], units: [name], specs, python };
  const aim = await findTargets(project, request).catch((error: unknown) => {
    if (error instanceof UserError && error.problem.cause.startsWith('There is no public unit')) return undefined;
    throw error;
  });
  const target = aim?.targets.find((one) => one.file === file);
  if (!target) return undefined;
  const { requirements } = specOf(project, target, await facadeOf(project, target));
  return { unit: { file, name }, specs: target.specs, requirements };
}

/** The waivers that the findings in the store would get, but for their reasons. */
function waitingIn(project: Project): FindingWaiver[] {
  return readWaiting(project).items.flatMap(({ id, sentence, unit, hunted, outside }: Item) =>
    unit && hunted ? { ...waiverOf({ id, sentence, unit, ...hunted, mode: outside?.mode }), specs: hunted.specs } : [],
  );
}

function waiverOf(
  finding: Pick<Catch, 'id' | 'unit' | 'sentence' | 'requirement' | 'fingerprint'> & { mode?: string },
): FindingWaiver {
  const { id, unit, sentence, fingerprint } = finding;
  const { text: requirement, context, origin, file: source } = finding.requirement ?? {};
  const specs = origin === 'spec' ? [source!] : [];
  const cited = { requirement, context, origin, source, specs };
  const mode = OUTSIDE_MODES.find((one) => one === finding.mode);
  return { kind: 'finding', file: unit.file, unit: unit.name, mode, ...cited, sentence, reason: '', id, fingerprint };
}
