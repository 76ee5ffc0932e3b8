/** Compiles src/ to dist/, leaving the program executable and nothing whose source is gone. */

import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

// Pruned and not emptied, so that a test which is running from dist/ never finds a file missing.
for (const path of existsSync('dist') ? readdirSync('dist', { recursive: true }) : []) {
  const source = join('src', path.replace(/\.([cm]?)js$|\.d\.([cm]?)ts$/, '.$1$2ts'));
  if (!existsSync(source)) rmSync(join('dist', path), { recursive: true, force: true });
}

for (const path of readdirSync('src', { recursive: true })) {
  if (path.endsWith('.py')) cpSync(join('src', path), join('dist', path));
}

const { status } = spawnSync('tsc -p tsconfig.build.json', { shell: true, stdio: ['ignore', 2, 2] });
if (status !== 0) process.exit(status ?? 1);
chmodSync('dist/cli/main.js', 0o755);
