/** The ways in which a model wraps a test file, in any combination. */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { AnswerPlacing } from '../../../../src/trial/drafts/draft.ts';
import { draftOfAnswer, draftOfFile } from '../../../../src/trial/drafts/index.ts';
import { FENCE, lines, namesIn, readable, textOf } from '../drafts.ts';

const SHELL = `${FENCE}sh\nnpm test\n${FENCE}`;
const BEFORE = ['Sure!', 'Here is the file:', '## Tests', '**a.test**', '1. It checks `add(1)`.', '---', '', SHELL];
export const AFTER = [
  'Done.',
  'These tests cover the boundary.',
  '- one more thing',
  '**Note:** it kills `a > b`.',
  'Run it with:',
  '',
  SHELL,
];

interface Pieces {
  placing: AnswerPlacing;
  tags: string[];
  head: string;
  testOf: (nth: number, text: string) => string;
  afterwords: string[];
  runs: number;
}

export function itUnwraps({ placing, tags, head, testOf, afterwords, runs }: Pieces): void {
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
}
