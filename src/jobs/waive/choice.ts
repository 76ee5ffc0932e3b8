/** Chooses the mutants that `waive` is about, from the last report or the source, as they stand in today's files. */

import { existsSync } from 'node:fs';
import { usageError } from '../../core/errors.ts';
import { parseFingerprint } from '../../core/fingerprint.ts';
import { hasMask } from '../../core/mask.ts';
import type { Mutant } from '../../core/mutant.ts';
import type { Project } from '../../core/project.ts';
import type { CheckResult, FileResult, Judged } from '../../core/result.ts';
import { LineIndex, type Source } from '../../core/source.ts';
import { languageOf, languages } from '../../languages/index.ts';
import { resolveScope } from '../../project/scope.ts';
import { lastReportPath } from '../../store/last-report.ts';
import { fromCwd } from '../file-results.ts';
import { originalHash, sourceHash } from '../saved/report.ts';
import { readSavedResult } from '../saved/result.ts';
import { isGone, unlessUnreadable } from '../stale-waivers.ts';
import { mutantsOf, sourceOf } from '../subjects.ts';
import { unmaskedEdits, unmaskedText } from '../unmasking.ts';
import { isUnsampled } from '../sample.ts';

export interface Choice {
  chosen: { source: Source; mutants: Mutant[] }[];
  notes: string[];
  warnings: string[];
}

const DETECTED: Partial<Record<string, string>> = {
  Killed: 'was killed',
  Timeout: 'timed out',
  CompileError: 'was rejected by the build',
};

export async function chooseIds(project: Project, ids: string[], python?: string): Promise<Choice> {
  const result = await lastResult(project);
  const missing = new Set(ids);
  const chosen: Choice['chosen'] = [];
  for (const file of result?.files ?? []) {
    const named = file.mutants.filter(({ mutant }) => missing.delete(mutant.id));
    if (named.length === 0) continue;
    for (const judged of named) refuseDetected(project, file, judged);
    const { source, today } = await bringUpToDate(project, file, named, python ?? result!.testChoice.python);
    const lost = named.find((_, at) => !today[at]);
    if (lost) {
      throw usageError(
        `The code of ${describe(project, file, lost)} has changed since the last report.`,
        'Run `testbite check` again, and take the id from its report.',
      );
    }
    chosen.push({ source: source!, mutants: today as Mutant[] });
  }
  if (missing.size === 0) return { chosen, notes: [], warnings: [] };
  const notes = [`Found in the source, with no verdict in a last report: ${[...missing].join(', ')}.`];
  return { chosen: [...chosen, ...(await search(project, missing, python))], notes, warnings: [] };
}

export async function chooseUndetected(project: Project, python?: string): Promise<Choice> {
  const result = await lastResult(project);
  if (!result) {
    throw usageError(
      `There is no last report in ${project.packageDir} to take the survivors from.`,
      'Run `testbite check --all` here, or check a path, and then `testbite waive --all`.',
    );
  }
  const chosen: Choice['chosen'] = [];
  const edited: string[] = [];
  let lost = 0;
  for (const file of result.files) {
    const undetected = file.mutants.filter(({ verdict }) => ['Survived', 'NoCoverage'].includes(verdict.status));
    if (undetected.length === 0) continue;
    const { source, today } = await bringUpToDate(project, file, undetected, python ?? result.testChoice.python);
    const mutants = today.filter((mutant) => mutant !== undefined);
    if (!source || sourceHash(source.text) !== originalHash(file)) edited.push(file.source.file);
    lost += today.length - mutants.length;
    if (source && mutants.length > 0) chosen.push({ source, mutants });
  }
  const again = 'Run `testbite check` again, and then `testbite waive --all`.';
  const files = edited.length > 1 ? `${edited[0]} and ${edited.length - 1} more` : edited[0];
  const outdated = `The last report is out of date: ${files} changed after it.`;
  if (lost > 0 && chosen.length === 0) throw usageError(`${outdated} None of its undetected mutants is left.`, again);
  const loss = `The mutants of new code were not waived${lost > 0 ? `, nor the ${lost} whose code changed` : ''}.`;
  return {
    chosen,
    notes: [`Scope: ${result.scope}, as in the last report. Nothing outside it was waived.`],
    warnings: [...gapsIn(result), ...(edited.length > 0 ? [`${outdated} ${loss} ${again}`] : [])],
  };
}

async function lastResult(project: Project): Promise<CheckResult | undefined> {
  const path = lastReportPath(project);
  if (!existsSync(path)) return undefined;
  const saved = await unlessUnreadable(() => readSavedResult(path));
  if (saved) return saved.result;
  throw usageError(`The last report, ${path}, cannot be read.`, 'Run `testbite check` to write it again.');
}

/** Why a report may not hold every survivor of its scope. */
function gapsIn({ files, shard, stopped, skipped }: CheckResult): string[] {
  const all = files.flatMap(({ mutants }) => mutants);
  const verdicts = all.map(({ verdict }) => verdict);
  // Those via tests are a sample by default, and fail no gate.
  const unsampled = all.filter(({ verdict, viaTests }) => !viaTests && isUnsampled(verdict)).length;
  const unjudged = verdicts.filter(({ status }) => status === 'Pending' || status === 'RuntimeError').length;
  return [
    shard &&
      `The last report is only shard ${shard.index} of ${shard.count}. To waive the rest, join the shards with \`testbite report FILE.json...\` and run this again.`,
    unsampled > 0 &&
      `The last report is a sample: --max-mutants left out ${unsampled} of its mutants, and those were not waived.`,
    (stopped || unjudged > 0) &&
      `The last report is partial: ${unjudged} of its mutants got no verdict, and those were not waived.`,
    skipped.length > 0 && `The last report skipped ${skipped.map(({ file }) => file).join(', ')}.`,
  ].filter((gap) => typeof gap === 'string');
}

/** A report holds its source, so its mutants are followed into today's file as waivers are. */
async function bringUpToDate(
  project: Project,
  saved: FileResult,
  judged: Judged[],
  python?: string,
): Promise<{ source?: Source; today: (Mutant | undefined)[] }> {
  const edits = judged.map(({ mutant }) => mutant);
  const { file } = edits[0]!;
  const language = languageOf(file);
  if (!language || isGone(project, file)) return { today: edits.map(() => undefined) };
  const source = await sourceOf(project, file, python);
  const then = { ...source, text: unmaskedText(saved.source.text, source.text) };
  const real = await unmaskedEdits(then, edits);
  if (originalHash(saved) === sourceHash(source.text)) return { source: then, today: real };
  const identities = await language.identify(
    then,
    real.map((edit, at) => edit ?? edits[at]!),
  );
  // Where a secret has changed, the old text is not known, and what stands in for it has another id.
  const isKnown = (at: number): boolean => !hasMask(saved.source.text) || identities[at]!.id === edits[at]!.id;
  const fingerprints = identities.map(({ fingerprint }) => parseFingerprint(fingerprint));
  const mutants = new Map((await mutantsOf(project, source, 'all')).map((mutant) => [mutant.id, mutant]));
  const ids = await language.follow(source, fingerprints);
  return { source, today: ids.map((id, at) => (isKnown(at) ? mutants.get(id ?? '') : undefined)) };
}

/** The id may come from CI, or from a run in another package. */
async function search(project: Project, missing: Set<string>, python?: string): Promise<Choice['chosen']> {
  const { root, packageDir } = project;
  const { sources } = await resolveScope({ ...project, packageDir: root }, { all: true }, languages);
  const own = packageDir === root ? [] : (await resolveScope(project, { all: true }, languages)).sources;
  const chosen: Choice['chosen'] = [];
  for (const file of new Set([...own, ...sources].map((scoped) => scoped.file))) {
    await unlessUnreadable(async () => {
      const source = await sourceOf(project, file, python);
      const mutants = (await mutantsOf(project, source, 'all')).filter(({ id }) => missing.delete(id));
      if (mutants.length > 0) chosen.push({ source, mutants });
    });
    if (missing.size === 0) return chosen;
  }
  throw usageError(
    `No mutant has the id ${[...missing].join(' or ')}, in the last report or in the project's source.`,
    'An id changes with the code around it. Run `testbite check`, and take the id from its report.',
  );
}

function refuseDetected(project: Project, file: FileResult, judged: Judged): void {
  const fate = DETECTED[judged.verdict.status];
  if (fate === undefined) return;
  throw usageError(
    `In the last report, ${describe(project, file, judged)} ${fate}, so it needs no waiver.`,
    'Leave out that id. If the tests have changed since, run `testbite check` first.',
  );
}

function describe(project: Project, { source }: FileResult, { mutant }: Judged): string {
  const { line } = new LineIndex(source.text).position(mutant.span.start);
  return `mutant ${mutant.id} (${fromCwd(project, mutant.file)}:${line})`;
}
