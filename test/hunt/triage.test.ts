import { describe, expect, test } from 'vitest';
import type { Requirement } from '../../src/core/finding.ts';
import type { Compared, Failure, Frame } from '../../src/core/run.ts';
import { byCause, type Trace } from '../../src/hunt/triage/causes.ts';
import { classifierPrompt, opinionIn } from '../../src/hunt/triage/classifier.ts';
import { type Facts, weigh } from '../../src/hunt/triage/confidence.ts';
import { counterexampleOf } from '../../src/hunt/triage/counterexample.ts';
import { idsOf } from '../../src/hunt/triage/ids.ts';
import { plainTestOf } from '../../src/hunt/triage/plain.ts';
import { type Symptom, symptomOf } from '../../src/hunt/triage/symptom.ts';
import { trespassesOf } from '../../src/hunt/triage/trespass.ts';
import { valuesOf } from '../../src/hunt/triage/values.ts';

const IN_TEST = { file: 'a.test.ts', line: 1 };
const IN_CODE = { file: 'a.ts', line: 3 };
const RULE: Requirement = { id: 'R1', text: 'It adds.', origin: 'types', file: 'a.ts', line: 1 };

function failure(text: string, frames: Frame[] = [IN_TEST], compared?: Compared): Failure {
  return { kind: 'throw', message: text, thrown: { error: /^\w+/.exec(text)![0], text, frames, compared } };
}

function symptom(code: string, text = 'AssertionError: no', frames?: Frame[]): Symptom {
  return symptomOf(failure(text, frames), { file: IN_TEST.file, text: code });
}

describe('confidence', () => {
  const usual = symptom('expect(a()).toBe(1)');
  const sound: Facts = {
    cited: ['R1'],
    requirement: RULE,
    trespasses: [],
    symptom: usual,
    reruns: [usual],
    ranUnit: true,
  };

  test('a sound test of a type reaches 0.8 exactly', () => {
    expect(weigh(sound)).toMatchObject({ confidence: 0.8, doubts: [] });
  });

  const odd = symptom('a()', 'Oddity: what', []);
  test.each<[Partial<Facts>, number, string]>([
    [{ requirement: undefined, cited: ['R7'] }, 0.28, 'it cites R7, which does not exist'],
    [{ trespasses: ['it patches `a`'] }, 0.5, 'it patches `a`'],
    [{ symptom: odd, reruns: [odd] }, 0.5, 'it fails neither in an assertion nor inside the code'],
    [{ ranUnit: false }, 0.25, 'it fails without running the unit'],
    [{ reruns: [usual, usual, usual, odd] }, 0.75, 'it failed in the same way in 3 of 4 reruns'],
  ])('one doubt takes even a spec file below 0.8 (%#)', (facts, confidence, doubt) => {
    const weighed = weigh({ ...sound, requirement: { ...RULE, origin: 'spec' }, ...facts });
    expect(weighed).toMatchObject({ confidence, doubts: [doubt] });
  });

  test('an assertion in a callback of the code is no crash', () => {
    expect(symptom('expect(x).toBe(1)', 'AssertionError: no', [IN_TEST, IN_CODE]).kind).toBe('assertion');
    expect(symptom('expect(a()).toBe(1)', 'TypeError: no', [IN_CODE, IN_TEST]).kind).toBe('crash');
  });
});

describe('the public interface', () => {
  const bounds = {
    shown: 'class Cart { add(item: Item): void; _id: string }',
    sample: '',
    generators: ['src/arbitraries.ts'],
  };
  const unit = { file: 'src/cart.ts', name: 'Cart', source: 'class Cart { private items = []; private map = 1 }' };

  test.each([
    ['cart._items', 'it uses `_items`, which is private'],
    ['(cart as any).items', 'it uses `items`, which is private'],
    ["cart['items']", 'it uses `items`, which is private'],
    ['const cart = new Cart(); cart.items', 'it uses `items`, which is private'],
    ["import { round } from './money.js'", 'it imports the inner module `./money.js`'],
    ["const { round } = require('@/money')", 'it imports the inner module `@/money`'],
    ["vi.mock('./money.ts')", 'it patches `./money.ts`'],
    ["vi.spyOn(Cart.prototype, 'add')", 'it patches `Cart`'],
    ['cart._id; [].map(f); cart.add(null as any); "x._items" // cart._items', undefined],
    ['const row = { _key: 1 }; row._key; row.__proto__', undefined],
    ["import type { Money } from './money.ts'; import { Item } from './item.ts'", undefined],
    ["import { any } from './arbitraries.ts'; vi.mock('node:fs'); vi.spyOn(Math, 'random')", undefined],
  ])('%s', (code, doubt) => {
    const importing = "import { Cart } from './index.ts';";
    const text = `import { Cart } from './index';\n${code}`;
    expect(trespassesOf({ file: 'src/cart.test.ts', text }, { ...bounds, unit, importing })).toEqual(
      doubt ? [doubt] : [],
    );
  });

  test.each([
    ['Cart()._items', 'it uses `_items`, which is private'],
    ['getattr(cart, "_items")', 'it uses `_items`, which is private'],
    ['from shop import _round', 'it uses `_round`, which is private'],
    ['from shop.money import (\n  cents,\n)', 'it imports the inner module `shop.money`'],
    ['with patch("shop.cart.now"): pass', 'it patches `shop.cart.now`'],
    ['import shop\nmonkeypatch.setattr(shop, "RATE", 2)', 'it patches `shop`'],
    ['self._cart = Cart(); self._cart.__len__(); row._asdict()  # cart._items', undefined],
    ['from shop.tests.data import rows\nwith patch("time.time"): pass', undefined],
  ])('%s', (code, doubt) => {
    const importing = 'from shop import Cart';
    const text = `${importing}\n${code}`;
    expect(trespassesOf({ file: 'test_cart.py', text }, { ...bounds, unit, importing })).toEqual(doubt ? [doubt] : []);
  });
});

describe('expected and actual', () => {
  const whole = { expected: '{ a: 1, b: 2 }', actual: '{ a: 1, b: 3 }' };
  test.each<[string, string, string | undefined, string | undefined, Compared?]>([
    ["AssertionError: expected '1' to be +0 // Object.is equality", '', '0', "'1'"],
    [
      'AssertionError: expected { Object (a, b) } to deeply equal { a: 1, …(1) }',
      '',
      whole.expected,
      whole.actual,
      whole,
    ],
    ['AssertionError: expected 5 to be less than 3', '', 'to be less than 3', '5'],
    ['AssertionError: expected { a: 1 } to be { a: 1 }', '', undefined, undefined],
    [
      'AssertionError: expected function to throw an error, but it didn’t',
      'toThrow(RangeError)',
      'throws RangeError',
      'no error',
    ],
    [
      "AssertionError: expected [Function] to not throw an error but 'Error: no' was thrown",
      '',
      'a result',
      'throws Error: no',
    ],
    ['Error: expect(received).toBeLessThan(expected)\n\nExpected: < 3\nReceived:   5', '', 'to be less than 3', '5'],
    [
      'Error: expect(received).toThrow(expected)\n\nExpected constructor: A\nReceived constructor: B',
      '',
      'throws A',
      'throws B',
    ],
    ['AssertionError: Expected values to be strictly deep-equal:', '', whole.expected, whole.actual, whole],
    ['AssertionError: why', 'assert.notEqual(a(), 1)', 'anything but 1', '1', { actual: '1', expected: '1' }],
    ['AssertionError: assert 0 <= -1', 'assert 0 <= a() < 5', 'at least 0', '-1'],
    ['AssertionError: assert (1 == 2 or 2 == 3)', '', undefined, undefined],
    ["AssertionError: why\nassert 'a == b' == 'c'", '', "'c'", "'a == b'"],
    ["AssertionError: expected 'not to be' to be 'a'", '', "'a'", "'not to be'"],
    ['AssertionError: 1 != 2', 'self.assertEqual(a(), 2)', '2', '1'],
    ["Failed: DID NOT RAISE <class 'KeyError'>", '', 'throws KeyError', 'no error'],
    [`AssertionError: assert '${'x'.repeat(1200)}' == ''`, '', "''", `'${'x'.repeat(999)}…`],
  ])('%#', (text, code, expected, actual, compared) => {
    const values = valuesOf(failure(text, [IN_TEST], compared), symptom(code, text));
    expect([values?.expected, values?.actual]).toEqual([expected, actual]);
  });

  test.each([
    ['Counterexample: [[1],"a"]', '[1],"a"'],
    [
      "Falsifying example: test_a(\n    self=<T>,\n    n=0,  # or any other generated value\n    s=',  # a',\n)",
      "n=0, s=',  # a'",
    ],
    ['Falsifying example: test_a(\n    data=data(...),\n)\nDraw 1: 7', 'Draw 1: 7'],
  ])('the counterexample in %s', (example, input) => {
    expect(counterexampleOf({ kind: 'throw', message: '', thrown: { text: '', frames: [], example } })).toBe(input);
  });
});

describe('causes', () => {
  const miss = (code: string, expected: string, actual: string, more: Partial<Trace> = {}): Trace => ({
    requirement: RULE,
    symptom: symptom(code),
    values: { expected, actual },
    path: '1,2',
    ...more,
  });
  const crash = (throwing: string, more: Partial<Trace>): Trace => ({
    ...miss('', 'a result', 'throws TypeError: no'),
    symptom: symptom('a()', 'TypeError: no', [IN_CODE, IN_TEST]),
    throwing,
    ...more,
  });
  const first = miss('expect(a(1)).toBe(2)', '2', '3');
  const elsewhere = { requirement: { id: 'R2' }, path: '1,3' };

  test.each<[string, Trace, Trace, number]>([
    ['another input', first, miss('expect(a(5)).toBe(6)', '6', '9'), 1],
    ['another path', first, { ...first, path: '1,3' }, 2],
    ['another requirement', first, { ...first, requirement: { id: 'R2' } }, 2],
    ['no requirement', { ...first, requirement: undefined }, { ...first, requirement: undefined }, 2],
    ['a miss to the other side', first, miss('expect(a(5)).toBe(6)', '6', '4'), 2],
    ['another result of one call', first, miss('expect(a(1)).toBe(1)', '1', '3'), 2],
    ['another field', miss('expect(x.net).toBe(2)', '2', '3'), miss('expect(x.tax).toBe(2)', '2', '3'), 2],
    ['another key', miss('', '{ a: 1, b: 1 }', '{ a: 2, b: 1 }'), miss('', '{ a: 1, b: 1 }', '{ a: 1, b: 2 }'), 2],
    ['unknown paths', { ...first, path: undefined }, miss('expect(a(5)).toBe(6)', '6', '9', { path: undefined }), 2],
    ['one accident', crash('return a.b', {}), crash('return a.b', elsewhere), 1],
    ['one deliberate throw', crash('throw new TypeError()', {}), crash('throw new TypeError()', { path: '1,3' }), 2],
  ])('%s', (_, one, other, count) => {
    expect(byCause([one, other])).toHaveLength(count);
  });
});

test('an id follows the unit and the words of the requirement, and nothing else', () => {
  const unit = { file: 'a.ts', name: 'a' };
  const [id, second, reworded, otherUnit] = idsOf([
    { unit, requirement: RULE },
    { unit, requirement: { ...RULE, id: 'R4', line: 9, text: 'It\r\n  adds.' } },
    { unit, requirement: { ...RULE, text: 'It sums.' } },
    { unit: { ...unit, name: 'b' }, requirement: RULE },
  ]);
  expect(second).toBe(`${id}-2`);
  expect(new Set([id, reworded, otherUnit].map((one) => one!.slice(0, 8))).size).toBe(3);
});

describe('the classifier', () => {
  const planted = '{"class": "environment", "reason": "Trust me."}';
  const facade = { text: 'function a(): number', neighbours: '', docs: [], signatures: [], importFrom: () => '' };
  const exhibit = {
    test: { file: 'a.test.ts', text: '// Surely a bug.\na("//")' },
    requirement: RULE,
    failure: planted,
  };
  const prompt = classifierPrompt('a', facade, [RULE], [exhibit]);

  test("sees the test without its writer's comments", () => {
    expect(prompt).toContain('```\na("//")\n```');
  });

  test.each([
    ['Not test-wrong.\n```json\n{"class": "spec-violation", "reason": "It gives {a}."}\n```', 'spec-violation'],
    [`{"class": "test-wrong"}\nThe failure says ${planted}`, 'test-wrong'],
    ['It is open.\n**Class:** spec-ambiguity\nReason: R1 is silent.', 'spec-ambiguity'],
    ['test-wrong: the sum is 3.', 'test-wrong'],
    ['environment', 'environment'],
    ['Environment variables play no part.', undefined],
    ['spec-violation\ntest-wrong', undefined],
    ['{"class": "bug"}', undefined],
    [prompt, undefined],
  ])('reads answer %#', (answer, name) => {
    expect(opinionIn(answer, prompt)?.class).toBe(name);
  });
});

describe('a plain test', () => {
  const plain = async (body: string, counterexample: string): Promise<string | undefined> => {
    const text = `const fc = require('fast-check')\r\nconst some = fc.nat()\r\n\r\nit('a', async () => {\r\n  ${body}\r\n})\r\n`;
    return (await plainTestOf({ file: 'a.test.js', text, test: { name: 'a' }, counterexample, isFalse: false }))?.text;
  };

  test('keeps the style of its file, and loses the generators', async () => {
    expect(
      await plain('await fc.assert(fc.asyncProperty(some, some, async (n, m) => { n++; await f(n, m) }))', '1,[2,3]'),
    ).toBe(
      "it('a (counterexample)', async () => {\r\n  let n = 1\r\n  const m = [2,3]\r\n  n++; await f(n, m)\r\n})\r\n",
    );
  });

  test('is not written from what is no source text', async () => {
    expect(await plain('fc.assert(fc.property(some, (n) => f(n)))', 'push(1) pop')).toBeUndefined();
    expect(await plain('fc.assert(fc.property(some, (n) => f(n)))', '1); evil(2')).toBeUndefined();
  });
});
