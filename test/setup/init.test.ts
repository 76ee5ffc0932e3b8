import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { type Asker, init, type InitResult } from '../../src/jobs/init.ts';
import type { InitOptions } from '../../src/jobs/init/options.ts';
import { openProject } from '../../src/project/project.ts';
import { initText } from '../../src/reports/init-text.ts';
import type { Step } from '../../src/setup/init/step.ts';
import { type Tested, workflowFor } from '../../src/setup/init/workflow.ts';
import { installationIn } from '../../src/setup/invocation.ts';
import { type Folder, folder, isolate, refusal, repository } from '../project/folder.ts';

isolate();

const MANIFEST = { scripts: { test: 'node --test' }, devDependencies: { testbite: '0.1.0' } };
const FILES = { 'package.json': MANIFEST, 'a.js': 'export const a = 1;' };

function run({ path }: Folder, options: Partial<InitOptions> = {}, asker?: Asker): Promise<InitResult> {
  return init(path, { parts: {}, settings: {}, ...options }, asker);
}

function untracked(made: Folder): string[] {
  return made.git('status', '--porcelain').match(/(?<=^\?\? ).*/gm) ?? [];
}

describe('init', () => {
  test('writes only what is taken, and nothing the second time', async () => {
    const made = repository(FILES);
    const offered = initText(await run(made), { color: false, verbose: false });
    expect(offered).toContain('Pass -y for all, or --skill, --hook, --mcp, --rules, --workflow.');
    await run(made, { dryRun: true, yes: true });
    expect(untracked(made)).toEqual([]);

    await run(made, { parts: { mcp: true }, agents: ['vscode'] });
    expect(untracked(made)).toEqual(['.vscode/']);
    await run(made, { yes: true, parts: { rules: false }, agents: ['gemini'] });
    expect(untracked(made)).toEqual(['.agents/', '.gemini/', '.github/', '.vscode/']);
    const settings = JSON.parse(readFileSync(join(made.path, '.gemini/settings.json'), 'utf8')) as object;
    expect(Object.keys(settings)).toEqual(['hooks', 'mcpServers']);

    const again = await run(made, { yes: true, parts: { rules: false } });
    const statuses = again.parts.flatMap(({ changes }) => changes.map(({ status }) => status));
    expect(new Set(statuses)).toEqual(new Set(['unchanged']));
  });

  test('warns of a comment only where the agent takes none', async () => {
    const made = repository({ ...FILES, '.mcp.json': '{} // mine', '.vscode/mcp.json': '{} // mine' });
    const { parts } = await run(made, { parts: { mcp: true } });
    expect(parts.flatMap(({ notes }) => notes)).toEqual([expect.stringMatching(/^\.mcp\.json has a comment/)]);
  });

  test('asks about each open part, and writes nothing before the last answer', async () => {
    const made = repository({ ...FILES, 'CLAUDE.md': '' });
    const asked: string[] = [];
    const asker: Asker = {
      show: () => Promise.resolve(),
      agents: (found) => Promise.resolve(found),
      confirm: (part, files) => {
        asked.push([part, ...files, ...untracked(made)].join(' '));
        return Promise.resolve(part === 'hook');
      },
    };
    await run(made, { parts: { skill: false, workflow: false } }, asker);
    expect(asked).toEqual(['hook .claude/settings.json', 'mcp .mcp.json', 'rules CLAUDE.md']);
    expect(untracked(made)).toEqual(['.claude/']);
  });

  test('goes on past files that it must leave alone', async () => {
    const [made, outside] = [folder({ ...FILES, '.mcp.json': '{oops', 'testbite.config.json': '{' }), folder()];
    symlinkSync(outside.path, join(made.path, '.claude'));
    const text = initText(await run(made, { yes: true }), { color: false, verbose: false });
    expect(text).toMatch(/left alone +\.mcp\.json: it is not valid JSON.*\n.*add this yourself:\n +\{\n +"mcpServers"/);
    expect(text).toMatch(/testbite\.config\.json is not valid JSON[^]*created +CLAUDE\.md/);
    expect([readFileSync(join(made.path, '.mcp.json'), 'utf8'), readdirSync(outside.path)]).toEqual(['{oops', []]);
  });

  test("hands a model's key on by name to the agents that withhold it", async () => {
    const made = folder(FILES);
    vi.stubEnv('OPENAI_API_KEY', 'correct-horse');
    await run(made, { parts: { mcp: true }, agents: ['codex,gemini'], settings: { model: 'openai/any' } });
    const textOf = (file: string): string => readFileSync(join(made.path, file), 'utf8');
    expect(textOf('.codex/config.toml')).toContain('env_vars = [ "OPENAI_API_KEY" ]');
    expect(textOf('.gemini/settings.json')).toContain('"OPENAI_API_KEY": "$OPENAI_API_KEY"');
  });

  test('refuses a folder that is no project', async () => {
    expect((await refusal(() => run(folder(), { yes: true }))).cause).toContain('is no project');
  });

  test('puts into the config only what differs from the defaults', async () => {
    const configOf = async (made: Folder, settings = {}): Promise<unknown> => {
      await run(made, { settings });
      const path = join(made.path, 'testbite.config.json');
      return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
    };
    const usual = repository(FILES);
    expect(await configOf(usual, { base: 'main', runner: 'node' })).toBeUndefined();
    expect(await configOf(usual, { failUnder: 80 })).toEqual({ failUnder: 80 });
    expect(await configOf(usual, { testCommand: 'make test' })).toEqual({ failUnder: 80, testCommand: 'make test' });
    const odd = repository({ ...FILES, 'package.json': { scripts: { 'test:unit': 'tap' } } }, 'trunk');
    expect(await configOf(odd)).toEqual({ base: 'trunk', testCommand: 'npm run test:unit' });
    const bare = folder({ ...FILES, 'package.json': {}, 'a.test.js': "import 'node:test';" });
    expect(await configOf(bare)).toEqual({ runner: 'node' });
  });
});

describe('the invocation', () => {
  const wordsIn = async ({ path }: Folder): Promise<string[]> => installationIn(await openProject(path)).words;

  test.for(['', 'my web/'])('starts a dependency of "%s" from any folder of another clone', async (dir) => {
    const made = repository({ [`${dir}package.json`]: MANIFEST, 'src/deep/a.js': '' });
    const [program, ...words] = await wordsIn(made);
    const bin = `${dir}node_modules/.bin/testbite`;
    const clone = made.clone().write({ [bin]: '#!/bin/sh\necho "$@"' });
    chmodSync(join(clone.path, bin), 0o755);
    const cwd = join(clone.path, 'src/deep');
    expect(execFileSync(program!, [...words, 'hook', '-x'], { cwd, encoding: 'utf8' })).toBe('hook -x\n');
  });

  test('is the bare name only for a lasting folder of the PATH', async () => {
    const tools = folder({ 'bin/testbite': '', 'node_modules/.bin/testbite': '' });
    const project = folder({ 'pyproject.toml': '' });
    vi.stubEnv('PATH', join(tools.path, 'bin'));
    expect(await wordsIn(project)).toEqual(['testbite']);
    vi.stubEnv('PATH', join(tools.path, 'node_modules/.bin'));
    expect(await wordsIn(project)).toEqual(['node', expect.stringMatching(/^\/.*\/cli\/main\.js$/)]);
  });
});

describe('the workflow', () => {
  type Files = Record<string, string | object>;

  /** Its steps after those of the checkout and Node.js, or else its note. */
  async function stepsFor(files: Files, language: Tested['language'], action?: string): Promise<string[]> {
    const { path } = folder(files);
    const project = { ...(await openProject(path)), git: { dir: path, commonDir: path } };
    const packages = [{ dir: path, language, version: '3.12.1', usesPytest: true }];
    const { edits, notes } = workflowFor(project, packages, { action, isDemanded: false });
    if (!edits[0]) return notes;
    const { steps } = (parse(edits[0].snippet) as { jobs: { check: { steps: Step[] } } }).jobs.check;
    return steps.slice(2).map(({ uses, run: commands }) => uses?.split('@')[0] ?? commands!.split('\n').at(-1)!);
  }

  test.for<[Files, ...string[]]>([
    [{}, 'npm install'],
    [{ 'package-lock.json': '' }, 'npm ci'],
    [{ 'pnpm-lock.yaml': '' }, 'pnpm/action-setup', 'pnpm install --frozen-lockfile'],
    [{ 'yarn.lock': '' }, 'yarn install --frozen-lockfile'],
    [{ 'yarn.lock': '__metadata:' }, 'yarn install --immutable'],
  ])('installs packages for %j', async ([files, ...steps]) => {
    expect(await stepsFor({ ...FILES, ...files }, 'javascript')).toEqual([...steps, './node_modules/testbite']);
  });

  const extras = '[project.optional-dependencies]\ntest = []\ndocs = []';
  test.for<[Files, ...string[]]>([
    [
      { 'requirements-dev.txt': '' },
      'actions/setup-python',
      '.venv/bin/python -m pip install -r requirements-dev.txt pytest',
    ],
    [{ 'pyproject.toml': extras }, 'actions/setup-python', ".venv/bin/python -m pip install -e '.[test]' pytest"],
    [{ 'pyproject.toml': extras, 'uv.lock': '' }, 'astral-sh/setup-uv', 'uv sync --locked --extra test'],
    [{ 'pyproject.toml': '[tool.poetry.group.test]' }, 'actions/setup-python', 'poetry install --with test'],
  ])('makes an environment for %j', async ([files, ...steps]) => {
    expect(await stepsFor(files, 'python', 'us/testbite@v1')).toEqual([...steps, 'us/testbite']);
  });

  test.for<[Files, string]>([
    [{}, '--action OWNER/REPO@REF'],
    [{ ...FILES, '.gitlab-ci.yml': '' }, 'docs/ci.md'],
    [{ ...FILES, '.github/workflows/ci.yml': '- run: npx testbite check' }, 'ci.yml runs testbite already'],
  ])('is not written for %j', async ([files, note]) => {
    expect(await stepsFor(files, 'javascript')).toEqual([expect.stringContaining(note)]);
  });
});
