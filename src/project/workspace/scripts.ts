/** Splits the test script of a workspace's root into the tests that it runs itself, and what it hands to the packages. */

import { join } from 'node:path';
import type { PreparingStep, ScriptStep, TestScript } from '../../core/project.ts';
import { readJsonIfAny, valueAt } from '../json.ts';
import { fannedOutBy } from '../script/fan-out.ts';
import { quote } from '../script/shell.ts';
import { testScriptIn } from '../test-script.ts';
import type { Member } from './workspace.ts';

export interface RootScript {
  own?: TestScript;
  fanOut?: {
    /** The scripts that it may run in each package. */
    names: string[];
    /** The step that does, whose variables they get. */
    step: ScriptStep;
    /** What comes first, less the builds of packages, which are made only as they are needed. */
    before: PreparingStep[];
  };
}

export function rootScriptOf(dir: string): RootScript {
  const script = testScriptIn(dir);
  if (!script) return {};
  const fanning = script.tests.filter((step) => fannedOutBy(step));
  const tests = script.tests.filter((step) => !fanning.includes(step));
  const names = [...new Set(fanning.flatMap((step) => fannedOutBy(step) ?? []))];
  const before = script.before.filter((step) => !buildsPackages(step));
  return {
    own: tests.length > 0 ? { ...script, tests } : undefined,
    fanOut: fanning[0] && { names, step: fanning[0], before },
  };
}

/** Run in the package itself, its own `test` script comes first, and nothing of the root's applies. */
export function memberScript(member: Member, fanOut: RootScript['fanOut'], isAtRoot: boolean): TestScript | undefined {
  const caller = isAtRoot ? fanOut?.step : undefined;
  const choices = isAtRoot ? [fanOut?.names ?? [], ['test']] : [['test'], fanOut?.names ?? []];
  const [first, second] = choices.map((names) => testScriptIn(member.path, names, caller));
  const script = first ?? second ?? nxTarget(member);
  return script && { ...script, written: script.written ?? caller?.command };
}

function nxTarget({ path, name }: Member): TestScript | undefined {
  const project = readJsonIfAny(join(path, 'project.json'));
  const title = project.name ?? name;
  if (valueAt(project, 'targets', 'test') === undefined || typeof title !== 'string') return undefined;
  return { dir: path, before: [], tests: [{ command: `nx run ${quote(`${title}:test`)}`, env: {} }] };
}

function buildsPackages(step: ScriptStep): boolean {
  return fannedOutBy(step) !== undefined && /\bbuild\b/.test(step.command);
}

export function buildsEverything(step: ScriptStep): boolean {
  return (
    buildsPackages(step) &&
    !/--(?:filter|scope|prefix|cwd|dir|projects|workspace)\b| (?:-[FCwp]|workspace) |\bcd |:build/.test(step.command)
  );
}
