/** Makes a Vitest project of the benchmark's own, with its files committed to a fresh git repository. */

import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './command.ts';
import { writeFiles, type Files } from './files.ts';
import { install } from './npm.ts';
import { inWork } from './paths.ts';
import { TSCONFIG, vitest, vitestConfig } from './runners.ts';

const INSTALLED = new Set(['node_modules', 'package.json', 'package-lock.json']);
const COMMITTER = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false'];

/** Gives the project's folder. Of an earlier project of this name, only the installed packages are kept. */
export async function generate(name: string, files: Files): Promise<string> {
  const dir = inWork(name);
  await install(dir, { name, testScript: vitest.testScript, packages: vitest.packages });
  for (const entry of readdirSync(dir)) {
    if (!INSTALLED.has(entry)) rmSync(join(dir, entry), { recursive: true });
  }
  writeFiles(dir, {
    '.gitignore': 'node_modules/\n',
    'tsconfig.json': TSCONFIG,
    'vitest.config.ts': vitestConfig({ include: ['test/*.test.ts'] }),
    ...files,
  });
  await commitAll(dir);
  return dir;
}

/** Makes a repository of the folder. */
export async function commitAll(dir: string): Promise<void> {
  await git(dir, ['init', '--initial-branch=main']);
  await git(dir, ['add', '--all']);
  // Git would otherwise pack a large commit in the background, while runs are being timed.
  await git(dir, [...COMMITTER, '-c', 'gc.auto=0', 'commit', '--quiet', '--message=Start']);
}

/** How many lines the uncommitted work adds or rewrites in a folder of the project. */
export async function changedLines(dir: string, folder: string): Promise<number> {
  const stats = await git(dir, ['diff', '--numstat', 'HEAD', '--', folder]);
  return (stats.match(/^\d+/gm) ?? []).reduce((sum, added) => sum + Number(added), 0);
}

async function git(dir: string, args: string[]): Promise<string> {
  return (await run({ program: 'git', args, cwd: dir })).stdout;
}
