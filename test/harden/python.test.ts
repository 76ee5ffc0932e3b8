/** The tests that are written for Python: how they look, and that they tell what they should. */

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Import, Outcome } from '../../src/core/witness.ts';
import type { Pin } from '../../src/harden/pins.ts';
import { pythonWriter } from '../../src/harden/python/writer.ts';
import { needToolchain, packagesOf } from '../e2e/project.ts';
import { folder } from '../project/folder.ts';
import { gives, pin, throws, written } from './pins.ts';

const from = (module: string, name: string): Import[] => [{ from: module, name, local: name }];
const FEE = from('shop', 'fee');

function beside(text: string, runner: string, pins: Pin[]): string {
  return written(pythonWriter({ file: 'test_a.py', text }, undefined, runner), pins);
}

test('writes pytest functions, with the quotes and indentation of the project', () => {
  const pins = [
    pin(FEE, "fee(-1, 'a')", throws('ValueError', "can't")),
    pin(from('shop', 'Cart'), 'cart.total', gives('None'), { setup: ['cart = Cart()'] }),
  ];
  expect(beside('def test_a():\n  assert "a"\n', 'pytest', pins)).toBe(`import pytest

from shop import Cart, fee


def test_fee_minus_1_a_raises_value_error():
  with pytest.raises(ValueError) as caught:
    fee(-1, "a")
  assert str(caught.value) == "can't"


def test_cart_total_gives_none():
  cart = Cart()
  assert cart.total is None
`);
});

test("writes Django's kind of TestCase, with CRLF", () => {
  expect(beside('import a\r\n', 'django', [pin(FEE, 'fee(1)', gives('2'))]).split('\r\n')).toEqual([
    'from django.test import SimpleTestCase',
    '',
    'from shop import fee',
    '',
    '',
    'class TestPresentBehaviour(SimpleTestCase):',
    '    def test_fee_1_gives_2(self):',
    '        self.assertEqual(fee(1), 2)',
    '',
  ]);
});

test('imports inside the test what would clash, or be collected as a test', () => {
  const pins = [
    pin(FEE, 'fee()', gives('1')),
    pin(from('other', 'fee'), 'fee()', gives('1')),
    pin(from('shop', 'test_link'), 'test_link()', gives('1')),
  ];
  expect(
    beside('', 'pytest', pins)
      .split('\n')
      .filter((line) => /import|def/.test(line)),
  ).toEqual([
    'from shop import fee',
    'def test_fee_gives_1():',
    'def test_fee_gives_1_case_2():',
    '    from other import fee',
    'def test_test_link_gives_1():',
    '    from shop import test_link',
  ]);
});

test('adds a class before the call of main, and hides no name of the file', () => {
  const head = '"""\nimport this\n"""\nimport unittest\nfrom shop import (\n    fee,  # the one\n)\n';
  const middle = '\nclass TestPresentBehaviour(unittest.TestCase):\n    def test_fee_gives_1(self): pass\n\n\n';
  const main = "if __name__ == '__main__':\n    unittest.main()\n";
  const source = { file: 'test_a.py', text: head + middle + main };
  expect(
    written(pythonWriter(source, source, 'unittest'), [pin([...FEE, ...from('shop', 'TAX')], 'fee(TAX)', gives('1'))]),
  ).toBe(
    `${head}from shop import TAX\n${middle}class TestPresentBehaviour2(unittest.TestCase):
    def test_fee_tax_gives_1(self):
        self.assertEqual(fee(TAX), 1)


${main}`,
  );
});

const ODD = 'it\'s "é" \\ \n\u2028#';
const LONG = `[${"(1,), {'a, (b': [x for x, y in [(1, 2)]]}, ".repeat(4)}1]`;

/** The body of the function now and with the edit, each with its outcome. */
const CASES: [now: string, Outcome, edited: string, Outcome][] = [
  ["return float('nan')", gives("float('nan')"), 'return 0.0', gives('0.0')],
  ["return [float('nan')]", gives("[float('nan')]"), 'return []', gives('[]')],
  ['return -0.0', gives('-0.0'), 'return 0.0', gives('0.0')],
  ['return [1]', gives('[1]'), 'return [1.0]', gives('[1.0]')],
  ['return True', gives('True'), 'return 1', gives('1')],
  ['return 0.1 + 0.2', gives('0.30000000000000004'), 'return 0.3', gives('0.3')],
  [`return ${LONG}`, gives(LONG), 'return []', gives('[]')],
  [`raise ValueError(${JSON.stringify(ODD)})`, throws('ValueError', ODD), 'return 1', gives('1')],
  ["raise KeyError('a')", throws('KeyError', "'a'"), "raise KeyError('ab')", throws('KeyError', "'ab'")],
  ["raise ValueError('a')", throws('ValueError', 'a'), "raise Own('a')", throws('Own', 'a')],
  ["raise Own('a')", throws('Own', 'a'), "raise ValueError('a')", throws('ValueError', 'a')],
];

test.for(['pytest', 'unittest'])('for %s, each test passes now and fails with its edit', (runner, context) => {
  needToolchain(context, 'python-8');
  const pins = ['now', 'edited'].flatMap((state) =>
    ['f', 'g'].flatMap((kind) =>
      CASES.map(([, outcome, , other], at) => {
        const name = `${state}_${kind}${at}`;
        return pin(from('shop', name), `${kind === 'g' ? 'await ' : ''}${name}()`, outcome, { others: [other] });
      }),
    ),
  );
  const functions = CASES.flatMap(([now, , edited], at) =>
    Object.entries({ now, edited }).map(
      ([state, body]) => `def ${state}_f${at}(): ${body}\nasync def ${state}_g${at}(): ${body}\n`,
    ),
  );
  const { path } = folder({
    'shop.py': `class Own(ValueError): pass\n${functions.join('')}`,
    'test_shop.py': beside('', runner, pins),
  });
  const args = ['-m', runner, '-v', ...(runner === 'pytest' ? ['--tb=no'] : [])];
  const env = { ...process.env, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' };
  const { stdout, stderr } = spawnSync(join(packagesOf('python-8'), 'bin/python'), args, {
    cwd: path,
    env,
    encoding: 'utf8',
  });
  const results = [
    ...(stdout + stderr).matchAll(/test_(now|edited)_\w+ (?:\S+ \.\.\. )?(PASSED|FAILED|ok|FAIL|ERROR)\b/g),
  ];
  const told = results.map(([, state, result]) => `${state} ${/PASSED|ok/.test(result!) ? 'passes' : 'fails'}`);
  expect(told.toSorted()).toEqual(
    ['edited fails', 'now passes'].flatMap((line) => Array<string>(pins.length / 2).fill(line)),
  );
});
