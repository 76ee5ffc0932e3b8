/** What counts as a kill, a finding or a fault of the test's own. */

import { expect, test } from 'vitest';
import type { Failure, Run } from '../../src/core/run.ts';
import { thrownIn } from '../../src/runners/thrown.ts';
import { evidenceOf } from '../../src/trial/evidence.ts';

const SUBJECT = {
  name: 'adds #1',
  file: 'a.test.ts',
  text: "import { sum } from './sum';\nsum(1).a.b;\nif (sum(1)) throw new Error('no');\n\nthrow new Error('no');\nif (sum(2))\n  throw new Error('no');\nconst { a } = require('./a');\n} from  './b';",
};
const OWN = { file: 'a.test.ts', name: 'suite > adds #1' };
const FILE = { ...OWN, name: '' };
const COPY = { root: '/c o/p', tmp: '/c o/tmp' };
const failing = (kind: Failure['kind'], message: string, more: Partial<Failure> = { test: OWN }): Partial<Run> => ({
  failures: [{ kind, message, ...more }],
});
const throwing = (said: string, places: string[], kind: Failure['kind'] = 'throw', error?: string): Partial<Run> => {
  const trace = [said, ...places.map((place) => `    at f (${place}:1)`)].join('\n');
  const test = kind === 'load' ? FILE : kind === 'exit' ? undefined : OWN;
  return failing(kind, said, { test, thrown: { ...thrownIn(trace, COPY, ''), ...(error && { error }) } });
};
const runWith = (facts: Partial<Run>): Run =>
  ({ end: 'failed', failures: [], blocked: [], altered: [], ...facts }) as Run;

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
  ['failed', throwing('Error: no', ['a.test.ts:7'])],
  ['failed', throwing('Error: no', ['test/helper.ts:5', 'a.test.ts:2'])],
  ['failed', throwing('MyTypeError: x', ['a.test.ts:2'])],
  ['failed', throwing('TypeError: x', ['a.test.ts:2'], 'assertion')],
  ['failed', throwing('Error: Property failed by returning false', ['node_modules/dep/a.js:1', 'a.test.ts:2'])],
  ['failed', throwing('Error: process.exit unexpectedly called', ['sum.ts:1', 'a.test.ts:2'])],
  ['failed', throwing('Error: mentions FailedHealthCheck', ['sum.ts:1'])],
  ['failed', throwing('Error: x', ['sum.ts:1'], 'hook')],
  ['failed', throwing('AssertionError: x', [], 'exit')],
  ['failed', throwing('AssertionError: x', ['node_modules/dep/a.js:1', 'b.test.ts:1', 'a.test.ts:2'], 'exit')],
  ['failed', failing('exit', 'AssertionError: x', {})],
  ['failed', failing('throw', 'no', { title: 'a.ts > adds #1' })],
  ['failed', failing('throw', 'no', { title: 'adds #1 > a.ts' })],
  ['failed', throwing('x', ['sum.ts:1'], 'throw', 'NotFlaky')],
  ...['AssertError', 'JestAssertionError', 'Failed', 'TestingLibraryElementError'].map(
    (error): [string, Partial<Run>] => [
      'failed',
      throwing('x', ['node_modules/dep/a.js:1', 'a.test.ts:2'], 'throw', error),
    ],
  ),
  ...['chai-http', 'tap', 'jest-snapshot', '@vitest/expect', '@jest/expect-utils', '@testing-library/dom'].map(
    (name): [string, Partial<Run>] => [
      'failed',
      throwing('TypeError: x', ['node:fs:1', `node_modules/${name}/a.js:1`, 'a.test.ts:2']),
    ],
  ),
  ['failed', throwing('TypeError: x', ['node:assert:1', 'a.test.ts:2'])],
  ['failed', throwing('TypeError: x', ['node:internal/assert/utils:1', 'a.test.ts:2'])],
  ['faulty', throwing('x', ['node_modules/dep/a.js:1', 'a.test.ts:2'], 'throw', 'FailedToConnect')],
  [
    'faulty',
    throwing('Error: x', ['node_modules/vite/module-runner.js:1', 'node_modules/vitest/a.js:1', 'a.test.ts:2']),
  ],
  ['faulty', throwing('Error: x', ['node:internal/modules/cjs/loader:1', 'node_modules/chai/a.js:1', 'a.test.ts:2'])],
  ['faulty', throwing('TypeError: x', ['a.test.ts:2', 'node_modules/vitest/a.js:1'])],
  ['faulty', throwing('KeyError: x', ['tests/conftest.py:1'])],
  ['faulty', throwing('AssertionError: Invalid Chai property: a', ['sum.ts:1', 'a.test.ts:2'])],
  ['faulty', throwing('Error: process.exit unexpectedly called', ['a.test.ts:2'])],
  ['faulty', throwing('AssertionError: Database queries to "default" are not allowed', [])],
  ['faulty', throwing('hypothesis.errors.FailedHealthCheck: slow', [])],
  ['faulty', failing('throw', "fixture 'db' not found", { test: OWN, thrown: { text: '', frames: [] } })],
  ['faulty', throwing('Error: x', ['node_modules/dep/a.js:1'], 'hook')],
  ['faulty', throwing('Error: x', ['sum.ts:1', 'a.test.ts:8'], 'load')],
  ['faulty', throwing('Error: x', ['sum.ts:1', 'a.test.ts:9'], 'load')],
  ['faulty', throwing('AssertionError: x', [], 'load')],
  ['faulty', throwing('AssertionError: x', ['sum.ts:1'], 'exit')],
  ['faulty', failing('load', 'AssertionError: x', { test: FILE })],
  ['faulty', failing('throw', 'test failed', { title: 'a.test.mjs' })],
  ['faulty', failing('throw', 'no', { test: { file: 'loader.py', name: '_FailedTest > a' } })],
  ['passed', failing('throw', 'no', { test: { ...OWN, name: 'a.ts' } })],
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
  expect(evidenceOf(runWith(facts), SUBJECT, false).kind).toBe(kind);
});

const exited = (message: string): Partial<Run> => failing('exit', message, {});

test.for<[string, Partial<Run>]>([
  ['the build rejects it: no', failing('build', 'no', {})],
  ['it fails in its own code, or ends the command: no', exited('no')],
  ['it fails outside the test: no', failing('throw', 'no', { test: FILE })],
  ['its set-up fails: no', failing('hook', 'no')],
  ['its result or its speed varies', throwing('DeadlineExceeded', [], 'throw', 'DeadlineExceeded')],
  ['it does not finish', failing('throw', 'Timeout of 2000ms exceeded')],
  ['it does not finish', { failures: ['no', 'Exceeded timeout of 5'].map((message) => ({ kind: 'hook', message })) }],
  ['it does not finish', failing('throw', 'test timed out after 30ms')],
])('says "%s" of %j', ([message, facts]) => {
  expect(evidenceOf(runWith(facts), SUBJECT, false)).toMatchObject({ message });
});

test('a failure under any name is that of a test that ran alone', () => {
  const run = runWith(failing('assertion', 'no', { test: { ...OWN, name: 'other' } }));
  expect([true, false].map((isAlone) => evidenceOf(run, SUBJECT, isAlone).kind)).toEqual(['failed', 'passed']);
});

test("a changed file is the test's doing only when it ran alone", () => {
  const run = runWith({ end: 'passed', altered: ['a.json'] });
  expect([true, false].map((isAlone) => evidenceOf(run, SUBJECT, isAlone).kind)).toEqual(['void', 'passed']);
});
