/** Sets up the trial for one suite of a finished `check`: where its proposed tests run alone, and where all run. */

import { join, relative } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Mutant, Status } from '../core/mutant.ts';
import type { Project, ScriptStep } from '../core/project.ts';
import type { Progress, TestChoice } from '../core/result.ts';
import { isUnsure } from '../core/run.ts';
import type { Copies, Suites } from '../core/runner.ts';
import { pythonTestsOf } from '../project/python/index.ts';
import { testScriptIn } from '../project/test-script.ts';
import { detectSuites, type DetectedSuites } from '../runners/index.ts';
import { pythonSuites } from '../runners/python/suites.ts';
import { Bench } from '../trial/bench.ts';
import { inspectionsOf } from '../trial/inspections.ts';
import { PlainCommand } from '../trial/plain-command.ts';
import type { Court } from '../trial/trial.ts';
import type { Findings, Surveyed } from './file-results.ts';
import { Legs } from './legs.ts';
import type { Workshop } from './workshop.ts';

export interface Setting {
  project: Project;
  findings: Findings;
  workshop: Workshop;
  choice: TestChoice;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Venue {
  /** Its runner's name, where that is known. */
  runner: string | undefined;
  plain: PlainCommand;
  /** For proposals that stand in these files. It leaves out the mutants that are `killed` by now. */
  court(files: string[], killed: ReadonlySet<Mutant>): Court;
  close(): Promise<void>;
}

/** `file` is any source file that the suite judges. */
export async function openVenue(setting: Setting, { suites, survey }: Surveyed, file: string): Promise<Venue> {
  const { project, findings, workshop, choice, signal, onProgress } = setting;
  const copies: Copies = await workshop.copies;
  const detected = await detectedAs(workshop, suites, file);
  const script = suites.python || choice.testCommand ? undefined : testScriptIn(join(project.root, suites.dir));
  const common = {
    root: project.root,
    copies,
    signal,
    setAside: survey.baselines.flatMap(({ setAside }) => setAside),
    suiteMs: survey.baselines.reduce((ms, { durationMs }) => ms + durationMs, 0),
  };
  const runner = runnerOf(suites);
  const detect = (step: ScriptStep, tests?: string[]): Suites =>
    detectSuites(project, { ...script!, tests: [step] }, { runner: choice.runner, tests })[0]!;
  // Steps that build leave wildcards to the shell as it is, and may have to build the new files too.
  const step = detected.staging ? undefined : script?.tests.find((one) => isStepOf(detected, () => detect(one)));
  // Wildcards were expanded when the new files were not there.
  const whole = step?.globs === undefined ? detected : detect(forShell(step));
  const inspections = script ? inspectionsOf(project.root, suites.dir, script) : [];
  const plain = new PlainCommand({ ...common, suite: whole.reference, dir: suites.dir, inspections });

  const alone = (files: string[]): { suites: Pick<Suites, 'fast' | 'reference'>; namesFiles: boolean } => {
    const paths = files.map((one) => join(project.root, one));
    if (suites.python && runner && suites.command.startsWith('python ') && !choice.testCommand) {
      const pkg = { dir: join(project.root, suites.dir), root: project.root, interpreter: suites.python };
      const onlyReference = isUnsure(suites.fast);
      return {
        suites: pythonSuites(project, pkg, pythonTestsOf(pkg, runner), { paths, onlyReference }),
        namesFiles: true,
      };
    }
    const words = files.map((one) => relative(suites.dir, one));
    const { fast } =
      step?.globs === undefined ? suites : detect({ ...step, argv: [...new Set([...step.argv!, ...words])] });
    const { reference } = step && (runner === 'vitest' || runner === 'jest') ? detect(step, paths) : whole;
    return { suites: { fast, reference }, namesFiles: false };
  };

  const benches: Bench[] = [];
  const having = (...statuses: Status[]): Mutant[] =>
    [...findings.inScope, ...findings.viaTests].filter(
      (mutant) =>
        statuses.includes(findings.verdicts.get(mutant)?.status ?? 'Pending') &&
        findings.surveys.get(mutant.file)?.made.some((made) => made.suites === suites),
    );
  return {
    runner,
    plain,
    court(files, killed) {
      const bench = new Bench({ ...common, ...alone(files), files });
      benches.push(bench);
      const undetected = having('Survived', 'NoCoverage');
      const missed = undetected.filter((mutant) => !killed.has(mutant));
      const caught = [...undetected.filter((mutant) => killed.has(mutant)), ...having('Killed')];
      const own = new Set([...missed, ...caught].map((mutant) => mutant.file));
      const targets = new Map([...findings.targets].filter(([name]) => own.has(name)));
      return { bench, plain, targets, missed, caught, onProgress };
    },
    async close() {
      await Promise.all([plain, ...benches].map((one) => one.close()));
    },
  };
}

/** The suites before `check` arranged them, whose command has every step. */
async function detectedAs({ parts }: Workshop, suites: Suites, file: string): Promise<DetectedSuites> {
  const all = new Legs().of(await parts.of(file)).flatMap((leg) => (leg.suites instanceof UserError ? [] : leg.suites));
  return all.find((one) => one === suites) ?? all.find(({ staging, dir }) => staging && dir === suites.dir) ?? suites;
}

/** A flag or the config may have put another command in the script's place. */
function isStepOf({ command }: Suites, detect: () => Suites): boolean {
  try {
    return detect().command === command;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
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
  return (
    /\b(vitest|jest|mocha|pytest|unittest)\b/.exec(command)?.[1] ?? (/ --test\b/.test(command) ? 'node' : undefined)
  );
}
