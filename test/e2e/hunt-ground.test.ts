/** A hunt works in projects with no tests, with red ones, and with a command that takes no new file. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { folder } from '../project/folder.ts';
import { type Project, project, pythonProject, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const SOURCE = '/** Gives half of a number. */\nexport function half(n) {\n  return n / 2;\n}\n';
const HEAD =
  "import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { half } from '../calc.js';\n";
const ANSWER = `${HEAD}// testbite: requirement R1, layer L1, direction D1\ntest('halves', () => assert.equal(half(4), 2));\ntest('rounds', () => assert.equal(half(3), 2));\n`;

interface Report {
  candidates: { name: string; outcome: string }[];
  notes: string[];
}

function siteWith(context: TestContext, script: string | undefined, files: Record<string, string> = {}): Project {
  const manifest = { type: 'module', scripts: { test: script } };
  const site = project({ 'package.json': manifest, 'calc.js': SOURCE, ...files });
  useSandbox(context, site, 'with bubblewrap');
  return site;
}

async function hunted(site: Project, ...flags: string[]) {
  const model = scriptedModel([['from its requirements', ANSWER]]);
  const args = ['hunt', 'calc.js', '--mode', 'spec', '--max-mutants', '1', '--format', 'json'];
  const { code, stdout, stderr } = await site.run(...args, ...model.flags, ...flags);
  expect(code, stderr).toBe(0);
  const { candidates, notes } = JSON.parse(stdout) as Report;
  const outcomes = Object.fromEntries(candidates.map(({ name, outcome }) => [name, outcome]));
  return { outcomes, notes: notes.join('\n'), file: model.asked()[0]!.testFile };
}

test('delivers the first test of a project', async (context) => {
  const site = siteWith(context, 'node --test');
  const { outcomes, file } = await hunted(site, '--write');
  expect(outcomes).toEqual({ halves: 'delivered', rounds: 'finding' });
  expect(file).toBe('test/calc.half-requirements.test.js');
  expect(readFileSync(join(site.path, file), 'utf8')).toContain("// testbite: layer L1, direction D1\ntest('halves'");
});

test('beside a red suite that takes no new file, judges tests alone and delivers none', async (context) => {
  const own = `${HEAD}test('own', () => assert.equal(half(2), 5));\n`;
  const site = siteWith(context, 'node --test test/all.js', { 'test/all.js': own });
  const { outcomes, notes, file } = await hunted(site, '--write');
  expect(outcomes).toEqual({ halves: 'unproven', rounds: 'finding' });
  expect(file).toBe('test/all.js');
  expect(notes).toMatch(/No passing test is delivered.*The tests fail before any mutation/);
  expect(readFileSync(join(site.path, file), 'utf8')).toBe(own);
});

test('asks no model about a unit that no test can import', async (context) => {
  const site = siteWith(context, 'node --test', { 'calc.js': `import 'not-installed';\n${SOURCE}` });
  const model = scriptedModel([]);
  const { code, stderr } = await site.run('hunt', 'calc.js', '--no-mutation', ...model.flags);
  expect([code, model.asked()]).toEqual([3, []]);
  expect(stderr).toMatch(/No new test can import calc\.js[^]*not-installed/);
});

test('asks no model about a module that Python imports from another checkout', async (context) => {
  const files = {
    'src/shop/__init__.py': '',
    'src/shop/calc.py': 'def half(n):\n    """Gives half."""\n    return n / 2\n',
  };
  const own = 'from shop.calc import half\n\ndef test_half():\n    assert half(2) == 1\n';
  const site = pythonProject(context, { ...files, 'pyproject.toml': '', 'tests/test_calc.py': own }, 'python-9');
  useSandbox(context, site, 'without bubblewrap');
  site.env.PYTHONPATH = join(folder(files).path, 'src');
  const { code, stderr } = await site.run('hunt', 'src/shop/calc.py', '--no-mutation', '--no-sandbox');
  expect(code, stderr).toBe(3);
  expect(stderr).toContain('New tests would not run src/shop/calc.py');
});

test('without mutation, starts no runner before the agent has answered', async (context) => {
  const config = "throw new Error('started');";
  const site = siteWith(context, 'vitest run', { 'vitest.config.js': config });
  const { code, stderr } = await site.run('hunt', 'calc.js', '--no-mutation');
  expect(code, stderr).toBe(4);
  expect(existsSync(join(site.path, 'test'))).toBe(false);
});
