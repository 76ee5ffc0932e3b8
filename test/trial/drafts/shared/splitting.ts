/** What holds in each language of a file's single tests. */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { AnswerPlacing } from '../../../../src/trial/drafts/draft.ts';
import { draftOfFile } from '../../../../src/trial/drafts/index.ts';
import { hasTest } from '../../../../src/trial/receipts.ts';
import { hasMask, redact } from '../../../../src/secrets/index.ts';
import { drafted, lines, namesIn, readable } from '../drafts.ts';

export function itSplits(placing: AnswerPlacing, text: string, names: string[]): void {
  test('finds each test, by a name that a receipt finds again', async () => {
    expect(namesIn(await drafted(text, placing))).toEqual(names);
    expect(names.filter((name) => !hasTest({ file: placing.file, text }, name))).toEqual([]);
  });

  test.for([text, `\uFEFF${text.replaceAll('\n', '\r\n')}`, text.trimEnd()])(
    'any subset parses and holds just those tests, and all give the same text (%#)',
    async (file) => {
      const draft = readable(await draftOfFile(file, placing));
      expect(await draft.textWith(draft.tests)).toBe(file);
      const property = fc.asyncProperty(fc.shuffledSubarray(draft.tests, { minLength: 1 }), async (some) => {
        const part = await draft.textWith(some);
        expect(readable(await draftOfFile(part, placing)).tests).toEqual(
          draft.tests.filter((one) => some.includes(one)),
        );
        expect(part).not.toMatch(file.includes('\r') ? /[^\r]\n|(?:\r\n){4}/ : /\r|\n{4}/);
      });
      await fc.assert(property, { seed: 7, numRuns: 25 });
    },
  );
}

const TOKEN = ['ghp', 'x7Kq2mZp9RtL4vWb8NcY1sHd6FgJ3aUe5oXi'].join('_');

/** `mark` starts a comment, `declare` declares KEY, and `use` gives a test. */
export function itKeepsSecrets(
  placing: AnswerPlacing,
  mark: string,
  declare: string,
  use: (name: string, code: string) => string,
): void {
  test('a secret or a mask costs only the tests that need it', async () => {
    const answer = lines(
      `${mark} ${TOKEN}`,
      '',
      `${declare} = '${TOKEN}'`,
      use('a', 'f(KEY)'),
      `${mark} As ${TOKEN}`,
      `${use('b', 'f(1)')} ${mark} ${TOKEN}`,
    );
    for (const [text, objection] of [
      [answer, 'it holds what looks like a secret'],
      [redact(answer), 'it holds the mask of a redacted secret'],
    ]) {
      const draft = await drafted(text!, placing);
      expect(draft.tests.map((one) => one.objection)).toEqual([objection, undefined]);
      const kept = await draft.textWith(draft.tests.slice(1));
      expect([kept, hasMask(JSON.stringify(draft.tests[1]))]).toEqual([lines(use('b', 'f(1)')), false]);
    }
  });
}
