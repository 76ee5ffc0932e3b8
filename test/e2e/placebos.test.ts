/** Placebo tests through the real command: the proof with each runner, the gate, the cache and shards. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FLAWS, type Placebo } from '../../src/core/placebo.ts';
import { repository } from '../project/folder.ts';
import { NO_BABEL, type Ended, Project, project, pythonProject } from './project.ts';

const CHECK = ['check', '--no-witness', '--workers', '1', '--fail-on-placebo'];
const JSON_CHECK = [...CHECK, '--format', 'json'];

function placebosIn({ stdout, stderr }: Ended): Record<string, string> {
  if (stdout === '') throw new Error(stderr);
  const { placeboTests, placeboGaps } = JSON.parse(stdout).testbite as {
    placeboTests: Placebo[];
    placeboGaps: string[];
  };
  expect(placeboGaps).toEqual([]);
  return Object.fromEntries(placeboTests.map(({ name, reason }) => [name, reason]));
}

const CART = `function total(price, count) {
  assert(count > 0);
  return price * count;
}
const later = async (price) => total(price, 2);
let kept;
function keep(price) {
  kept = total(price, 2);
}
const last = () => kept;
`;
const NAMES = '{ total, later, keep, last }';
const OTHER = 'const other = () => 1;\n';
/** `hidden.is` stands for a way to assert that reading cannot see. */
const CASES = `describe('cart', () => {
  it('sound', () => { assert.equal(total(2, 3), 6); });
  it('bare', () => { total(2, 3); });
  for (const n of [1, 2]) it(\`case \${n}\`, () => { total(n, 3); assert.ok(true); });
  it('hushed', () => { try { assert.equal(total(2, 3), 6); } catch {} });
  it('unseen', () => { hidden.is(total(2, 3), 6); });
  it('elsewhere', () => { other(); });
  it('in passing', () => { total(2, 3); assert.equal(other(), 1); });
  it('does not throw', () => { total(0, 1); });
  it('twin', () => { assert.equal(total(2, 3), 6); });
  it('twin', () => { total(2, 3); });
  it('twin', () => { assert.equal(total(2, 4), 8); });
  it('unseen', () => { assert.equal(total(2, 3), 6); });
  const check = it;
  check('aliased', () => { total(2, 3); });
  function slow(name, body) { it(name, body); }
  slow('wrapped', () => { total(2, 3); });
  slow('wrapped and sound', () => { assert.equal(total(2, 3), 6); });
});`;
const HIDDEN = `globalThis.hidden = { is: assert.equal };\n`;
const FOUND = {
  'cart > twin': FLAWS.none,
  'cart > aliased': FLAWS.none,
  'cart > wrapped': FLAWS.none,
  'cart > bare': FLAWS.none,
  'cart > case ${n}': FLAWS.constant,
  'cart > hushed': FLAWS.swallowed,
};
const LATE = `it('late', () => { later(2).then((sum) => assert.equal(sum, 4)); });`;
const TIMER = `it('timer', () => { const sum = total(2, 2); setTimeout(() => assert.equal(sum, 4), 5000); });`;

const ESM = {
  'src/cart.js': `import assert from 'node:assert';\n${CART}export ${NAMES};`,
  'src/other.js': `${OTHER}export { other };`,
};
const IMPORTS = `import assert from 'node:assert';\nimport ${NAMES} from '../src/cart.js';\nimport { other } from '../src/other.js';\n`;
const VITEST = `import { describe, expect, it } from 'vitest';\n${IMPORTS}`;

test('Vitest: names the placebos, gates on them, and recalls them with no run', async () => {
  const subject = project({
    ...ESM,
    'test/cart.test.js': `${VITEST}${HIDDEN}${CASES}\n${LATE}`,
    'test/steps.test.js': `${VITEST}it('first', () => { keep(2); expect(last()).toBe(4); });
      it('second', () => { last().toFixed(); });`,
  });
  const first = await subject.run(...JSON_CHECK, 'src/cart.js');
  expect(placebosIn(first)).toEqual({ ...FOUND, second: FLAWS.none });
  expect(first.code).toBe(1);

  subject.env.NODE_DEBUG = 'testbite';
  const again = await subject.run(...CHECK, 'src/cart.js');
  expect(again.stderr).not.toMatch(/worker \d/);
  expect(again.stdout).toContain('test/cart.test.js:8  cart > bare: it has no assertion');
  expect(again.stdout).toContain('Gate failed: --fail-on-placebo, as 7 tests are placebos.');
  const codes = [await subject.run('report'), await subject.run('report', '--fail-on-placebo')].map(({ code }) => code);
  expect(codes).toEqual([0, 1]);
});

test('when only a test has changed, the gate holds it to account, and no older one', async () => {
  const files = {
    ...ESM,
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    '.gitignore': 'node_modules\n',
    'test/old.test.js': `import { it } from 'node:test';\n${IMPORTS}it('old', () => { total(1, 1); });`,
    'test/cart.test.js': `import { describe, it } from 'node:test';\n${IMPORTS}`,
  };
  const subject = new Project(repository(files).branch('more'));
  subject.folder.write({ 'test/cart.test.js': `${files['test/cart.test.js']}${HIDDEN}${CASES}\n${LATE}` });
  const ended = await subject.run(...JSON_CHECK);
  expect(placebosIn(ended)).toEqual({ ...FOUND, 'cart > elsewhere': FLAWS.none });
  expect(ended.code).toBe(1);
});

test('what cannot be judged leaves the gate undecided', async () => {
  const subject = project({
    ...ESM,
    'vitest.config.js': `export default { plugins: [{ name: 'odd', enforce: 'pre', transform: (code) => code.replace('%%% ', '') }] };`,
    'test/odd.test.js': `${VITEST}%%% it('bare', () => { total(2, 3); });`,
    'test/cart.test.js': `${VITEST}${HIDDEN}globalThis.scenario = it;
      scenario('bare', () => { total(2, 3); });
      scenario('unseen', () => { hidden.is(total(2, 3), 6); });`,
  });
  const { stdout, code } = await subject.run(...JSON_CHECK, 'src/cart.js:4');
  expect(JSON.parse(stdout).testbite).toMatchObject({
    placeboTests: [],
    placeboGaps: [expect.stringContaining('test/cart.test.js > bare '), 'test/odd.test.js cannot be parsed'],
  });
  expect(code).toBe(3);
});

test.for([
  ['jest', 'jest-30', LATE, {}],
  ['mocha --exit', 'mocha-11', TIMER, { timer: FLAWS.unawaited }],
] as const)('%s: names a late assertion only if its failure is lost', async ([script, toolchain, late, more]) => {
  const subject = project(
    {
      'package.json': { scripts: { test: script }, jest: NO_BABEL },
      'src/cart.js': `const assert = require('node:assert');\n${CART}module.exports = ${NAMES};`,
      'src/other.js': `${OTHER}module.exports = { other };`,
      'test/cart.test.js': `${IMPORTS.replaceAll(/import (.*) from (.*);/g, 'const $1 = require($2);')}${HIDDEN}${CASES}\n${late}`,
    },
    toolchain,
  );
  expect(placebosIn(await subject.run(...JSON_CHECK, 'src/cart.js:3-6'))).toEqual({ ...FOUND, ...more });
});

const PYTHON = {
  'cart.py': 'def total(price, count):\n    assert count > 0\n    return price * count\n',
  'other.py': 'def other():\n    return 1\n',
  'test_cart.py': `import unittest
from cart import total
from other import other

hidden = {"is": getattr(unittest.TestCase(), "assert" + "Equal")}

class TestCart(unittest.TestCase):
    def test_a_sound(self):
        self.assertEqual(total(2, 3), 6)
    def test_bare(self):
        total(2, 1)
    def test_itself(self):
        got = total(2, 3)
        self.assertEqual(got, got)
    def test_unseen(self):
        hidden["is"](total(2, 3), 6)
    def test_elsewhere(self):
        other()
    def test_in_passing(self):
        total(2, 3)
        self.assertEqual(other(), 1)
`,
};
const IN_CLASS = { 'TestCart > test_bare': FLAWS.none, 'TestCart > test_itself': FLAWS.itself };

test('pytest: names a test with cases once, and leaves the gate to the join of the shards', async (context) => {
  const cases = `import pytest\nfrom cart import total\n@pytest.mark.parametrize("n", [1, 2])\ndef test_cases(n):\n    assert (total(n, 1) == n, "no")\n`;
  const subject = pythonProject(context, { ...PYTHON, 'pytest.ini': '[pytest]\n', 'test_cases.py': cases });
  const outputs = [1, 2].map((shard) => join(subject.home.path, `${shard}.json`));
  for (const [at, output] of outputs.entries())
    expect((await subject.run(...CHECK, 'cart.py', '--shard', `${at + 1}/2`, '--output', output)).code).toBe(0);
  const joined = await subject.run('report', ...outputs, '--format', 'json');
  expect(placebosIn(joined)).toEqual({ ...IN_CLASS, test_cases: FLAWS.constant });
  expect(joined.code).toBe(1);
});

test('unittest, and the reference runner, which cannot pass the gate while there is a suspect', async (context) => {
  const subject = pythonProject(context, PYTHON);
  expect(placebosIn(await subject.run(...JSON_CHECK, 'cart.py', '--runner', 'unittest'))).toEqual(IN_CLASS);

  const plain = [...CHECK, 'cart.py', '--max-mutants', '1', '--test-command', 'python -m unittest'];
  const doubted = await subject.run(...plain);
  expect(doubted.stdout).toContain('test_cart.py:10 looks like one');
  expect(doubted.code).toBe(3);
  const path = join(subject.path, 'test_cart.py');
  writeFileSync(path, readFileSync(path, 'utf8').split('    def test_bare')[0]!);
  expect((await subject.run(...plain)).code).toBe(0);
});

test('a new test of an arrow function that has no other mutant is held to account too', async () => {
  const head = "import test from 'node:test';\nimport { nameOf, twice } from './user.js';\n";
  const made = new Project(
    repository({
      '.gitignore': 'node_modules\n',
      'package.json': { type: 'module', scripts: { test: 'node --test' } },
      'user.js': 'export const nameOf = (user) => user.name;\nexport const twice = (n) => n * 2;\n',
      'user.test.js': `${head}test('doubles', () => { twice(1); });\n`,
    }),
    'mocha-11',
  );
  writeFileSync(join(made.path, 'user.test.js'), "test('gives the name', () => { nameOf({}); });\n", { flag: 'a' });
  const { testbite, files } = JSON.parse((await made.run(...JSON_CHECK)).stdout);
  expect(testbite.placeboTests).toMatchObject([{ name: 'gives the name' }]);
  expect(files['user.js'].mutants).toMatchObject([{ mutatorName: 'ArrowFunction', location: { start: { line: 1 } } }]);
});

test('of all that a new test runs, only a sample is judged, and a placebo is still found', async () => {
  const table = Array.from({ length: 210 }, (_, at) => `'v${at}'`).join(', ');
  const head =
    "import assert from 'node:assert';\nimport test from 'node:test';\nimport { names } from './names.js';\n";
  const made = new Project(
    repository({
      '.gitignore': 'node_modules\n',
      'package.json': { type: 'module', scripts: { test: 'node --test' } },
      'names.js': `export function names() {\n  return [${table}];\n}\n`,
    }).write({
      'names.test.js': `${head}test('all', () => assert.ok(names().join().length === 939));\ntest('idle', () => { names(); });\n`,
    }),
  );
  const ended = await made.run(...JSON_CHECK);
  const { testbite, files } = JSON.parse(ended.stdout);
  const judged = files['names.js'].mutants.filter(({ status }: { status: string }) => status !== 'Ignored');
  expect(judged).toHaveLength(200);
  expect(testbite.notes.join()).toContain(`pass --max-mutants ${files['names.js'].mutants.length}.`);
  expect(placebosIn(ended)).toEqual({ idle: FLAWS.none });
});
