/** Waivers through the real command. */

import { expect, test } from 'vitest';
import { project, pythonProject } from './project.ts';

function idsIn(report: string): string[] {
  return report.match(/\b[\da-f]{12}\b/g) ?? [];
}

test('after a starting line, the gate blocks only what is new, in shards too', async () => {
  const made = project({
    'src/a.js': 'export function f(a) {\n  if (a > 0) return true;\n}\n',
    'a.test.js': "import { test } from 'vitest';\nimport { f } from './src/a.js';\ntest('f', () => { f(1); });\n",
  });
  const gate = ['check', 'src', '--fail-on-survivors', '--no-witness'];
  expect(await made.run(...gate)).toMatchObject({ code: 1, stdout: expect.stringContaining('`testbite waive --all`') });
  expect((await made.run('waive', '--all')).stdout).toMatch(/^Waived 7 mutants\n[^]*\nScope: src,/);
  expect(await made.run(...gate)).toMatchObject({ code: 0, stdout: expect.stringContaining('7 ignored') });

  made.folder.write({ 'src/a.js': 'export function f(a) {\n  if (!a) return true\n  if ((a>0)) return true\n}\n' });
  for (const k of [1, 2]) await made.run(...gate, '--shard', `${k}/2`, '--output', `${k}.json`);
  const { code, stdout } = await made.run('report', '1.json', '2.json', '--verbose');
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /6 mutants: waived as the starting line\n(?: {4}src\/a\.js:3:\d+\n)+\nStale waivers.*\n {2}src\/a\.js .* → \{\}/,
  );
});

test('commands at the same time lose no waiver, in Python', async (context) => {
  const made = pythonProject(context, {
    'pyproject.toml': '[project]\nname = "a"\n',
    'a.py': 'A = 1\nB = 2\nC = 3\nD = 4\n',
    'test_a.py': 'import unittest\nimport a\nclass T(unittest.TestCase):\n  def test_a(self): pass\n',
  });
  const ids = idsIn((await made.run('check', 'a.py')).stdout);
  const ended = await Promise.all(ids.map((id, at) => made.run('waive', id, '--reason', `reason ${at}`)));
  expect(ended.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  const mutants = await made.check('a.py', '--fail-on-survivors');
  expect(mutants.map(({ status, statusReason }) => `${status}: ${statusReason}`)).toEqual(
    [0, 1, 2, 3].map((at) => `Ignored: reason ${at}`),
  );
});
