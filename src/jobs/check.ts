/** `check`: mutates the scope, and asks whether the tests notice. */

import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { type Copies, openCopies } from '../copy/copies.ts';
import type { Mutant } from '../core/mutant.ts';
import type { Project, Scope } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import { isUnsure } from '../core/run.ts';
import type { Suites } from '../core/runner.ts';
import { Engine } from '../engine/engine.ts';
import { inputsOf } from '../engine/inputs.ts';
import { instrumentAll, type Subject } from '../engine/target.ts';
import { languages } from '../languages/index.ts';
import { resolveScope } from '../project/scope.ts';
import { fileResults, type Findings, fromCwd } from './file-results.ts';
import type { CheckOptions } from './options.ts';
import { evenSample } from './sample.ts';
import { readSavedReport } from './saved-report.ts';
import { savedSubject, subjectOf } from './subjects.ts';
import { chooseTests, stopperFor, suitesFor } from './testing.ts';
import { isQuickToInstrument, projectSources, sitesRunBy, widen } from './via-tests.ts';

interface Job {
  project: Project;
  options: CheckOptions;
  scope: Scope;
  subjects: Subject[];
  suites: Suites;
  signal: AbortSignal;
  /** These fill up as the job goes, so that one that is stopped still has something to show. */
  findings: Findings;
  notes: string[];
}

export async function check(project: Project, options: CheckOptions): Promise<CheckResult> {
  const started = performance.now();
  const stopper = stopperFor(options);
  const testChoice = chooseTests(project, options);
  const { scope, subjects } = await findSubjects(project, options);
  const findings: Findings = {
    targets: await instrumentAll(subjects),
    inScope: new Set(subjects.flatMap(({ mutants }) => mutants)),
    viaTests: new Set(),
    verdicts: new Map(),
  };
  const notes: string[] = [];

  const hasCode = [...findings.targets.values()].some(
    ({ instrumented }) => instrumented.placements.size + instrumented.lineSites.size > 0,
  );
  const stopped = await stopper.guard(async () => {
    if (!hasCode && scope.changedTests.length === 0) return;
    const suites = suitesFor(project, testChoice);
    await run({ project, options, scope, subjects, suites, signal: stopper.signal, findings, notes });
  });

  const isEmpty = !hasCode && !stopped && findings.inScope.size + findings.viaTests.size === 0;
  return {
    scope: scope.description,
    emptyBecause: isEmpty ? whyEmpty(scope) : undefined,
    files: isEmpty ? [] : await fileResults(project, findings),
    skipped: scope.skipped.map(({ file, reason }) => ({ file: fromCwd(project, file), reason })),
    notes,
    stopped,
    testChoice,
    durationMs: performance.now() - started,
  };
}

async function findSubjects(project: Project, options: CheckOptions): Promise<{ scope: Scope; subjects: Subject[] }> {
  if (options.mutants === undefined) {
    const scope = await resolveScope(project, options, languages);
    return { scope, subjects: await Promise.all(scope.sources.map((file) => subjectOf(project, file))) };
  }
  const report = await readSavedReport(resolve(project.cwd, options.mutants));
  const subjects = await Promise.all(
    report.files.map(async (saved) => {
      const subject = await savedSubject(project, report, saved);
      for (const [at, { status, reason }] of saved.mutants.entries()) {
        if (status === 'Ignored') subject.mutants[at]!.ignored = reason ?? 'ignored in the saved report';
      }
      return subject;
    }),
  );
  const description = `the mutants of ${options.mutants}`;
  const emptyBecause = `The report ${options.mutants} has no mutants.`;
  return { scope: { description, emptyBecause, sources: [], changedTests: [], skipped: [] }, subjects };
}

function whyEmpty({ emptyBecause, description, changedTests }: Scope): string {
  if (changedTests.length > 0)
    return `In ${description}, only tests changed, and no code that they run was found to mutate.`;
  return emptyBecause ?? `There is nothing to mutate in ${description}: those lines hold no code that runs.`;
}

async function run(job: Job): Promise<void> {
  const { project, options, scope, subjects, suites, signal, findings, notes } = job;
  const followsTests = scope.changedTests.length > 0 && !isUnsure(suites.fast);
  const candidates = followsTests ? await projectSources(project) : [];
  const copies = await openCopies(project, [...subjects.map(({ source }) => source.file), ...candidates]);
  const workers = options.workers ?? project.config.workers ?? availableParallelism();
  let engine: Engine | undefined;
  try {
    if (followsTests) await widenToTests(job, candidates, copies, workers);
    engine = new Engine({ suites, copies, targets: findings.targets, workers, signal, onProgress: options.onProgress });
    const survey = (findings.survey = await engine.survey(new Set(scope.changedTests.map(({ file }) => file))));

    if (scope.changedTests.length > 0 && survey.baselines.some(({ group }) => group.files.length === 0)) {
      notes.push(
        'A plain test command does not tell which code the changed tests run. To judge that code, name its paths.',
      );
    }
    const ran = await sitesRunBy(project, scope.changedTests, survey.baselines);
    for (const mutant of [...findings.targets.values()].flatMap(({ mutants }) => mutants)) {
      if (!findings.inScope.has(mutant) && mutant.ignored === undefined && ran.has(survey.siteOf(mutant)))
        findings.viaTests.add(mutant);
    }
    await judge(job, engine);
  } finally {
    notes.unshift(...(engine?.notes ?? []));
    await engine?.close();
    await copies.close();
  }
}

/** Instruments whatever the changed tests may run. The unmutated run then shows what they do run. */
async function widenToTests(job: Job, candidates: string[], copies: Copies, workers: number): Promise<void> {
  const { project, scope, subjects, suites, signal, findings } = job;
  const tests = scope.changedTests.map(({ file }) => file);
  const { fast: suite } = suites;
  const isWorthAsking = !isUnsure(suite) && !isQuickToInstrument(project, candidates);
  const loaded = isWorthAsking ? await inputsOf(tests, { suite, copies, workers, signal }) : 'unknown';
  const widened = await widen(
    project,
    subjects,
    loaded === 'unknown' ? candidates : candidates.filter((file) => loaded.has(file)),
  );
  const ids = new Set([...findings.inScope].map(({ id }) => id));
  findings.inScope = new Set(widened.flatMap(({ mutants }) => mutants).filter(({ id }) => ids.has(id)));
  findings.targets = await instrumentAll(widened);
}

async function judge({ options, findings }: Job, engine: Engine): Promise<void> {
  const { maxMutants = Infinity, onProgress } = options;
  const { inScope, viaTests, verdicts } = findings;
  const wanted = [...inScope].filter(({ ignored }) => ignored === undefined);
  const first = evenSample(wanted, maxMutants);
  const chosen = new Set([...first, ...evenSample([...viaTests], maxMutants - first.length)]);
  for (const mutant of [...wanted, ...viaTests]) {
    if (!chosen.has(mutant)) verdicts.set(mutant, { status: 'Ignored', reason: `over --max-mutants ${maxMutants}` });
  }

  const skipped = verdicts.size;
  const survivors = new Set<Mutant>();
  await engine.judge([...chosen], (mutant, verdict) => {
    verdicts.set(mutant, verdict);
    if (verdict.status === 'Survived') survivors.add(mutant);
    onProgress?.({ kind: 'count', done: verdicts.size - skipped, total: chosen.size, flagged: survivors.size });
  });
}
