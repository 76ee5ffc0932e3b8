/** Starts the benchmark on a Node.js that is new enough for StrykerJS and Vitest, which need more than testbite does. */

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const [MAJOR, MINOR] = [22, 12];

/** @type {(node: string) => boolean} */
function isNewEnough(node) {
  const { stdout } = spawnSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' });
  const [major, minor] = (stdout ?? '').split('.').map(Number);
  return major > MAJOR || (major === MAJOR && minor >= MINOR);
}

const named = process.env.TESTBITE_TEST_NODE;
const node = [process.execPath, named].find((candidate) => candidate && isNewEnough(candidate));

if (node) {
  const flags = ['--experimental-strip-types', '--disable-warning=ExperimentalWarning'];
  const entry = fileURLToPath(new URL('bench.ts', import.meta.url));
  process.exitCode = spawnSync(node, [...flags, entry, ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 130;
} else {
  console.error(`The benchmark needs Node.js ${MAJOR}.${MINOR} or later, and this is ${process.versions.node}.`);
  if (named) console.error(`TESTBITE_TEST_NODE names ${named}, which is too old or does not start.`);
  console.error('Run it with a newer Node.js, or set TESTBITE_TEST_NODE to the path of a newer node binary.');
  process.exitCode = 2;
}
