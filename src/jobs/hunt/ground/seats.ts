/** Gives each target of a hunt its suite, and finds the mutants that the suite misses, where it can judge any. */

import { join, resolve } from 'node:path';
import { ExitCode, UserError } from '../../../core/errors.ts';
import { once } from '../../../core/once.ts';
import type { Project } from '../../../core/project.ts';
import { PLAIN } from '../../../core/run.ts';
import type { Suites } from '../../../core/runner.ts';
import { evenSample } from '../../../core/sample.ts';
import { Survey } from '../../../engine/survey.ts';
import { instrumentAll, type Subject } from '../../../engine/target.ts';
import type { Target } from '../../../hunt/target.ts';
import { languages } from '../../../languages/index.ts';
import { chooseFound, chooseNamed } from '../../../project/selection.ts';
import type { DetectedSuites } from '../../../runners/index.ts';
import { NO_MUTANT } from '../../../trial/trial.ts';
import { arrange, outputsOf } from '../../arrangements.ts';
import { examine, findingsFor } from '../../check.ts';
import type { Findings, Surveyed } from '../../file-results.ts';
import type { Seat, Sitting } from '../../sitting.ts';
import { sourceOf, subjectOf } from '../../subjects.ts';
import type { Workshop } from '../../workshop.ts';
import { SuiteChooser } from './suites.ts';
import { limitsOf, type HuntOptions } from '../options.ts';

interface Means {
  project: Project;
  options: HuntOptions;
  workshop: Workshop;
  signal: AbortSignal;
}

/** The files whose new tests one suite would run. */
interface Group {
  suites: DetectedSuites;
  files: string[];
  /** Of those files, the ones to mutate. */
  subjects: Subject[];
  state: 'sound' | 'empty' | 'red';
}

export class Seating {
  readonly notes: string[] = [];
  /** Why a test that passes there is not delivered. */
  readonly unprovable = new Map<Suites, string>();
  readonly #means: Means;
  readonly #seats = new Map<Suites, Seat>();

  constructor(means: Means) {
    this.#means = means;
  }

  async of(targets: Target[]): Promise<{ findings: Findings; seats: Map<Target, Seat | UserError> }> {
    const { project, options, workshop } = this.#means;
    const chooser = new SuiteChooser(project, workshop.parts, this.notes);
    const byFile = new Map<string, Seat | UserError>();
    const groups = new Map<DetectedSuites, Group>();
    const subjects = options.mutation === false ? [] : await this.#subjectsOf(targets);
    for (const file of new Set(targets.map((target) => target.file))) {
      const choice = await chooser.of(file);
      if (choice instanceof UserError) byFile.set(file, choice);
      else {
        const { suites, isLent } = choice;
        const group = once(groups, suites, (): Group => ({
          suites,
          files: [],
          subjects: [],
          state: isLent ? 'empty' : 'sound',
        }));
        group.files.push(file);
        group.subjects.push(...subjects.filter(({ source }) => source.file === file));
      }
    }

    const findings = await this.#examine([...groups.values()]);
    const surveyedOf = (file: string): Surveyed | undefined => {
      const { made = [] } = findings.surveys.get(file) ?? {};
      const mutants = findings.targets.get(file)?.mutants.filter(({ ignored }) => ignored === undefined) ?? [];
      return made.find(({ survey }) => mutants.some((mutant) => survey.runs(mutant))) ?? made[0];
    };
    const unsurveyed = [...groups.values()].filter(({ files }) => !files.some(surveyedOf));
    if (unsurveyed.length > 0) {
      const needed = [...groups.values()].flatMap(({ files, suites }) => [...files, ...outputsOf(suites)]);
      await (await workshop.copies).read(needed);
    }
    for (const group of groups.values()) {
      const usual = group.files.map(surveyedOf).find(Boolean) ?? (await this.#standIn(group, findings));
      for (const file of group.files) {
        const surveyed = surveyedOf(file) ?? usual;
        byFile.set(
          file,
          once(this.#seats, surveyed.suites, () => ({ surveyed, file })),
        );
      }
    }
    return { findings, seats: new Map(targets.map((target) => [target, byFile.get(target.file)!])) };
  }

  /** A model's test is proved beside the suite under that policy, so the suite has to be green there too. */
  async checkUnderStrict(sitting: Sitting): Promise<void> {
    for (const [suites, seat] of this.#seats) {
      if (this.unprovable.has(suites)) continue;
      const refusal = await refusalOf((await sitting.venueOf(seat)).requireGreenWhenStrict(PLAIN));
      if (refusal instanceof UserError) this.giveUp(suites, refusal);
    }
  }

  /** On delivering tests beside a suite that is red. */
  giveUp(suites: Suites, refusal: UserError): void {
    this.#noteRed(suites, refusal);
    this.unprovable.set(suites, RED);
  }

  /** What `check` leaves out is hunted all the same, but not mutated. */
  async #subjectsOf(targets: Target[]): Promise<Subject[]> {
    const { project, options } = this.#means;
    const files = [...new Set(targets.map(({ file }) => file))];
    const subjects: Subject[] = [];
    const named = options.paths?.map((path) => resolve(project.cwd, path.replace(/:[\d-]+$/, '')));
    for (const [file, found] of await chooseFound(project, { files, top: project.root }, languages)) {
      const choice = named?.includes(join(project.root, file)) ? chooseNamed(project, file, languages) : found;
      const lines = targets.filter((one) => one.file === file).flatMap((one) => one.lines);
      const sorted = lines.toSorted((a, b) => a.first - b.first);
      if (choice.kind === 'source') subjects.push(await subjectOf(project, { file, lines: sorted }, options.python));
      else if ('reason' in choice)
        this.notes.push(`${file} is not mutated (${choice.reason}), so no passing test is delivered for it.`);
    }
    return subjects.filter(({ mutants }) => mutants.some(({ ignored }) => ignored === undefined));
  }

  /** One suite that cannot judge ends a whole `check`, so then each is asked alone, and the rest go on without it. */
  async #examine(groups: Group[]): Promise<Findings> {
    const asked = groups.filter(({ state, subjects }) => state === 'sound' && subjects.length > 0);
    const found = asked.length > 0 ? await refusalOf(this.#check(asked, true)) : await findingsFor([]);
    if (!(found instanceof UserError)) return found;
    const alone = new Map<Group, unknown>();
    for (const group of asked)
      alone.set(group, asked.length > 1 ? await refusalOf(this.#check([group], false)) : found);
    const refused = asked.filter((group) => alone.get(group) instanceof UserError);
    for (const group of refused.length > 0 ? refused : asked) {
      const refusal = refused.length > 0 ? (alone.get(group) as UserError) : found;
      group.state = refusal.problem.kind === 'no-tests' ? 'empty' : 'red';
      if (group.state === 'red') this.#noteRed(group.suites, refusal);
    }
    return this.#examine(groups);
  }

  async #check(groups: Group[], judges: boolean): Promise<Findings> {
    const { project, options, workshop, signal } = this.#means;
    const scope = { description: 'the hunted units', sources: [], changedTests: [], skipped: [] };
    const found = { scope, subjects: groups.flatMap(({ subjects }) => subjects), staleWaivers: [] };
    const maxMutants = judges ? limitsOf(options).maxMutants : 0;
    const terms = { ...options, maxMutants, witness: false, placebos: false, signal, maxTime: undefined };
    const { result, findings } = await examine(project, terms, workshop, () => Promise.resolve(found));
    signal.throwIfAborted();
    if (judges) this.notes.push(...result.notes);
    const { length } = result.setAside;
    if (judges && length > 0)
      this.notes.push(
        `New tests are proved without ${length} of the project's own, which fail or vary. \`testbite check\` names them.`,
      );
    return findings;
  }

  /** For a suite of which no run has told. One with no test misses every mutant. */
  async #standIn(group: Group, findings: Findings): Promise<Surveyed> {
    const { maxMutants } = limitsOf(this.#means.options);
    const surveyed = { suites: await this.#arranged(group), survey: new Survey(findings.targets, []) };
    if (group.state === 'red' || group.subjects.length === 0) {
      this.unprovable.set(surveyed.suites, group.state === 'red' ? RED : NO_MUTANT);
      return surveyed;
    }
    const fresh = group.subjects.filter(({ source }) => !findings.targets.has(source.file));
    const firstSite = Math.max(0, ...[...findings.targets.values()].map(({ instrumented }) => instrumented.nextSite));
    for (const [file, target] of await instrumentAll(fresh, firstSite)) findings.targets.set(file, target);
    for (const { source } of group.subjects) findings.surveys.set(source.file, { made: [surveyed], missing: 0 });
    const mutants = fresh.flatMap((subject) => subject.mutants).filter(({ ignored }) => ignored === undefined);
    for (const mutant of evenSample(mutants, maxMutants)) {
      findings.inScope.add(mutant);
      findings.verdicts.set(mutant, { status: 'NoCoverage', judgedBy: 'none' });
    }
    return surveyed;
  }

  /** Only a run of the steps before the tests tells which of them a new test needs. */
  async #arranged({ suites, files }: Group): Promise<Suites> {
    const { project, options, workshop, signal } = this.#means;
    if (!suites.staging || options.dryRun) return suites.staging?.bare ?? suites;
    const sources = await Promise.all(files.map((file) => sourceOf(project, file, options.python)));
    const texts = new Map(sources.map(({ file, text }) => [file, text]));
    const found = await refusalOf(arrange(suites, texts, { copies: await workshop.copies, signal }));
    return found instanceof UserError ? suites.staging.bare : found.at(-1)!.suites;
  }

  #noteRed({ command, dir }: Suites, { problem: { cause, remedy } }: UserError): void {
    this.notes.push(
      `No passing test is delivered for \`${command}\`${dir && ` in ${dir}`}, since none can be proved beside that suite. ${cause}\n${remedy}`,
    );
  }
}

const RED = 'it passes, but cannot be proved beside a suite that is red';

/** Bad usage still ends the job. */
async function refusalOf<T>(work: Promise<T>): Promise<T | UserError> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof UserError && error.problem.exitCode === ExitCode.CannotJudge) return error;
    throw error;
  }
}
