/** Finds the code that changed tests run, which `check` judges beside the changed code. */

import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Site } from '../core/language.ts';
import type { Mutant } from '../core/mutant.ts';
import { isWithin } from '../core/paths.ts';
import type { Project, ScopedFile } from '../core/project.ts';
import { isUnsure } from '../core/run.ts';
import type { Copies, Suites } from '../core/runner.ts';
import { hasLine, type LineRange, overlaps } from '../core/source.ts';
import { inputsOf } from '../engine/inputs.ts';
import type { Baseline, Survey } from '../engine/survey.ts';
import { instrumentAll, type Subject } from '../engine/target.ts';
import { languageOf } from '../languages/index.ts';
import type { DetectedSuites } from '../runners/index.ts';
import type { Candidates } from './candidates.ts';
import type { PackageTests } from './lineups/package-tests.ts';
import { type Job, workersOf } from './part.ts';
import { isPython, type Parts } from './parts.ts';
import type { Cost } from './sample.ts';
import { sourceOf, subjectOf } from './subjects.ts';

/** Up to this much source, instrumenting all of it is quicker than finding out what the tests load. */
const INSTRUMENT_ALL_BYTES = 300_000;

/**
 * Instruments whatever the changed tests may run, beside the scope. The unmutated runs then show what they do run.
 * `candidates` are from `sourcesJudgedBy`. `mayAsk` allows a run of the tests to narrow them.
 */
export async function widenTo(
  job: Job,
  copies: Copies,
  candidates: Map<PackageTests, string[]>,
  changed: Map<PackageTests, ScopedFile[]>,
  mayAsk: boolean,
): Promise<void> {
  const { project, options, signal, findings } = job;
  const files = new Set<string>();
  for (const [tests, own] of candidates) {
    const [{ fast: suite }, ...others] = tests.suites() as [Suites, ...Suites[]];
    const isWorthAsking =
      mayAsk && !isUnsure(suite) && !suite.startsClean && others.length === 0 && !isQuickToInstrument(project, own);
    const testFiles = changed.get(tests)!.map(({ file }) => file);
    const loaded = isWorthAsking
      ? await inputsOf(testFiles, { suite, copies, workers: workersOf(job), signal })
      : 'unknown';
    for (const file of own) if (loaded === 'unknown' || loaded.has(file)) files.add(file);
  }
  if (files.size === 0) return;

  const widened = await widen(project, [...findings.targets.values()], [...files], options.python);
  const narrow = new Map([...findings.inScope].map((mutant) => [mutant.id, mutant]));
  findings.inScope.clear();
  for (const { mutants } of widened) {
    // Those of the scope stay the same objects, with whatever has been decided about them.
    for (const [at, { id }] of mutants.entries())
      if (narrow.has(id)) findings.inScope.add((mutants[at] = narrow.get(id)!));
  }
  findings.targets = new Map(await instrumentAll(widened));
}

/** The source files that each of these packages' tests judge, where a fast runner can tell which they run. */
export async function sourcesJudgedBy(
  candidates: Candidates,
  parts: Parts,
  wanted: PackageTests[],
): Promise<Map<PackageTests, string[]>> {
  const mayTell = ({ fast, staging }: DetectedSuites): boolean => !isUnsure(staging?.bare.fast ?? fast);
  const sources = new Map(
    wanted.filter((tests) => tests.suites().some(mayTell)).map((tests): [PackageTests, string[]] => [tests, []]),
  );
  if (sources.size === 0) return sources;
  for (const file of await candidates.sources()) {
    try {
      for (const tests of await parts.of(file)) sources.get(tests)?.push(file);
    } catch (error) {
      // A package with no way to run tests has no changed tests either.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return sources;
}

function isQuickToInstrument(project: Project, files: string[]): boolean {
  return files.reduce((bytes, file) => bytes + statSync(join(project.root, file)).size, 0) <= INSTRUMENT_ALL_BYTES;
}

/** The subjects of the change with all their other mutants too, then those of the other files. */
async function widen(project: Project, changed: Subject[], files: string[], python?: string): Promise<Subject[]> {
  const subjects = new Map(changed.map((subject) => [subject.source.file, subject]));
  for (const file of files) {
    const own = subjects.get(file);
    if (own?.lines === 'all') continue;
    try {
      subjects.set(file, { ...(await subjectOf(project, { file, lines: 'all' }, python)), lines: own?.lines ?? [] });
    } catch (error) {
      // A file that does not parse is no part of the change, and no green test runs it.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return [...subjects.values()];
}

export async function sitesRunBy(
  project: Project,
  changedTests: ScopedFile[],
  baselines: Baseline[],
  python?: string,
): Promise<Set<Site>> {
  const sites: Site[][] = [];
  for (const changed of changedTests) {
    const { file } = changed;
    const tests = await changedTestsIn(project, changed, python);
    for (const { group, inputs, coverage } of baselines) {
      const isOwn = group.files.includes(file);
      if (coverage && !isOwn && isPython(file)) {
        const users = usersOf(project, file, group.files);
        sites.push((coverage.byTest ?? []).filter((test) => users.has(test.file)).flatMap((test) => test.sites));
        continue;
      }
      if (!coverage || !(isOwn || (inputs !== 'unknown' && inputs.includes(file)))) continue;
      const ran = isOwn
        ? (coverage.byTest ?? [])
            .filter((test) => test.file === file && hasLine(tests, test.line))
            .flatMap((test) => test.sites)
        : [...coverage.switchable].filter(([, count]) => count > 0).map(([site]) => site);
      // Every import runs code as it loads. That counts only for tests that run nothing else, such as those of constants.
      const runsNothingElse = ran.length === 0 && (tests === 'all' || tests.length > 0);
      sites.push(runsNothingElse ? [...coverage.switchable.keys()] : ran, coverage.onDisk);
    }
  }
  return new Set(sites.flat());
}

/** Unless this suite `isFirst` to hear it, the mutant needs another that may be of any size, such as a sibling package's. */
export function costOf(mutant: Mutant, survey: Survey, isFirst: boolean): Cost {
  const steps = [...new Map(survey.steps(mutant).map((step) => [step.baseline, step])).values()];
  const toRun = steps.reduce((sum, { baseline }) => sum + (baseline.testCount ?? 1), 0);
  return {
    toRun: isFirst ? toRun : Number.MAX_SAFE_INTEGER,
    reaching: steps.reduce((sum, { tests }) => sum + tests, 0),
  };
}

/** Python's tests share their imports, so a helper's users are told by its name: else, all tests at or below it. */
function usersOf({ root }: Project, helper: string, testFiles: string[]): Set<string> {
  const name = basename(helper, '.py');
  const naming = testFiles.filter((file) => readFileSync(join(root, file), 'latin1').split(/\W+/).includes(name));
  if (naming.length > 0 && name !== 'conftest' && name !== '__init__') return new Set(naming);
  // A test file of which no test runs is no helper.
  if (/^test_|_test$/.test(name)) return new Set();
  return new Set(testFiles.filter((file) => isWithin(join(root, file), join(root, dirname(helper)))));
}

/** A change outside the tests of a file, as to a hook or a helper, may bear on them all. */
async function changedTestsIn(
  project: Project,
  { file, lines }: ScopedFile,
  python?: string,
): Promise<LineRange[] | 'all'> {
  if (lines === 'all') return 'all';
  const source = await sourceOf(project, file, python);
  const { tests, imports } = await languageOf(file)!.outline(source);
  const isLoose = (text: string, at: number): boolean =>
    hasLine(lines, at + 1) &&
    /^\s*[^\s/*})#]/.test(text) &&
    !hasLine(tests, at + 1) &&
    !hasLine(imports, at + 1) &&
    !/^\s*(?:describe|class)\b/.test(text);
  return source.text.split('\n').some(isLoose) ? 'all' : tests.filter((test) => overlaps(lines, test));
}
