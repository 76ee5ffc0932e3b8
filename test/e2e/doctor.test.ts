import { expect, test } from 'vitest';
import type { DoctorResult } from '../../src/jobs/doctor/result.ts';
import { folder } from '../project/folder.ts';
import { Project, pythonProject } from './project.ts';

const KEY = 'correct-horse-battery';
const NODE = { type: 'module', scripts: { test: 'node --test' } };
const SUM = 'export const sum = (a, b) => a + b;';
const TEST = "import { test } from 'node:test'; test('sums', () => {});";

async function doctor(made: Project, ...args: string[]): Promise<DoctorResult & { code: number | null }> {
  const { code, stdout } = await made.run('doctor', '--format', 'json', ...args);
  expect(stdout).not.toContain(KEY);
  return { ...(JSON.parse(stdout) as DoctorResult), code };
}

test('tells of each package of a project that init has set up, and writes nothing', async (context) => {
  const made = pythonProject(context, {
    'api/pyproject.toml': '',
    'api/one.py': 'ONE = 1',
    'api/test_one.py': 'def test_one(): pass',
  });
  made.folder.write({
    'web/package.json': NODE,
    'web/sum.js': SUM,
    'web/sum.test.js': TEST,
    'old/package.json': { scripts: { test: 'sh run.sh' } },
    'old/sum.js': SUM,
    'old/run.sh': 'exit 0',
  });
  made.folder.git('init', '--initial-branch', 'main');
  made.folder.commit();
  Object.assign(made.env, { OPENAI_API_KEY: KEY, TESTBITE_SANDBOX: 'off' });
  expect(await made.run('init', '--hook', '--skill', '--model', 'openai/any')).toMatchObject({ code: 0 });
  made.folder.write({ '.mcp.json': { mcpServers: { testbite: { command: 'node', args: ['/gone/main.js', 'mcp'] } } } });
  const before = [made.fingerprint(), made.folder.git('status', '--porcelain', '--ignored')];

  const turnedOff = { status: 'warning', remedy: 'Unset TESTBITE_SANDBOX.' };
  const result = await doctor(made);
  expect(result).toMatchObject({
    code: 0,
    version: 1,
    config: { status: 'ok', detail: 'testbite.config.json' },
    base: { status: 'ok', commit: made.folder.git('rev-parse', 'HEAD') },
    packages: [
      { dir: 'api', runner: 'pytest', testCommand: 'python -m pytest', fastPath: { available: true } },
      { dir: 'old', runner: 'reference', tests: { status: 'ok' }, fastPath: { available: false } },
      { dir: 'web', runner: 'node', interpreter: { version: process.versions.node }, fastPath: { available: true } },
    ],
    sandbox: { standard: turnedOff, strict: turnedOff },
    agents: { skill: { status: 'ok' }, hook: { status: 'ok' }, mcp: { status: 'warning' } },
  });
  expect(result.packages[0]!.interpreter!.path).toBe(`${made.env.VIRTUAL_ENV}/bin/python`);
  expect(result.packages[1]!.fastPath!.detail).toContain('there is no fast runner for `sh run.sh`');
  expect(result.model.detail).toContain('the key in OPENAI_API_KEY');
  expect([made.fingerprint(), made.folder.git('status', '--porcelain', '--ignored')]).toEqual(before);
});

test('exits 3 for a broken config, a red suite or no project, and still tells the rest', async () => {
  const made = new Project(folder({ 'package.json': NODE, 'sum.js': SUM, 'testbite.config.json': { bass: 'main' } }));
  made.env.OPENAI_API_KEY = KEY;
  const { code, stdout } = await made.run('doctor', '--test-command', 'echo "$OPENAI_API_KEY is wrong"; exit 1');
  expect(code).toBe(3);
  expect(stdout).toMatch(/error +config .*unknown key, "bass"\.\n +→ Did you mean "base"/);
  expect(stdout).toMatch(/error +tests +The tests fail before any mutation[^]*\S is wrong[^]*strict sandbox/);
  expect(stdout).not.toContain(KEY);

  expect(await doctor(new Project(folder()))).toMatchObject({ code: 3, project: { status: 'error' }, packages: [] });
});

test('gives up on tests that do not end', async () => {
  const made = new Project(folder({ 'package.json': NODE, 'sum.js': SUM }));
  expect(await doctor(made, '--test-command', 'sleep 60', '--max-time', '0.3')).toMatchObject({
    code: 0,
    packages: [{ tests: { status: 'warning', detail: 'they did not finish in time' }, fastPath: { available: false } }],
  });
});
