/** The share of a `check` that one suite judges. */

import { availableParallelism } from 'node:os';
import { digestOfAll } from '../core/digest.ts';
import { UserError } from '../core/errors.ts';
import type { Mutant, Verdict } from '../core/mutant.ts';
import type { Project, ScopedFile } from '../core/project.ts';
import type { Copies } from '../core/runner.ts';
import { Engine } from '../engine/engine.ts';
import type { Remembering } from '../engine/memory.ts';
import type { Survey } from '../engine/survey.ts';
import type { Target } from '../engine/target.ts';
import { settingsOf } from '../project/config.ts';
import type { DetectedSuites } from '../runners/index.ts';
import { type Arrangement, arrange, likelyArrangement, loadsNoOutput } from './arrangements.ts';
import type { Findings, Surveyed } from './file-results.ts';
import type { PackageTests } from './lineups/package-tests.ts';
import type { CheckOptions } from './options.ts';
import { inquiryFor } from './placebos.ts';
import type { Recollection } from './remembering.ts';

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

export function workersOf({ options, project }: Job): number {
  return options.workers ?? project.config.workers ?? availableParallelism();
}

interface Share {
  tests: PackageTests;
  suites: DetectedSuites;
  copies: Copies;
  targets: Target[];
  changedTests: ScopedFile[];
  /** Called before an engine, or anything else, runs tests. */
  takeTurn: (engine?: Engine) => Promise<void>;
}

interface Sitting extends Arrangement {
  engine?: Engine;
  survey?: Survey;
}

export class Part {
  readonly notes: string[];
  readonly #job: Job;
  readonly #share: Share;
  readonly #remembering: Remembering | undefined;
  #sittings: Sitting[] | undefined;

  constructor(job: Job, share: Share) {
    this.#job = job;
    this.#share = share;
    this.notes = [...(share.suites.notes ?? [])];
    const remembering = job.recollection?.of(share.suites);
    this.#remembering = remembering && { ...remembering, suite: digestOfAll(remembering.suite, share.suites.manner) };
  }

  /** The test files that it has been seen to run. */
  get testFiles(): string[] {
    return (this.#sittings ?? []).flatMap(({ survey }) => survey?.baselines.flatMap(({ group }) => group.files) ?? []);
  }

  /** Runs the tests unmutated, unless they have been. Throws a `UserError` when they cannot judge. */
  async surveyFor(file: string): Promise<Surveyed> {
    const sitting = (await this.#arranged()).find(({ files }) => files.includes(file))!;
    return { suites: sitting.suites, survey: await this.#survey(sitting), remembering: this.#remembering };
  }

  /** The surveys that can tell what its changed tests run, each with its files. A build in between hides that. */
  async surveyChanged(): Promise<{ survey: Survey; files: string[] }[]> {
    const told: { survey: Survey; files: string[] }[] = [];
    let isHidden = this.#share.suites.staging !== undefined && this.#share.targets.length === 0;
    for (const sitting of await this.#arranged()) {
      const survey = sitting.builds ? undefined : await this.#survey(sitting);
      if (survey) told.push({ survey, files: sitting.files });
      isHidden ||= !survey || survey.baselines.some(({ group }) => group.files.length === 0);
    }
    if (isHidden) {
      this.notes.push(
        'A plain test command does not tell which code the changed tests run. To judge that code, name its paths.',
      );
    }
    return told;
  }

  /** Survey for their files first. */
  async judge(mutants: Mutant[], onVerdict: (mutant: Mutant, verdict: Verdict) => void): Promise<void> {
    for (const { files, builds, engine, survey } of await this.#arranged()) {
      const own = mutants.filter(({ file }) => files.includes(file));
      if (!engine || !survey || own.length === 0) continue;
      await this.#share.takeTurn(engine);
      // Mutants that nothing runs are otherwise tried all at once, and a build may reject one that another covers up.
      const apart = builds ? own.filter((mutant) => !survey.runs(mutant)) : [];
      await engine.judge(
        own.filter((mutant) => !apart.includes(mutant)),
        onVerdict,
      );
      for (const mutant of apart) await engine.judge([mutant], onVerdict);
    }
  }

  /** Among the tests that have been surveyed, unless it is closed. */
  async seekPlacebos(): Promise<void> {
    const { tests, takeTurn } = this.#share;
    const { placebos } = this.#job.findings;
    const changedTests = this.#share.changedTests.map(({ file }) => file);
    for (const { engine, survey, suites, files } of this.#sittings ?? []) {
      if (!engine || !survey) continue;
      await takeTurn(engine);
      if (this.#job.options.inquire) {
        await this.#job.options.inquire(engine.grounds);
        continue;
      }
      const found = await engine.placebos(
        inquiryFor(this.#job, { suites, files, changedTests, folder: tests.pkg.path }),
      );
      placebos.tests.push(...found.tests);
      placebos.gaps.push(...found.gaps);
      this.notes.push(
        ...found.gaps.toSorted().map((gap) => `Some placebo tests may have been missed, because ${gap}.`),
      );
    }
  }

  async close(): Promise<void> {
    const { findings } = this.#job;
    for (const sitting of this.#sittings ?? []) {
      const { engine, notes } = sitting;
      if (!engine) continue;
      sitting.engine = undefined;
      this.notes.push(...notes, ...engine.notes);
      findings.setAside.push(...engine.setAside);
      findings.recalled += engine.recalled;
      await engine.close();
    }
  }

  async #arranged(): Promise<Sitting[]> {
    if (this.#sittings) return this.#sittings;
    const { suites, copies, targets } = this.#share;
    const { signal, options } = this.#job;
    const sources = new Map(targets.map(({ source }) => [source.file, source.text]));
    const likely = likelyArrangement(suites, [...sources.keys()], this.#remembering);
    if (likely && (await this.#holds(likely))) return (this.#sittings = [likely]);
    if (suites.staging) {
      options.onProgress?.({ kind: 'stage', title: 'Running what comes before the tests' });
      await this.#share.takeTurn();
    }
    return (this.#sittings = await arrange(suites, sources, { copies, signal, remembering: this.#remembering }));
  }

  async #holds(guess: Sitting): Promise<boolean> {
    let holds = false;
    try {
      holds = loadsNoOutput(this.#share.suites, await this.#survey(guess)) && guess.engine?.setAside.length === 0;
    } catch (error) {
      // They may be red for want of a build.
      if (!(error instanceof UserError)) throw error;
    } finally {
      if (!holds) await guess.engine?.close();
    }
    return holds;
  }

  async #survey(sitting: Sitting): Promise<Survey> {
    if (sitting.survey) return sitting.survey;
    const { project, options, signal } = this.#job;
    const { tests, copies, targets, changedTests, takeTurn } = this.#share;
    const { suites, files, steps } = sitting;
    const remembering = this.#remembering;
    const own = new Set(files);
    sitting.engine = new Engine({
      suites,
      copies,
      targets: new Map(
        targets.filter(({ source }) => own.has(source.file)).map((target) => [target.source.file, target]),
      ),
      expected: this.#job.findings.inScope.size,
      workers: workersOf(this.#job),
      isolated: settingsOf(project.config, tests.pkg).isolated ?? project.config.isolated,
      lesser: this.#job.findings.viaTests,
      signal,
      remembering: remembering && { ...remembering, suite: digestOfAll(remembering.suite, steps) },
      onProgress: options.onProgress,
    });
    await takeTurn(sitting.engine);
    return (sitting.survey = await sitting.engine.survey(new Set(changedTests.map(({ file }) => file))));
  }
}
