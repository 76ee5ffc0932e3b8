/** `check`: mutates the scope, and asks whether the tests notice. */

import { availableParallelism } from 'node:os';
import { openCopies } from '../copy/copies.ts';
import type { Mutant } from '../core/mutant.ts';
import type { Project, Scope } from '../core/project.ts';
import type { CheckResult, TestChoice } from '../core/result.ts';
import { isUnsure } from '../core/run.ts';
import type { Copies, Suites } from '../core/runner.ts';
import { Engine } from '../engine/engine.ts';
import { inputsOf } from '../engine/inputs.ts';
import { instrumentAll, type Subject } from '../engine/target.ts';
import { fileResults, type Findings, fromCwd } from './file-results.ts';
import type { CheckOptions } from './options.ts';
import { evenSample } from './sample.ts';
import { findSubjects } from './subjects.ts';
import { chooseTests, type Stopper, stopperFor, suitesFor } from './testing.ts';
import { isQuickToInstrument, projectSources, sitesRunBy, widen } from './via-tests.ts';

interface Request {
  project: Project;
  options: CheckOptions;
  scope: Scope;
  subjects: Subject[];
  stopper: Stopper;
}

interface Stage {
  suites: Suites;
  copies: Copies;
}

interface Job extends Request, Stage {
  signal: AbortSignal;
  /** These fill up as the job goes, so that one that is stopped still has something to show. */
  findings: Findings;
  notes: string[];
}

export async function check(project: Project, options: CheckOptions): Promise<CheckResult> {
  const started = performance.now();
  const stopper = stopperFor(options);
  const testChoice = chooseTests(project, options);
  const stage = await setStage(project, testChoice).catch((error: unknown) => ({ error }));
  try {
    const result = await judgeSubjects({ project, options, stopper, ...(await findSubjects(project, options)) }, stage);
    return { ...result, testChoice, durationMs: performance.now() - started };
  } finally {
    if ('copies' in stage) await stage.copies.close();
  }
}

/** The runner starts up while the scope is being found and parsed. */
async function setStage(project: Project, choice: TestChoice): Promise<Stage> {
  const suites = suitesFor(project, choice);
  const copies = await openCopies(project);
  if (!isUnsure(suites.fast)) suites.fast.warmUp?.(copies);
  return { suites, copies };
}

/** A fault in setting the stage matters only once there is something to run. */
async function judgeSubjects(
  request: Request,
  stage: Stage | { error: unknown },
): Promise<Omit<CheckResult, 'testChoice' | 'durationMs'>> {
  const { project, scope, subjects, stopper } = request;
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
    if ('error' in stage) throw stage.error;
    await run({ ...request, ...stage, signal: stopper.signal, findings, notes });
  });

  const isEmpty = !hasCode && !stopped && findings.inScope.size + findings.viaTests.size === 0;
  return {
    scope: scope.description,
    emptyBecause: isEmpty ? whyEmpty(scope) : undefined,
    files: isEmpty ? [] : await fileResults(project, findings),
    skipped: scope.skipped.map(({ file, reason }) => ({ file: fromCwd(project, file), reason })),
    notes,
    stopped,
  };
}

function whyEmpty({ emptyBecause, description, changedTests }: Scope): string {
  if (changedTests.length > 0)
    return `In ${description}, only tests changed, and no code that they run was found to mutate.`;
  return emptyBecause ?? `There is nothing to mutate in ${description}: those lines hold no code that runs.`;
}

async function run(job: Job): Promise<void> {
  const { project, options, scope, subjects, suites, copies, signal, findings, notes } = job;
  const followsTests = scope.changedTests.length > 0 && !isUnsure(suites.fast);
  const candidates = followsTests ? await projectSources(project) : [];
  await copies.read([...subjects.map(({ source }) => source.file), ...candidates]);
  const workers = options.workers ?? project.config.workers ?? availableParallelism();
  let engine: Engine | undefined;
  try {
    if (followsTests) await widenToTests(job, candidates, workers);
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
  }
}

/** Instruments whatever the changed tests may run. The unmutated run then shows what they do run. */
async function widenToTests(job: Job, candidates: string[], workers: number): Promise<void> {
  const { project, scope, subjects, suites, copies, signal, findings } = job;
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
