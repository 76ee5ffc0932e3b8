/** The first file that the plain `mocha` command requires. Code under test may read `process.argv`. */

import { QUIET } from './own-flags.cts';

const added = new Set([`--require=${__filename}`, ...QUIET, '--bail']);
process.argv = process.argv.filter((word) => !added.has(word));
