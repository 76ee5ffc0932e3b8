/** An assertion that nothing awaits, and that fails long after its test. */

import { expect, test } from 'vitest';
import { project } from './project.ts';

test.for([
  ['jest', []],
  ['jest --forceExit', ['late']],
] as const)('%s: it is a placebo only if the process would not wait for it', async ([script, placebos]) => {
  const subject = project(
    {
      'package.json': { scripts: { test: script } },
      'src/sum.js': `exports.sum = (a, b) => a + b;
        exports.later = (a, b) => new Promise((done) => setTimeout(done, 9000, exports.sum(a, b)));`,
      'test/sum.test.js': `const { later, sum } = require('../src/sum');
        test('sound', () => { expect(sum(2, 1)).toBe(3); });
        test('late', () => { expect(later(2, 1)).resolves.toBe(3); });`,
    },
    'jest-30',
  ).onlyArithmetic();
  const { stdout } = await subject.run('check', 'src', '--no-witness', '--workers', '1', '--format', 'json');
  expect(JSON.parse(stdout).testbite).toMatchObject({
    placeboTests: placebos.map((name) => ({ name })),
    placeboGaps: [],
  });
});
