/** Asks each package's runner whether it has a fast path, by running the tests unmutated in a private copy, as `check` does. */

import { UserError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import type { SetAside } from '../../core/run.ts';
import type { Copies } from '../../core/runner.ts';
import { Engine } from '../../engine/engine.ts';
import { settingsOf } from '../../project/config.ts';
import type { DetectedSuites } from '../../runners/index.ts';
import { arrange, outputsOf } from '../arrangements.ts';
import { type Detected, runnerOf, saysNoTests } from '../detection.ts';
import type { JobOptions } from '../options.ts';
import { sourceOf } from '../subjects.ts';
import { stopperFor } from '../testing.ts';
import { foreseen, MORE_TIME, slow, warm } from './fast-path.ts';
import { type Diagnosed, diagnosed, ok, type PackageDiagnosis } from './result.ts';

type Answer = Pick<PackageDiagnosis, 'tests' | 'fastPath'>;

/** In seconds. A package may take this much, or more if its share of the time that is left is larger. */
const LEAST_SHARE = 10;

export async function diagnosePackages(
  project: Project,
  detected: Detected[],
  copies: Copies | undefined,
  options: JobOptions & { maxTime: number },
): Promise<PackageDiagnosis[]> {
  const deadline = performance.now() + options.maxTime * 1000;
  await copies?.read(
    detected.flatMap(({ suites, sample }) =>
      suites instanceof UserError || sample === undefined ? [] : [sample, ...outputsOf(suites)],
    ),
  );
  const found: PackageDiagnosis[] = [];
  for (const [at, one] of detected.entries()) {
    const { pkg, language, suites } = one;
    const place = { dir: pkg.dir || '.', name: pkg.name, language };
    if (suites instanceof UserError) {
      found.push({ ...place, tests: refusal(suites) });
      continue;
    }
    options.onProgress?.({ kind: 'stage', title: `Running the tests of ${pkg.dir || 'the project'}` });
    const left = (deadline - performance.now()) / 1000;
    const maxTime = Math.min(left, Math.max(LEAST_SHARE, left / (detected.length - at)));
    const before = detected[at - 1]?.suites;
    const isRerun = before !== undefined && !(before instanceof UserError) && before.isRepeated;
    const extent = isRerun ? 'for each mutant that survives its first step' : 'for each mutant';
    const answer = await ask(project, { ...one, suites, extent }, copies, { ...options, maxTime });
    const { path, version } = suites.python ?? { path: process.execPath, version: process.versions.node };
    const runner = runnerOf(suites);
    found.push({ ...place, runner, testCommand: suites.command, interpreter: { path, version }, ...answer });
  }
  return found;
}

async function ask(
  project: Project,
  { pkg, suites, sample, extent }: Detected & { suites: DetectedSuites; extent: string },
  copies: Copies | undefined,
  options: JobOptions & { maxTime: number },
): Promise<Answer> {
  if (!copies) return { tests: { status: 'off', detail: 'not run', remedy: 'Mend the error of the project first.' } };
  const stopper = stopperFor(options);
  const { signal } = stopper;
  const first = copies.made;
  let engine: Engine | undefined;
  let answer: Answer | undefined;
  try {
    await stopper.guard(async () => {
      if (options.maxTime <= 0) return;
      const source = sample === undefined ? undefined : await sourceOf(project, sample, options.python);
      const sources = new Map(source ? [[source.file, source.text]] : []);
      const [arranged = { suites }] = await arrange(suites, sources, { copies, signal });
      const isolated = settingsOf(project.config, pkg).isolated ?? project.config.isolated;
      engine = new Engine({ suites: arranged.suites, copies, targets: new Map(), workers: 1, isolated, signal });
      const { baselines } = await engine.survey(new Set());
      const partly = baselines.find(({ unsure }) => unsure !== undefined)?.unsure;
      const fastPath = partly === undefined ? fastPathOf(engine, suites, extent) : slow(partly, 'for some tests');
      answer = { tests: outcomeOf(engine.setAside, suites.command), fastPath };
    });
    return answer ?? { tests: unfinished(options.maxTime > 0), fastPath: fastPathOf(engine, suites, extent) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { tests: refusal(error) };
  } finally {
    await engine?.close();
    copies.discard(Array.from({ length: copies.made - first }, (_, at) => first + at));
  }
}

function fastPathOf(engine: Engine | undefined, suites: DetectedSuites, extent: string): Answer['fastPath'] {
  const { fast, whySlow } = engine?.grounds.surveyor ?? {};
  if (fast?.groups.length) return warm(fast.suite.runner);
  return whySlow === undefined ? foreseen(suites, extent) : slow(whySlow, extent);
}

/** No sign of a fault, since the tests may only be long. */
function unfinished(hasStarted: boolean): Diagnosed {
  if (!hasStarted) return { status: 'warning', detail: 'not run, since no time was left', remedy: MORE_TIME };
  const remedy = `They may only be long: this limit is doctor's own, and does not hold for check. ${MORE_TIME}`;
  return { status: 'warning', detail: 'they did not finish in time', remedy };
}

function outcomeOf(setAside: SetAside[], command: string): Diagnosed {
  if (setAside.length === 0) return ok('they pass in a private copy');
  const names = setAside.map(({ file, name }) => [file, name].filter(Boolean).join(' > ') || command);
  return {
    status: 'warning',
    detail: `some fail or vary with no mutant: ${names.slice(0, 3).join(', ')}${names.length > 3 ? ' and more' : ''}`,
    remedy: `Fix them, or pass --allow-failing to check, which sets them aside. To see them: ${command}`,
  };
}

/** `check` can do without a package that has no tests yet. */
function refusal(error: UserError): Diagnosed {
  return diagnosed(saysNoTests(error) ? 'off' : 'error', error.problem);
}
