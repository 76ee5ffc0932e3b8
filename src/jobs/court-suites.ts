/** The commands of a trial: the plain one, which has to take in new files, and those that run a proposed file alone. */

import { join, relative, resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Project, ScriptStep, TestScript } from '../core/project.ts';
import type { TestChoice } from '../core/result.ts';
import { isUnsure } from '../core/run.ts';
import type { Suite, Suites } from '../core/runner.ts';
import { pythonTestsOf } from '../project/python/index.ts';
import { testScriptIn } from '../project/test-script.ts';
import { detectSuites, type DetectedSuites } from '../runners/index.ts';
import { pythonSuites } from '../runners/python/suites.ts';
import type { Premises } from '../trial/lane.ts';

type Alone = Pick<Premises, 'suites' | 'namesFiles'>;

export class CourtSuites {
  /** Where that is known. */
  readonly runner: string | undefined;
  readonly script: TestScript | undefined;
  readonly whole: Suite;
  readonly #project: Project;
  readonly #choice: TestChoice;
  readonly #suites: Suites;
  /** The step of the script that the suites run, when nothing has to be built for it. */
  readonly #step: ScriptStep | undefined;

  /** `suites` are as `check` arranged the `detected` ones. */
  constructor(project: Project, choice: TestChoice, suites: Suites, detected: DetectedSuites) {
    this.#project = project;
    this.#choice = choice;
    this.#suites = suites;
    this.runner = runnerOf(suites);
    this.script = suites.python || choice.testCommand ? undefined : testScriptIn(join(project.root, suites.dir));
    const isBare = suites === (detected.staging?.bare ?? detected);
    const step = isBare ? this.script?.tests.find((one) => this.#isRunBySuites(one)) : undefined;
    this.#step = step;
    // Its wildcards were expanded when the new files were not there. After a build, a shell does that anyway.
    const isStale = step !== undefined && this.#hasWildcards && !detected.staging;
    this.whole = (isStale ? this.#detect(forShell(step)) : detected).reference;
  }

  alone(files: string[]): Alone {
    const { root } = this.#project;
    const { dir, python, command, fast } = this.#suites;
    const { runner } = this;
    const paths = files.map((file) => join(root, file));
    if (python && runner && command.startsWith('python ') && !this.#choice.testCommand) {
      const pkg = { dir: join(root, dir), root, interpreter: python };
      const narrowing = { paths, onlyReference: isUnsure(fast) };
      return { suites: pythonSuites(this.#project, pkg, pythonTestsOf(pkg, runner), narrowing), namesFiles: true };
    }
    const takesFilters = runner === 'vitest' || runner === 'jest';
    const reference = this.#step && takesFilters ? this.#detect(this.#step, paths).reference : this.whole;
    return { suites: { fast: this.#fastFor(files), reference }, namesFiles: false };
  }

  #fastFor(files: string[]): Suites['fast'] {
    const { dir, fast } = this.#suites;
    const words = this.#hasWildcards ? files.map((file) => relative(dir, file)) : [];
    if (words.length === 0 || isUnsure(fast)) return fast;
    if (!this.#step?.argv) return { unsure: 'its command cannot be given more words' };
    const { argv } = this.#step;
    return this.#detect({ ...this.#step, argv: [...argv, ...words.filter((word) => !argv.includes(word))] }).fast;
  }

  get #hasWildcards(): boolean {
    return this.#step?.globs !== undefined && !this.#choice.tests?.length;
  }

  #detect(step: ScriptStep, tests = this.#choice.tests?.map((path) => resolve(this.#project.cwd, path))): Suites {
    const script = { ...this.script!, before: [], tests: [step] };
    return detectSuites(this.#project, script, { runner: this.#choice.runner, tests })[0]!;
  }

  /** The config may have put another command in the script's place. */
  #isRunBySuites(step: ScriptStep): boolean {
    try {
      return this.#detect(step).command === this.#suites.command;
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  }
}

/** Only in TAP can the failures of node:test be read. */
function forShell(step: ScriptStep): ScriptStep {
  const hasReporter = step.command.includes('--test-reporter');
  const command = hasReporter ? step.command : step.command.replace(/ --test(?= )/, '$& --test-reporter=tap');
  return { ...step, command, argv: undefined };
}

function runnerOf({ fast, command }: Suites): string | undefined {
  if (!isUnsure(fast)) return fast.runner;
  if (/\bmanage\.py test\b/.test(command)) return 'django';
  const named = /\b(vitest|jest|mocha|pytest|unittest)\b/.exec(command)?.[1];
  return named ?? (/ --test\b/.test(command) ? 'node' : undefined);
}
