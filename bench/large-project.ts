/** One tiny package with one test, in Vitest and pytest, alone or among 20,000 other files. */

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './command.ts';
import { type Files, toJson, writeFiles } from './files.ts';
import { commitAll } from './generate.ts';
import { install } from './npm.ts';
import { inWork } from './paths.ts';
import { progress } from './progress.ts';
import { TSCONFIG, vitest, vitestConfig } from './runners.ts';

export const ADDED_FILES = 20_000;

export type Shape = 'small' | 'source' | 'workspace' | 'data';

export interface Stack {
  name: string;
  /** Installs the runner for the projects below this folder, and gives the flags that lead to it. */
  install(dir: string): Promise<string[]>;
  manifest(name: string): Files;
  workspace: Files;
  /** A module of about 50 lines that no test loads, with no ending to its path. */
  filler(path: string, n: number): Files;
  /** Each number gives another line. */
  source(limit: number): Files;
  test(amount: number): Files;
}

function repeated(text: (n: number) => string): string {
  return Array.from({ length: 10 }, (_, n) => text(n)).join('\n');
}

export const VITEST: Stack = {
  name: 'vitest',
  async install(dir) {
    await install(dir, { name: 'large', testScript: vitest.testScript, packages: vitest.packages });
    return [];
  },
  manifest: (name) => ({
    'package.json': toJson({ name, type: 'module', scripts: { test: vitest.testScript } }),
    'tsconfig.json': TSCONFIG,
    'vitest.config.ts': vitestConfig({ include: ['test/*.test.ts'] }),
  }),
  workspace: { 'package.json': toJson({ private: true, workspaces: ['packages/*'] }) },
  filler: (path, limit) => ({
    [`${path}.ts`]: repeated(
      (n) => `export function f${n}(a: number) {\n  if (a > ${limit}) return 0;\n  return a;\n}\n`,
    ),
  }),
  source: (limit) => ({ 'app/fee.ts': `export function fee(n: number) {\n  return n > ${limit} ? 0 : 5;\n}\n` }),
  test: (amount) => ({
    'test/fee.test.ts': `import { expect, test } from 'vitest';
import { fee } from '../app/fee.js';

test('is waived for large orders', () => {
  expect([fee(1), fee(${amount})]).toEqual([5, 0]);
});
`,
  }),
};

export const PYTEST: Stack = {
  name: 'pytest',
  async install(dir) {
    const venv = `${dir}.venv`;
    const python = join(venv, 'bin', 'python');
    if (!existsSync(join(venv, 'bin', 'pytest'))) {
      await run({ program: process.env.TESTBITE_TEST_PYTHON ?? 'python3', args: ['-m', 'venv', venv], cwd: inWork() });
      await run({ program: python, args: ['-m', 'pip', 'install', 'pytest'], cwd: inWork() });
    }
    return ['--python', python];
  },
  manifest: (name) => ({
    'pyproject.toml': `[project]\nname = "${name}"\nversion = "1"\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n`,
  }),
  workspace: { 'pyproject.toml': '[tool.uv.workspace]\nmembers = ["packages/*"]\n' },
  filler: (path, limit) => ({
    [`${path}.py`]: repeated((n) => `def f${n}(a):\n    if a > ${limit}:\n        return 0\n    return a\n`),
  }),
  source: (limit) => ({ 'app/fee.py': `def fee(n):\n    return 0 if n > ${limit} else 5\n` }),
  test: (amount) => ({
    'tests/test_fee.py': `from app.fee import fee\n\n\ndef test_fee():\n    assert [fee(1), fee(${amount})] == [5, 0]\n`,
  }),
};

export const COMMITTED = { limit: 1000, amount: 900_000 };

/** Gives the folder of the tiny package. */
export async function generateLarge(stack: Stack, shape: Shape): Promise<string> {
  progress(`large: writing the ${shape} project for ${stack.name}`);
  const root = inWork(`large-${stack.name}`, shape);
  const dir = shape === 'workspace' ? join(root, 'packages', 'app') : root;
  rmSync(root, { recursive: true, force: true });
  writeFiles(dir, { ...stack.manifest('app'), ...stack.source(COMMITTED.limit), ...stack.test(COMMITTED.amount) });
  if (shape === 'workspace') writeFiles(root, stack.workspace);
  // Ten files to a folder, and a hundred to a package.
  for (let n = 0; n < (shape === 'small' ? 0 : ADDED_FILES); n++) {
    const [group, file] = [`m${Math.floor(n / 100)}`, `p${Math.floor(n / 10) % 10}/f${n}`];
    if (shape === 'data') writeFiles(root, { [`data/${group}/${file}.json`]: toJson(stack.filler('text', n)) });
    else if (shape === 'source') writeFiles(root, stack.filler(`app/${group}/${file}`, n));
    else
      writeFiles(join(root, 'packages', group), {
        ...(n % 100 === 0 && stack.manifest(group)),
        ...stack.filler(`app/${file}`, n),
      });
  }
  await commitAll(root);
  return dir;
}
