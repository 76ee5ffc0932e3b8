import { describe, expect, test } from 'vitest';
import { ofDoc, ofSpec, rows, spec, texts } from './spec.ts';

describe('sentences', () => {
  test.each([
    ['Takes `a. B` and ``c`. D``.', 'Gives 1.5 for v1.2.3.'],
    ['Takes units, e.g. Meters, i.e. SI vs. US.', 'Is it so?', 'Yes!', 'parse says so.'],
    ['Fails with "Bad input. Try again" (once. Or twice) at most.', 'Takes a, b, etc. and more.'],
    ['Gives N.', 'Waits... Then ends (for good.)', '**Never throws.**', '`null` gives 0.'],
    ['Splits at "." And keeps it.', 'Uses ? and . as marks.'],
  ])('cuts only between %s and the next', (...sentences) => {
    expect(texts(ofSpec(sentences.join(' ')))).toEqual(sentences);
  });

  test('takes a short line without a full stop as ended, unless it plainly goes on', () => {
    expect(rows(ofSpec('Gives 0 for none\nThrows a\nRange error for less'))).toEqual([
      '1 Gives 0 for none',
      '2 Throws a Range error for less',
    ]);
  });

  test('gives each what it cannot be read without', () => {
    const text = [
      '# Sizes',
      '## limit',
      'Type: `number`\\',
      'Default: `3`',
      '',
      'Zero is refused. Otherwise it',
      'counts. Units are:',
      '',
      '- `k` is 1024. Case is ignored.',
      '  - `K` too',
      '',
      'Ends here.',
      '## Table',
      '| in | out |',
      '|---|---|',
      '| 1k   | 1024 |',
    ];
    const limit = 'Sizes › limit › Type: `number`';
    expect(rows(ofSpec(text.join('\n')))).toEqual([
      `4 Default: \`3\` « ${limit}`,
      `6 Zero is refused. « ${limit} › Default: \`3\``,
      `6 Otherwise it counts. « ${limit} › Default: \`3\` › Zero is refused.`,
      `7 Units are: « ${limit} › Default: \`3\``,
      `9 \`k\` is 1024. « ${limit} › Default: \`3\` › Units are:`,
      `9 Case is ignored. « ${limit} › Default: \`3\` › Units are: › \`k\` is 1024.`,
      `10 \`K\` too « ${limit} › Default: \`3\` › Units are: › \`k\` is 1024.`,
      `12 Ends here. « ${limit} › Default: \`3\``,
      '16 | 1k | 1024 | « Sizes › Table › | in | out |',
    ]);
  });
});

describe('examples', () => {
  test('keeps a short one whole, with its layout and the sentence before it', () => {
    expect(rows(ofSpec('Nests. For example:\n\n```js\nparse({\n  a: 1,\n});\n```'))).toEqual([
      '1 Nests.',
      '4 parse({\n  a: 1,\n}); « Nests.',
    ]);
  });

  test.each([
    ['after', '\n', (n: number) => `parse(${n});\n//=> ${n}`],
    ['before', '\n', (n: number) => `// Returns ${n}\nparse(${n});`],
    ['before, with gaps', '\n\n', (n: number) => `// Returns ${n}\nparse(${n});`],
    ['beside', '\n', (n: number) => `parse(${n}); // ${n}`],
    ['after a declaration', '\n\n', (n: number) => `const a = ${n};\n\nparse(a);\n//=> ${n}`],
    ['within brackets', '\n\n', (n: number) => `parse([\n${n},\n\n0]);`],
    ['in a doctest', '\n', (n: number) => `>>> parse(${n})\n${n}`],
  ])('splits a long one with results %s', (_, gap, write) => {
    const cases = [1, 2, 3, 4, 5, 6, 7].map(write);
    expect(texts(ofSpec(`\`\`\`\nimport parse from 'p';\n\n${cases.join(gap)}\n\`\`\``))).toEqual(cases);
  });

  test('gives a case the steps that made its variables', () => {
    const { requirements } = ofDoc('>>> it = parse(1)\n>>> next(it)\n1\n\nIt goes on:\n\n>>> next(it)\n2');
    expect(requirements.at(-1)).toMatchObject({
      line: 16,
      text: '>>> next(it)\n2',
      context: 'parse › It goes on: › after:\n>>> it = parse(1)\n>>> next(it)\n1',
    });
  });

  test('leaves out a copy of the implementation, but not its signature or a call', () => {
    const code = 'export function parse(text) {\n  const secret = text.trim();\n  return Number(secret);\n}';
    const blocks = [code.replace('export ', ''), 'function parse(text)', 'parse(" 1")'];
    const files = { 'src/parse.ts': code, 'a.md': blocks.map((block) => `\`\`\`\n${block}\n\`\`\``).join('\n') };
    const unit = { specs: ['a.md'], lines: [{ first: 1, last: 4 }], text: 'export function parse(text);' };
    expect(texts(spec(files, unit))).toEqual(blocks.slice(1));
  });
});

describe('doc comments', () => {
  test('JSDoc', () => {
    const doc =
      'Reads.\n@param {{a: 1}} text - Any text.\n  Not empty.\n@param {number} base\n@since 1.0\n@throws {RangeError}\n@example\n  parse(1);\n  // 1\n@returns Its value.';
    expect(rows(ofDoc(doc))).toEqual([
      '10 Reads. « parse',
      '11 @param {{a: 1}} text - Any text. « parse › parameter `text`',
      '12 Not empty. « parse › parameter `text`',
      '15 @throws {RangeError} « parse › @throws',
      '17 parse(1);\n// 1 « parse › Example',
      '19 @returns Its value. « parse › the result',
    ]);
  });

  test('Google', () => {
    const doc =
      'Reads.\n\n    Args:\n        text (str): Any text.\n            Not empty.\n        base: the base\n\n    Raises:\n        ValueError: If bad.\n\n    Never blocks.';
    expect(rows(ofDoc(doc))).toEqual([
      '10 Reads. « parse',
      '13 text (str): Any text. « parse › Args: › `text`',
      '14 Not empty. « parse › Args: › `text`',
      '15 base: the base « parse › Args: › `base`',
      '18 ValueError: If bad. « parse › Raises: › `ValueError`',
      '20 Never blocks. « parse',
    ]);
  });

  test('NumPy', () => {
    const doc =
      'Reads.\n\nParameters\n----------\ntext : str\n    any text\nbase : int\n    Above 1.\n\nRaises\n------\nValueError\n    If bad.\n\nSee Also\n--------\nformat : Writes.';
    expect(rows(ofDoc(doc))).toEqual([
      '10 Reads. « parse',
      '15 any text « parse › Parameters › text : str',
      '17 Above 1. « parse › Parameters › base : int',
      '22 If bad. « parse › Raises › ValueError',
    ]);
  });

  test('Sphinx', () => {
    const doc =
      'Reads::\n\n    parse(x)\n\n:param str text: Any text.\n    Not empty.\n:rtype: int\n:raises ValueError: If bad.\n\n.. note::\n   Never blocks.\n\n.. versionadded:: 2.0';
    expect(rows(ofDoc(doc))).toEqual([
      '10 Reads:: « parse',
      '12 parse(x) « parse › Reads::',
      '14 :param str text: Any text. « parse › parameter `text`',
      '15 Not empty. « parse › parameter `text`',
      '17 :raises ValueError: If bad. « parse › :raises ValueError:',
      '20 Never blocks. « parse › note',
    ]);
  });
});

test('keeps the numbers that a spec gives, and numbers the rest after them', () => {
  const text =
    'Intro.\n\nR1. One. Whole.\nR2: Two.\n\n- **R4** Four.\n- [R4] Again.\n\n### R5 Title\n\nFive.\n\n| id | rule |\n|--|--|\n| R6 | Six |\n\n### format(value)\n\nR9. Other.';
  const { requirements, notes } = ofSpec(text);
  expect(requirements.map(({ id, text: said }) => `${id} ${said}`)).toEqual([
    'R1 One. Whole.',
    'R2 Two.',
    'R4 Four.',
    'R5 Five.',
    'R6 | R6 | Six |',
    'R10 Intro.',
    'R11 Again.',
  ]);
  expect(notes).toEqual(['R4 is used twice, so the one at spec.md:7 is R11.']);
});
