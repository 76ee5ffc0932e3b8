/** Gathers verdicts and coverage into the files of a result. */

import { join, relative } from 'node:path';
import type { Site } from '../core/language.ts';
import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Placebos } from '../core/placebo.ts';
import type { Project } from '../core/project.ts';
import type { FileResult, UncoveredLine } from '../core/result.ts';
import type { SetAside } from '../core/run.ts';
import type { Suites } from '../core/runner.ts';
import { hasLine } from '../core/source.ts';
import { showWitness, type Witness } from '../core/witness.ts';
import type { Remembering } from '../engine/memory.ts';
import type { Survey } from '../engine/survey.ts';
import type { Target } from '../engine/target.ts';
import type { Cost } from './sample.ts';
import { sourceHash } from './saved/report.ts';

/** A suite, and what its unmutated run has shown. */
export interface Surveyed {
  suites: Suites;
  survey: Survey;
  /** Absent when the cache is off. */
  remembering?: Remembering;
}

/** What the unmutated runs of the suites that judge a file have shown. */
export interface Surveys {
  made: Surveyed[];
  /** How many of those suites have not told: they are yet to run, or could not. */
  missing: number;
}

export interface Findings {
  /** Both by file. */
  targets: Map<string, Target>;
  surveys: Map<string, Surveys>;
  /** The mutants of the scope, and those that only changed tests brought in, with what it takes to judge each. */
  inScope: Set<Mutant>;
  viaTests: Map<Mutant, Cost>;
  verdicts: Map<Mutant, Verdict>;
  witnesses: Map<Mutant, Witness>;
  /** How many verdicts came from the cache. */
  recalled: number;
  setAside: SetAside[];
  placebos: Placebos;
  testedFromRoot: Set<string>;
}

export function fromCwd(project: Project, file: string): string {
  return relative(project.cwd, join(project.root, file));
}

/** An empty `file`, as that of the whole test command, stays empty. */
export function withFileFromCwd<One extends { file: string }>(project: Project, one: One): One {
  return { ...one, file: one.file && fromCwd(project, one.file) };
}

export async function fileResults(project: Project, findings: Findings): Promise<FileResult[]> {
  const { targets, surveys, inScope, viaTests, verdicts, witnesses } = findings;
  const files: FileResult[] = [];
  for (const target of targets.values()) {
    const { source, language, lines } = target;
    const mutants = target.mutants.filter((mutant) => inScope.has(mutant) || viaTests.has(mutant));
    if (mutants.length === 0 && lines !== 'all' && lines.length === 0) continue;
    files.push({
      source: { ...source, file: fromCwd(project, source.file) },
      sourceHash: sourceHash(source.text),
      dialect: language.dialect(source.file),
      mutants: mutants.map((mutant) => ({
        mutant,
        verdict: verdictOf(project, mutant, verdicts.get(mutant)),
        viaTests: viaTests.has(mutant),
        witness: witnesses.has(mutant) ? showWitness(witnesses.get(mutant)!) : undefined,
      })),
      coverage: await coverageOf(target, surveys.get(source.file)),
    });
  }
  return files.toSorted((a, b) => (a.source.file < b.source.file ? -1 : 1));
}

function verdictOf(project: Project, mutant: Mutant, verdict: Verdict | undefined): Verdict {
  if (mutant.ignored !== undefined) return { status: 'Ignored', reason: mutant.ignored };
  if (!verdict) return { status: 'Pending', reason: 'the run was stopped first' };
  if (verdict.status !== 'Killed' || !verdict.failure.test) return verdict;
  const { test } = verdict.failure;
  return { ...verdict, failure: { ...verdict.failure, test: { ...test, file: fromCwd(project, test.file) } } };
}

/** The lines in scope that hold something to run, by whether any suite is known to. */
export function linesOf(target: Target, surveys: Surveys | undefined): { covered: number[]; missed: number[] } {
  const lines = [...target.instrumented.lineSites]
    .filter(([line]) => hasLine(target.lines, line))
    .toSorted(([a], [b]) => a - b);
  const ran = (site: Site): boolean => surveys?.made.some(({ survey }) => survey.ran(site)) ?? false;
  const covered: number[] = [];
  const missed: number[] = [];
  for (const [line, sites] of lines) (sites.some(ran) ? covered : missed).push(line);
  return { covered, missed };
}

async function coverageOf(target: Target, surveys: Surveys | undefined): Promise<FileResult['coverage']> {
  const { covered, missed } = linesOf(target, surveys);
  const isWhole = surveys?.missing === 0 && surveys.made.every(({ survey }) => survey.knowsCoverage);
  if (missed.length > 0 && !isWhole) return undefined;
  const { functions } = missed.length > 0 ? await target.language.outline(target.source) : { functions: [] };
  const uncovered = missed.map((line): UncoveredLine => ({
    line,
    within: functions.findLast((fn) => hasLine([fn.lines], line))?.name,
  }));
  return { covered, uncovered };
}
