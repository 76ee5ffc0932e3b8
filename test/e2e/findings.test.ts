/** What becomes of a hunt's findings: review, waivers and catches, through the real command. */

import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Finding } from '../../src/core/finding.ts';
import { packagesOf, type Project, project, pythonProject, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const read = (made: Project, file: string): string => readFileSync(join(made.path, file), 'utf8');
const write = (made: Project, file: string, text: string): void => writeFileSync(join(made.path, file), text);
const exitOf = (made: Project, program: string, ...args: string[]): number | null =>
  spawnSync(program, args, { cwd: made.path, env: made.env }).status;

async function text(made: Project, args: string[], exitCode = 0): Promise<string> {
  const { code, stdout, stderr } = await made.run(...args);
  expect(code, stdout + stderr).toBe(exitCode);
  return stdout;
}

interface Report {
  findings: Finding[];
  catches: { requirement: { source: string } }[];
  waiting: unknown[];
  notes: string[];
}

const json = async (made: Project, args: string[], exitCode = 0): Promise<Report> =>
  JSON.parse(await text(made, [...args, '--format', 'json'], exitCode));

function huntWith(file: string, answer: string): string[] {
  const flags = '--spec SPEC.md --mode spec --no-mutation --workers 1 --gate-confidence 0.8'.split(' ');
  return ['hunt', file, ...flags, ...scriptedModel([['', answer]]).flags];
}

const FREE = 'Shipping is free from a total of 100.';
const SPEC = `# fee\n\n- R1. ${FREE}\n- R2. An empty cart pays nothing.\n`;
const tests = (...cases: [name: string, cited: string, total: number][]): string =>
  [
    "const { test } = require('node:test');\nconst assert = require('node:assert');",
    "const { fee } = require('../shop.js');\n",
    ...cases.map(
      ([name, cited, total]) =>
        `// testbite: requirement ${cited}, layer L2, direction D1\ntest('${name}', () => assert.strictEqual(fee(${total}), 0));`,
    ),
  ].join('\n');

test('with no test in the project, a finding is tried, accepted, waived and logged once', async (context) => {
  const made = project({
    'package.json': { scripts: { test: 'node --test' } },
    'shop.js': 'exports.fee = (total) => (total > 100 ? 0 : 5);\n',
    'SPEC.md': SPEC,
  });
  useSandbox(context, made, 'with bubblewrap');
  const first = await json(made, huntWith('shop.js', tests(['free', 'R1', 100], ['empty', 'R2', 0])), 1);
  const [free, empty] = ['free', 'empty'].map((name) => first.findings.find((one) => one.name === name)) as [
    Finding,
    Finding,
  ];
  const listed = await text(made, ['review']);
  expect(listed).toContain(`${free.id}  `);
  expect(listed).toMatch(/Violates +SPEC.md:3: "Shipping is free.*\n +Expected +0\n +Actual +5\n +Confidence +1/);
  expect(await text(made, ['review', '--try', free.id], 1)).toMatch(/Actual +5/);

  await text(made, ['review', '--accept', free.id]);
  expect(read(made, free.test.file)).toContain(`// Requirement (SPEC.md): "${FREE}"\n// testbite: layer L2`);
  expect(exitOf(made, made.node, '--test')).toBe(0);
  await text(made, ['waive', empty.id, '--reason', 'carts are never empty']);

  write(made, 'SPEC.md', `# 2. fee\n\n- R4. An empty cart\n  pays nothing.\n- R5. ${FREE}\n`);
  const second = await json(made, huntWith('shop.js', tests(['at 100', 'R5', 100], ['at 0', 'R4', 0])));
  expect(Object.fromEntries(second.findings.map((one) => [one.name, one.waived]))).toEqual({
    'at 100': `accepted as an expected failure in ${free.test.file}`,
    'at 0': 'carts are never empty',
  });
  expect((await json(made, ['review'])).waiting).toEqual([]);
  const { catches } = await json(made, ['catches']);
  expect(catches.map((one) => one.requirement.source).toSorted()).toEqual(['SPEC.md:3', 'SPEC.md:4']);

  write(made, 'shop.js', 'exports.fee = (total) => (total >= 100 ? 0 : 5);\n');
  expect(exitOf(made, made.node, '--test')).toBe(1);
  await text(made, ['review', '--try', free.id]);
  write(made, 'SPEC.md', SPEC.replace('pays nothing', 'pays no fee'));
  const third = await json(made, huntWith('shop.js', tests(['none', 'R2', 0])), 1);
  expect(third.notes.join('\n')).toMatch(new RegExp(`waiver ${empty.id} of fee has lapsed[^]*pass now`));
  expect(await text(made, ['waive', '--prune'])).toContain('Removed 1 stale waiver of findings');
  expect(await text(made, ['waive', '--all'])).toContain(third.findings[0]!.id);
});

test('beside a red Python suite, a finding is edited and accepted as a strict xfail', async (context) => {
  const files = {
    'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    'shop.py': 'def fee(total: int) -> int:\n    return 0 if total > 100 else 5\n',
    'tests/test_old.py': 'def test_red():\n    assert 1 == 2\n',
    'SPEC.md': SPEC,
  };
  const made = pythonProject(context, files, 'python-8');
  useSandbox(context, made, 'with bubblewrap');
  const answer = 'from shop import fee\n\n\n# testbite: requirement R1\ndef test_free():\n    assert fee(100) == 0\n';
  const { id, test: own } = (await json(made, huntWith('shop.py', answer), 1)).findings[0]!;
  write(made, 'edit.txt', answer.replace('test_free', 'test_free_at_the_limit'));
  const { waiting } = await json(made, ['review', '--edit', id, '--from', 'edit.txt']);
  expect(waiting).toMatchObject([{ id, name: 'test_free_at_the_limit', alike: [{ name: 'test_free' }] }]);

  expect(await text(made, ['review', '--accept', id])).toContain('red without it too');
  expect(read(made, own.file)).toContain(`# Requirement (SPEC.md): "${FREE}"\n# Expected to fail`);
  const pytest = (): number | null =>
    exitOf(made, join(packagesOf('python-8'), 'bin/python'), '-Bm', 'pytest', own.file);
  expect(pytest()).toBe(0);
  write(made, 'shop.py', files['shop.py'].replace('> 100', '>= 100'));
  expect(pytest()).toBe(1);
});
