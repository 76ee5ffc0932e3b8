/** Where a hunt's tests are to stand and how they are to look, as far as that is settled without running any. */

import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Target } from '../../src/hunt/target.ts';
import { openGround, type Stand } from '../../src/jobs/hunt/ground.ts';
import { openProject } from '../../src/project/project.ts';
import { needToolchain, packagesOf } from '../e2e/project.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

type Files = Record<string, string | object>;

const installed = (...names: string[]): Files =>
  Object.fromEntries(names.map((name) => [`node_modules/${name}/package.json`, { name, version: '0.0.0' }]));
const script = (command: string, type = 'module'): Files => ({ 'package.json': { type, scripts: { test: command } } });

async function standsIn(files: Files, file: string, names = ['total'], python?: string): Promise<Stand[]> {
  const project = await openProject(folder({ [file]: '', ...files }).path);
  const common = { file, aliases: [], lines: [], dir: '', specs: [], interpreter: python };
  const targets = names.map((name): Target => ({ ...common, name }));
  const options = { mutation: false, dryRun: true, python };
  const ground = await openGround(project, targets, options, new AbortController().signal);
  onTestFinished(() => ground.close());
  return [...ground.stands.values()] as Stand[];
}

/** Spelled out, it would apply to this file. */
const pragma = (runner: string): string => `@${runner}-environment jsdom`;

const VITEST = { ...script('vitest run'), ...installed('vitest') };
const OWN_TEST = "import { expect, it } from 'vitest';\nit('is wrong', () => expect(1).toBe(1));";

test.for<[string, Files, string, string]>([
  ['plain code with no runner', { 'package.json': {} }, 'cart.js', 'test/cart.total-requirements.test.js'],
  ['an index', VITEST, 'src/index.ts', 'test/index.total-requirements.test.ts'],
  ['the one unit of a file', VITEST, 'src/total.ts', 'test/total.requirements.test.ts'],
  ['a glob', { ...script('mocha spec/*.spec.js'), ...installed('mocha') }, 'a.js', 'spec/a.total-requirements.spec.js'],
  [
    'tests beside their code',
    { ...VITEST, 'src/a/tax.ts': '', 'src/a/tax.spec.ts': OWN_TEST },
    'src/b/my-cart.ts',
    'src/b/my-cart.total-requirements.spec.ts',
  ],
  [
    "another runner's tests",
    { ...VITEST, 'e2e/cart.spec.ts': OWN_TEST.replace('vitest', '@playwright/test') },
    'cart.ts',
    'test/cart.total-requirements.test.ts',
  ],
  [
    'a name that is taken',
    { ...VITEST, 'test/cart.total-requirements.test.ts': OWN_TEST },
    'cart.ts',
    'test/cart.total-requirements-2.test.ts',
  ],
])('names a file for %s', async ([, files, source, expected]) => {
  const [stand] = await standsIn(files, source);
  expect([stand!.fileFor('spec'), stand!.fileFor('spec')]).toEqual([{ file: expected }, { file: expected }]);
});

test('gives each mode, and units that differ only in case, a file of their own', async () => {
  const stands = await standsIn(VITEST, 'cart.ts', ['total', 'Total']);
  expect(stands.map((stand) => stand.fileFor('property').file)).toEqual([
    'test/cart.total-property.test.ts',
    'test/cart.Total-property-2.test.ts',
  ]);
});

test("follows the project's style, and quotes none of its tests", async () => {
  const own = `// The total is 7. ${pragma('jest')}
const { expect } = require("chai")
const { it } = require("./helpers")
describe("total", () => {
\tit("is seven", () => expect(total()).to.equal(7))
})`;
  const files = { ...script('jest', 'commonjs'), ...installed('jest'), 'a/tax.js': '', 'a/tax.test.js': own };
  const [stand] = await standsIn(files, 'b/cart.js');
  expect(stand!.isCommonJs).toBe(true);
  expect(stand!.sample.split('\n')).toEqual([
    `/** ${pragma('jest')} */`,
    '// JavaScript, with `require`. A test may be `async`.',
    'const { expect } = require("chai")',
    'const { it } = require("../a/helpers")',
    '',
    'describe("arithmetic", () => {',
    '\tit("adds numbers", () => {',
    '\t\texpect([1 + 1]).to.deep.equal([2])',
    '\t})',
    '})',
    '',
  ]);
});

test('gives the first test of a component a DOM', async () => {
  const [stand] = await standsIn({ ...VITEST, ...installed('jsdom') }, 'Cart.tsx');
  expect(stand!.fileFor('spec').file).toMatch(/\.test\.tsx$/);
  expect(stand!.sample).toContain(`/** ${pragma('vitest')} */\n// TypeScript`);
});

test.for([
  ['pytest', 'tests/test_cart_total_requirements.py', 'asyncio.run'],
  ['unittest', 'test_cart_total_requirements.py', 'IsolatedAsyncioTestCase'],
])('tells how %s finds a first test, and runs one that is async', async ([runner, file, advice], context) => {
  needToolchain(context, 'python-plain');
  const files = { 'pyproject.toml': '', 'testbite.config.json': { runner } };
  const [stand] = await standsIn(files, 'cart.py', ['total'], join(packagesOf('python-plain'), 'bin/python'));
  expect(stand!.fileFor('spec').file).toBe(file);
  expect(stand!.sample).toContain(advice);
});

test.for<[object, string, string]>([
  [{}, 'cart.ts', 'npm install -D vitest'],
  [{ devDependencies: { jest: '30' } }, 'cart.js', 'lists jest, which is not installed'],
])('says what is missing where no runner can serve', async ([manifest, source, remedy]) => {
  await expect(standsIn({ 'package.json': manifest }, source)).rejects.toThrow(remedy);
});
