/** Finds what a package's `test` script does to run the tests, less the steps that would make empty tests look strong. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Project, ScriptStep, TestScript } from '../core/project.ts';
import { expandWildcards } from '../process/tool.ts';
import { upwards } from './folders.ts';
import { isRecord, readJsonObject } from './json.ts';
import { expandTestScript, type FlatStep, verbatimStep } from './script/expand.ts';
import type { Scripts } from './script/launchers.ts';

/** `undefined` when no script runs any tests. */
export function readTestScript(project: Project, testCommand?: string): TestScript | undefined {
  if (testCommand !== undefined) {
    if (testCommand.trim() === '') {
      throw usageError('The test command is empty.', 'Give one, as in --test-command "vitest run", or leave it out.');
    }
    return { dir: project.cwd, before: [], tests: [verbatimStep(testCommand, scriptsIn(project.packageDir))] };
  }
  for (const dir of upwards(project.packageDir, project.root)) {
    const scripts = scriptsIn(dir);
    const script = scripts.has('test') ? testScriptOf(dir, scripts) : undefined;
    if (script) return script;
  }
  return undefined;
}

function scriptsIn(dir: string): Scripts {
  const manifest = join(dir, 'package.json');
  const { scripts } = existsSync(manifest) ? readJsonObject(manifest) : {};
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/** A script that only lints or prints, as npm's placeholder does, is no test script. */
function testScriptOf(dir: string, scripts: Scripts): TestScript | undefined {
  const steps = expandTestScript(dir, scripts).filter(
    // An `echo` with no redirect prepares nothing.
    ({ step, purpose }) => purpose !== 'check' && !(purpose === 'filler' && step.argv),
  );
  const known = steps.filter(({ purpose }) => purpose === 'test');
  // A runner in `pretest` does not make the script's own last step a clean-up.
  const unknown = known.some(({ isHook }) => !isHook)
    ? undefined
    : steps.findLast(({ purpose, isHook }) => purpose === 'other' && !isHook);
  const tests = steps.filter((step) => step === unknown || known.includes(step));
  if (tests.length === 0) return undefined;
  const before = steps.slice(0, steps.indexOf(tests.at(-1)!)).filter((step) => !tests.includes(step));
  // A build may add files that a wildcard matches.
  const withFiles = ({ step, globs }: FlatStep): ScriptStep =>
    globs && before.length === 0 ? { ...step, argv: expandWildcards(globs, dir) } : step;
  return { dir, before: before.map(({ step }) => step), tests: tests.map(withFiles) };
}
