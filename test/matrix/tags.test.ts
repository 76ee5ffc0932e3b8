/** How tests get their places, and code its kinds, with no run. */

import { describe, expect, test } from 'vitest';
import { idOf, withoutCitations } from '../../src/core/grid.ts';
import { languageOf } from '../../src/languages/index.ts';
import { kindsAt, traitsOf } from '../../src/matrix/code.ts';
import { placeOf } from '../../src/matrix/place.ts';
import { testsIn } from '../../src/matrix/tests.ts';

const root = import.meta.dirname;

async function places(file: string, text: string): Promise<string[]> {
  return (await testsIn({ file, text }, { root })).map(({ name, place, isSkipped, strays }) =>
    [name, isSkipped ? 'skipped' : place ? `${idOf(place)} by ${place.by}` : 'none', ...strays].join(': '),
  );
}

async function kinds(file: string, text: string): Promise<Record<string, string>> {
  const source = { file, text };
  const [{ functions }, traits] = [await languageOf(file)!.outline(source), await traitsOf(source, root)];
  return Object.fromEntries(functions.map(({ name, lines }) => [name, kindsAt(traits, lines).join()]));
}

test.for([
  ['test_L4_D1_breaks', 'L4 D1'],
  ['test_l4b_d10_gone', 'L4b D10'],
  ['testL2D3Full', 'L2 D3'],
  ['L5 D2 > boundary of it', 'L5 D2'],
  ['[L9] keeps quiet', 'L9 D10 inferred'],
  ['at the boundary', 'L2 D1 inferred'],
  ['cart > test_concurrent_adds', 'L8 D6 inferred'],
  ['throws on malformed input', 'L4 D4 inferred'],
  ['does not throw', 'L0 D7 inferred'],
  ['L2 cache is warmed', undefined],
  ['parses html5 d3 charts', undefined],
  ['traces the terror', undefined],
] as const)('places the name %s', ([name, expected]) => {
  const { place } = placeOf(name, []);
  expect(place && idOf(place) + (place.inferred ? ' inferred' : '')).toBe(expected);
});

describe.for(['\n', '\r\n'])('with the line end %j', (end) => {
  test('reads the comments of JavaScript tests and suites, the nearest first', async () => {
    const text = `
      // testbite: requirement R3, layer L4, direction D1
      describe('a', () => {
        it('inherits', f);
        /** testbite: layer cross-system */
        it.each([1])('L1 D2 overrides %i', f); // testbite: layer L9, direction D10
        it('follows a trailing comment', f);
        it.skip('b', f);
        it.todo('c');
        it('d');
        it('e', { todo: true }, f);
        it('f', function () { this.skip(); });
        it('may run', { skip: isWindows }, f);
      });
      describe.skip('g', () => { it('L1 D1', f); });
      const note = '// testbite: layer L3, direction D3';
      test('h', f);
      // testbite: layer L12
      test('i', f);
      // testbite: layer L5, direction D2
      test('j', async (t) => { await t.test('k', f); });`;
    expect(await places('a.test.js', text.replaceAll('\n', end))).toEqual([
      'a > inherits: L4 D1 by comment',
      'a > L1 D2 overrides %i: L6 D1 by comment',
      'a > follows a trailing comment: L4 D1 by comment',
      ...['b', 'c', 'd', 'e', 'f'].map((name) => `a > ${name}: skipped`),
      'a > may run: L4 D1 by comment',
      'g > L1 D1: skipped',
      'h: none',
      'i: none: layer "L12"',
      'j > k: L5 D2 by comment',
    ]);
  });

  test('reads the markers and comments of Python tests, classes and modules', async () => {
    const text = `import pytest, unittest
pytestmark = [pytest.mark.slow, pytest.mark.lmtrust(layer="L1", direction="D1")]
edge = pytest.mark.lmtrust(2, direction="error_handling")
def test_module(): pass
@edge
def test_alias():
    pass
    # testbite: layer L9, direction D10
def test_after_a_body(): pass
class _CaseLike(Protocol): pass
class Shared(_CaseLike):
    def test_mixed_in(self): pass
@pytest.mark.lmtrust(layer="4b")
class TestA(Shared):
    # testbite: layer L8, direction D6
    @pytest.mark.parametrize("a", [1])
    def test_own(self, a): pass
    class TestB:
        @pytest.mark.lmtrust(direction=11)
        def test_nested(self): pass
@unittest.skip("later")
class TestC(unittest.TestCase):
    def test_off(self): pass
def test_off():
    pytest.skip()
`;
    expect(await places('test_a.py', text.replaceAll('\n', end))).toEqual([
      'test_module: L1 D1 by marker',
      'test_alias: L2 D4 by marker',
      'test_after_a_body: L1 D1 by marker',
      'TestA > test_mixed_in: L4b D1 by marker',
      'TestA > test_own: L8 D6 by comment',
      'TestA > TestB > test_nested: L4b D1 by marker: direction "11"',
      'TestC > test_off: skipped',
      'test_off: skipped',
    ]);
  });
});

test('tells the kinds of JavaScript code', async () => {
  const text = `import { readFileSync as read } from 'node:fs';
    const cache = new Map(), TABLE = new Map();
    function total(all) { let sum = 0; all.forEach((one) => { sum += one; }); return sum + TABLE.get(1); }
    function shadows(read, fetch) { return read(fetch()); }
    function remember(key) { cache.set(key, 1); }
    function load(path) { return read(path); }
    async function ask(url) { return fetch(url); }
    class Box {
      constructor() { this.label = 1; }
      name() { return this.label; }
      put(one) { this.items.push(one); }
      size() { return this.items.length; }
    }`;
  expect(await kinds('a.js', text)).toMatchObject({
    total: 'pure',
    shadows: 'pure',
    remember: 'stateful',
    load: 'file',
    ask: 'external,async',
    'Box.name': 'pure',
    'Box.put': 'stateful',
    'Box.size': 'stateful',
  });
});

test('tells the kinds of Python code', async () => {
  const text = `import os
from requests import get
CACHE = {}
def total(all):
    seen = []
    seen.append(os.path.join("a", "b"))
def remember(key): CACHE[key] = 1
def load(path): return (path / "a").read_text()
async def ask(url): return get(url)
class Box:
    def __init__(self): self.label = 1
    def name(self): return self.label
    def put(self, one): self.items.append(one)
    def size(self): return len(self.items)
`;
  expect(await kinds('a.py', text)).toEqual({
    total: 'pure',
    remember: 'stateful',
    load: 'file',
    ask: 'external,async',
    'Box.__init__': 'pure',
    'Box.name': 'pure',
    'Box.put': 'stateful',
    'Box.size': 'stateful',
  });
});

test.for([
  ['  // testbite: requirement R3, layer L2, direction D1\r\nit()', '  // testbite: layer L2, direction D1\r\nit()'],
  ['# testbite: layer L2, requirements R3 and A1\n', '# testbite: layer L2\n'],
  ['a\r\n// testbite: requirement R3\r\nb', 'a\r\nb'],
  ['/** testbite: requirement R3 */\n    """testbite: requirement R3"""\nb', 'b'],
  ["cell('A1'); // testbite: layer L2", "cell('A1'); // testbite: layer L2"],
])('a tag keeps its cell and loses its requirement: %j', ([text, kept]) => {
  expect(withoutCitations(text!)).toBe(kept);
});
