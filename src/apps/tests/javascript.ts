/** The JavaScript runners, each with none of the project's own set-up. */

import { quote } from '../../project/script/shell.ts';
import { type Harness, reporter } from './harness.ts';

export const nodeTest: Harness = {
  name: 'node:test',
  sample: `import assert from 'node:assert/strict';
import { test } from 'node:test';

test('says what must hold', async () => {
  assert.equal(actual, expected);
});
`,
  companionsOf: () => ({}),
  lineFor: (file) => `node --test ${quote(file)}`,
  // Without `--test` it takes one process, and the reporter gets each error as it was thrown.
  commandFor: (file) => ({ argv: [process.execPath, `--test-reporter=${reporter('node.js').href}`, file] }),
};
