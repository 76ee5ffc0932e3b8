/** Takes the bundled examples, whose tests are weak on purpose, from a survivor to its test, and on to a bug. */

import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
// `harden --write` adds a file, so the demo works on a copy.
const work = mkdtempSync(join(tmpdir(), 'demo-'));
process.on('exit', () => rmSync(work, { recursive: true, force: true }));
cpSync(join(root, 'examples'), work, { recursive: true, filter: (path) => !/(?:node_modules|\.testbite)$/.test(path) });
symlinkSync(join(root, 'node_modules'), join(work, 'shipping/node_modules'));

function testbite(example, ...args) {
  console.log(`\n${example}$ testbite ${args.join(' ')}\n`);
  const options = { cwd: join(work, example), stdio: 'inherit' };
  const { status } = spawnSync(process.execPath, [join(root, 'dist/cli/main.js'), ...args], options);
  if (status !== 0) process.exit(status ?? 1);
}

function show(example, file) {
  console.log(`\n${example}$ cat ${file}\n\n${readFileSync(join(work, example, file), 'utf8').trimEnd()}`);
}

testbite('shipping', 'check', 'src');
testbite('shipping', 'harden', 'src', '--write');
show('shipping', 'test/shipping.witness.test.ts');
testbite('shipping', 'check', 'src');

console.log(
  "\nThe next step calls no model. It replays a coding agent's recorded answers. They ship with the demo, so it needs no sandbox.",
);
testbite('shipping', 'hunt', '--unit', 'lateRefund', '--spec', 'SPEC.md', '--answers', 'agent-answers', '--no-sandbox');

const isNewEnough = 'import sys; sys.exit(sys.version_info < (3, 10))';
if (spawnSync('python3', ['-c', isNewEnough]).status === 0) testbite('discount', 'check', 'discount.py');
else console.log('\nInstall Python 3.10 or later to see the Python example too.');
