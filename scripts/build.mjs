/** Compiles src/ to dist/, leaving the program executable and nothing whose source is gone. */

import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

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

// Only the library's types can be imported. The other declarations would be a third of the package's files.
const reached = new Set([join('dist', 'index.d.ts')]);
for (const file of reached) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/['"](\.[^'"]*)\.ts['"]/g))
    reached.add(join(dirname(file), `${path}.d.ts`));
}
for (const path of readdirSync('dist', { recursive: true }).map((name) => join('dist', name))) {
  if (/\.d\.[cm]?ts$/.test(path) && !reached.has(path)) rmSync(path, { force: true });
}
