/** Cleans up after a testbite that was killed. Arguments: its scratch folder, then the process groups that it left. */

import { killGroup, killStrays } from './processes.ts';
import { removeTree } from './remove-tree.ts';

const [scratch, ...groups] = process.argv.slice(2);
for (const group of groups) killGroup(Number(group));
if (scratch) {
  killStrays(scratch);
  removeTree(scratch);
}
