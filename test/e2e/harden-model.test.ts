/** `harden` with a model: its rounds, repairs and limits, through the real command and the library. */

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { HardenReport } from '../../src/index.ts';
import { packagesOf, type Project, project, pythonProject, ROOT, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const read = (made: Project, file: string): string => readFileSync(join(made.path, file), 'utf8');

async function harden(made: Project, args: string[], exitCode = 0): Promise<HardenReport> {
  const { code, stdout, stderr } = await made.run('harden', '--workers', '1', '--format', 'json', ...args);
  expect(code, stderr).toBe(exitCode);
  return JSON.parse(stdout) as HardenReport;
}

const outcomes = ({ candidates }: HardenReport): string[] => candidates.map((one) => `${one.name}: ${one.outcome}`);

function expectGreen(made: Project, program: string, ...args: string[]): void {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: made.path, env: made.env, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
}

const SHOP = {
  'package.json': { scripts: { test: 'node --test test/*.test.js' } },
  'shop.js': `exports.fee = (total) => (total >= 100 ? 0 : 5);\nexports.double = (n) => n * 2;\n`,
  'test/shop.test.js': `const { test } = require('node:test');
const assert = require('node:assert');
const { fee } = require('../shop.js');
test('fee', () => assert.ok(fee(1) > fee(500)));
`,
};

const answer = (tests: Record<string, string>, from = '../shop.js'): string =>
  [
    'Save this as ../../evil.test.js:',
    '```js',
    "const { test } = require('node:test');",
    "const assert = require('node:assert');",
    `const shop = require('${from}');`,
    ...Object.entries(tests).map(
      ([name, claim]) => `// It holds that ${name}.\ntest('${name}', () => assert.ok(${claim}));`,
    ),
    '```',
  ].join('\n');

test('a wrong import is repaired, a failing test is a finding, and what is left gets another round', async (context) => {
  const first = { free: 'shop.fee(100) === 0', wrong: 'shop.fee(99) === 0', empty: 'shop.fee(7) >= 0' };
  const model = scriptedModel([
    ['Repair a test file', answer(first)],
    ['tried already', answer({ wrong: 'shop.fee(99) === 5', five: 'shop.fee(1) === 5' })],
    ['fee` in', answer(first, './shop.js')],
    ['double` in', 'I am sorry, but I cannot help with that.'],
  ]);
  const made = project(SHOP);
  useSandbox(context, made, 'with bubblewrap');
  const args = ['shop.js', '--mode', 'example', ...model.flags];
  const report = await harden(made, args);

  expect(outcomes(report)).toEqual([
    'free: delivered',
    'wrong: finding',
    'empty: redundant',
    'wrong: broken',
    'five: delivered',
  ]);
  expect(report.findings.map(({ text }) => text.includes('shop.fee(99) === 0'))).toEqual([true]);
  expect(report.answers!.map((one) => `${one.function} ${one.kind} ${one.outcome}`)).toEqual([
    'exports.fee test answered',
    'exports.fee repair answered',
    'exports.fee test answered',
    'exports.double test no-test',
  ]);
  expect(new Set(report.left.map(({ reason }) => reason))).toEqual(new Set(['the model wrote no test for it']));
  expect(model.asked().find(({ kind }) => kind === 'repair')!.prompt).toContain("Cannot find module './shop.js'");
  expect(model.asked().at(-1)!.prompt).not.toContain('total > 100');

  // The same requests again, so the model is not asked.
  const written = await harden(made, [...args, '--write']);
  expect(model.asked()).toHaveLength(4);
  expect(written.files.map(({ file }) => file)).toEqual(['test/shop.fee.test.js', 'test/shop.fee-2.test.js']);
  expect(read(made, 'test/shop.fee.test.js').match(/(?<=^test\(')\w+/gm)).toEqual(['free']);
  expect(read(made, '.testbite/receipts.jsonl')).toContain('It holds that free.');
  expectGreen(made, 'npm', 'test');
  expect((await made.run('verify')).code).toBe(0);
});

test('witness tests go first, and a dry run sends and keeps nothing', async (context) => {
  const model = scriptedModel([]);
  const made = project({ ...SHOP, 'shop.js': `${SHOP['shop.js']}exports.due = () => Date.now() + 9;\n` });
  useSandbox(context, made, 'with bubblewrap');
  const { code, stdout } = await made.run('harden', 'shop.js', '--dry-run', ...model.flags);
  expect(code).toBe(0);
  expect(stdout).toContain('Witness tests would kill');
  expect(stdout).not.toContain('total > 100');
  expect(stdout).toContain('+ exports.due = () => Date.now() - 9;');
  expect(model.asked()).toEqual([]);
  expect(existsSync(join(made.path, '.testbite/local/proposals'))).toBe(false);
});

test('what a limit cuts is listed with that limit', async (context) => {
  const tests = { free: 'shop.fee(100) === 0', five: 'shop.fee(1) === 5' };
  const model = scriptedModel([['fee` in', answer(tests)]]);
  const made = project({ ...SHOP, 'shop.js': `${SHOP['shop.js']}exports.no = () => false;\n`.replace('n * 2', 'n') });
  useSandbox(context, made, 'with bubblewrap');
  const limits = ['--max-functions', '1', '--max-tests-per-function', '1', '--max-mutants', '10'];
  const report = await harden(made, ['shop.js', '--mode', 'example', ...limits, ...model.flags]);
  expect(report.candidates.map(({ outcome, reason }) => (outcome === 'delivered' ? outcome : reason))).toEqual([
    'delivered',
    'over --max-tests-per-function 1',
  ]);
  expect(new Set([...report.left, ...report.skipped].map(({ reason }) => reason))).toEqual(
    new Set(['over --max-functions 1', 'over --max-tests-per-function 1', 'over --max-mutants 10']),
  );
  expect(model.asked()).toHaveLength(1);
});

test('tests join the existing file when the command would run no new one', async (context) => {
  const model = scriptedModel([
    ['fee` in', answer({ free: 'shop.fee(100) === 0 && shop.fee(1) === 5' })],
    ['double` in', answer({ doubles: 'shop.double(3) === 6' })],
  ]);
  const made = project({ ...SHOP, 'package.json': { scripts: { test: 'node --test test/shop.test.js' } } });
  useSandbox(context, made, 'with bubblewrap');
  const report = await harden(made, ['shop.js', '--mode', 'example', '--write', ...model.flags]);
  expect(outcomes(report)).toEqual(['free: delivered', 'doubles: delivered']);
  expect(read(made, 'test/shop.test.js').match(/(?<=test\(')\w+/g)).toEqual(['fee', 'free', 'doubles']);
  expectGreen(made, 'npm', 'test');
});

test("with no sandbox, a model's tests are refused before it is asked", async (context) => {
  const model = scriptedModel([['double` in', answer({ doubles: 'shop.double(3) === 6' })]]);
  const made = project(SHOP);
  useSandbox(context, made, 'without bubblewrap');
  const args = ['shop.js:2', '--mode', 'example', ...model.flags];
  expect(await made.run('harden', ...args)).toMatchObject({ code: 3, stderr: expect.stringContaining('--no-sandbox') });
  expect(model.asked()).toEqual([]);
  expect(outcomes(await harden(made, [...args, '--no-sandbox']))).toEqual(['doubles: delivered']);
});

test('the library takes a function as its model', (context) => {
  const made = project(SHOP);
  useSandbox(context, made, 'with bubblewrap');
  const options = `{ cwd: ${JSON.stringify(made.path)}, paths: ['shop.js:2'], modes: ['example'] }`;
  const program = `import { harden } from 'testbite';
    const model = ({ kind }) => kind === 'test' ? ${JSON.stringify(answer({ doubles: 'shop.double(3) === 6' }))} : '';
    console.log(JSON.stringify(await harden({ ...${options}, model })));`;
  const ran = spawnSync(process.execPath, ['--input-type=module'], { cwd: ROOT, env: made.env, input: program });
  expect(ran.stderr.toString()).toBe('');
  expect(outcomes(JSON.parse(ran.stdout.toString()))).toEqual(['doubles: delivered']);
});

test("a fast-check property uses the project's generators, and is delivered seeded", async (context) => {
  const model = scriptedModel([
    [
      'export const amounts',
      `import fc from 'fast-check';
import { expect, test } from 'vitest';
import { amounts } from './arbitraries.ts';
import { double } from './double.ts';

// Halving undoes doubling.
test('round trip', () => {
  fc.assert(fc.property(amounts, (n) => void expect(double(n) / 2).toBe(n)));
});
`,
    ],
  ]);
  const made = project({
    'package.json': { type: 'module', scripts: { test: 'vitest run' } },
    'testbite.config.json': { generators: 'arbitraries.ts' },
    'arbitraries.ts': "import fc from 'fast-check';\nexport const amounts = fc.nat(1000);\n",
    'double.ts': 'export const double = (n: number) => n * 2;\n',
    'double.test.ts': `import { expect, test } from 'vitest';\nimport { double } from './double.ts';\ntest('0', () => expect(double(0)).toBe(0));\n`,
  });
  useSandbox(context, made, 'with bubblewrap');
  const report = await harden(made, ['double.ts', '--mode', 'property', '--write', ...model.flags]);
  expect(report.candidates).toMatchObject([{ outcome: 'delivered', sentence: 'Halving undoes doubling.' }]);
  expect(report.left).toEqual([]);
  expect(read(made, report.files[0]!.file)).toMatch(/seed: \d/);
});

test('properties need their library, and are told so before a model is asked', async (context) => {
  const model = scriptedModel([]);
  const made = project(SHOP, 'mocha-11');
  useSandbox(context, made, 'with bubblewrap');
  const { code, stderr } = await made.run('harden', 'shop.js:2', '--mode', 'property', ...model.flags);
  expect([code, model.asked()]).toEqual([2, []]);
  expect(stderr).toContain('npm install -D fast-check');
});

test('the agent answers in Python, a property first and then examples, and `resume` goes on', async (context) => {
  const made = pythonProject(
    context,
    {
      'pyproject.toml':
        '[project]\nname = "shop"\n[tool.pytest.ini_options]\naddopts = "-p no:django -p no:xdist -p no:cov -p no:asyncio -p no:randomly"\n',
      'shop.py': 'def fee(total):\n    return 0 if total >= 100 else 5\n',
      'test_shop.py': 'from shop import fee\n\n\ndef test_fee():\n    assert fee(1) > fee(500)\n',
    },
    'python-9',
  );
  useSandbox(context, made, 'with bubblewrap');
  const reply = async ({ requests }: HardenReport, text: string, exitCode: number): Promise<HardenReport> => {
    expect(requests).toHaveLength(1);
    writeFileSync(join(made.path, requests![0]!.answerFile), text);
    const { code, stdout, stderr } = await made.run('resume', '--format', 'json');
    expect(code, stderr).toBe(exitCode);
    return JSON.parse(stdout) as HardenReport;
  };
  const first = await harden(made, ['shop.py', '--mode', 'example,property', '--write'], 4);
  expect(read(made, first.requests![0]!.promptFile)).toContain('Use Hypothesis');
  const second = await reply(
    first,
    `from hypothesis import given, strategies as st
from shop import fee


@given(st.integers(0, 50))
def test_flat(total):
    """Small orders all pay 5."""
    assert fee(total) == 5
`,
    4,
  );
  expect(second).toMatchObject({ written: false, requests: [{ testFile: 'test_shop_fee.py' }] });
  const examples =
    'from shop import fee\n\n\ndef test_true():\n    assert True\n\n\ndef test_free():\n    assert fee(100) == 0\n';
  const last = await reply(second, examples, 0);
  expect(outcomes(last)).toEqual(['test_flat: delivered', 'test_true: trivial', 'test_free: delivered']);
  expect(last.left).toEqual([]);
  expect(read(made, 'test_shop_fee_property.py')).toContain('derandomize=True');
  expectGreen(made, join(packagesOf('python-9'), 'bin/python'), '-m', 'pytest');
});
