/** Sets up the trial for one suite of a finished `check`: where its proposed tests run alone, and where all run. */

import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Mutant, Status } from '../core/mutant.ts';
import type { Project, ScriptStep, TestScript } from '../core/project.ts';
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
  const { project, findings, workshop, signal, onProgress } = setting;
  const copies: Copies = await workshop.copies;
  const detected = await detectedAs(workshop, suites, file);
  const script = suites.python ? undefined : scriptOf(setting, suites);
  const common = {
    copies,
    signal,
    setAside: survey.baselines.flatMap(({ setAside }) => setAside),
    suiteMs: survey.baselines.reduce((ms, { durationMs }) => ms + durationMs, 0),
  };
  const again = (change: (step: ScriptStep) => ScriptStep, tests?: string[]): Suites | undefined => {
    if (!script || detected.staging || script.tests.length > 1) return undefined;
    const choice = { runner: setting.choice.runner, tests };
    return detectSuites(project, { ...script, tests: script.tests.map(change) }, choice)[0];
  };
  // Wildcards were expanded when the new files were not there. Steps that build may have to build those too.
  const hasWildcards = script?.tests.some(({ globs }) => globs !== undefined) ?? false;
  const whole = (hasWildcards && again((step) => ({ ...step, argv: undefined }))) || detected;
  const inspections = script ? inspectionsOf(project.root, suites.dir, script) : [];
  const plain = new PlainCommand({ ...common, suite: whole.reference, dir: suites.dir, inspections });
  const runner = runnerOf(suites);

  const alone = (files: string[]): { suites: Pick<Suites, 'fast' | 'reference'>; namesFiles: boolean } => {
    const paths = files.map((one) => join(project.root, one));
    if (suites.python && runner && !setting.choice.testCommand) {
      const pkg = { dir: join(project.root, suites.dir), root: project.root, interpreter: suites.python };
      const onlyReference = isUnsure(suites.fast);
      return {
        suites: pythonSuites(project, pkg, pythonTestsOf(pkg, runner), { paths, onlyReference }),
        namesFiles: true,
      };
    }
    const listing = hasWildcards ? again((step) => ({ ...step, argv: [...step.argv!, ...paths.map(inDir)] })) : suites;
    const filtered = runner === 'vitest' || runner === 'jest' ? again((step) => step, paths) : undefined;
    return { suites: { fast: (listing ?? suites).fast, reference: (filtered ?? whole).reference }, namesFiles: false };
  };
  const inDir = (path: string): string => path.slice(join(project.root, suites.dir).length + 1);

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
      const bench = new Bench({ ...common, ...alone(files), files, root: project.root });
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

/** Nothing when the user has put another command in its place, or chosen some of its tests. */
function scriptOf({ project, choice }: Setting, { dir }: Suites): TestScript | undefined {
  return choice.testCommand !== undefined || choice.tests?.length ? undefined : testScriptIn(join(project.root, dir));
}

function runnerOf({ fast, command }: Suites): string | undefined {
  if (!isUnsure(fast)) return fast.runner;
  if (/\bmanage\.py test\b/.test(command)) return 'django';
  return (
    /\b(vitest|jest|mocha|pytest|unittest)\b/.exec(command)?.[1] ?? (/ --test\b/.test(command) ? 'node' : undefined)
  );
}
