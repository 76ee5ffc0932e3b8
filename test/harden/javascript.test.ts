/** The tests that are written for JavaScript and TypeScript: how they look, and that they tell what they should. */

import nodeAssert from 'node:assert';
import { compileFunction } from 'node:vm';
import fc from 'fast-check';
import { chai, expect, test } from 'vitest';
import type { Import, Outcome } from '../../src/core/witness.ts';
import { quoted } from '../../src/harden/javascript/snippets.ts';
import { javaScriptWriter } from '../../src/harden/javascript/writer.ts';
import { NOTICE, type Pin } from '../../src/harden/pins.ts';
import { hasTest } from '../../src/trial/receipts.ts';
import { gives, named, pin, throws, written } from './pins.ts';

const FEE: Import[] = [{ from: '../src/fee.js', name: 'fee', local: 'fee' }];
const REQUIRED = FEE.map((one) => ({ ...one, isRequired: true }));

function beside(text: string, runner: string, pins: Pin[], file = 'a.test.js'): string {
  return written(javaScriptWriter({ file, text }, undefined, runner), pins);
}

function onto(text: string, pins: Pin[]): string {
  const source = { file: 'a.test.js', text };
  return written(javaScriptWriter(source, source, 'vitest'), pins);
}

test('follows double quotes, tabs, CRLF, `it` in `describe`, and the environment', () => {
  // In one piece, Vitest would take it for this file's own.
  const pragma = ['// @vitest', 'environment jsdom'].join('-');
  const sample = `${pragma}\r\nimport { describe, expect, it } from "vitest";\r\ndescribe("a", () => {\r\n\tit("b", () => expect(1).toBe(1));\r\n});\r\n`;
  expect(beside(sample, 'vitest', [pin(FEE, "fee('a')", gives("['b']"))]).split('\r\n')).toEqual([
    pragma,
    '',
    'import { describe, expect, it } from "vitest";',
    'import { fee } from "../src/fee.js";',
    '',
    'describe("present behaviour", () => {',
    `\tit('fee("a") gives ["b"]', () => {`,
    '\t\texpect(fee("a")).toStrictEqual(["b"]);',
    '\t});',
    '});',
    '',
  ]);
});

test.for([
  ['jest', "test('a', () => expect(1).toBe(1))", ['expect(fee(1)).toBe(2)'], []],
  [
    'jest',
    "import { it, expect } from '@jest/globals';",
    ["test('"],
    ["import { expect, test } from '@jest/globals';"],
  ],
  [
    'mocha',
    "var chai = require('chai');\nvar expect = chai.expect;",
    ['.to.equal(2);'],
    ["const { expect } = require('chai');"],
  ],
  ['mocha', "it('a', () => expect(1).to.equal(1));", ['expect(fee(1)).to.equal(2);'], []],
  [
    'mocha',
    "import { assert } from 'chai';\nassert.ok(1);",
    ['assert.strictEqual(fee(1), 2);'],
    ["import { assert } from 'chai';"],
  ],
  [
    'mocha',
    "const assert = require('assert');",
    ["it('", 'assert.strictEqual('],
    ["const assert = require('assert');"],
  ],
  [
    'node',
    "const { test } = require('node:test')\ntest('a', (t) => t.assert.ok(1))",
    ['assert.strictEqual(fee(1), 2)\n'],
    ["const { test } = require('node:test')", "const assert = require('node:assert')"],
  ],
  [
    'node',
    "import test from 'node:test';\nimport assert from 'node:assert/strict';",
    ["test('"],
    ["import test from 'node:test';", "import assert from 'node:assert/strict';"],
  ],
] as const)('under %s, writes as `%s` does', ([runner, sample, parts, imports]) => {
  const text = beside(sample, runner, [pin([], 'fee(1)', gives('2'))]);
  expect(text.split('\n').filter((line) => /^import|require\(/.test(line))).toEqual(imports);
  for (const part of parts) expect(text).toContain(part);
});

test('renames imports that clash with each other, with the runner, or with a global that is used', () => {
  const pins = [
    pin([{ from: './a.js', name: 'parse', local: 'parse' }], 'parse(new Map())', gives('1')),
    pin([{ from: './b.js', name: 'parse', local: 'parse' }], "parse({ parse }, 'parse').parse", gives('1')),
    pin(
      [{ from: './c.js', name: 'test', local: 'test' }, { from: './c.js', name: 'Map', local: 'Map' }, ...FEE],
      'test(new Map())',
      gives('1'),
    ),
  ];
  const text = beside("test('a', () => expect(1).toBe(1));", 'jest', pins);
  expect(text.split('\n').filter((line) => /^import|expect\(/.test(line))).toEqual([
    "import { parse } from './a.js';",
    "import { parse as parse2 } from './b.js';",
    "import { Map as Map2, test as test2 } from './c.js';",
    '  expect(parse(new Map())).toBe(1);',
    "  expect(parse2({ parse: parse2 }, 'parse').parse).toBe(1);",
    '  expect(test2(new Map2())).toBe(1);',
  ]);
});

test('adds to a file without touching its lines, under names that it does not have', () => {
  const existing = `import { expect, test } from 'vitest';
const fee = 3;

test('fee(1) gives 2', () => expect(fee).toBe(3));`;
  expect(onto(existing, [pin(FEE, 'fee(1)', gives('2'))])).toBe(`import { expect, test } from 'vitest';
import { fee as fee2 } from '../src/fee.js';
const fee = 3;

test('fee(1) gives 2', () => expect(fee).toBe(3));

test('fee(1) gives 2 (2)', () => {
  expect(fee2(1)).toBe(2);
});
`);
});

test.for([
  ["import { tax } from '../src/fee.js';", "import { tax, fee } from '../src/fee.js';"],
  ["import {\n  tax,\n} from '../src/fee.js';", "import {\n  tax,\n  fee,\n} from '../src/fee.js';"],
])('a later run widens its own %j, and no import of the user', ([before, after]) => {
  const rest = "\n\ntest('a', () => expect(tax()).toBe(3));\n";
  const pins = [pin(FEE, 'fee(1)', gives('2'))];
  const own = onto(`// ${NOTICE.join('\n// ')}\n\n${before}${rest}`, pins);
  expect(own).toContain(after + rest);
  expect(own.match(/fee\.js/g)).toHaveLength(1);
  expect(onto(before + rest, pins)).toContain(`${before}\nimport { fee } from '../src/fee.js';${rest}`);
});

test('breaks a long value at its commas, and never inside a string', () => {
  const item = "{ name: 'a, (b', sizes: [1, 2] }";
  const text = beside("test('a', () => expect(1).toBe(1));", 'jest', [
    pin([], 'all()', gives(`[${item}, ${item}, ${item}]`)),
  ]);
  expect(text).toContain(`  expect(all()).toStrictEqual([\n${`    ${item},\n`.repeat(3)}  ]);\n`);
});

test('types the variable that holds an error', () => {
  const text = beside(
    "test('a', () => expect(1).toBe(1));",
    'jest',
    [pin([], 'f()', throws('Own', 'no'))],
    'a.test.ts',
  );
  expect(text).toContain('let error: Error | undefined;');
  expect(text).toContain('error = thrown as Error;');
});

test('quotes any text', () => {
  const anyText = fc.string({
    unit: fc.oneof(fc.constantFrom('\\', "'", '"', '\u2028'), fc.string({ unit: 'binary', maxLength: 1 })),
  });
  const property = fc.property(anyText, fc.constantFrom("'", '"'), (text, quote) => {
    expect(compileFunction(`return ${quoted(text, quote)}`)()).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

class Own extends Error {}
const raise = (error: Error) => (): never => {
  throw error;
};
const ODD = 'it\'s "*/ \\ `${a}`\n';

/** What the function does now and with the edit, each with its outcome. */
const CASES: Record<string, [expression: string, now: () => unknown, Outcome, edited: () => unknown, Outcome]> = {
  NaN: ['fee()', () => NaN, gives('NaN'), () => 0, gives('0')],
  '-0': ['fee()', () => -0, gives('-0'), () => 0, gives('0')],
  '0': ['fee()', () => 0, gives('0'), () => -0, gives('-0')],
  'a float': ['fee()', () => 0.1 + 0.2, gives('0.30000000000000004'), () => 0.3, gives('0.3')],
  'a missing key': ['fee()', () => ({ a: undefined }), gives('{ a: undefined }'), () => ({}), gives('{}')],
  'odd text': [`fee(${JSON.stringify(ODD)})`, () => ODD, gives(JSON.stringify(ODD)), () => '', gives("''")],
  'a promise': ['await fee()', () => Promise.resolve(1), gives('1'), () => Promise.resolve(2), gives('2')],
  'an error': ['fee()', raise(new RangeError(ODD)), throws('RangeError', ODD), () => 1, gives('1')],
  'another class': [
    'fee()',
    raise(new Error('a')),
    throws('Error', 'a'),
    raise(new TypeError('a')),
    throws('TypeError', 'a'),
  ],
  'a longer message': [
    'fee()',
    raise(new Error('a')),
    throws('Error', 'a'),
    raise(new Error('ab')),
    throws('Error', 'ab'),
  ],
  'an own class': ['fee()', raise(new Own('a')), throws('Own', 'a'), raise(new Error('a')), throws('Error', 'a')],
  'a rejection': [
    'await fee()',
    () => Promise.reject(new TypeError('a')),
    throws('TypeError', 'a'),
    () => 1,
    gives('1'),
  ],
};

const DIALECTS = {
  jest: ["it('a', () => expect(1).toBe(1))", {}],
  chai: ["const { expect } = require('chai')", { chai }],
  'chai-assert': ["const { assert } = require('chai')\nassert.ok(1)", { chai }],
  node: ["const assert = require('assert')", { assert: nodeAssert }],
} as const;

test.for(Object.entries(DIALECTS))(
  'in the manner of %s, each test passes now and fails with its edit',
  async ([, [sample, modules]]) => {
    const writer = javaScriptWriter({ file: 'a.test.js', text: sample }, undefined, 'mocha');
    const passes = async (text: string, fee: unknown): Promise<boolean> => {
      let body: (() => unknown) | undefined;
      const require = (name: string): unknown => Reflect.get(modules, name) ?? { fee };
      const scope = {
        require,
        it: (_: string, own: () => unknown) => (body = own),
        ...(sample.startsWith('it') && { expect }),
      };
      compileFunction(text, Object.keys(scope))(...Object.values(scope));
      return Promise.resolve()
        .then(body)
        .then(
          () => true,
          () => false,
        );
    };
    for (const [title, [expression, now, outcome, edited, other]] of Object.entries(CASES)) {
      const [one] = named(writer, [pin(REQUIRED, expression, outcome, { others: [other] })]);
      const text = writer.alone([one!]);
      expect([title, await passes(text, now), await passes(text, edited)]).toEqual([title, true, false]);
      expect(hasTest({ file: 'a.test.js', text }, one!.name)).toBe(true);
    }
  },
);

test('cuts a long title after an item, and closes its brackets', () => {
  const call = "compare({ type: ['object'], required: ['name', 'age', 'height', 'weight'] }, {})";
  expect(beside("test('a', () => expect(1).toBe(1));", 'jest', [pin([], call, gives('true'))])).toContain(
    `test("compare({ type: ['object'], required: ['name', 'age', …] }) gives true", () => {`,
  );
});
