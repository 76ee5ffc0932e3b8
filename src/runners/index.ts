/** Works out how a project's tests are run: by the plain command, and by a fast runner where there is one. */

import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { PreparingStep, Project, ScriptStep, TestScript } from '../core/project.ts';
import type { Interpreter } from '../core/python.ts';
import type { TestChoice } from '../core/result.ts';
import { EVERY_FILE, isUnsure, type Unsure } from '../core/run.ts';
import type { Copy, Suite, Suites } from '../core/runner.ts';
import { upwards } from '../project/folders.ts';
import { defaultScript, JAVASCRIPT_RUNNERS, RUNNERS } from './known.ts';
import { withoutOwnThresholds, withoutThresholds } from './lenient.ts';
import type { StagedStep, Staging, Study } from './preparation/facts.ts';
import { Preparation } from './preparation/preparation.ts';
import type { Schedule } from './preparation/schedule.ts';
import { pytestPlugin } from './python/plugin.ts';
import { shellStep } from './reference/step.ts';
import { REFERENCE, referenceSuite } from './reference/suite.ts';
import type { PlainStep } from './runner.ts';

export interface DetectedSuites extends Suites {
  /** Set when steps come before the tests. They all run for each mutant, until `on` gives suites that know better. */
  staging?: Staging & {
    /** With none of the steps. */
    bare: Suites;
    on(schedule: Schedule, found: Study): Suites;
  };
  /** The next suite runs these tests again, among others. */
  isRepeated?: boolean;
  /** What sets its runs apart from others of the same command, such as variables. */
  manner?: unknown;
}

/** A command as the user gave it, for Python files. `dir` and the paths in `tests` are absolute. */
export function commandSuites(
  { root }: Project,
  dir: string,
  { shown, run = shown }: { shown: string; run?: string },
  tests: string[],
  python: Interpreter,
): Suites {
  const paths = tests.map((path) => relative(dir, path) || '.');
  const step = {
    ...shellStep({ command: run, env: pytestPlugin() }, paths),
    shown: shellStep({ command: shown, env: {} }, paths).shown,
  };
  return {
    reference: referenceSuite(relative(root, dir), [], [{ ...step, python }]),
    command: step.shown,
    fast: { unsure: 'it was asked for' },
    dir: relative(root, dir),
    python,
  };
}

/**
 * A mutant is put to the suites in turn. The paths in `choice.tests` are absolute, and `builds` are those of other
 * packages.
 */
export function detectSuites(
  project: Project,
  given: TestScript | undefined,
  choice: TestChoice,
  builds: PreparingStep[] = [],
): DetectedSuites[] {
  const forced = RUNNERS.find(({ name }) => name === choice.runner);
  const chosen = given?.tests.filter((step) => !forced || forced.recognises(step)) ?? [];
  const script = given && chosen.length > 0 ? { ...given, tests: chosen } : defaultScript(project, forced);
  const isOpening = script.tests[0]?.command === script.opening;
  const suitesOf = (tests: ScriptStep[]): DetectedSuites => {
    const before = isOpening && tests.length === 1 ? [] : script.before;
    const steps = [...builds, ...before].map((step) => staged(project, step));
    const manner = [...steps, ...tests].map((step) => ['shown' in step && step.shown, step.env, step.loader]);
    const reading = (own: ScriptStep[]): Reading => ({ project, script: { ...script, tests: own }, choice });
    const bare = suitesFor(reading(tests), { once: [], each: [] });
    if (steps.length === 0) return { ...bare, manner };

    const matching = (words: Study['words']): ScriptStep[] =>
      tests.map((step, at) => (step.globs ? { ...step, argv: words[at] } : step));
    const whole = suitesFor(reading(matching([])), { once: [], each: steps });
    const on = (schedule: Schedule, { words, copy }: Study): Suites =>
      suitesFor(reading(matching(words)), schedule, copy);
    const globs = tests.map((step) => step.globs);
    return { ...whole, manner, staging: { steps, dir: whole.dir, tests: whole.plain, globs, bare, on } };
  };

  const whole = suitesOf(script.tests);
  const notes = notesOn(script, given);
  // A step may need what an earlier one left, unless it is a test runner. None needs a later one.
  const unprepared = script.before.length === 0 ? script.tests : script.tests.slice(0, isOpening ? 1 : 0);
  const alone = script.tests.length > 1 ? unprepared.map((step) => suitesOf([step])) : [];
  const isFast = alone.map((one) => !isUnsure((one.staging?.bare ?? one).fast));
  if (!isFast[0]) return [{ ...whole, notes }];
  const first = { ...alone[0]!, notes };
  return script.tests.every((_, at) => isFast[at])
    ? [first, ...alone.slice(1)]
    : [{ ...first, isRepeated: true }, whole];
}

interface Reading {
  project: Project;
  script: TestScript;
  choice: TestChoice;
}

function suitesFor(
  { project, script, choice }: Reading,
  { once, each }: Pick<Schedule, 'once' | 'each'>,
  prepared?: Copy,
): Suites & { plain: PlainStep[] } {
  const dir = relative(project.root, script.dir);
  const tests = (choice.tests ?? []).map((path) => relative(script.dir, path) || '.');
  const isVerbatim = choice.testCommand !== undefined && !JAVASCRIPT_RUNNERS.includes(choice.runner ?? '');
  const preparation = new Preparation(once, prepared);

  const steps = script.tests.map((step): { plain: PlainStep; fast?: Suite | Unsure } => {
    if (isVerbatim)
      return { plain: { ...shellStep(withoutOwnThresholds(step), tests), shown: shellStep(step, tests).shown } };
    const runner = RUNNERS.find((candidate) => candidate.recognises(step));
    if (!runner) return { plain: shellStep(withoutThresholds(step), tests) };
    const { loader } = step;
    const unseenInputs = once.length > 0 ? [EVERY_FILE] : variableFiles(step).map((file) => join(dir, file));
    const where = { project, dir, tests, loader, unseenInputs, preparation: once.length > 0 ? preparation : undefined };
    const { plain, fast } = runner.detect(step, where);
    return { plain: { ...plain, loader }, fast };
  });
  const plain = steps.map((step) => step.plain);

  const fast = (): Suite | Unsure => {
    if (choice.runner === REFERENCE) return { unsure: 'it was asked for' };
    if (isVerbatim) return { unsure: 'the test command was given with no --runner' };
    if (each[0]?.isInferred) return { unsure: `the tests import ${each[0].dir || 'code'} through its build` };
    if (each[0]) return { unsure: `the test script first runs \`${each[0].shown}\`` };
    if (steps.length > 1) return { unsure: 'the test script has several steps that run tests' };
    return steps[0]?.fast ?? { unsure: `there is no fast runner for \`${plain[0]?.shown}\`` };
  };
  const mayBuild = once.length + each.length > 0 || steps.some((step) => !step.fast);
  return {
    reference: referenceSuite(dir, each, plain, mayBuild ? preparation : undefined),
    command: [...each.filter(({ isInferred }) => !isInferred), ...plain].map(({ shown }) => shown).join(' && '),
    fast: fast(),
    dir,
    plain,
  };
}

/** What a loader, or Node.js itself, may read variables from. */
function variableFiles({ loader = [], argv = [] }: ScriptStep): string[] {
  const byNode = argv.filter(
    (word, at) => word.startsWith('--env-file') || /^--env-file[^=]*$/.test(argv[at - 1] ?? ''),
  );
  return [...loader, ...byNode].map((word) => word.replace(/^--[\w-]+=/, ''));
}

function staged({ root }: Project, step: PreparingStep): StagedStep {
  const program = step.argv?.[0] ?? '';
  const isInstalled = upwards(step.dir).some((folder) => existsSync(join(folder, 'node_modules/.bin', program)));
  return {
    ...shellStep(step, []),
    dir: relative(root, step.dir),
    kind: step.kind,
    outputs: step.outputs,
    isInferred: step.outputs !== undefined,
    isGuarded: basename(program) === 'node' || (program !== '' && isInstalled),
  };
}

function notesOn({ dir, written, tests }: TestScript, given: TestScript | undefined): string[] {
  if (written === undefined && tests.length === (given?.tests.length ?? 1)) return [];
  const list = (commands: string[]): string => commands.map((command) => `\`${command}\``).join(', ');
  const passedOver = given?.dir === dir ? given.tests.filter((step) => !tests.includes(step)) : [];
  const leftOut = [...(given?.leftOut ?? []), ...passedOver.map(({ command }) => command)];
  const taken = `Taken as the tests: ${list(tests.map(({ command }) => command))}.`;
  return [leftOut.length > 0 ? `${taken} Left out of the test script: ${list(leftOut)}.` : taken];
}
