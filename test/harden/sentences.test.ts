/** The sentence and the title of a test state its call as it is. */

import { expect, test } from 'vitest';
import { javaScriptWriter } from '../../src/harden/javascript/writer.ts';
import { sentenceOf, titleOf } from '../../src/harden/pins.ts';
import { pythonWriter } from '../../src/harden/python/writer.ts';
import { hasTest } from '../../src/trial/receipts.ts';
import { gives, named, pin, throws } from './pins.ts';

test.for([
  ["slug('  ')", "slug('  ')"],
  ['slug(/a  b/)', 'slug(/a  b/)'],
  ["slug('a\u00A0b\t')", "slug('a\\u00a0b\\t')"],
  ['slug(`a\n  b`)', 'slug(`a\\n  b`)'],
  ["slug({\r\n  a: '  ',\r\n})", "slug({ a: '  ', })"],
] as const)('%j is told as %j', ([expression, told]) => {
  const one = pin([], expression, gives("'  '"));
  expect(sentenceOf(one)).toBe(`\`${told}\` gives \`'  '\`.`);
  expect(titleOf(one)).toBe(`${told} gives '  '`);

  const writer = javaScriptWriter({ file: 'a.test.js', text: "test('a', () => {});" }, undefined, 'jest');
  const pins = named(writer, [one]);
  expect(hasTest({ file: 'a.test.js', text: writer.alone(pins) }, pins[0]!.name)).toBe(true);
});

test('a message keeps its spaces and line breaks, and so does the setup', () => {
  expect(sentenceOf(pin([], 'f(a)', throws('Error', 'bad:\n  x '), { setup: ["const a = '  '"] }))).toBe(
    'After `const a = \'  \'`, `f(a)` throws Error "bad:\\n  x ".',
  );
});

test.for([
  ["parse('2024-01-31')", 'test_parse_2024_01_31'],
  ["find('sku-7', -2)", 'test_find_sku_7_minus_2'],
  ["Decimal('-1')", 'test_decimal_minus_1'],
  ['scale(1e-07)', 'test_scale_1e_minus_07'],
] as const)('the Python test of %s is named %s', ([expression, name]) => {
  const writer = pythonWriter({ file: 'test_a.py', text: '' }, undefined, 'pytest');
  expect(writer.nameFor(pin([], expression, gives('1')), new Set())).toBe(`${name}_gives_1`);
});
