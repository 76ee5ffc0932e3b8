/** Runs `testbite check` on each bundled example, whose tests are weak on purpose. */

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

function check(example, path) {
  console.log(`\n$ cd examples/${example} && testbite check ${path}\n`);
  const options = { cwd: join(root, 'examples', example), stdio: 'inherit' };
  const { status } = spawnSync(process.execPath, [join(root, 'dist/cli/main.js'), 'check', path], options);
  if (status !== 0) process.exit(status ?? 1);
}

check('shipping', 'src');
const isNewEnough = 'import sys; sys.exit(sys.version_info < (3, 10))';
if (spawnSync('python3', ['-c', isNewEnough]).status === 0) check('discount', 'discount.py');
else console.log('\nInstall Python 3.10 or later to see the Python example too.');
