/** Adding the tests of one file to another. */

import { expect, test } from 'vitest';
import { joined } from '../../../src/trial/drafts/index.ts';
import { JS, lines } from './drafts.ts';

const SCRIPT = `import { describe, expect, it } from 'vitest';
import { add } from '../src/cart';
vi.mock('./db');

const ROWS = [1];
const twice = (n) => add(n, n);

describe('cart', () => {
  it('adds', () => expect(twice(ROWS)).toBe(remove));
});
`;

test('merges imports, shares what is the same, and keeps other names apart', async () => {
  const addition = `import { describe, expect, it, vi } from 'vitest';
import { add, remove } from '../src/cart';
import { tax } from '../src/tax';
vi.mock('./db');

const ROWS = [2];
const twice = (n) => add(n, n);

describe('cart', () => {
  // It removes.
  it('adds', () => expect(remove({ ROWS }, (ROWS) => ROWS)).toBe(twice(tax)));
});
`;
  const expected = `${SCRIPT.replace("{ add } from '../src/cart';", "{ add, remove as remove2 } from '../src/cart';\nimport { tax } from '../src/tax';")}
const ROWS2 = [2];

describe('cart (2)', () => {
  // It removes.
  it('adds (2)', () => expect(remove2({ ROWS: ROWS2 }, (ROWS) => ROWS)).toBe(twice(tax)));
});
`;
  expect(await joined(SCRIPT, addition, JS)).toBe(expected);
  const crlf = (text: string): string => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  expect(await joined(crlf(SCRIPT), addition, JS)).toBe(crlf(expected));
});

test('puts hooks in a suite with their own tests', async () => {
  const existing = lines("'use strict'", "const { test } = require('node:test')", '', "test('old', f)");
  const addition = lines(
    "'use strict'",
    'const { beforeEach, test } = require("node:test")',
    '',
    'beforeEach(reset)',
    '',
    "test('new', () => f(`a",
    'b`))',
  );
  expect(await joined(existing, addition, { file: 'a.test.cjs' })).toBe(`'use strict'
const { test, beforeEach, describe } = require('node:test')

test('old', f)

describe('with its own set-up', () => {
  beforeEach(reset)

  test('new', () => f(\`a
b\`))
})
`);
});

test.for([
  "vi.mock('./mail');",
  "it('hoists', () => { jest.mock('./mail'); });",
  "import 'polyfill';",
  "process.env.TZ = 'UTC';",
  "const spy = vi.spyOn(Date, 'now');",
  "describe('s', () => { vi.useFakeTimers(); });",
  // Spelled out, Vitest would obey it here.
  ['// @vitest', 'environment jsdom'].join('-'),
])('refuses %j', async (code) => {
  const addition = lines(code, "it('new', f);");
  expect(await joined(SCRIPT, addition, JS)).toEqual({
    fault: expect.stringContaining('would also act on the tests'),
    code: addition,
  });
});

test('takes what acts only on its own tests', async () => {
  const script = lines(
    'const all = [];',
    'for (const n of [1]) all.push(n);',
    "it('new', () => { vi.useFakeTimers(); });",
  );
  expect(await joined(SCRIPT, script, JS)).toBe(`${SCRIPT}\n${script}`);
});

test('refuses a file that does not parse', async () => {
  expect(await joined('it(', "it('new', f);", JS)).toMatchObject({
    fault: expect.stringContaining('that file does not parse'),
  });
});
