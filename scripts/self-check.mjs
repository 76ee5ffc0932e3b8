/** Turns testbite on its own library, engine, trial and scope code, as testbite.config.json sets out. */

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const git = (...args) => spawnSync('git', args, { cwd: root, encoding: 'utf8' }).stdout.trim();

function testbite(...args) {
  console.log(`\n$ testbite ${args.join(' ')}\n`);
  const options = { cwd: root, stdio: 'inherit' };
  const { status } = spawnSync(process.execPath, [join(root, 'dist/cli/main.js'), ...args], options);
  if (status !== 0) process.exit(status ?? 1);
}

// On main itself nothing has changed since main, so the last commit is the change.
const parent = git('branch', '--show-current') === 'main' && git('rev-parse', '--verify', '--quiet', 'HEAD~1');
const base = parent ? ['--base', parent] : [];

testbite('claims', '--all', '--tests', 'test/library', '--fail-on-claims');
testbite('check', ...base, '--max-mutants', '40', '--fail-on-placebo', '--no-witness');
