/** Finds what a package's `test` script does to run the tests, less the steps that would make empty tests look strong. */

import { join } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { PreparingStep, Project, ScriptStep, TestScript } from '../core/project.ts';
import { expandWildcards } from '../process/tool.ts';
import { upwards } from './folders.ts';
import { isRecord, readJsonIfAny } from './json.ts';
import { expandNamed, type FlatStep, verbatimStep } from './script/expand.ts';
import type { Scripts } from './script/launchers.ts';
import { isAftermath } from './script/purpose.ts';

/** `undefined` when no script runs any tests. */
export function readTestScript(project: Project, testCommand?: string): TestScript | undefined {
  if (testCommand !== undefined) {
    if (testCommand.trim() === '') {
      throw usageError('The test command is empty.', 'Give one, as in --test-command "vitest run", or leave it out.');
    }
    return { dir: project.cwd, before: [], tests: [verbatimStep(testCommand, scriptsIn(project.packageDir))] };
  }
  for (const dir of upwards(project.packageDir, project.root)) {
    const script = testScriptIn(dir);
    if (script) return script;
  }
  return undefined;
}

export function scriptsIn(dir: string): Scripts {
  const { scripts } = readJsonIfAny(join(dir, 'package.json'));
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/**
 * Those of the named scripts that the package has, as one. A script that only lints or prints, as npm's placeholder
 * does, is no test script. `caller` is the step of the workspace's root that runs them.
 */
export function testScriptIn(dir: string, names = ['test'], caller?: ScriptStep): TestScript | undefined {
  const scripts = scriptsIn(dir);
  const all = names
    .filter((name) => scripts.has(name))
    .flatMap((name) => expandNamed(name, { dir, scripts }, caller))
    .filter((step) => !onlyPrints(step));
  const steps = all.filter(({ purpose }) => purpose !== 'check');
  const tests = testsAmong(steps);
  if (tests.length === 0) return undefined;
  const before = steps.slice(0, steps.indexOf(tests.at(-1)!)).filter((step) => !tests.includes(step));
  const withFiles = ({ step, globs }: FlatStep): ScriptStep =>
    globs ? { ...step, globs, argv: expandWildcards(globs, dir) } : step;
  const leftOut = all.filter((step) => !tests.includes(step) && !before.includes(step)).map(({ step }) => step.command);
  const written = names.flatMap((name) => scripts.get(name)?.trim() ?? []).join(' && ');
  const { step: first } = all[0]!;
  const isBare = all.length === 1 && first.command === written && written.startsWith(first.argv?.[0] ?? '');
  return {
    dir,
    written: isBare ? undefined : written,
    before: before.map((step) => preparing(step, dir)),
    tests: tests.map(withFiles),
    opening: before.length > 0 && steps[0] === tests[0] ? tests[0]!.step.command : undefined,
    leftOut: leftOut.length > 0 ? leftOut : undefined,
  };
}

/** The steps of a build script, less its checks and tests. */
export function buildStepsIn(dir: string, name: string, scripts = scriptsIn(dir)): PreparingStep[] {
  return expandNamed(name, { dir, scripts })
    .filter((step) => step.purpose !== 'check' && step.purpose !== 'test' && !onlyPrints(step))
    .map((step) => preparing(step, dir));
}

function testsAmong(steps: FlatStep[]): FlatStep[] {
  const mayTest = ({ purpose, isHook }: FlatStep): boolean => purpose === 'other' && !isHook;
  // A runner in `pretest` does not make the script's own last step a clean-up.
  const firstKnown = steps.findIndex(({ purpose, isHook }) => purpose === 'test' && !isHook);
  const lastKnown = steps.findLastIndex(({ purpose, isHook }) => purpose === 'test' && !isHook);
  const unknown =
    firstKnown === -1
      ? steps.filter(mayTest).slice(-1)
      : steps.slice(lastKnown).filter((step) => mayTest(step) && !isAftermath(step.step.command, step.script));
  return steps.filter((step) => step.purpose === 'test' || unknown.includes(step));
}

/** An `echo` with no redirect prepares nothing. */
function onlyPrints({ step, purpose }: FlatStep): boolean {
  return purpose === 'filler' && step.argv !== undefined;
}

function preparing({ step, purpose }: FlatStep, dir: string): PreparingStep {
  const isTsc = /(?:^|\/)(?:tsc|tsgo)$/.test(step.argv?.[0] ?? '');
  return { ...step, dir, kind: isTsc ? 'tsc' : purpose === 'other' ? 'other' : 'chore' };
}
