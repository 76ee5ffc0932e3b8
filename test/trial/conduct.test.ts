/** What a test may not say or leave, and whether it is about the project at all. */

import { expect, test } from 'vitest';
import type { Coverage, Run } from '../../src/core/run.ts';
import { concernsProject } from '../../src/trial/concern.ts';
import { faultInText, flawOf, litterOf } from '../../src/trial/conduct.ts';

const [OWN, ONLY] = ['it depends on testbite', 'it is marked `only`, which turns other tests off'];

test.for([
  ["import { check } from 'testbite';", OWN],
  ['require("testbite")', OWN],
  ['import _testbite', OWN],
  ['globalThis.__testbite', OWN],
  ['process.env.TESTBITE_SITE', OWN],
  ['process.env.TESTBITE_URL'],
  ["// testbite: aims 1\nimport a from 'testbites';"],
  ["f();\n  await test.concurrent.only('a', f);", ONLY],
  ["fdescribe('a', f);", ONLY],
  ["expect(it.only).toBe(fit('a'));"],
])('the fault in %j is %j', ([text, fault]) => {
  expect(faultInText({ file: 'a.test.js', text: text! })).toBe(fault);
});

test("a test of a running program may use testbite's variables", () => {
  expect(faultInText({ file: 'a.test.js', text: 'env.TESTBITE_BIN' }, { isOutside: true })).toBeUndefined();
});

test.for([
  ['a.test.js', "it('a', () => { add(1); });", 'it has no assertion'],
  ['a.test.js', "it('a', () => { expect(true).toBe(true); });", 'its assertion is always true'],
  ['a.test.js', "it('a', () => { add(1); });\nit('b', () => { expect(add(1)).toBe(1); });"],
  ['a.test.js', "it('does not throw', () => { add(1); });"],
  ['a.test.js', 'it('],
  ['a.test.rb', 'it'],
])('the flaw in %s with %j is %j', async ([file, text, flaw]) => {
  expect(await flawOf({ file: file!, text: `import { add } from './cart.js';\n${text}` }, '/no/such/root')).toBe(flaw);
});

test.for<[Partial<Run>, Partial<Run>, string?]>([
  [{ created: ['out/run-123/a.log'] }, { created: ['other', 'out/run-7'] }],
  [{ created: ['tmp-0a1b2c3d-ffee'] }, { created: ['tmp-deadbeef'] }],
  [{ created: ['.hypothesis', 'a/.pytest_cache/v', '.cache/a'] }, {}],
  [{ created: ['out/run-a'] }, { created: ['out/run-'] }, 'it leaves out/run-a behind'],
  [{ created: ['a1'] }, { created: ['a'] }, 'it leaves a1 behind'],
  [{ created: ['my.cache'] }, {}, 'it leaves my.cache behind'],
  [{ created: ['.caches'] }, {}, 'it leaves .caches behind'],
  [{ altered: ['log', 'z'], created: ['a'] }, { altered: ['log'] }, 'it changes z'],
])('a run with %j, beside a suite with %j: %j', ([run, usual, litter]) => {
  const [own, other] = [run, usual].map((facts) => ({ altered: [], ...facts }) as Run);
  expect(litterOf(own!, other!)).toBe(litter);
});

test.for<[boolean, string]>([
  [true, "import { LIMIT } from './sum';\nexpect(LIMIT);"],
  [true, "import {\n  LIMIT,\n} from './sum';\nexpect(LIMIT);"],
  [true, "import 'a';  import sum from './sum'; sum;"],
  [true, "const { test } = require('node:test'), sum = require('./sum');\nsum;"],
  [true, "test(() => require('./sum').LIMIT);"],
  [true, "test(() => import('./sum'));"],
  [true, 'from shop import (\n    fee,\n)\nassert fee'],
  [true, 'import shop.cart, os\nassert shop'],
  [true, 'from  shop  import  *\nassert fee'],
  [true, 'def test_a(client):\n    assert False'],
  [true, 'def test_a(self):\n    self.client.get("/")'],
  [false, "import { expect } from 'vitest';\nimport { sum } from './sum';\nit('sum \\' sum', () => expect(1)); // sum"],
  [false, "import assert from 'node:assert/strict';\nimport fc from 'fast-check';\nassert(fc);"],
  [false, "import a from 'assert'; import { b } from 'chai';\na(b);"],
  [false, "const { test } = require('node:test'), sum = require('./sum').a.b;\ntest(() => { const one = 1; });"],
  [false, "let sum  =  await  import('./sum');\nlet one;"],
  [false, 'import pytest\nfrom shop import fee\ndef test_a():\n    pytest.fail("fee") # fee'],
  [false, 'from shop import (\n    fee,\n)\nimport os.path,  sys\nassert False'],
  [false, 'from  shop  import  fee\n  from  unittest import TestCase\ndef test_a(self): TestCase'],
  [false, ''],
])('a test concerns the project, with no run to tell: %s, %j', ([concerns, text]) => {
  expect(concernsProject({ file: 'a.test.js', text }, undefined)).toBe(concerns);
});

const ran = (sites: number[]): Coverage['byTest'] =>
  [[], sites].map((some) => ({ file: '', name: '', line: 1, sites: some }));
const thrownAt = (...files: string[]): Partial<Run> => ({
  failures: [
    { kind: 'exit', message: '' },
    { kind: 'throw', message: '', thrown: { text: '', frames: files.map((file) => ({ file, line: 1 })) } },
  ],
});

test.for<[boolean, Partial<Coverage>, Partial<Run>]>([
  [true, { byTest: ran([1]) }, {}],
  [true, { byTest: ran([]), filesRun: { 'a.test.js': ['a.test.js', 'other.js'] } }, {}],
  [true, { byTest: ran([]) }, { contact: 'outside' }],
  [true, { byTest: ran([]) }, thrownAt('other.js', 'a.test.js')],
  [false, { byTest: ran([]), filesRun: { 'a.test.js': ['test/helper.js'], 'b.test.js': ['other.js'] } }, {}],
  [false, { byTest: ran([]) }, thrownAt('a.test.js')],
  [false, {}, { contact: 'shared' }],
])('a test with no import concerns the project: %s, by %j and %j', ([concerns, coverage, facts]) => {
  const run = { failures: [], contact: 'none', coverage, ...facts } as Run;
  expect(concernsProject({ file: 'a.test.js', text: 'assert(false)' }, run)).toBe(concerns);
});
