/** `matrix` and `scaffold` with real runners. */

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { idOf, type Layer, LAYERS } from '../../src/core/grid.ts';
import type { TestChoice } from '../../src/core/result.ts';
import { scaffold } from '../../src/jobs/scaffold.ts';
import { sourceOf } from '../../src/jobs/subjects.ts';
import { testsIn } from '../../src/matrix/tests.ts';
import { openProject } from '../../src/project/project.ts';
import { type Project, project, pythonProject, ROOT } from './project.ts';

const EVERY_LAYER = Object.keys(LAYERS) as Layer[];

async function standings(made: Project, ...args: string[]): Promise<Record<string, string>> {
  const { code, stdout, stderr } = await made.run('matrix', ...args, '--format', 'json', '--workers', '1');
  if (code !== 0) throw new Error(stderr);
  const { tests } = JSON.parse(stdout) as { tests: { name: string; status: string | null }[] };
  return Object.fromEntries(
    tests.map(({ name, status }) => [name.replace(/^(?:test_)?L\d.D\d./, ''), status ?? 'none']),
  );
}

test('a cell is earned only by what its own test kills', async () => {
  const made = project({
    'src/a.js': `export const NAME = 'a';
      export const double = (n) => n * 2;
      export const half = (n) => n / 2;
      export const wait = () => new Promise((resolve) => resolve());
      export const first = (list) => list.slice().at(0).length;
      export const same = (n) => n;`,
    'test/a.test.js': `import { expect, test } from 'vitest';
      import { double, first, half, NAME, same, wait } from '../src/a.js';
      let isBusy = false, kept;
      test('L1 D1 first', () => { isBusy = true; expect(double(3)).toBe(6); isBusy = false; });
      test('L2 D1 second', () => expect(double(3)).toBe(6));
      test('L3 D1 beside a failure', () => { double(3); expect(isBusy).toBe(false); });
      test('L4 D1 hangs or crashes', async () => { await wait(); first(['a']); }, 50);
      test('L0 D7 smoke', () => { first(['a']); });
      test('L1 D7 constant', () => expect(NAME).toBe('a'));
      test('keeps', () => { kept = 8; });
      test('L5 D2 needs another', () => expect(half(kept)).toBe(4));
      test.skip('L6 D1 skipped', () => expect(same(1)).toBe(1));`,
  });
  expect(await standings(made, 'test/a.test.js')).toEqual({
    first: 'earned',
    second: 'earned',
    'beside a failure': 'unearned',
    'hangs or crashes': 'unearned',
    smoke: 'earned',
    constant: 'earned',
    keeps: 'none',
    'needs another': 'earned',
  });
});

test('so it is with pytest, where a test that fails by itself earns nothing', async (context) => {
  const made = pythonProject(
    context,
    {
      'calc.py': 'def double(n):\n    return n * 2\n',
      'test_calc.py': `import pytest
from calc import double
@pytest.mark.lmtrust(layer=2, direction="range")
@pytest.mark.parametrize("n", [0, 3])
def test_cases(n):
    assert double(n) == n + n
def test_L3_D1_placebo():
    double(3)
def test_L4_D1_red():
    assert double(3) == 7
`,
    },
    'python-8',
  );
  expect(await standings(made, '--allow-failing')).toEqual({
    test_cases: 'earned',
    placebo: 'unearned',
    red: 'unknown',
  });
});

test('each unit has the cells of the tests that run it, and a plain command earns none', async () => {
  const made = project({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    'a.js': 'export function double(n) {\n  return n * 2;\n}\nexport function half(n) {\n  return n / 2;\n}\n',
    'a.test.js': `import assert from 'node:assert';
      import test from 'node:test';
      import { double, half } from './a.js';
      test('L1 D1', () => { half(1); assert.equal(double(3), 6); });
      test('L2 D1', () => assert.equal(half(4), 2));`,
  });
  // Test processes load the built runtime.
  const { cellsOf, matrix }: typeof import('../../src/jobs/matrix.ts') = await import(
    join(ROOT, 'dist/jobs/matrix.js')
  );
  const opened = await openProject(made.path);
  const units = [1, 4].map((first) => ({ file: 'a.js', lines: [{ first, last: first + 2 }] }));
  const cells = [...(await cellsOf(opened, units, { workers: 1 })).values()];
  expect(cells.map(({ tagged, earned }) => [tagged.map(idOf), earned.map(idOf)])).toEqual([
    [['L1 D1'], ['L1 D1']],
    [['L1 D1', 'L2 D1'], ['L2 D1']],
  ]);
  const { tests } = await matrix(opened, { runner: 'reference', workers: 1 });
  expect(tests.map(({ standing }) => standing?.status)).toEqual(['unknown', 'unknown']);
});

/** Writes every layer for a project with no test, and gives what the command then prints. */
async function scaffolded(made: Project, file: string, argv: string[], choice: TestChoice = {}): Promise<string> {
  const opened = await openProject(made.path);
  const written = await scaffold(opened, { file, layers: EVERY_LAYER, ...choice });
  const tests = await testsIn(await sourceOf(opened, written.file!, choice.python), { root: made.path });
  expect(tests.map(({ place, isSkipped, suspicion }) => [place?.layer, isSkipped, suspicion])).toEqual(
    [...EVERY_LAYER, ...EVERY_LAYER].map((layer) => [layer, true, undefined]),
  );
  return outputOf(made, argv);
}

function outputOf({ path, env }: Project, [command, ...args]: string[]): string {
  const { status, stdout, stderr } = spawnSync(command!, args, {
    cwd: path,
    env: { ...env, NO_COLOR: '1' },
    encoding: 'utf8',
  });
  return `${stdout}${stderr}exit ${status}`;
}

const TYPED = 'export const test = (a: number): number => a;\nexport default class Cart {\n  add(): void {}\n}\n';
const COMMON =
  'function add(a) { return a; }\nmodule.exports = add;\nObject.assign(module.exports, { delete() {} });\n';
const MODULE = 'export const add = (a) => a;\nexport default function () {}\n';

test('Vitest skips the skeletons, and they compile', async () => {
  const compilerOptions = {
    noUnusedLocals: true,
    strict: true,
    noEmit: true,
    module: 'nodenext',
    skipLibCheck: true,
    types: [],
  };
  const made = project({
    'src/cart.ts': TYPED,
    'tsconfig.json': { compilerOptions, include: ['src'] },
    'vitest.config.js': "export default { test: { include: ['src/**/*.spec.ts'] } };",
  });
  expect(await scaffolded(made, 'src/cart.ts', ['node_modules/.bin/vitest', 'run'])).toMatch(
    /Tests +22 skipped \(22\)[^]*exit 0/,
  );
  expect(outputOf(made, [join(ROOT, 'node_modules/.bin/tsc')])).toBe('exit 0');
});

test.for([
  ['jest', 'jest-30', COMMON, /Tests: +22 skipped, 22 total[^]*exit 0/],
  ['mocha', 'mocha-11', COMMON, /0 passing[^]*22 pending[^]*exit 0/],
  ['node --test', 4, MODULE, /pass 0[^]*skipped 22[^]*exit 0/],
] as const)('%s skips the skeletons', async ([script, toolchain, text, expected]) => {
  const manifest = { type: text === MODULE ? 'module' : 'commonjs', scripts: { test: script } };
  const made = project({ 'package.json': manifest, 'lib/my cart.js': text }, toolchain);
  const argv = text === MODULE ? [process.execPath, '--test'] : [`node_modules/.bin/${script}`];
  expect(await scaffolded(made, 'lib/my cart.js', argv)).toMatch(expected);
});

test.for([
  ['pytest', 'python-8', /= 22 skipped in [^]*exit 0/],
  ['unittest', 'python-plain', /Ran \d+ tests[^]*\(skipped=22\)/],
] as const)('%s skips the skeletons', async ([runner, toolchain, expected], context) => {
  const text = 'def test_mode(a):\n    return a\nclass Cart:\n    def add(self):\n        return 1\n';
  const made = pythonProject(context, { 'src/cart.py': text }, toolchain);
  const python = join(made.env.VIRTUAL_ENV!, 'bin/python');
  expect(await scaffolded(made, 'src/cart.py', [python, '-m', runner], { python, runner })).toMatch(expected);
});
