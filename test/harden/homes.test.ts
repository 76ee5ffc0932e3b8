/** Where new tests go. */

import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Failure, Overlay, Run } from '../../src/core/run.ts';
import { witnessFileBeside } from '../../src/harden/file-names.ts';
import { homesFor } from '../../src/harden/homes.ts';
import { folder } from '../project/folder.ts';

test.for([
  ['test/cart.test.ts', 'test/cart.witness.test.ts'],
  ['src/cart.unit.spec.tsx', 'src/cart.witness.unit.spec.tsx'],
  ['test/cart.js', 'test/cart.witness.js'],
  ['test/cart-test.mjs', 'test/cart-witness-test.mjs'],
  ['spec/cartSpec.js', 'spec/cartWitnessSpec.js'],
  ['test.js', 'test-witness.js'],
  ['tests/test_cart.py', 'tests/test_cart_witness.py'],
  ['cart_test.py', 'cart_witness_test.py'],
  ['shop/tests.py', 'shop/tests_witness.py'],
  ['test/cart.witness.test.ts', 'test/cart.witness.test.ts'],
  ['tests/test_cart_witness.py', 'tests/test_cart_witness.py'],
])('beside %s stands %s', ([beside, file]) => {
  expect(witnessFileBeside(beside!)).toBe(file);
});

/** With a command that runs the files that match, and stops at its first failure. */
async function homes(root: string, besides: string[], runs: RegExp, namesTests = true): Promise<string[]> {
  const run = (files: Overlay): Promise<Run> => {
    const title = /test_canary_\w+/.exec([...files].find(([file]) => runs.test(file))?.[1] ?? '')?.[0];
    const failure: Failure = namesTests ? { kind: 'throw', title, message: '' } : { kind: 'exit', message: '' };
    return Promise.resolve({ end: title ? 'failed' : 'passed', failures: title ? [failure] : [] } as Run);
  };
  const grounds = {
    root,
    runner: 'jest',
    plain: { run },
    pending: new Map(),
    isSource: (file: string) => file === 'own.js',
  };
  const wishes = besides.map((beside) => ({ file: witnessFileBeside(beside), beside }));
  return (await homesFor(wishes, grounds)).map((home) => (typeof home === 'string' ? home : home.file));
}

test.for([true, false])(
  'takes the existing file where a new one would not be run (tests are named: %s)',
  async (namesTests) => {
    const { path } = folder({ 'a.test.js': '', 'b.test.js': '', 'c.test.js': '' });
    expect(await homes(path, ['a.test.js', 'b.test.js', 'c.test.js'], /^[ac]/, namesTests)).toEqual([
      'a.witness.test.js',
      'b.test.js',
      'c.witness.test.js',
    ]);
  },
);

test('adds nothing to source, to a link, or to a file that it could not write back', async () => {
  const { path } = folder({ 'own.js': '', 'broken.test.js': 'test(' });
  symlinkSync('own.js', join(path, 'link.test.js'));
  writeFileSync(join(path, 'latin.test.js'), Buffer.from('// \xE9', 'latin1'));
  expect(await homes(path, ['own.js', 'link.test.js', 'latin.test.js', 'broken.test.js'], /^$/)).toEqual([
    'the plain test command would run no new file beside own.js',
    'link.test.js lies behind a link',
    'latin.test.js is not saved as UTF-8',
    expect.stringContaining('does not parse'),
  ]);
});
