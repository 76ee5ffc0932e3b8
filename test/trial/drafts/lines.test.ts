/** The lines by which code is told from prose, and by which a cut-off file is closed. */

import { describe, expect, test } from 'vitest';
import { draftOfAnswer } from '../../../src/trial/drafts/index.ts';
import { javascript } from '../../../src/trial/drafts/javascript/index.ts';
import { python } from '../../../src/trial/drafts/python.ts';
import { FENCE, fenced, JS, lines, textOf } from './drafts.ts';

const [A, B] = ["it('a', f);\n", "it('b', f);\n"];

test.for<[string, RegExp, string[], string[]]>([
  [
    'code in JavaScript',
    javascript.lines.code,
    [
      "import a from 'a'",
      'import{a}from"a"',
      'const a = 1',
      'let ab;',
      'var [a] = b',
      'function f(',
      'export async function ab(',
      'beforeEach(f)',
      'vi.mock',
      'test(',
      'for (const',
    ],
    [
      'import duties',
      'let me see',
      'let = 1',
      'function keys',
      'functions (some)',
      'it. Then',
      'test( it',
      'a test(f)',
      'for all',
    ],
  ],
  [
    'an import in JavaScript',
    javascript.lines.imports,
    ['import a', "const a = require('a')"],
    ['imports', '// import a'],
  ],
  [
    'a test in JavaScript',
    javascript.lines.test,
    ['it(', '  xit(', 'a;fit(', 't.test(', 'xtest(', 'it.concurrent.each`'],
    ['split(', 'it is', 'items('],
  ],
  ['a fence of JavaScript', javascript.fenceTag, ['js', 'mts', 'tsx', 'node'], ['json', 'ejs']],
  [
    'code in Python',
    python.lines.code,
    [
      'import os.path',
      'import os  ',
      'import os, re',
      'import os as o',
      'import os  # why',
      'from a.b import c',
      'def ab(',
      'async def a(',
      'class Ab:',
      'class A(',
      '@a.b',
      '@ab(1)',
    ],
    ['import duties apply', 'from the docs', 'a def b(', 'class notes', '@you see'],
  ],
  ['an import in Python', python.lines.imports, ['import a', 'from a'], ['# import a']],
  ['a test in Python', python.lines.test, ['def test_a', '    async def test'], ['def a', '# def test']],
  ['a fence of Python', python.fenceTag, ['py', 'python', 'python3'], ['pycon', 'numpy']],
])('tells %s', ([, pattern, fitting, others]) => {
  expect([...fitting, ...others].filter((line) => pattern.test(line))).toEqual(fitting);
});

describe('a cut-off file may end', () => {
  test('in JavaScript after a whole statement, with its suites closed', () => {
    const [head, first] = ['function f() {\n  if (a) {\n  }\n}', "describe('s', () => {\n\n  it('a', f);"];
    const code = `${head}\n${first}\n  g(describe('t', () => {\n    describe('u', f);\n    g(it);\n    it('b', f)`;
    expect(javascript.stumpsOf(code)).toEqual([`${head}\n${first}\n});`, head]);
    const bare = "suite('s', () => {\n  context('t', () => {\n    it('a', () => { f(); g() })";
    expect(javascript.stumpsOf(`${bare}\n    it('b', f(1), ()`)).toEqual([
      `${bare}\n    it('b', f(1), ()\n  })\n})`,
      `${bare}\n  })\n})`,
    ]);
  });

  test('in Python before a definition', () => {
    const first = 'async def a():\n    def inner(): ...\n    # def not\n    b  # kept';
    const second = `${first}\n\n# Next.\n \nclass B:`;
    const third = `${second}\n    def c(): ...`;
    expect(python.stumpsOf(`${third}\nif __name__ ==`)).toEqual([third, second, first, '']);
  });
});

test.for<[string, string, string]>([
  ['the block with more tests', fenced(A + B) + fenced(A), A + B],
  ['the block with imports', fenced(`import 'a';\n${A}`) + fenced(A + B), `import 'a';\n${A}`],
  ['no diff', fenced(A, 'js') + fenced(A + B, 'diff'), A],
  ['a test under any other tag', fenced(A, 'text'), A],
  ['a fence that follows code with no test', `const a = 1;\nAnd so on, as you like:\n${fenced(A)}`, A],
  ['bare code before a fence with no test', `${A}\nYou should then change this:\n${fenced('const a = 1;\n', 'js')}`, A],
  ['code that ends at its closing fence', `${FENCE}\n${A.trim()}${FENCE}\` \nDone`, A],
  ['a fence after a full stop', `See.${FENCE}  js\n${A}  ${FENCE}\nDone`, A],
  ['what follows reasoning', ` \n<reasoning>\n${fenced(A + B)}</reasoning>${fenced(A)}`, A],
  ['a tag of thought in a comment', `// <think>\n${A}`, `// <think>\n${A}`],
  ['the comments above bare code', `Here is the file:\n// One.\n/* Two. */\n${A}`, `// One.\n/* Two. */\n${A}`],
  ['a directive above bare code', `Here it is:\n'use strict';\n${A}`, `'use strict';\n${A}`],
  ['any statement above bare code', `\n \nset(up);\n${A}`, `set(up);\n${A}`],
  ...['Sure.', '  Voilà', '## Tests'].map((word): [string, string, string] => [
    `bare code below ${word}`,
    `${word}\n${A}`,
    A,
  ]),
  ...[
    'Hope that helps, really',
    '* one two three',
    '12. One two three',
    '`a` is now covered',
    'All done!',
    '</file>',
    '-----',
    '### Why',
  ].map((word): [string, string, string] => [`bare code above ${word}`, `${A}${word}\n)`, A]),
])('takes %s', async ([, answer, code]) => {
  expect(await textOf(answer, JS)).toBe(code);
});

test.for(['a b c d', 'Ab cd ef;', 'Ab = cd ef', 'Ab(cd ef gh', 'Ab cd', '1 2 3.', ') <b>', '--- )', ') ## a'])(
  'bare code goes on past %j, which is no prose',
  async (line) => {
    expect(await draftOfAnswer(lines(A, line), JS)).toEqual({
      fault: expect.stringContaining('does not parse'),
      code: lines(A, line),
    });
  },
);

test.for<[string, boolean, object]>([
  ['Here is', true, { fault: 'the answer was cut off before any code' }],
  [fenced(' \n', 'js'), false, { fault: 'the answer holds no code' }],
  [fenced('npm test\n'), false, { fault: 'the answer holds no code' }],
  [
    `${FENCE}js\nconst a = 1;`,
    true,
    { fault: 'the answer was cut off before it held a whole test', code: 'const a = 1;\n' },
  ],
  [fenced('const a = 1;\n'), true, { fault: expect.stringContaining('holds no test'), code: 'const a = 1;\n' }],
  [
    'const a = 1;\nThat is all of it',
    true,
    { fault: expect.stringContaining('holds no test'), code: 'const a = 1;\n' },
  ],
  [
    `${fenced('a;\n', 'JS')}${fenced('b;\n', 'c++')}`,
    false,
    { fault: expect.stringContaining('holds no test'), code: 'a;\n' },
  ],
])('%j, cut off: %s, is no draft', async ([answer, isCutOff, result]) => {
  expect(await draftOfAnswer(answer, { ...JS, isCutOff })).toEqual(result);
});

test('bare code that is cut off keeps its whole tests', async () => {
  expect(await textOf(`${A}it('b', f)`, { ...JS, isCutOff: true })).toBe(A);
  expect(await textOf(`${A}it('b', () => {`, { ...JS, isCutOff: true })).toBe(A);
});
