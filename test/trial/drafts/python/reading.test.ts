/** Finding a Python test file in an answer, and taking it apart. Python has files of its own, since it takes a process. */

import { expect, test } from 'vitest';
import { draftOfAnswer } from '../../../../src/trial/drafts/index.ts';
import { drafted, FENCE, lines, namesIn, PY, textOf } from '../drafts.ts';
import { itFindsTheFile, itKeepsWholeTests } from '../shared/extraction.ts';
import { itSplits } from '../shared/splitting.ts';
import { AFTER, itUnwraps } from '../shared/wrappings.ts';

const MODULE = `"""Tests."""

from __future__ import annotations

import os, sys
import unittest

import pytest
import shop.plugins
from shop.cart import (
    Cart,
    add,
    remove,
)

LIMIT = 3


@pytest.fixture(autouse=True)
def clean():
    yield


@pytest.fixture
def empty():
    return Cart()


@pytest.fixture(name="full")
def make_full(empty):
    return empty


# Doubles 🛒.
@pytest.mark.parametrize("n", [1, 2])
async def test_doubles(n):
    LIMIT = 4
    assert add(n, LIMIT)  # beside


@pytest.mark.usefixtures("full")
def test_full():
    assert os.sep


class Shared:
    def helper(self):
        return LIMIT

    def test_shared(self):
        assert self.helper()


class CartTests(Shared, unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.cart = []

    def test_removes(self):
        remove(sys.argv)


class TestAgain(Shared):
    pass


if __name__ == "__main__":
    pytest.main()
`;

itSplits(PY, MODULE, ['test_doubles', 'test_full', 'test_shared', 'test_removes']);

test('a module keeps its effects, and only the declarations that its tests use', async () => {
  expect(await textOf(MODULE, PY, 'test_removes')).toBe(`"""Tests."""

from __future__ import annotations

import sys
import unittest

import pytest
import shop.plugins
from shop.cart import (
    remove,
)


@pytest.fixture(autouse=True)
def clean():
    yield


class Shared:
    pass


class CartTests(Shared, unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.cart = []

    def test_removes(self):
        remove(sys.argv)


if __name__ == "__main__":
    pytest.main()
`);
  expect(await textOf(MODULE, PY, 'test_full')).toMatch(/import os\n[^]*Cart,[^]*def empty[^]*def make_full/);
  expect(await textOf(MODULE, PY, 'test_shared')).toMatch(
    /LIMIT = 3[^]*def helper[^]*class CartTests[^]*class TestAgain/,
  );
  expect(await textOf(MODULE, PY, 'test_doubles')).not.toMatch(/LIMIT = 3|def empty|class /);
});

test('a comment goes with the item beside it, and with the Python block that it ends', async () => {
  const [head, first, second] = ['from m import (', '    a,  # first', '    b,  # second'];
  const [one, two] = ['def test_a():\n    a()\n    # end of a', 'def test_b():\n    b()\n\n    # end of b'];
  const text = lines(head, first, second, ')', one, two, '', 'def test_c(): ...');
  expect(await textOf(text, PY, 'test_a')).toBe(lines(head, first, ')', one));
  expect(await textOf(text, PY, 'test_b')).toBe(lines(head, second, ')', two));
  expect(await textOf(text, PY, 'test_c')).toBe(lines('def test_c(): ...'));
});

test('tests of one name are numbered', async () => {
  const twice = lines('def test_a(): ...', 'def test_a(): ...', 'def test_a_2(): ...');
  expect(namesIn(await drafted(twice, PY))).toEqual(['test_a', 'test_a_3', 'test_a_2']);
});

test('a sentence comes from a docstring or a comment, or else from the name', async () => {
  const module = lines(
    '# testbite: aims 1\ndef test_a():\n    """It sums.\n\n    More."""',
    '# Above.\n@mark\ndef test_b(): ...',
    'def test_keeps_the_sign(): ...',
    'def testKeepsTheURL(): ...',
    'def test__a__URL_test_(): ...',
    'def test_(): ...',
  );
  expect((await drafted(module, PY)).tests).toMatchObject([
    { sentence: 'It sums.', notes: 'testbite: aims 1\nIt sums.\n\nMore.' },
    { sentence: 'Above.' },
    { sentence: 'keeps the sign' },
    { sentence: 'keeps the url' },
    { sentence: 'a URL test' },
    { sentence: 'test_' },
  ]);
});

itFindsTheFile({
  placing: PY,
  tag: 'python',
  code: lines('"""About adding."""', '', 'from shop.cart import add', '', '', 'def test_adds():', '    add(1)'),
  source: lines('def add(a):', '    return a'),
  quoted: lines('def test_old(): ...', 'def test_older(): ...'),
  withFence: lines('def test_renders():', '    render("""', `${FENCE}python`, 'def test_not(): ...', FENCE, '""")'),
  faulty: lines('def test_adds():', '    add(1 2)'),
});

itKeepsWholeTests({
  placing: PY,
  code: lines(
    'def test_one():\n    f(1)\n    @wraps(f)\n    def inner(): ...\n    f(22)\n',
    'class TestB:\n    def test_two(self):\n        f(33)\n',
    '    # Three.\n    @mark(\n        1,\n    )\n    def test_three(self):\n        f(44)\n',
    'def test_four(): ...',
  ),
});

itUnwraps({
  placing: PY,
  tags: ['', 'py', 'Python', 'python title="a.py"'],
  head: 'from shop.cart import add\n\n',
  testOf: (nth: number, text: string) => `def test_${nth}():\n    add("""\n${text}\n""")`,
  // A heading below the code is one of its comments.
  afterwords: AFTER,
  runs: 40,
});

test('an interpreter that does not start is not blamed on the answer', async () => {
  const answer = lines('def test_a(): ...');
  expect(namesIn(await drafted(answer, PY))).toEqual(['test_a']);
  await expect(draftOfAnswer(answer, { ...PY, interpreter: '/no/such/python' })).rejects.toThrow(
    'Could not read Python',
  );
});
