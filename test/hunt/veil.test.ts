import { describe, expect, test } from 'vitest';
import { veilFor } from '../../src/hunt/veil.ts';
import { veilOver } from '../../src/hunt/veil/mask.ts';
import { openProject } from '../../src/project/project.ts';
import { folder } from '../project/folder.ts';

const CODE = `
export function price(items, rate) {
  const quagga = 918_273 + 0xbeef; // wombat
  const defaultValue = 'invalid';
  if (!items) throw new TypeError('okapi42 has no items');
  if (rate < 0) throw new NumbatError('the input must not be negative');
  if (typeof rate !== 'number') throw new Error('too large');
  console.log('\\nkinkajou', '🦓', 'Überraschung');
  return items.length * 37 + rate;
}`;
const SHOWN = 'export function price(items: Item[], rate: number): number;\nIt throws a PriceError at 250 items.';
const TEST = {
  file: 'test/price.test.ts',
  text: "import { prize } from '../src/prices';\ntest('x', () => { expect(price(['foo-bar'], 1200)).toBe(41); });",
};
const veiled = (message: string): string => veilOver([CODE])(message, TEST, SHOWN);

describe('hides', () => {
  test.for([
    ['a thrown message', 'TypeError: okapi42 has no items', 'TypeError: …'],
    ['a message of plain words', 'RangeError: the input must not be negative', 'RangeError: …'],
    ['a short one', 'Error: too large', 'Error: …'],
    ['a plain word that is returned', "expected 'invalid' to be 41", "expected '…' to be 41"],
    ['a private class', 'NumbatError: failed', '…: failed'],
    ['a private name', 'quagga is not defined', '… is not defined'],
    ['a private name of plain words', 'defaultValue is not a function', '… is not a function'],
    ['a text that is cut short', "expected 'kinka…' to be 41", "expected '…' to be 41"],
    ['or in capitals, or joined to another', 'got WOMBAT, foowombat or xxwombyy', 'got … or …'],
    ['numbers, however they are spelled', 'expected 918273 or 48879 to be 41', 'expected … or … to be 41'],
    ['other scripts', 'got 🦓 and Überraschung', 'got … and …'],
    ['an arrow function', "expected '(rate) => rate * 37' to be 41", "expected '(a function)"],
    [
      'a function',
      'got function price(a) { return a + 1; }; thrown in src/okapi.ts',
      'got (a function); thrown in the code',
    ],
    ['a method', 'got total(a) { return a; }', 'got (a function)'],
    ['a stack', 'Error: failed\n    at helper (/app/src/price.js:3:9)\n    at /app/a.js:1:2', 'Error: failed\n'],
    ['a stack in one line', 'Error: failed at async run (src/price.js:3:9)', 'Error: failed'],
    [
      'a code frame',
      'SyntaxError: Unexpected token (3:1) 2 | if (a) > 3 | return a | ^',
      'SyntaxError: Unexpected token (3:1)',
    ],
    ['a traceback', 'File "price.py", line 3, in price\n    return a + 1\nKeyError: 1', '\nKeyError: 1'],
    ["pytest's listing", '    def price(a):\n>       return a[1]\nKeyError: 1', '\nKeyError: 1'],
    ['a line that nothing marks as code', 'failed: return items.length * 37 + rate', 'failed: …'],
    ["a line that is not the test's", 'failed; at `const quagga = 1`', 'failed; at `const … = 1`'],
  ])('%s', ([, message, expected]) => {
    expect(veiled(message!)).toBe(expected);
  });
});

test.for([
  "it fails outside the test: Error: Cannot find module '../src/prices' imported from test/price.test.ts",
  "SyntaxError: The requested module '../src/prices' does not provide an export named 'prize'",
  "it throws in its own code: TypeError: prize is not a function; at `test('x', () => { expect(price(['foo-bar'], 1200))`",
  "TypeError: Cannot read properties of undefined (reading 'length')",
  'AssertionError: expected 1237.5 to be 41 // Object.is equality',
  "AssertionError: expected [ 'fooBar', 'FOOBAR', 250 ] to deeply equal Map{ 'foo' => 1200 }",
  "`tsc` rejects it: error TS2345: Argument of type '() => string' is not assignable to parameter of type 'number'.",
  "TypeError: price() missing 1 required positional argument: 'rate'",
  "AssertionError: expected '1h 30m, aGVsbG8, crème' to be 'x'",
  'Failed: DID NOT RAISE PriceError',
])('lets through %s', (message) => {
  expect(veiled(message)).toBe(message);
});

test('lets no strange word through when it has not read all the code', () => {
  expect(veilOver([CODE], false)('got zebu for fooBar', TEST, SHOWN)).toBe('got … for fooBar');
});

test("knows the project's code, and not its tests", async () => {
  const { path } = folder({
    'package.json': {},
    'src/a.js': "export const a = () => 'wrong order';",
    'lib/b.py': 'def b():\n    return 31337',
    'test/a.test.js': "expect('first item').toBe(4711)",
  });
  const veil = await veilFor(await openProject(path));
  expect(veil("'wrong order' or 31337, 'first item' or 4711", TEST, '')).toBe("'…' or …, 'first item' or 4711");
});
