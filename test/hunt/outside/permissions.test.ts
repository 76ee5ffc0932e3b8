/** Which tests of a program say nothing when they run as root. */

import { expect, test } from 'vitest';
import { restsOnPermissions } from '../../../src/hunt/outside/cli/permissions.ts';

test.for([
  ['fs.chmodSync(file, 0o000);', true],
  ["fs.writeFileSync(file, '', { mode: 0 });", true],
  ['folder.chmod(0o555)', true],
  ['os.chmod(path, stat.S_IREAD)', true],
  ["execSync('chmod a-w out')", true],
  ['fs.chmodSync(file, 0o755); assert.equal(status, 0);', false],
  ['os.chmod(path, 0o600)', false],
  ["open(path, mode='w')", false],
  ['assert.equal(status, 0);', false],
] as const)('%s: %s', ([text, rests]) => {
  expect(restsOnPermissions(text)).toBe(rests);
});
