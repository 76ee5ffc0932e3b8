/** What counts as a kill, a finding or a fault of the test's own; what checkers say; and the harmless rewrite. */

import { expect, test } from 'vitest';
import type { Failure, Run } from '../../src/core/run.ts';
import { evidenceOf } from '../../src/trial/evidence.ts';
import { inspectionsOf, placesIn } from '../../src/trial/inspections.ts';
import { rewriteHarmlessly } from '../../src/trial/rewrite.ts';
import { folder } from '../project/folder.ts';

const SUBJECT = { name: 'adds #1', file: 'a.test.ts', text: '// a remark\nsum(price.typo)' };
const OWN = { file: 'a.test.ts', name: 'suite > adds #1' };
const failing = (kind: Failure['kind'], message: string, more: Partial<Failure> = { test: OWN }): Partial<Run> => ({
  failures: [{ kind, message, ...more }],
});

test.for<[string, Partial<Run>]>([
  ['failed', failing('assertion', 'expected 1')],
  ['failed', failing('throw', 'out of range')],
  ['failed', failing('throw', 'price is not a function')],
  ['failed', failing('throw', "Cannot read properties of undefined (reading 'remark')")],
  ['failed', failing('throw', 'no', { title: 'adds \\#1' })],
  ['failed', failing('throw', 'no', { test: { file: 'dist/a.test.js', name: 'adds #1' } })],
  ['faulty', failing('throw', 'price.typo is not a function')],
  ['faulty', failing('load', 'no', { test: { ...OWN, name: '' } })],
  ['faulty', failing('throw', 'test failed', { title: 'test/a.test.ts' })],
  ['faulty', failing('throw', 'ImportError: Failed to import test module', { title: '_FailedTest > a' })],
  ['faulty', failing('hook', 'no')],
  ['faulty', failing('exit', 'code 1', {})],
  ['faulty', { end: 'passed', testCount: 0 }],
  ['void', failing('throw', 'Test timed out in 5000ms.')],
  ['void', { end: 'timed-out' }],
  ['void', { ...failing('assertion', 'no'), blocked: ['/etc/a'] }],
  ['passed', failing('assertion', 'no', { test: { ...OWN, name: 'also adds #1' } })],
  ['passed', failing('assertion', 'no', { test: { ...OWN, file: 'b.test.ts' } })],
])('%s: %j', ([kind, facts]) => {
  const run = { end: 'failed', failures: [], blocked: [], altered: [], ...facts } as Run;
  expect(evidenceOf(run, SUBJECT, false, (word) => word === 'price').kind).toBe(kind);
});

test('reads the lines that a checker names in the proposed files', () => {
  const output = `src/old.ts(1,1): error TS1: not ours
test/a.ts(7,3): error TS2345: wrong type
test/b.ts
  3:1  warning  only a warning
  4:9  error    too   long

[warn] test/c.ts`;
  expect(placesIn(output, ['pkg/test/a.ts', 'pkg/test/b.ts', 'pkg/test/c.ts', 'pkg/test/d.ts'], 'pkg')).toEqual([
    { file: 'pkg/test/a.ts', line: 7, message: 'error TS2345: wrong type' },
    { file: 'pkg/test/b.ts', line: 4, message: 'too long' },
    { file: 'pkg/test/c.ts', line: 0, message: '[warn] test/c.ts' },
  ]);
});

test('inspects with the checkers of the script, and with tsc only where a loader checks types', () => {
  const script = { dir: '', before: [], tests: [], leftOut: ['npm ci', 'tsc --noEmit', 'npx prettier --check .'] };
  const inspected = (manifest: object): unknown[] =>
    inspectionsOf(folder({ 'package.json': manifest, 'tsconfig.json': {} }).path, '', script, []).map(
      ({ title, fixer }) => fixer ?? title,
    );
  expect(inspected({ devDependencies: { 'ts-jest': '29' } })).toEqual(['`tsc --noEmit`', 'npx prettier --write']);
  expect(inspected({ jest: { preset: 'ts-jest' } }).at(-1)).toBe('the type check');
});

test.for([
  [
    'a.tsx',
    'const a = <b c="d e">f g</b> + `h i` + /j k/; // l m',
    'const  a  =  <b  c="d e">f g</b>  +  `h i`  +  /j k/;  // l m\n',
  ],
  ['a.py', 'if a:\n b = "c d" # e f\n g = f"{h["i j"]}"', 'if  a:\n b  =  "c d"  # e f\n g = f"{h["i j"]}"\n'],
])('respaces only the code of %s', async ([file, text, rewritten]) => {
  expect(await rewriteHarmlessly({ file: file!, text: text! })).toBe(rewritten);
});
