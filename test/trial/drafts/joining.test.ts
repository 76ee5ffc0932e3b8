/** Adding the tests of one file to another. */

import { expect, test } from 'vitest';
import { joined } from '../../../src/trial/drafts/index.ts';
import { JS, lines, PY, readable } from './drafts.ts';

const SCRIPT = `import { describe, expect, it } from 'vitest';
import { add } from '../src/cart';
vi.mock('./db');

const ROWS = [1];
const twice = (n) => add(n, n);

describe('cart', () => {
  it('adds', () => expect(twice(ROWS)).toBe(remove));
});
`;

const MODULE = `import pytest
from shop.cart import (
    add,
)


@pytest.fixture
def cart():
    return add(1)


class TestCart:
    def test_adds(self, cart, db):
        assert cart


if __name__ == "__main__":
    pytest.main()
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

test('adds to a module above its main block, and overrides no fixture', async () => {
  const addition = `"""More."""

import os
import pytest
from shop.cart import add, remove


@pytest.fixture
def cart():
    return add(1)


@pytest.fixture
def db():
    return os.sep


class TestCart:
    @pytest.mark.usefixtures("db")
    def test_adds(self, cart, db):
        assert remove(cart, db=db)


if __name__ == "__main__":
    pytest.main()
`;
  const added = `@pytest.fixture
def db_2():
    return os.sep


class TestCart2:
    @pytest.mark.usefixtures("db_2")
    def test_adds_2(self, cart, db_2):
        assert remove(cart, db=db_2)


`;
  expect(await joined(MODULE, addition, PY)).toBe(
    MODULE.replace('    add,\n)', '    add,\n    remove,\n)\nimport os').replace('if __name__', `${added}if __name__`),
  );
});

test('a helper of the same text is not shared when what it uses differs', async () => {
  const file = (rate: number, name: string): string =>
    lines(`RATE = ${rate}`, 'def tax(): return RATE', `def test_${name}(): tax()`);
  expect(await joined(file(1, 'a'), file(2, 'b'), PY)).toBe(
    `${file(1, 'a')}\n\n${lines('RATE_2 = 2', 'def tax_2(): return RATE_2', 'def test_b(): tax_2()')}`,
  );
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

test.for([
  '@pytest.fixture(autouse=True)\ndef clean(): ...',
  'pytestmark = pytest.mark.slow',
  'def setUpModule(): ...',
  'from shop.tax import *',
  'os.environ["TZ"] = "UTC"',
])('refuses %j', async (code) => {
  expect(await joined(MODULE, lines(code, 'def test_new(): ...'), PY)).toMatchObject({
    fault: expect.stringContaining('would also act on the tests'),
  });
});

test('takes what acts only on its own tests', async () => {
  const script = lines(
    'const all = [];',
    'for (const n of [1]) all.push(n);',
    "it('new', () => { vi.useFakeTimers(); });",
  );
  expect(await joined(SCRIPT, script, JS)).toBe(`${SCRIPT}\n${script}`);
  const module = lines(
    'class TestNew:',
    '    @pytest.fixture(autouse=True)',
    '    def clean(self): ...',
    '    def test_new(self): ...',
  );
  expect(readable(await joined(MODULE, module, PY))).toContain(module);
});

test('refuses a test that would get the wrong fixture, and a file that does not parse', async () => {
  expect(await joined(MODULE, 'def test_new(cart): ...', PY)).toMatchObject({
    fault: '`cart` means something else there',
  });
  expect(await joined('it(', "it('new', f);", JS)).toMatchObject({
    fault: expect.stringContaining('that file does not parse'),
  });
});
