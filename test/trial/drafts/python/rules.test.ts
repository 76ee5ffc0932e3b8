/** What is never delivered in Python, how a property is seeded, and how one module joins another. */

import { expect, test } from 'vitest';
import { joined } from '../../../../src/trial/drafts/index.ts';
import { OBJECTIONS } from '../../../../src/trial/drafts/objections.ts';
import { drafted, lines, PY, readable, textOf } from '../drafts.ts';
import { itKeepsSecrets } from '../shared/splitting.ts';

type Case = [keyof typeof OBJECTIONS | 'none', string, string?];

const HEAD = lines(
  'import dis, inspect, pytest, unittest',
  'from unittest.mock import Mock, patch',
  'from shop import cart, db',
  'from shop.cart import Cart, add',
);
const def = (code: string, parameters = ''): string => `def test_a(${parameters}):\n    ${code}`;
const marked = (mark: string): string => `${mark}\n${def('add(1)')}`;

test.for<Case>([
  ['skipped', marked('@pytest.mark.skip')],
  ['skipped', marked('@unittest.skip("why")')],
  ['skipped', marked('@pytest.mark.skipif(True, reason="why")')],
  ['skipped', marked('pytestmark = pytest.mark.skip(reason="why")')],
  ['skipped', def('pytest.skip("why")')],
  ['none', marked('@pytest.mark.skipif(WINDOWS, reason="why")')],
  ['none', def('if add(""): pytest.skip("why")')],
  ['expectedToFail', marked('@pytest.mark.xfail(strict=True)')],
  ['expectedToFail', marked('@unittest.expectedFailure')],
  ['mocks', marked('@patch("shop.cart.add")')],
  ['mocks', def('mocker.patch("shop.add")')],
  ['mocks', def('with patch.object(cart, "add"): ...')],
  ['mocks', def('monkeypatch.setattr(cart, "add", f)')],
  ['mocks', def('cart.add = f')],
  ['mocks', def('add = lambda: 1')],
  ['mocks', `@pytest.fixture\ndef fake(m):\n    m.setattr("shop.cart.add", f)\n${def('...', 'fake')}`],
  ['mocks', def('one = Cart(); one.total = Mock()'), 'Cart.total'],
  ['mocks', marked('@patch.object(Cart, "total")'), 'Cart.total'],
  ['none', marked('@patch("shop.cart.tax")\n@patch("shop.db.add")\n@patch.object(db, "add")')],
  ['none', def('with patch.object(cart, "add", wraps=add): ...')],
  ['none', def('one = Cart(); one.total = 3'), 'Cart.total'],
  ['none', def('add = 3')],
  ['inspects', def('inspect.getsource(add)')],
  ['inspects', def('add.__code__.co_argcount')],
  ['inspects', def('dis.Bytecode(add)')],
  ['none', def('inspect.signature(add); add.__name__')],
  ['snapshotFile', def('assert add(1) == snapshot', 'snapshot')],
  ['none', `@pytest.mark.parametrize("snapshot", [1])\n${def('...', 'snapshot')}`],
  ['emptySnapshot', `from inline_snapshot import snapshot\n${def('assert add(1) == snapshot()')}`],
  ['none', `from inline_snapshot import snapshot\n${def('assert add(1) == snapshot(1)')}`],
  ['none', def('assert True')],
])('%s: %s', async ([kind, code, name = 'add']) => {
  const { tests } = await drafted(HEAD + code, { ...PY, subject: { ...PY.subject, name } });
  expect(tests.map(({ objection }) => objection)).toEqual([kind === 'none' ? undefined : OBJECTIONS[kind]]);
});

test('a test that calls another is objected to, and the other is not', async () => {
  const { tests } = await drafted(lines('def test_a(n=1): ...', 'def test_b(): test_a(2)'), PY);
  expect(tests.map(({ objection }) => objection)).toEqual([undefined, OBJECTIONS.leans]);
});

itKeepsSecrets(PY, '#', 'KEY', (name, code) => `def test_${name}(): ${code}`);

const FIXED = 'derandomize=True, database=None, deadline=None';

test.for([
  ['from hypothesis import given\n@given(a)', `from hypothesis import given, settings\n@settings(${FIXED})\n@given(a)`],
  ['import hypothesis as h\n@h.given(a)', `import hypothesis as h\n@h.settings(${FIXED})\n@h.given(a)`],
  [
    'from hypothesis import given, settings\n@given(a)\n@settings(deadline=5, max_examples=9)',
    'from hypothesis import given, settings\n@given(a)\n@settings(deadline=None, max_examples=9, derandomize=True, database=None)',
  ],
  [
    'from hypothesis import given\nfrom django.conf import settings\n@given(settings.A)',
    `from hypothesis import given, settings as hypothesis_settings\nfrom django.conf import settings\n@hypothesis_settings(${FIXED})\n@given(settings.A)`,
  ],
  [
    'from hypothesis import given\nfrom ours import slow_settings\n@slow_settings\n@given(a)',
    `from hypothesis import given, settings\nfrom ours import slow_settings\n@settings(slow_settings, ${FIXED})\n@given(a)`,
  ],
  ['from hypothesis import *\n@given(a)', `from hypothesis import *\n@settings(${FIXED})\n@given(a)`],
  ['from pytest_bdd import given\n@given(a)'],
])('%j', async ([head, seeded = head]) => {
  expect(await textOf(`${head}\ndef test_a(a): ...\n`, PY)).toBe(`${seeded}\ndef test_a(a): ...\n`);
});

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
  const module = lines(
    'class TestNew:',
    '    @pytest.fixture(autouse=True)',
    '    def clean(self): ...',
    '    def test_new(self): ...',
  );
  expect(readable(await joined(MODULE, module, PY))).toContain(module);
});

test('refuses a test that would get the wrong fixture', async () => {
  expect(await joined(MODULE, 'def test_new(cart): ...', PY)).toMatchObject({
    fault: '`cart` means something else there',
  });
});

test('refuses a module whose name is taken, and cannot be changed', async () => {
  const [existing, addition] = [lines('os = 1', 'def test_a(): os'), lines('import os.path', 'def test_b(): os')];
  expect(await joined(existing, addition, PY)).toMatchObject({ fault: '`os` means something else there' });
});

test('imports go above the main block, though one stands below it', async () => {
  const [old, main] = ['def test_a(): ...\n\n\n', 'if __name__ == "__main__":\n    main()\nimport late\n'];
  expect(await joined(`import a\n${old}${main}`, lines('import b', 'def test_b(): b'), PY)).toBe(
    `import a\nimport b\n${old}def test_b(): b\n\n\n${main}`,
  );
});
