/** Under each real runner, a marked test leaves the suite green while it fails, and turns it red once it passes. */

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { markedToFail } from '../../src/trial/expected-failure/index.ts';
import { packagesOf, project, pythonProject, type Toolchain } from '../e2e/project.ts';
import { interpreter } from '../languages/python/sources.ts';

const CHECK = "assert.equal(process.env.FIXED, 'yes')";
const HEAD = "const assert = require('node:assert');\n";

const CASES: [runner: string, Toolchain, command: string, file: string, text: string, mark: string][] = [
  [
    'vitest',
    4,
    'vitest run --globals',
    'a.test.ts',
    `import assert from 'node:assert';\nit.each([1])('test_it', () => ${CHECK});\n`,
    'it.fails.each(',
  ],
  [
    'jest',
    'jest-30',
    'jest',
    'a.test.cjs',
    `${HEAD}test.concurrent('test_it', async () => ${CHECK});\n`,
    'test.concurrent.failing(',
  ],
  [
    'mocha',
    'mocha-12',
    'mocha a.test.cjs',
    'a.test.cjs',
    `\uFEFF${HEAD}describe('test_it', () => {\n  it('test_it', function () {\n    this.timeout(900);\n    return Promise.resolve().then(() => ${CHECK});\n  });\n});\n`.replaceAll(
      '\n',
      '\r\n',
    ),
    "\r\n  it('test_it', expectedFailure(function",
  ],
  [
    'node',
    4,
    'node --test',
    'a.test.cjs',
    `${HEAD}const { test } = require('node:test');\ntest('test_it', (t) => {\n  t.diagnostic('a');\n  ${CHECK};\n});\n`,
    'expectedFailure((t)',
  ],
  [
    'pytest',
    'python-7',
    'python -m pytest',
    'test_a.py',
    '"""Doc."""\nfrom __future__ import annotations\nimport os\n\n\ndef test_it():\n    assert os.environ["FIXED"] == "yes"\n',
    'xfail(strict=True',
  ],
  [
    'unittest',
    'python-plain',
    'python -m unittest',
    'test_a.py',
    'import os\nfrom unittest import TestCase, mock\n\n\nclass A(TestCase):\n    @mock.patch("os.getcwd")\n    def test_it(self, _):\n        self.assertEqual(os.environ["FIXED"], "yes")\n',
    '    @unittest.expectedFailure\n    @mock.patch',
  ],
];

test.for(CASES)('under %s', async ([runner, toolchain, command, file, text, mark], context) => {
  const made = file.endsWith('.py') ? pythonProject(context, {}, toolchain) : project({}, toolchain);
  const bin = file.endsWith('.py') ? join(packagesOf(toolchain), 'bin') : join(made.path, 'node_modules/.bin');
  const marked = (await markedToFail({ file, text, interpreter: join(bin, 'python') }, 'test_it', runner)) as string;
  expect(marked).toContain(mark);
  expect(marked).toContain('Expected to fail until the code is fixed.');
  made.folder.write({ [file]: marked });
  const statusWith = (FIXED: string): number | null =>
    spawnSync('/bin/sh', ['-c', command], {
      cwd: made.path,
      env: { ...made.env, FIXED, PATH: `${bin}:${made.env.PATH}` },
    }).status;
  expect([statusWith('no'), statusWith('yes')]).toEqual([0, 1]);
});

test('declares the wrapper once, and refuses a test that calls back', async () => {
  const [file, text] = ['a.test.ts', "it('a', () => {});\nit('b', () => {});\nit('c', (done) => done());\n"];
  const first = (await markedToFail({ file, text }, 'a', 'mocha')) as string;
  const second = (await markedToFail({ file, text: first }, 'b', 'mocha')) as string;
  expect(second.match(/function expectedFailure<|, expectedFailure\(/g)).toHaveLength(3);
  expect(await markedToFail({ file, text }, 'c', 'mocha')).toEqual({ fault: expect.stringContaining('calling back') });
});

test('a method of a TestCase gets the mark that both runners know', async () => {
  const text = 'import unittest\nclass A(unittest.TestCase):\n    def test_it(self):\n        assert 0\n';
  const source = { file: 'test_a.py', text, interpreter };
  expect(await markedToFail(source, 'test_it', 'pytest')).toContain('@unittest.expectedFailure');
  const plain = { ...source, text: `${text}class TestB:\n    def test_other(self):\n        assert 0\n` };
  expect(await markedToFail(plain, 'test_other', 'pytest')).toContain('@pytest.mark.xfail');
});
