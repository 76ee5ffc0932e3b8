/** `harden --write` under each runner, and `verify` of its receipts. */

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagesOf, type Project, project, pythonProject, type Toolchain } from './project.ts';

interface Hardened {
  candidates: { outcome: string; reason: string; kills: string[] }[];
  files: { file: string; isNew: boolean; waitsAt?: string }[];
}

const read = (made: Project, file: string): string => readFileSync(join(made.path, file), 'utf8');

async function harden(made: Project, ...args: string[]): Promise<Hardened> {
  const { code, stdout, stderr } = await made.run('harden', '--workers', '1', '--format', 'json', ...args);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout) as Hardened;
}

/** The plain command is green, and a fresh `check` kills each mutant that a receipt names. */
async function expectProved(made: Project, scope: string, command: string, bin: string): Promise<void> {
  const env = { ...made.env, PATH: `${bin}:${made.env.PATH}` };
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], { cwd: made.path, env, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  const ids = read(made, '.testbite/receipts.jsonl').match(/(?<="id":")\w+/g)!;
  const checked = await made.run('check', scope, '--no-cache', '--no-witness', '--workers', '1', '--format', 'json');
  const { files } = JSON.parse(checked.stdout) as {
    files: Record<string, { mutants: { id: string; status: string }[] }>;
  };
  const mutants = Object.values(files).flatMap((file) => file.mutants);
  expect(ids.map((id) => mutants.find((mutant) => mutant.id === id)?.status)).toEqual(ids.map(() => 'Killed'));
}

const FEE = '(total) => (total >= 100 ? 0 : 5);\n';
const EXPECTS = "test('fee', () => expect([fee(1), fee(500)]).toEqual([5, 0]));\n";
const ASSERTS = "it('fee', () => assert.deepEqual([fee(1), fee(500)], [5, 0]));\n";

const JAVASCRIPT: [script: string, Toolchain, files: Record<string, string>, written: string][] = [
  [
    'vitest run',
    4,
    {
      'src/fee.ts': `export const fee = ${FEE.replace('(total)', '(total: number)')}`,
      'tést s/fee.test.ts': `import { expect, test } from 'vitest';\nimport { fee } from '../src/fee.ts';\n${EXPECTS}`,
    },
    'tést s/fee.witness.test.ts',
  ],
  [
    // With no types for Node.js, only a type check that this command does not make would reject the test.
    `jest --transform '{"ts$":["ts-jest",{"diagnostics":false}]}'`,
    'jest-30',
    {
      'tsconfig.json': '{"compilerOptions":{"module":"commonjs","esModuleInterop":true,"lib":["es5"],"types":[]}}',
      'src/fee.ts': `export const fee = ${FEE}`,
      'fee.test.ts': `import assert from 'node:assert';\nimport { fee } from './src/fee';\n${ASSERTS}`,
    },
    'fee.witness.test.ts',
  ],
  [
    'jest',
    'jest-30',
    { 'src/fee.js': `exports.fee = ${FEE}`, '__tests__/fee.js': `const { fee } = require('../src/fee');\n${EXPECTS}` },
    '__tests__/fee.witness.js',
  ],
];

test.for(JAVASCRIPT)('delivers under %s', async ([script, toolchain, files, file]) => {
  const made = project({ ...files, 'package.json': { scripts: { test: script } } }, toolchain);
  expect((await harden(made, 'src', '--write')).files).toEqual([{ file, isNew: true }]);
  await expectProved(made, 'src', script, join(made.path, 'node_modules/.bin'));
});

test('adds to the file that a Mocha script names, and keeps its bytes', async () => {
  const before =
    `\uFEFFconst assert = require('assert');\nconst { fee } = require('./src/fee');\n${ASSERTS}`.replaceAll(
      '\n',
      '\r\n',
    );
  const files = {
    'src/fee.js': `exports.fee = ${FEE}`,
    'fee.spec.js': before,
    'package.json': { scripts: { test: 'mocha fee.spec.js' } },
  };
  const made = project(files, 'mocha-12');
  expect((await harden(made, 'src', '--write')).files).toEqual([{ file: 'fee.spec.js', isNew: false }]);
  expect(read(made, 'fee.spec.js').slice(0, before.length)).toBe(before);
  expect(read(made, 'fee.spec.js')).not.toMatch(/[^\r]\n/);
  await expectProved(made, 'src', 'mocha fee.spec.js', join(made.path, 'node_modules/.bin'));
});

const PYTHON_FEE = 'def fee(total):\n    return 0 if total >= 100 else 5\n';
const caseOf = (head: string, base: string): string =>
  `${head}\n\nclass FeeTest(${base}):\n    def test_fee(self):\n        self.assertEqual([fee(1), fee(500)], [5, 0])\n`;

const PYTHON: [command: string, Toolchain, files: Record<string, string>, written: string][] = [
  [
    'python -m pytest',
    'python-7',
    { 'test_fee.py': 'from shop.fees import fee\n\ndef test_fee():\n    assert [fee(1), fee(500)] == [5, 0]\n' },
    'test_fee_witness.py',
  ],
  [
    'python -m unittest discover -s tests',
    'python-plain',
    { 'tests/test_fee.py': caseOf('import unittest\nfrom shop.fees import fee', 'unittest.TestCase') },
    'tests/test_fee_witness.py',
  ],
  [
    'python manage.py test',
    'python-9',
    {
      'manage.py': `import os, sys\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')\nfrom django.core.management import execute_from_command_line\nexecute_from_command_line(sys.argv)\n`,
      'settings.py': "SECRET_KEY = 'a'\nINSTALLED_APPS = ['shop']\n",
      'shop/tests.py': caseOf('from django.test import SimpleTestCase\nfrom .fees import fee', 'SimpleTestCase'),
    },
    'shop/tests_witness.py',
  ],
];

test.for(PYTHON)('delivers under %s', async ([command, toolchain, files, file], context) => {
  const made = pythonProject(context, { ...files, 'shop/__init__.py': '', 'shop/fees.py': PYTHON_FEE }, toolchain);
  expect((await harden(made, 'shop/fees.py', '--write')).files).toEqual([{ file, isNew: true }]);
  await expectProved(made, 'shop/fees.py', command, join(packagesOf(toolchain), 'bin'));
});

test('under node:test, tests wait, are added twice over, and their receipts are verified until they go stale', async () => {
  const [script, file] = ['node --test test/*.test.js', 'test/fee.witness.test.js'];
  const made = project({
    'package.json': { scripts: { test: script } },
    'src/fee.js': `exports.fee = ${FEE}exports.half = (n) => n / 2;\n`,
    'test/fee.test.js': `const { it } = require('node:test');\nconst assert = require('node:assert');\nconst { fee, half } = require('../src/fee.js');\n${ASSERTS}it('half', () => assert.ok(half(8)));\n`,
  });
  const untouched = made.fingerprint();
  const { stdout } = await made.run('harden', 'src/fee.js:1', '--workers', '1');
  expect(stdout).toMatch(/pin present behaviour[^]*`fee\(100\)` gives `0`\.\n +kills src\/fee\.js:1:\d+ +\S/);
  expect(stdout).toMatch(/Mutation score .* before, 100% /);
  expect(made.fingerprint()).toEqual(untouched);
  expect(stdout).toContain(`For review      ${file}`);
  expect((await made.run('review')).stdout).toContain('assert.strictEqual(fee(100), 0);');

  await harden(made, 'src/fee.js:1', '--write');
  const edited = `${read(made, file)}it('is my own', () => {});\n`;
  made.folder.write({ [file]: edited });
  expect((await harden(made, 'src', '--write')).files).toEqual([{ file, isNew: false }]);
  expect(
    read(made, file)
      .replace(/const \{ half \}.*\n/, '')
      .slice(0, edited.length),
  ).toBe(edited);
  expect(existsSync(join(made.path, '.testbite/local/last-report.json'))).toBe(false);

  const states = async (...args: string[]): Promise<[number | null, string[]]> => {
    const { code, stdout: json } = await made.run('verify', '--format', 'json', ...args);
    return [
      code,
      (JSON.parse(json) as { receipts: { state: string }[] }).receipts.map(({ state }) => state).toSorted(),
    ];
  };
  expect(await states('--sample', '1')).toEqual([0, ['holds']]);
  await expectProved(made, 'src', script, '');

  // Lines move, one limit changes, and the test of `half` loses its bite. The last report no longer fits.
  made.folder.write({
    'src/fee.js': `\n\n${read(made, 'src/fee.js').replace('>= 100', '>= 99')}`,
    [file]: read(made, file).replace(/assert\.strictEqual\((half.*),.*/, '$1;'),
  });
  expect(await states()).toEqual([1, ['code-changed', 'code-changed', 'kills-no-more', 'kills-no-more']]);
  made.folder.write({ [file]: read(made, file).replace("it('half", "it('renamed half") });
  expect(await states('--prune')).toEqual([0, ['code-changed', 'code-changed', 'test-gone', 'test-gone']]);
  expect(read(made, '.testbite/receipts.jsonl').trim().split('\n')).toHaveLength(1);
});

test('says why there is nothing to do, and refuses an unknown mode', async () => {
  const made = project({ 'src/empty.js': '// nothing\n' });
  const [idle, refused] = await Promise.all([
    made.run('harden', 'src'),
    made.run('harden', '--mode', 'witness,exmaple'),
  ]);
  expect(idle).toMatchObject({ code: 0, stdout: expect.stringContaining('Nothing to do. There is nothing to mutate') });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no mode "exmaple"') });
});
