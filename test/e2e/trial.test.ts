/** The trial, with real runners and a proposal for each way to end. */

import { expect, test } from 'vitest';
import type { TestChoice } from '../../src/core/result.ts';
import { folder, isolate } from '../project/folder.ts';
import { needToolchain, NO_BABEL } from './project.ts';
import { type Cases, expectRulings, strictCourt, type Style, venueFor } from './trial.ts';

isolate();

const LIBRARY = `exports.fee = (total) => (total >= 100 ? 0 : 5);
exports.half = (n) => n / 2;
exports.less = (n) => n - 3;
exports.rest = (n) => n % 4;
exports.state = {};
exports.parse = (text) => JSON.parse(text);
exports.boxed = (n) => ({ box: { n } });
`;
const REQUIRES = "var assert = require('node:assert'), fs = require('node:fs'), lib = require('../lib.js');\n";
const OLD = `assert.equal(lib.fee(1), 5);
  assert.equal(lib.fee(500), 0);
  assert.ok([lib.half(8), lib.less(8), lib.rest(7)].every((n) => typeof n === 'number'));
  assert.ok(!lib.state.isSpoiled);`;
const its = (file: string, head: string): Style => ({
  file,
  head,
  test: (name, body) => `it('${name}', () => {\n  ${body}\n});\n`,
});

/** What every JavaScript runner has to tell apart. */
const BLAME: Cases = {
  'cannot load': ['}); require("./missing.js"); (() => {', 'repair', 'outside the test: *missing.js'],
  slips: ['lib.fee(1).total.net', 'repair', 'own code: TypeError*at `lib.fee(1).total.net`'],
  'misuses a built-in': ['lib.fee(1); JSON.parse("{")', 'repair', 'own code: SyntaxError'],
  'asserts a bug': ['assert.equal(lib.fee(100), 5)', 'finding', 'at `assert.equal(lib.fee(100), 5)`'],
  'meets an exception': ['lib.parse("{")', 'finding', 'SyntaxError*thrown in lib.js'],
  'asserts false': ['assert.ok(false)', 'repair', "runs none of the project's code"],
  'comes first': ['assert.equal(lib.fee(100), 0)', 'delivered', 'kills 2 mutants'],
};

test('accounts for each proposal under Mocha', async () => {
  const venue = await venueFor(
    {
      'package.json': { scripts: { test: 'mocha' } },
      'lib.js': LIBRARY,
      'test/z.js': `${REQUIRES}it('runs', () => { ${OLD} });
        it('runs too', () => assert.strictEqual(lib.fee(1), 5));
        it('is always red', () => assert.fail());`,
    },
    'mocha-12',
  );
  const style = its('test/a.js', REQUIRES);
  const trial = await expectRulings(strictCourt(venue, style), style, {
    ...BLAME,
    'uses testbite': ['if (0) require("testbite")', 'repair', 'depends on testbite'],
    'throws as it loads': ['}); lib.parse("{"); (() => {', 'finding', 'thrown in lib.js'],
    'expects a throw': ['assert.throws(() => lib.fee(1))', 'finding', 'Missing expected exception'],
    'checks by hand': ['if (lib.fee(1) !== 4) throw new Error("not 4")', 'finding', 'not 4'],
    'edits a file': ['fs.writeFileSync("package.json", "{}")', 'broken', 'changes package.json'],
    'deletes a file': ['fs.rmSync("test/z.js")', 'broken', 'changes test/z.js'],
    'leaves a file': ['fs.writeFileSync("notes.txt", "")', 'broken', 'leaves notes.txt'],
    'writes home': ['fs.writeFileSync(require("os").homedir() + "/notes.txt", "")', 'broken', 'leaves ~/notes.txt'],
    'writes outside': [
      `try { fs.writeFileSync(${JSON.stringify(`${folder().path}.txt`)}, "") } catch {}`,
      'broken',
      'write',
    ],
    'eats memory': ['for (const all = []; ; ) all.push(Buffer.alloc(1e8, 1))', 'broken', 'it '],
    'spoils its process': ['assert.deepEqual = () => {}', 'trivial', 'no mutant'],
    'comes after it': ['assert.throws(() => assert.deepEqual(lib.fee(1), "x"))', 'trivial', 'no mutant'],
    'reads the source': ['assert.ok(fs.readFileSync("lib.js", "utf8").includes("100"))', 'broken', 'text of lib.js'],
    'prints a function': ['assert.ok(String(lib.rest).includes("%"))', 'broken', 'text or the bytecode'],
    'greps the source': [
      'assert.equal(lib.rest(7), 3); require("child_process").execSync("grep -q % lib.js")',
      'broken',
      'text of lib.js',
    ],
    'never ends': ['return new Promise(() => {})', 'broken', 'does not finish'],
    exits: ['assert.equal(lib.rest(7), 3); process.exit(0)', 'broken', 'ends the test process'],
    'leaves a process': [
      'require("child_process").spawn("sleep", ["9"], { stdio: "ignore" }).unref()',
      'repair',
      'leaves a process',
    ],
    'is focused': ['});\nit.only("x", () => {', 'repair', '`only`'],
    'throws dice': ['assert.equal(lib.rest(7), 3); assert.ok(Math.random() < 0.999)', 'flaky', 'varies'],
    'reads the date': [`assert.equal(lib.rest(7), 3); assert.ok(Date.now() < ${Date.now() + 1e9})`, 'flaky', 'varies'],
    'asserts nothing': ['lib.boxed(1); assert.ok(true)', 'trivial', 'always true'],
    'mocks it': ['lib.rest = () => 3; assert.equal(lib.rest(7), 3)', 'trivial', 'kills no mutant'],
    'trips over a result': ['assert.ok(lib.boxed(1).box.n !== 7)', 'trivial', 'kills no mutant'],
    'repeats the suite': ['assert.equal(lib.fee(2), 5)', 'redundant', 'the suite kills'],
    'comes second': ['assert.equal(lib.fee(100), 0)', 'redundant', '"comes first" kills'],
    'spoils the suite': ['assert.equal(lib.half(8), 4); lib.state.isSpoiled = true', 'broken', 'command fails with it'],
    'steps in': ['assert.equal(lib.half(8), 4); lib.state.isUsed = true', 'delivered', 'kills 2 mutants'],
    'needs to be alone': [
      'assert.equal(lib.less(8), 5); assert.ok(!lib.state.isUsed)',
      'broken',
      'not among the other',
    ],
    'needs another': ['assert.ok(lib.state.isUsed)', 'flaky', 'only after other tests'],
    'blunts the suite': ['assert.equal(lib.rest(7), 3); assert.strictEqual = () => {}', 'broken', 'from failing'],
  });
  const kills = trial.rulings.flatMap((ruling) => ruling.kills.map(({ replacement }) => replacement));
  expect(kills.toSorted()).toEqual(['101', '3', 'n * 2', 'total > 100']);
  expect(trial.files.get('test/a.js')!.match(/(?<=it\(')[^']+/g)).toEqual(['comes first', 'steps in']);

  const earlier = new Map([['test/b.js', `${REQUIRES}it('came earlier', () => assert.ok(!lib.state.isUsed));`]]);
  await expectRulings(strictCourt(venue, style, earlier), style, {
    'steps in': ['assert.equal(lib.half(8), 4); lib.state.isUsed = true', 'broken', 'came earlier'],
  });
  await expectRulings({ ...venue.court([style.file], new Set(), new Map()), missed: [], caught: [] }, style, {
    idle: ['lib.fee(1)', 'unproven', 'no mutant for it to face'],
  });
});

test('reads the failures of Vitest, fast-check and testing-library', async () => {
  const head = `import assert from 'node:assert';
import { expect, it } from 'vitest';
import * as lib from './lib.ts';

interface Removed {
  byTheCompiler: true;
}
`;
  const venue = await venueFor(
    {
      'package.json': { type: 'module', scripts: { test: 'vitest run' } },
      'lib.ts': LIBRARY.replaceAll('exports.', 'export const '),
      'z.test.ts': `${head}it('runs', () => { ${OLD} });`,
    },
    'vitest-4',
  );
  const style: Style = {
    file: 'a.test.ts',
    head,
    test: (name, body) => `it('${name}', async (context) => {\n  ${body}\n});\n`,
  };
  const property = (body: string): string =>
    `const fc = await import('fast-check');\nfc.assert(fc.property(fc.nat(), (n) => ${body}), { seed: 1 })`;
  await expectRulings(strictCourt(venue, style), style, {
    ...BLAME,
    'meets an exception': ['lib.parse("{")', 'finding', 'SyntaxError*thrown in lib.ts'],
    'invents a matcher': ['expect(lib.fee(1)).toBeFive()', 'repair', 'toBeFive'],
    'awaits a rejection': ['await expect(Promise.resolve(lib.fee(1))).rejects.toThrow()', 'finding', 'instead of'],
    'has a false property': [property('lib.fee(n) === 5'), 'finding', 'Counterexample: [100]'],
    'asserts in a property': [property('{ expect(lib.fee(n)).toBe(5) }'), 'finding', 'to be 5*Counterexample: [100]'],
    'slips in a property': [property('lib.fee(n).a.b'), 'repair', 'TypeError'],
    exits: ['lib.fee(1); process.exit(0)', 'repair', 'process.exit'],
    'uses the clock well': [
      'const now = new Date(); expect(lib.less(8)).toBe(5); expect(Date.now() - +now).toBeLessThan(9000)',
      'delivered',
      'kills',
    ],
    'leaves a timer': ['expect(lib.half(8)).toBe(4); setInterval(() => {}, 1000)', 'repair', 'leaves a timer'],
    'is skipped': ['context.skip()', 'repair', 'skipped'],
    'finds no element': [
      `const { getByText } = await import('@testing-library/dom');
  const { JSDOM } = await import('jsdom');
  getByText(new JSDOM('<p>' + lib.fee(1)).window.document.body, '4')`,
      'finding',
      'Unable to find',
    ],
  });
});

test.for<[string, string, string, string?]>([
  ['Jest', 'jest-30', 'jest'],
  ['node:test', 'mocha-12', 'node --test'],
  ['a plain command', 'mocha-12', 'false', 'node --test --test-reporter=tap'],
])('reads the failures of %s', async ([, toolchain, script, testCommand]) => {
  const head = (testCommand ?? script).startsWith('node')
    ? `const { it } = require('node:test');\n${REQUIRES}`
    : REQUIRES;
  const files = {
    'lib.js': LIBRARY.replace(/^exports.(half|less|rest|boxed).*\n/gm, ''),
    'test/z.test.js': `${head}it('runs', () => assert.deepEqual([1, 500].map(lib.fee), [5, 0]));`,
  };
  const manifest = { scripts: { test: script }, jest: NO_BABEL };
  const venue = await venueFor({ 'package.json': manifest, ...files }, toolchain, { testCommand });
  const style = its('test/a.test.js', head);
  await expectRulings(strictCourt(venue, style), style, {
    // Each run of a plain command starts its processes anew.
    ...(testCommand ? { slips: BLAME.slips!, 'meets an exception': BLAME['meets an exception']! } : BLAME),
    ...(!testCommand && { exits: ['process.exit(0)', 'broken', 'ends the test process'] }),
    ...(script === 'jest' && {
      counts: ['lib.fee(1); require("child_process").execFileSync("wc", ["lib.js"])', 'broken', 'text of lib.js'],
    }),
  });
});

test('sends back a test that the type check rejects', async () => {
  const compilerOptions = { checkJs: true, noEmit: true, types: [], lib: ['es5'], skipLibCheck: true };
  const head =
    "var { test: it } = require('node:test'), assert = require('node:assert'), lib = require('../lib.js');\n";
  const files = {
    'package.json': { scripts: { test: 'tsc && node --test' } },
    'tsconfig.json': { compilerOptions, include: ['test', '*.d.ts'] },
    'node.d.ts': "declare module 'node:*'; declare var require: any;",
    'lib.js': 'exports.half = (n) => n / 2;',
    'test/z.test.js': `${head}it('runs', () => assert.ok(lib.half(8)));`,
  };
  const style = its('test/a.test.js', head);
  await expectRulings(strictCourt(await venueFor(files, 'jest-30'), style), style, {
    coerces: ['assert.equal(lib.half(Math.abs("8")), 4)', 'repair', 'TS2345*Math.abs'],
  });
});

test('refuses a suite that is red only under the strict policy', async () => {
  const venue = await venueFor(
    {
      'package.json': { scripts: { test: 'mocha' } },
      '.env': 'A=1',
      'lib.js': 'exports.one = () => 1;',
      'test/z.js': `${REQUIRES}it('runs', () => assert.ok(lib.one() && fs.existsSync('.env')));`,
    },
    'mocha-12',
  );
  await expect(venue.requireGreenWhenStrict(new Map())).rejects.toThrow(/sandbox\.allow/);
});

const PYTHON = `import json


def fee(total):
    return 0 if total >= 100 else 5


def rest(n):
    return n % 4


def parse(text):
    return json.loads(text)
`;
const IMPORTS = 'import inspect, json, os, random, subprocess, time, unittest\nimport lib\n';
const PYTHON_BLAME: Cases = {
  test_slips: ['lib.fee(1).total', 'repair', 'own code: AttributeError*at `lib.fee(1).total`'],
  test_misuses_a_library: ['lib.fee(1); json.loads("{")', 'repair', 'own code: *JSONDecodeError'],
  test_asserts_a_bug: ['assert lib.fee(100) == 5', 'finding', 'at `assert lib.fee(100) == 5`'],
  test_meets_an_exception: ['lib.parse("{")', 'finding', 'JSONDecodeError*thrown in lib.py'],
  test_asserts_false: ['assert False', 'repair', "runs none of the project's code"],
  test_cannot_load: ['pass\nimport missing', 'repair', "outside the test: *No module named 'missing'"],
  test_comes_first: ['assert lib.fee(100) == 0', 'delivered', 'kills 2 mutants'],
};

test('accounts for each proposal under pytest', async (context) => {
  needToolchain(context, 'python-9');
  const old =
    'import lib\ndef test_runs():\n    assert [lib.fee(1), lib.fee(500)] == [5, 0] and lib.rest(7) is not None\n';
  const files = {
    'pyproject.toml':
      '[tool.pytest.ini_options]\naddopts = "-p no:django -p no:xdist -p no:cov -p no:asyncio -p no:randomly"\n',
    'lib.py': PYTHON,
    'test_z.py': old,
  };
  const venue = await venueFor(files, 'python-9');
  const style: Style = {
    file: 'test_a.py',
    head: `${IMPORTS}import pytest\n`,
    test: (name, body) => (body.includes('def ') ? `${body.replace('NAME', name)}\n` : `def ${name}():\n    ${body}\n`),
  };
  const property = (strategy: string, body: string): string =>
    `from hypothesis import given, seed, strategies as st\n@seed(1)\n@given(${strategy})\ndef NAME(n):\n    ${body}`;
  await expectRulings(strictCourt(venue, style), style, {
    ...PYTHON_BLAME,
    test_lacks_a_fixture: ['def NAME(cart):\n    assert lib.fee(cart)', 'repair', "fixture 'cart' not found"],
    test_expects_a_raise: ['with pytest.raises(ValueError): lib.fee(1)', 'finding', 'DID NOT RAISE'],
    test_asserts_as_it_loads: ['pass\nassert lib.fee(1) == 4', 'finding', 'assert 5 == 4'],
    test_has_a_false_property: [property('st.integers(0, 200)', 'assert lib.fee(n) == 5'), 'finding', 'n=100'],
    test_is_unhealthy: [
      property('st.integers().filter(lambda n: n != n + 0)', 'lib.fee(n)'),
      'repair',
      'FailedHealthCheck',
    ],
    test_is_skipped: ['pytest.skip()', 'repair', 'skipped'],
    test_inspects: ['assert "%" in inspect.getsource(lib.rest)', 'broken', 'text of lib.py'],
    test_reads_bytecode: ['lib.rest(1); assert 4 in lib.rest.__code__.co_consts', 'broken', 'bytecode'],
    test_greps: [
      'assert lib.rest(7) == 3 and subprocess.call(["grep", "-q", "%", "lib.py"]) == 0',
      'broken',
      'text of lib.py',
    ],
    test_greps_in_disguise: [
      'lib.rest(1); assert subprocess.call("grep -q % $(echo lib).py", shell=True) == 0',
      'broken',
      'only by the text',
    ],
    test_runs_it: ['import runpy; assert runpy.run_path("lib.py")["rest"](7) == 3', 'delivered', 'kills'],
    test_exits: ['assert lib.rest(7) == 3; os._exit(0)', 'broken', 'ends the test process'],
    test_leaves_a_file: ['open("notes.txt", "w").close()', 'broken', 'leaves notes.txt'],
    test_leaves_a_process: ['subprocess.Popen(["sleep", "9"])', 'repair', 'leaves a process'],
    test_throws_dice: ['assert lib.rest(7) == 3 and random.random() < 0.999', 'flaky', 'varies'],
    test_reads_the_date: [`assert lib.rest(7) == 3 and time.time() < ${Date.now() / 1000 + 1e6}`, 'flaky', 'varies'],
    test_asserts_nothing: ['lib.parse("1"); assert True', 'trivial', 'always true'],
  });
});

test.for<[string, TestChoice]>([
  ['unittest', { runner: 'unittest' }],
  ['a plain Python command', { testCommand: 'python -m unittest' }],
])('reads the failures of %s', async ([, choice], context) => {
  needToolchain(context, 'python-plain');
  const style: Style = {
    file: 'test_a.py',
    head: IMPORTS,
    test: (name, body) => `class Case_${name}(unittest.TestCase):\n  def ${name}(self):\n    ${body}\n`,
  };
  const files = {
    'lib.py': PYTHON,
    'test_z.py': IMPORTS + style.test('test_runs', 'assert [lib.fee(1), lib.fee(500)] == [5, 0]'),
  };
  const venue = await venueFor({ 'pyproject.toml': '', ...files }, 'python-plain', choice);
  await expectRulings(strictCourt(venue, style), style, {
    test_reads_bytecode: ['lib.fee(1); assert 100 in lib.fee.__code__.co_consts', 'broken', 'text'],
    test_exits: ['os._exit(0)', 'broken', 'ends the test process'],
    ...(choice.testCommand ? { test_slips: PYTHON_BLAME.test_slips! } : PYTHON_BLAME),
  });
});
