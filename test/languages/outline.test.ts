import { expect, test } from 'vitest';
import type { Outline } from '../../src/core/language.ts';
import type { LineRange } from '../../src/core/source.ts';
import { javascript } from '../../src/languages/javascript/index.ts';

const outlineOf = (...lines: string[]): Promise<Outline> =>
  javascript.outline({ file: 'a.ts', text: lines.join('\n') });
const range = ({ first, last }: LineRange): string => `${first}-${last}`;

test('names functions as a reader would, outer ones first', async () => {
  const { functions } = await outlineOf(
    'function parse() {',
    '  const inner =',
    '    () => list.map(() => 1);',
    '}',
    'class Cart { add() {} #drop = () => {}; [Symbol.iterator]() {} }',
    'const api = { users: { get() {} } };',
    'Old.prototype.run = function () {};',
    'export default () => {};',
    'declare function absent(): void;',
  );
  expect(functions.map(({ name, lines }) => `${name} ${range(lines)}`)).toEqual([
    'parse 1-4',
    'inner 2-3',
    'Cart.add 5-5',
    'Cart.#drop 5-5',
    'Cart[Symbol.iterator] 5-5',
    'api.users.get 6-6',
    'Old.run 7-7',
    'default 8-8',
  ]);
});

test('finds single tests, and neither suites nor hooks', async () => {
  const { tests } = await outlineOf(
    'describe("a", () => {',
    '  beforeEach(() => /a/.test(b));',
    '  it("b", () => {',
    '  });',
    '  test.concurrent.each([',
    '  ])("c", () => {});',
    '  test.each`a`("d", () => {});',
    '  test.extend({});',
    '});',
  );
  expect(tests.map(range)).toEqual(['3-4', '5-6', '7-7']);
});

test('finds imports and requires', async () => {
  const { imports } = await outlineOf('import {', '} from "a";', 'const b = require("b");', 'const c = f("c");');
  expect(imports.map(range)).toEqual(['1-2', '3-3']);
});
