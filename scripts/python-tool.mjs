/** Runs the pinned ruff or mypy, as in `node scripts/python-tool.mjs ruff check`. With no Python, it only says so. */

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { readyPythonTools } from './python-toolchains.mjs';

const [tool, ...args] = process.argv.slice(2);
const bin = await readyPythonTools();
if (bin) {
  const { status } = spawnSync(join(bin, tool), args, { cwd: join(import.meta.dirname, '..'), stdio: 'inherit' });
  process.exit(status ?? 1);
}
