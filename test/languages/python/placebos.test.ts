/** Which Python tests are suspected of being placebos: each flaw, beside its honest twins. */

import { describe, expect, test } from 'vitest';
import { python } from '../../../src/languages/python/index.ts';
import { folder } from '../../project/folder.ts';

const HEAD = 'import asyncio, contextlib, pytest, unittest\nimport cart\nfrom cart import total, Cart, validate\n';
const HELPERS = {
  'cart.py':
    'def total(items):\n    assert items\nasync def save(n):\n    return n\n@sync\nasync def saved(n):\n    return n\n',
  'tests/helpers.py':
    'def priced(x):\n    _sure(x)\ndef _sure(x):\n    assert x\ndef items():\n    return [1]\nclass Mixin:\n    def test_shared(self):\n        self.make()\n    def is_one(self, x):\n        self.assertEqual(x, 1)\n',
  'conftest.py':
    'import pytest\n@pytest.fixture\ndef audited():\n    yield\n    assert ok()\n@pytest.fixture\ndef shop(audited):\n    return 1\n@pytest.fixture\ndef plain():\n    return 1\n',
};

async function flawsIn(text: string, ran?: string[]): Promise<Record<string, string | undefined>> {
  const source = { file: 'tests/test_a.py', text: `${HEAD}${text}\n` };
  const tests = await python.tests(source, { root: folder(HELPERS).path, ran });
  return Object.fromEntries(
    tests.map(({ name, suspicion }) => [name, suspicion?.isUncertain ? 'uncertain' : suspicion?.flaw]),
  );
}

/** `|` stands for a line's end. */
const inTest = (body: string): string => `def test_sums(self):\n    ${body.replaceAll('|', '\n    ')}`;
const flawOf = async (text: string): Promise<string | undefined> => {
  const flaws = Object.entries(await flawsIn(text.replaceAll('|', '\n')));
  return flaws.findLast(([name]) => !name.endsWith('test_other'))![1];
};

describe('suspects', () => {
  test.each([
    ['none', 'print(total([1]))'],
    ['constant', 'total([1])|assert True'],
    ['constant', 'total([1])|self.assertEqual(1 + 1, 2)'],
    ['constant', 'assert (total([1]) == 1, "wrong")'],
    ['constant', 'assert total([1]) or True'],
    ['constant', 'assert (x > 0 for x in total([1]))'],
    ['constant', 'spy = Mock()|total([1], spy)|assert spy.called_once_with(1)'],
    ['discarded', 'total([1]) == 1'],
    ['unfinished', 'spy = Mock()|total([1], spy)|spy.assert_called_once'],
    ['own-data', 'item = {"price": 2}|total([2])|assert item["price"] == 2|assert len(item) == 1'],
    ['own-data', 'price = 2|total([price])|assert price == 2'],
    ['mock', 'spy = Mock()|total([1])|spy(1)|spy.assert_called_once_with(1)'],
    ['mock', 'api = mock.MagicMock()|api.get.return_value = 3|total([1], api)|got = api.get()|assert got == 3'],
    ['mock', 'rate = Mock(return_value=3)|total([1], rate)|assert rate.return_value == 3'],
    ['mock', 'total([1])|with patch("cart.total", return_value=3):|    assert cart.total([1]) == 3'],
    ['mock', 'spy = Mock()|total([1], spy)|spy(1)|spy.assert_called_with(1)'],
    ['itself', 'got = total([1])|assert got == got'],
    ['repeated', 'expected = total([1])|self.assertEqual(total([1]), expected)'],
    ['swallowed', 'try:|    assert total([1]) == 1|except AssertionError:|    pass'],
    ['swallowed', 'try:|    self.assertEqual(total([1]), 1)|except Exception as error:|    print(error)'],
    ['swallowed', 'with contextlib.suppress(AssertionError):|    assert total([1]) == 1'],
    ['swallowed', 'try:|    total(None)|except:|    pass'],
    ['unawaited', 'got = total([1])|async def go():|    assert got == 1|go()'],
    ['unreached', 'got = total([1])|return|assert got == 1'],
    ['unreached', 'got = total([1])|def go():|    assert got == 1'],
  ])('%s: %s', async (flaw, body) => {
    expect(await flawsIn(inTest(body))).toEqual({ test_sums: flaw });
  });

  test.each([
    ['none', 'from helpers import items|def test_sums(plain, tmp_path):|    total(items())'],
    ['none', '@pytest.mark.parametrize("n", [1])|def test_sums(n):|    total([n])'],
    ['mock', '@patch("cart.rate", return_value=3)|def test_sums(rate):|    total([1])|    assert rate() == 3'],
    ['none', 'def test_validates():|    validate(1)'],
    ['unawaited', 'async def go():|    assert total([1])|def test_sums():|    total([1])|    go()'],
  ])('%s: %s', async (flaw, text) => {
    expect(await flawOf(text)).toBe(flaw);
  });

  test('a test that a class inherits from another file', async () => {
    const text = 'from .helpers import Mixin\nclass TestCart(Mixin):\n    def test_own(self):\n        self.is_one(1)';
    expect(await flawsIn(text)).toEqual({ 'TestCart > test_shared': 'none', 'TestCart > test_own': undefined });
  });
});

test.each([
  ['def _bare():|    total([1])|test_a = _bare', 'test_a', 'none'],
  ['def check_a():|    total([1])', 'check_a[1]', 'none'],
  ['if cart.FAST:|    def test_a():|        total([1])', 'test_a', 'none'],
  ['from helpers import Mixin as TestA', 'TestA > test_shared', 'none'],
  ['from helpers import *', 'Mixin > test_shared', 'none'],
  ['from helpers import priced as test_a', 'test_a', undefined],
  ['for n in "ab":|    globals()["test_" + n] = lambda: total([1])', 'test_a', 'uncertain'],
  ['def make(n):|    def run():|        assert total([n])|    return run|test_a = make(1)', 'test_a', undefined],
  ['from library import Suite|class TestA(Suite): pass', 'TestA > test_a', undefined],
  ['def helper():|    """>>> total([1])"""', 'test_a.helper', undefined],
])('finds what stands behind a test that ran: %s', async (text, ran, flaw) => {
  expect((await flawsIn(text.replaceAll('|', '\n'), [ran]))[ran.split('[')[0]!]).toBe(flaw);
});

const TRIED = 'try:|    assert total([1]) == 1|except Exception as e:|    ';

test.each([
  ['swallowed', `${TRIED}assert e is not None`, `${TRIED}assert e is None`],
  ['swallowed', `${TRIED}self.assertIsNotNone(e)`, `${TRIED}assert e.code`],
  ['swallowed', `${TRIED}assert isinstance(e, Exception)`, `${TRIED}assert isinstance(e, ValueError)`],
  [
    'constant',
    'try:|    total(None)|except ValueError as e:|    assert e',
    'try:|    total(None)|    assert False|except ValueError as e:|    assert e',
  ],
  ['constant', 'total([1])|assert total is not None', 'assert total is not None'],
  ['constant', 'cart.total([1])|assert callable(cart.total)', 'cart.total([1])|assert cart.last is not None'],
  ['constant', 'total([1])|assert total', 'cart.registry(1)|assert cart.registry'],
  ['constant', 'assert type(total([1])) is not None', 'assert type(total([1])) is int'],
  ['constant', 'assert cart.save(1) is not None', 'assert asyncio.run(cart.save(1)) is not None'],
  ['constant', 'self.assertTrue(cart.save(1))', 'assert cart.saved(1)'],
  ['constant', 'r = total([1])|if r == 1:|    assert r == 1', 'r = total([1])|if r == 1:|    assert r is 1'],
  ['constant', 'r = total([1])|if r:|    self.assertTrue(r)', 'r = total([1])|if r:|    r.pop()|    assert r'],
])('an assertion that is true before it is made, %s: %s', async (flaw, placebo, twin) => {
  const text = `${inTest(placebo)}\n${inTest(twin).replace('test_sums', 'test_twin')}`;
  expect(await flawsIn(text)).toEqual({ test_sums: flaw, test_twin: undefined });
});

describe('leaves alone', () => {
  test.each([
    'assert total([1]) == 1, "wrong"',
    'assert (total([1]) == 1)',
    'assert True|self.assertIn(1, total([1]))',
    'with pytest.raises(ValueError):|    total(None)',
    'np.testing.assert_allclose(total([1]), 1)',
    'if total([1]) != 1:|    raise Exception',
    'if total([1]) != 1:|    assert False',
    'try:|    total(None)|except ValueError:|    return|assert 1 == 2',
    'try:|    total(None)|    assert False|except ValueError:|    pass',
    'try:|    total(None)|    pytest.fail("no")|except Exception:|    pass',
    'try:|    assert total([1])|except AssertionError:|    raise',
    'with contextlib.suppress(KeyError):|    assert total([1]) == 1',
    'spy = Mock()|total([1], spy)|spy.assert_called_once()',
    'spy = Mock(return_value=1)|total([1], spy)|assert spy.call_count == 1',
    'with patch("cart.send") as send:|    total([1])|send.assert_called_once()',
    'with patch("cart.rate", return_value=3):|    assert cart.total([1]) == 3',
    'items = [2, 1]|total(items)|assert items == [2, 1]',
    'seen = []|def note(x):|    seen.append(x)|total([1], note)|assert seen == [1]',
    'seen = []|async def note(x):|    seen.append(x)|total([1], note)|assert seen == [1]',
    'with contextlib.suppress(ValueError):|    total(None)|    assert False',
    'done = False|with contextlib.suppress(ValueError):|    total(None)|    done = True|assert not done',
    'assert Cart.shared() is Cart.shared()',
    'count = 0|for _ in total([1]):|    count += 1|assert count == 1',
    'before = total([1])|Cart().add(1)|assert total([1]) == before',
    'assert Cart(1) == Cart(1)',
    'assert id(Cart.shared()) == id(Cart.shared())',
    'total(types.MappingProxyType({}))',
    'async def go():|    assert await total([1]) == 1|asyncio.run(go())',
    'subprocess.run(["cart"], check=True)',
    'warnings.simplefilter("error")|total([1])',
    '"""Must not raise."""|total([])',
    '"""Every list can be loaded."""|total([])',
    'total([])  # should not crash',
  ])('%s', async (body) => {
    expect(await flawsIn(inTest(body))).toEqual({ test_sums: undefined });
  });

  test.each([
    'from helpers import priced|def test_sums():|    priced(total([1]))',
    'from tests import helpers|def test_sums():|    helpers.priced(total([1]))',
    'from .helpers import *|def test_sums():|    priced(total([1]))',
    'def test_sums():|    is_one(1)|def is_one(n):|    assert total([n]) == 1',
    'def test_sums(shop):|    total([1])',
    'def test_sums(httpx_mock):|    total([1])',
    '@pytest.mark.usefixtures("audited")|def test_sums():|    total([1])',
    '@pytest.fixture(autouse=True)|def closed():|    yield|    assert not cart.open|def test_sums():|    total([1])',
    'class A(unittest.TestCase):|    def tearDown(self):|        self.assertFalse(cart.open)|    def test_sums(self):|        total([1])',
    '@pytest.mark.parametrize("is_one", CHECKS)|def test_sums(is_one):|    is_one(total([1]))',
    '@given(integers())|def test_sums(n):|    total([n])',
    '@pytest.mark.xfail(strict=True)|def test_sums():|    total(None)',
    'def test_empty_does_not_raise():|    total([])',
    'def test_is_deterministic():|    assert total([1]) == total([1])',
    'def test_one():|    validate(1)|def test_other():|    with pytest.raises(ValueError):|        validate(0)',
  ])('%s', async (text) => {
    expect(await flawOf(text)).toBeUndefined();
  });
});
