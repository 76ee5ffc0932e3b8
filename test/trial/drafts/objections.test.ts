/** What is never delivered, each with a near miss. */

import { expect, test } from 'vitest';
import { hasMask, redact } from '../../../src/secrets/index.ts';
import { OBJECTIONS } from '../../../src/trial/drafts/objections.ts';
import { drafted, JS, lines, PY } from './drafts.ts';

type Case = [keyof typeof OBJECTIONS | 'none', string, string?];

const IMPORTS = lines(
  "import { add, Cart, RATE, tax } from '../src/cart.js';",
  "import * as cart from '../src/cart.js';",
  "import * as db from '../src/db.js';",
);
const body = (code: string): string => `it('a', async function (t) { ${code} });`;
const top = (code: string): string => `${code}\n${body('add(1)')}`;

test.for<Case>([
  ['skipped', "it.skip('a', f)"],
  ['skipped', "xit('a', f)"],
  ['skipped', "test.todo('a')"],
  ['skipped', "it('a')"],
  ['skipped', "describe.skip('s', () => { it('a', f) })"],
  ['skipped', "test('a', { skip: 'why' }, f)"],
  ['skipped', body('t.skip()')],
  ['skipped', body('this.skip()')],
  ['none', "test('a', { skip: false }, f)"],
  ['none', "it.skipIf(isWindows)('a', f)"],
  ['none', body('if (isWindows) t.skip()')],
  ['none', body("const reader = open(); reader.skip(); const d = describe('x')")],
  ['expectedToFail', "it.fails('a', f)"],
  ['expectedToFail', "test.failing.each([1])('a', f)"],
  ['mocks', top("vi.mock('../src/cart')")],
  ['mocks', top("jest.mock('@/cart', () => ({}))")],
  ['mocks', top("vi.mock(import('../src/cart.js'), async (real) => ({ ...(await real()), add: vi.fn() }))")],
  ['mocks', `import { add as sum } from '../src';\nvi.mock('../src');\n${body('sum(1)')}`],
  ['mocks', top("beforeEach(() => { vi.spyOn(cart, 'add').mockReturnValue(1) })")],
  ['mocks', body("const spy = jest.spyOn(cart, 'add'); spy.mockImplementation(f)")],
  ['mocks', body("t.mock.method(cart, 'add', () => 1)")],
  ['mocks', body("sinon.stub(cart, 'add')")],
  ['mocks', body('(cart as any).add = () => 1')],
  ['mocks', body('Cart.prototype.total = () => 1'), 'Cart.total'],
  ['mocks', body("const one = new Cart(); vi.spyOn(one, 'total').mockReturnValue(1)"), 'Cart.total'],
  ['none', top("vi.mock('../src/db')")],
  ['none', top("vi.mock('../src/cart', async (real) => ({ ...(await real()), tax: vi.fn() }))")],
  ['none', body("vi.spyOn(cart, 'add'); vi.spyOn(cart, 'tax').mockReturnValue(1)")],
  ['none', body("vi.spyOn(db, 'add').mockReturnValue(1); const fake = {}; fake.add = f")],
  ['none', body('const one = new Cart(); one.total = 3'), 'Cart.total'],
  ['inspects', body('add.toString()')],
  ['inspects', body('String(cart.add)')],
  ['inspects', body('const f = add; `${f}`')],
  ['inspects', body("tax(1); '' + tax")],
  ['inspects', body('Cart.prototype.total.toString()')],
  ['inspects', body('Function.prototype.toString.call(f)')],
  ['inspects', `import text from '../src/cart.ts?raw';\n${body('text')}`],
  ['none', `import text from './sample.txt?raw';\n${body('text')}`],
  ['none', body('add(1).toString(); String(add(1)); `${RATE}`; RATE.toString(); new Cart().toString()')],
  ['none', body('const one = new Cart(); one.total.toString()'), 'Cart.total'],
  ['snapshotFile', body('expect(1).toMatchSnapshot()')],
  ['snapshotFile', body("await expect(1).toMatchFileSnapshot('a')")],
  ['snapshotFile', body('t.assert.snapshot(1)')],
  ['emptySnapshot', body('expect(1).toMatchInlineSnapshot()')],
  ['none', body('expect(1).toMatchInlineSnapshot(`1`); expect(add(1).snapshot()).toBe(1)')],
])('%s: %s', async ([kind, code, name = 'add']) => {
  const { tests } = await drafted(IMPORTS + code, { ...JS, subject: { ...JS.subject, name } });
  expect(tests.map(({ objection }) => objection)).toEqual([kind === 'none' ? undefined : OBJECTIONS[kind]]);
});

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

const TOKEN = ['ghp', 'x7Kq2mZp9RtL4vWb8NcY1sHd6FgJ3aUe5oXi'].join('_');

test.for([
  {
    placing: JS,
    mark: '//',
    declare: 'const KEY',
    use: (name: string, code: string) => `it('${name}', () => ${code});`,
  },
  { placing: PY, mark: '#', declare: 'KEY', use: (name: string, code: string) => `def test_${name}(): ${code}` },
])('a secret or a mask costs only the tests that need it in $placing.file', async ({ placing, mark, declare, use }) => {
  const answer = lines(
    `${mark} ${TOKEN}`,
    '',
    `${declare} = '${TOKEN}'`,
    use('a', 'f(KEY)'),
    `${mark} As ${TOKEN}`,
    `${use('b', 'f(1)')} ${mark} ${TOKEN}`,
  );
  for (const [text, objection] of [
    [answer, 'it holds what looks like a secret'],
    [await redact(answer), 'it holds the mask of a redacted secret'],
  ]) {
    const draft = await drafted(text!, placing);
    expect(draft.tests.map((one) => one.objection)).toEqual([objection, undefined]);
    const kept = await draft.textWith(draft.tests.slice(1));
    expect([kept, hasMask(JSON.stringify(draft.tests[1]))]).toEqual([lines(use('b', 'f(1)')), false]);
  }
});
