/** The ways in which a model wraps a test file, in any combination. */

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { draftOfAnswer, draftOfFile } from '../../../src/trial/drafts/index.ts';
import { JS, lines, namesIn, PY, readable, textOf } from './drafts.ts';

const FENCE = '```';
const SHELL = `${FENCE}sh\nnpm test\n${FENCE}`;
const BEFORE = ['Sure!', 'Here is the file:', '## Tests', '**a.test**', '1. It checks `add(1)`.', '---', '', SHELL];
const AFTER = [
  'Done.',
  'These tests cover the boundary.',
  '- one more thing',
  '**Note:** it kills `a > b`.',
  'Run it with:',
  '',
  SHELL,
];

describe.for([
  {
    placing: JS,
    tags: ['', 'ts', 'TypeScript', 'js title="a.js"'],
    head: "import { add } from '../src/cart';\n",
    testOf: (nth: number, text: string) => `it('t${nth}', () => {\n  add(); /*\n${text}\n*/\n});`,
    afterwords: [...AFTER, '## Notes'],
    runs: 150,
  },
  {
    placing: PY,
    tags: ['', 'py', 'Python', 'python title="a.py"'],
    head: 'from shop.cart import add\n\n',
    testOf: (nth: number, text: string) => `def test_${nth}():\n    add("""\n${text}\n""")`,
    // A heading below the code is one of its comments.
    afterwords: AFTER,
    runs: 40,
  },
])('$placing.file', ({ placing, tags, head, testOf, afterwords, runs }) => {
  const files = fc
    .array(fc.constantFrom('a', FENCE, `${FENCE}js`, '~~~', 'Some more words here.', '<think>', '</think>'), {
      minLength: 1,
      maxLength: 3,
    })
    .map((texts) => lines(head, ...texts.map((text, nth) => testOf(nth, text))));
  const wrappings = fc.record({
    thought: fc.constantFrom('', '', '<think>\nLet me see.\n</think>\n', 'Let me see.\n</think>\n'),
    before: fc.subarray(BEFORE, { maxLength: 3 }),
    after: fc.subarray(afterwords, { maxLength: 3 }),
    fence: fc.constantFrom('', FENCE, '````', '~~~'),
    tag: fc.constantFrom(...tags),
    margin: fc.constantFrom('', '   '),
    lineEnd: fc.constantFrom('\n', '\r\n'),
  });

  test('the file comes out as it went in', async () => {
    const property = fc.asyncProperty(files, wrappings, async (code, wrapping) => {
      const { thought, before, after, fence, tag, margin, lineEnd } = wrapping;
      const block = fence ? `${fence}${tag}\n${code}${fence}`.replaceAll(/^(?=.)/gm, margin) : code;
      const answer = thought + lines(...before, block, ...after);
      expect(await textOf(answer.replaceAll('\n', lineEnd), placing)).toBe(code);
    });
    await fc.assert(property, { seed: 11, numRuns: runs });
  });

  test('any jumble gives a fault, or a file that parses and holds the tests that it names', async () => {
    const pieces = [head, testOf(0, 'a'), testOf(1, FENCE), FENCE, '~~~', '<think>', '</think>', '"""', '/*', '(', '}'];
    const jumbles = fc.array(fc.constantFrom(...pieces, ...pieces.slice(0, 3), ...AFTER), { maxLength: 8 });
    let drafts = 0;
    const property = fc.asyncProperty(jumbles, fc.boolean(), async (jumble, isCutOff) => {
      const draft = await draftOfAnswer(lines(...jumble), { ...placing, isCutOff });
      if ('fault' in draft) return;
      drafts++;
      const again = readable(await draftOfFile(await draft.textWith(draft.tests), placing));
      expect(namesIn(again)).toEqual([...new Set(namesIn(draft))]);
    });
    await fc.assert(property, { seed: 11, numRuns: runs });
    expect(drafts).toBeGreaterThan(0);
  });
});
