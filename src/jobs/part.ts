/** The share of a `check` that one package's tests judge. */

import { availableParallelism } from 'node:os';
import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Project, ScopedFile } from '../core/project.ts';
import { isUnsure } from '../core/run.ts';
import type { Copies, Suites } from '../core/runner.ts';
import { Engine } from '../engine/engine.ts';
import { inputsOf } from '../engine/inputs.ts';
import { instrumentAll, type Target, type Targets } from '../engine/target.ts';
import type { Findings } from './file-results.ts';
import type { CheckOptions } from './options.ts';
import type { Recollection } from './remembering.ts';
import { isQuickToInstrument, sitesRunBy, widen } from './via-tests.ts';

export interface Job {
  project: Project;
  options: CheckOptions;
  signal: AbortSignal;
  /** These fill up as the job goes, so that one that is stopped still has something to show. */
  findings: Findings;
  notes: string[];
  /** Absent when the cache is off. */
  recollection?: Recollection;
}

interface Share {
  suites: Suites;
  copies: Copies;
  targets: Target[];
  changedTests: ScopedFile[];
}

export class Part {
  readonly suites: Suites;
  readonly #job: Job;
  readonly #share: Share;
  readonly #workers: number;
  #targets: Targets;
  #engine: Engine | undefined;

  constructor(job: Job, share: Share) {
    this.suites = share.suites;
    this.#job = job;
    this.#share = share;
    this.#workers = job.options.workers ?? job.project.config.workers ?? availableParallelism();
    this.#targets = new Map(share.targets.map((target) => [target.source.file, target]));
  }

  /** Runs the tests unmutated. `candidates` are the files that its changed tests may run. */
  async survey(candidates: string[] | undefined): Promise<void> {
    const { project, options, signal, findings, notes, recollection } = this.#job;
    const { suites, copies, changedTests } = this.#share;
    if (candidates) await this.#widenTo(candidates);
    const targets = this.#targets;
    this.#engine = new Engine({
      suites,
      copies,
      targets,
      workers: this.#workers,
      isolated: project.config.isolated,
      signal,
      remembering: recollection?.of(suites),
      onProgress: options.onProgress,
    });
    const survey = await this.#engine.survey(new Set(changedTests.map(({ file }) => file)));
    for (const file of targets.keys()) findings.surveys.set(file, survey);
    if (changedTests.length === 0) return;

    if (survey.baselines.some(({ group }) => group.files.length === 0)) {
      notes.push(
        'A plain test command does not tell which code the changed tests run. To judge that code, name its paths.',
      );
    }
    const ran = await sitesRunBy(project, changedTests, survey.baselines, options.python);
    for (const mutant of [...targets.values()].flatMap(({ mutants }) => mutants)) {
      const isOutOfScope = !findings.inScope.has(mutant) && mutant.ignored === undefined;
      if (isOutOfScope && ran.has(survey.siteOf(mutant))) findings.viaTests.add(mutant);
    }
  }

  /** Ends its processes until they are needed again, so that they hold no port that another part's tests use. */
  async rest(): Promise<void> {
    await this.#engine?.rest();
  }

  /** Takes those of the mutants that are its own. */
  async judge(mutants: Mutant[], onVerdict: (mutant: Mutant, verdict: Verdict) => void): Promise<void> {
    await this.#engine!.judge(
      mutants.filter(({ file }) => this.#targets.has(file)),
      onVerdict,
    );
  }

  async close(): Promise<void> {
    const engine = this.#engine;
    this.#engine = undefined;
    this.#job.notes.unshift(...(engine?.notes ?? []));
    this.#job.findings.setAside.push(...(engine?.setAside ?? []));
    this.#job.findings.recalled += engine?.recalled ?? 0;
    await engine?.close();
  }

  /** Instruments whatever the changed tests may run. The unmutated run then shows what they do run. */
  async #widenTo(candidates: string[]): Promise<void> {
    const { project, options, signal, findings } = this.#job;
    const { suites, copies, targets, changedTests } = this.#share;
    const tests = changedTests.map(({ file }) => file);
    const { fast: suite } = suites;
    const isWorthAsking = !isUnsure(suite) && !suite.startsClean && !isQuickToInstrument(project, candidates);
    const loaded = isWorthAsking ? await inputsOf(tests, { suite, copies, workers: this.#workers, signal }) : 'unknown';
    const files = loaded === 'unknown' ? candidates : candidates.filter((file) => loaded.has(file));
    const widened = await widen(project, targets, files, options.python);

    const narrow = targets.flatMap(({ mutants }) => mutants);
    const ids = new Set(narrow.map(({ id }) => id));
    for (const mutant of narrow) findings.inScope.delete(mutant);
    for (const mutant of widened.flatMap(({ mutants }) => mutants))
      if (ids.has(mutant.id)) findings.inScope.add(mutant);
    this.#targets = await instrumentAll(widened);
    for (const [file, target] of this.#targets) findings.targets.set(file, target);
  }
}
