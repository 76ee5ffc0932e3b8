/** Vitest 2 has no `projects` and no worker fixtures, so it cannot share the cases of the later majors. */

import { expect, test } from 'vitest';
import { needToolchain, ONLY_ARITHMETIC, project, verdictOn } from '../project.ts';

test('a workspace of Vitest 2 gets the fast runner, and no mock outlives its run', async (context) => {
  needToolchain(context, 2);
  const mutants = await project(
    {
      'testbite.config.json': ONLY_ARITHMETIC,
      'vitest.workspace.js': `export default [
        { test: { name: 'real', globals: true, include: ['test/real.test.js'] } },
        { test: { name: 'text', globals: true, include: ['test/text.test.js'], pool: 'threads' } },
      ];`,
      'src/math.js': 'export const add = (a, b) => a + b;\nexport const scale = (a, b) => a * b;\n',
      'test/real.test.js': `test('adds', async () => {
          const { add, scale } = await import('../src/math.js');
          expect(add(2, 3)).toBe(5);
          scale(2, 3);
        });
        test('mocks', async () => {
          vi.doMock('../src/math.js', () => ({ add: () => 0 }));
          expect((await import('../src/math.js')).add(2, 3)).toBe(0);
        });`,
      'src/read.js': 'export const less = (a, b) => a % b;\n',
      'test/text.test.js': `import text from '../src/read.js?raw';
        test('has a remainder', () => expect(text).toContain('a % b'));`,
    },
    2,
  ).check('src', '--workers', '1');
  expect(['a - b', 'a / b', 'a * b'].map((edit) => verdictOn(mutants, edit))).toEqual([
    'Killed by vitest',
    'Survived by vitest',
    'Killed by vitest',
  ]);
});
