/** What counts as a kill, a finding or a fault of the test's own; what checkers say; and the harmless rewrite. */

import { expect, test } from 'vitest';
import type { Failure, Run } from '../../src/core/run.ts';
import { thrownIn } from '../../src/runners/thrown.ts';
import { concernsProject } from '../../src/trial/conduct.ts';
import { evidenceOf } from '../../src/trial/evidence.ts';
import { inspectionsOf, placesIn } from '../../src/trial/inspections.ts';
import { rewriteHarmlessly } from '../../src/trial/rewrite.ts';
import { commonTo, inOneLine } from '../../src/trial/wording.ts';
import { folder } from '../project/folder.ts';

const SUBJECT = {
  name: 'adds #1',
  file: 'a.test.ts',
  text: "import { sum } from './sum';\nsum(1).a.b;\nif (sum(1)) throw new Error('no');\n\nthrow new Error('no');",
};
const OWN = { file: 'a.test.ts', name: 'suite > adds #1' };
const FILE = { ...OWN, name: '' };
const COPY = { root: '/c o/p', tmp: '/c o/tmp' };
const failing = (kind: Failure['kind'], message: string, more: Partial<Failure> = { test: OWN }): Partial<Run> => ({
  failures: [{ kind, message, ...more }],
});
const throwing = (error: string, places: string[], kind: Failure['kind'] = 'throw'): Partial<Run> => {
  const trace = [error, ...places.map((place) => `    at f (${place}:1)`)].join('\n');
  const test = kind === 'load' ? FILE : kind === 'exit' ? undefined : OWN;
  return failing(kind, error, { test, thrown: thrownIn(trace, COPY, '') });
};

test.for<[string, Partial<Run>]>([
  ['failed', failing('assertion', 'expected 1')],
  ['failed', failing('throw', 'with no stack')],
  ['failed', failing('throw', 'no', { title: 'adds \\#1' })],
  ['failed', failing('throw', 'no', { test: { file: 'dist/a.test.js', name: 'adds #1' } })],
  ['failed', throwing('TypeError: x', ['file:///c%20o/p/sum.ts:1', 'a.test.ts:2'])],
  ['failed', throwing('TypeError: x', ['node_modules/dep/a.js:1', 'sum.ts:1', 'a.test.ts:2'])],
  ['failed', throwing('Error: x', ['node_modules/dep/a.js:1'])],
  ['failed', throwing('TypeError: x', ['node_modules/chai/chai.js:1', 'a.test.ts:2'])],
  ['failed', throwing('Error: by a matcher that hides its frames', ['a.test.ts:2'])],
  ['failed', throwing('Error: no', ['a.test.ts:3'])],
  ['failed', throwing('Error: no', ['a.test.ts:5', 'sum.ts:1', 'a.test.ts:2'])],
  ['failed', throwing('Error: x', ['sum.ts:1', 'a.test.ts:2'], 'load')],
  ['failed', throwing('Error: x', ['sum.ts:1', 'a.test.ts:2'], 'hook')],
  ['failed', throwing('AssertionError: x', ['a.test.ts:2'], 'exit')],
  ['failed', throwing('1 test failed', [], 'exit')],
  ['faulty', throwing('TypeError: x', ['a.test.ts:2'])],
  ['faulty', throwing('TypeError: x', ['test/helper.ts:1', 'a.test.ts:2'])],
  ['faulty', throwing('ReferenceError: x', ['a.test.ts:2', 'sum.ts:1', 'a.test.ts:2'])],
  ['faulty', throwing('Error: x', ['node_modules/dep/a.js:1', 'a.test.ts:2'])],
  ['faulty', throwing('Error: ENOENT', ['node:fs:1', 'a.test.ts:2'])],
  ['faulty', throwing('Error: no', ['a.test.ts:5'])],
  ['faulty', throwing('Error: as the module loads', ['sum.ts:1', 'a.test.ts:1'], 'load')],
  ['faulty', throwing('Error: as the module loads', ['sum.ts:1'], 'exit')],
  ['faulty', throwing('Exception during run: Error: Cannot find module', ['a.test.ts:1'], 'exit')],
  ['faulty', failing('load', 'no', { test: FILE })],
  ['faulty', failing('throw', 'test failed', { title: 'test/a.test.ts' })],
  ['faulty', failing('throw', 'ImportError: Failed to import test module', { title: '_FailedTest > a' })],
  ['faulty', failing('hook', 'no')],
  ['faulty', failing('exit', 'code 1', {})],
  ['faulty', { end: 'passed', testCount: 0 }],
  ['void', failing('throw', 'Test timed out in 5000ms.')],
  ['void', { end: 'timed-out' }],
  ['void', { end: 'out-of-memory' }],
  ['void', { end: 'passed', exitedEarly: true }],
  ['void', { ...failing('assertion', 'no'), blocked: ['/etc/a'] }],
  ['passed', failing('assertion', 'no', { test: { ...OWN, name: 'also adds #1' } })],
  ['passed', failing('assertion', 'no', { test: { ...OWN, file: 'b.test.ts' } })],
  ['passed', throwing('AssertionError: x', ['b.test.ts:2'], 'exit')],
])('%s: %j', ([kind, facts]) => {
  const run = { end: 'failed', failures: [], blocked: [], altered: [], ...facts } as Run;
  expect(evidenceOf(run, SUBJECT, false).kind).toBe(kind);
});

test('words a failure the same way each time', () => {
  const said = '\u001B[31mno\u001B[39m <A at 0x7f12ab34cd56> /tmp/x1/y localhost:41234 pid 77 in 0.31s';
  expect(inOneLine(said)).toBe('no <A at 0x…> /tmp/… localhost:… pid … in …');
  expect(inOneLine("Cannot find module './a'\nRequire stack:\n- t.js\n- /opt/mocha.js")).toBe(
    "Cannot find module './a'",
  );
  expect(
    inOneLine("no 'x' in (/opt/env/lib/python3.12/site-packages/a.py), '/srv/node_modules/b', c/node_modules/d"),
  ).toBe("no 'x' in (…/site-packages/a.py), '…/node_modules/b', c/node_modules/d");
  expect(inOneLine('x'.repeat(600))).toMatch(/^x{500}…$/);
  expect(commonTo('got id-4f2 for 3', 'got id-a91 for 3')).toBe('got … for 3');
  expect(commonTo('got a b, then 3', 'got c, then 3')).toBe('got …, then 3');
});

test.for<[boolean, string, string]>([
  [
    false,
    'a.test.ts',
    "import { expect } from 'vitest';\nimport { sum } from './sum';\nit('sum', () => expect(1).toBe(2));",
  ],
  [true, 'a.test.ts', "import {\n  LIMIT,\n} from './sum';\nit('is', () => expect(LIMIT).toBe(2));"],
  [false, 'test_a.py', 'import pytest\nfrom shop import fee\ndef test_a():\n    pytest.fail("fee")'],
  [true, 'test_a.py', 'def test_a(client):\n    assert client.get("/").ok'],
])('concerns the project, with no run to tell: %s, %s', ([concerns, file, text]) => {
  expect(concernsProject({ file, text }, undefined)).toBe(concerns);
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
