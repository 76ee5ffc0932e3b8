/** Marking a test as expected to fail: a file in, a file out. The marks meet the real runners in test/review. */

import { describe, expect, test } from 'vitest';
import { markedToFail } from '../../src/trial/expected-failure/index.ts';
import { interpreter } from '../languages/python/sources.ts';
import { lines } from './drafts/drafts.ts';

const note = (start: string, mark: string): string =>
  `${start} Expected to fail until the code is fixed.\n${start} It then turns the suite red: remove ${mark}, and this comment.`;
const marked = (text: string, runner?: string, file = 'a.test.js'): Promise<unknown> =>
  markedToFail({ file, text, interpreter }, file.endsWith('.py') ? 'test_a' : 'a', runner);

describe('in JavaScript', () => {
  test.for([
    ['vitest', "it.each([1])('a', () => {})", "it.fails.each([1])('a', () => {})", 'fails'],
    ['jest', 'test.concurrent(`a`, () => {})', 'test.concurrent.failing(`a`, () => {})', 'failing'],
    ['playwright', "test('a', async ({ page }, info) => {})", "test.fail('a', async ({ page }, info) => {})", 'fail'],
  ])('%s has a modifier, which the last test of that title gets', async ([runner, call, modified, word]) => {
    const file = (own: string): string =>
      lines(
        "it('a', () => {});",
        "describe('a', () => {",
        own,
        "\tit('b', () => {});",
        "\ttest.describe('a', () => {});",
        "\tsuite('a', () => f('a'));",
        '});',
      );
    const expected = file(`${note('\t//', `\`.${word}\``)}\n\t${modified}`);
    expect(await marked(file(`\t${call}`), runner)).toBe(expected);
    const crlf = (text: string): string => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    expect(await marked(crlf(file(`\t${call}`)), runner)).toBe(crlf(expected));
  });

  const WRAPPER = `function expectedFailure(body) {
  return async function (...args) {
    try {
      await body.apply(this, args);
    } catch {
      return;
    }
    throw new Error('This test passes now. Remove expectedFailure from it.');
  };
}
`;
  const NOTE = note('//', '`expectedFailure`');

  test('other runners get a wrapper, above the comments of the statement that holds the test', async () => {
    const text = lines("import a from 'a'; // beside", '', '// About it.', "it('a', (t) => {});");
    expect(await marked(text)).toBe(
      lines("import a from 'a'; // beside", '', WRAPPER, '// About it.', NOTE, "it('a', expectedFailure((t) => {}));"),
    );
  });

  test.for([
    ['first in its file', '', ''],
    ['on the line of another statement', 'f(); ', ''],
    ['below a wrapper', '', `${WRAPPER}\n`],
  ])('a test that stands %s has one wrapper above it', async ([, beside, above]) => {
    expect(await marked(`${above}${beside}it('a', () => {});\n`, 'mocha')).toBe(
      lines(WRAPPER, NOTE, `${beside}it('a', expectedFailure(() => {}));`),
    );
  });

  test("the wrapper takes the file's indentation, quotes and lack of semicolons", async () => {
    const text = lines('/**', '   * A; b.', '   */', 'it("a", () => {', '\tf()', '})');
    expect(await marked(text)).toContain(WRAPPER.replaceAll('  ', '\t').replaceAll("'", '"').replaceAll(';', ''));
    expect(await marked(lines("it('a', () => {", '    f("b"); ', '})'))).toContain(WRAPPER.replaceAll('  ', '    '));
  });

  test('the wrapper has types in TypeScript', async () => {
    expect(await marked("it('a', () => {});", 'node', 'a.test.ts')).toMatch(
      /^function expectedFailure<This, Args extends unknown\[\]>\([^]*async function \(this: This, \.\.\.args: Args\)/,
    );
  });

  test.for([
    [
      'mocha',
      "it('a', (done) => {})",
      'it ends by calling back, and only a test that returns or throws can be marked under this runner',
    ],
    [
      'node',
      "it('a', (t, done) => {})",
      'it ends by calling back, and only a test that returns or throws can be marked under this runner',
    ],
    ['vitest', "it('b', () => {})", 'it has no test called "a"'],
  ])('under %s, %j cannot be marked', async ([runner, text, fault]) => {
    expect(await marked(text!, runner)).toEqual({ fault });
  });
});

describe('in Python', () => {
  const MARKS = { xfail: '@pytest.mark.xfail(strict=True, reason="a known bug")', unit: '@unittest.expectedFailure' };
  const [DEF, METHOD] = ['def test_a(): ...', '    def test_a(self): ...'];

  /** A line with a `+` is added. The name of a mark stands for it and its comment. */
  test.for<[string | undefined, string[]]>([
    ['pytest', ['import pytest ', DEF, '+xfail', '@other', DEF]],
    [
      undefined,
      [
        '"""Doc."""',
        'from __future__ import annotations',
        '+import pytest',
        'import pytest_a',
        'TestCase',
        '+xfail',
        DEF,
      ],
    ],
    ['pytest', ['A = 1', '+import pytest', '+', '+', 'async def f(): ...', '+xfail', DEF, 'import pytest']],
    ['pytest', ['A = "class B"', '+import pytest', '+', '+', '+xfail', DEF]],
    ['unittest', ['+import unittest', '+', '+', 'class A(Base):', '+    unit', METHOD]],
    ['pytest', ['import unittest', 'class Z: ...', 'class Ab(unittest.TestCase):', '+    unit', METHOD]],
    ['pytest', ['import pytest', 'class Ab(TestCase): ...', 'class TestB:', '+    xfail', METHOD]],
    [undefined, ['import unittest', 'class Ab(TestCase): ...', 'class B(Ab):', '+    unit', METHOD]],
    ['pytest', ['import pytest', 'if A:', '+    xfail', METHOD]],
  ])('under %s: %j', async ([runner, all]) => {
    const added = (line: string): string =>
      line
        .replace(
          /^\+( *)(xfail|unit)$/,
          (_, margin: string, mark: keyof typeof MARKS) =>
            `${note(`${margin}#`, 'the decorator')}\n${margin}${MARKS[mark]}`,
        )
        .replace(/^\+/, '');
    const text = lines(...all.filter((line) => !line.startsWith('+')));
    expect(await marked(text, runner, 'test_a.py')).toBe(lines(...all.map(added)));
  });

  test('a test that is not there cannot be marked', async () => {
    expect(await marked('def test_b(): ...', 'pytest', 'test_a.py')).toEqual({
      fault: 'it has no function called test_a',
    });
  });
});
