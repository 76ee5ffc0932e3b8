/** Finding the test file in whatever a model answers, in each language. */

import { expect, test } from 'vitest';
import type { AnswerPlacing } from '../../../../src/trial/drafts/draft.ts';
import { draftOfAnswer } from '../../../../src/trial/drafts/index.ts';
import { drafted, FENCE, fenced, textOf } from '../drafts.ts';

type Samples = { placing: AnswerPlacing } & Record<
  'tag' | 'code' | 'source' | 'quoted' | 'withFence' | 'faulty',
  string
>;

export function itFindsTheFile({ placing, tag, code, source, quoted, withFence, faulty }: Samples): void {
  test.for<[string, string]>([
    ['bare', code],
    ['bare among prose', `Sure! Here it is:\n\n${code}\nThese tests cover the boundary.\n- one more thing\n`],
    ['bare after one word', `Sure\n\n${code}`],
    ['with only a closing fence', `${code}${FENCE}\n`],
    ['fenced among prose', `Here's the file:\n\n${fenced(code, tag)}\nIt kills \`a > b\`.`],
    ['fenced with no tag', fenced(code)],
    ['fenced with a path', `**../../evil.${tag}**\n${fenced(code, `${tag} title="/etc/evil"`)}`],
    ['fenced with tildes', `~~~${tag}\n${code}~~~`],
    ['fenced after a colon', `Here: ${fenced(code, tag)}`],
    ['fenced in a list', `1. The file:\n\n${fenced(code, tag).replaceAll(/^(?=.)/gm, '   ')}`],
    [
      'among other fences',
      [fenced('npm test\n', 'sh'), fenced(source, tag), fenced(code, tag), fenced(source)].join('\n'),
    ],
    ['after quoted tests', `You have:\n${fenced(quoted, tag)}I add:\n${fenced(code, tag)}`],
    ['after a first attempt', `${fenced(code.replace('(1)', '(2)'), tag)}No, rather:\n${fenced(code, tag)}`],
    ['after thought', `<think>\n${fenced(code + quoted, tag)}</think>\n${fenced(code, tag)}`],
    ['after thought with no opening tag', `${fenced(code + quoted, tag)}</think>\n\n${code}`],
    ['in an unclosed fence', `${FENCE}${tag}\n${code}`],
    ['with a BOM and CRLF', `\uFEFF${fenced(code, tag).replaceAll('\n', '\r\n')}`],
    ['with empty lines around it', `\n\n${code}\n\n`],
  ])('finds the file %s', async ([, answer]) => {
    expect(await textOf(answer, placing)).toBe(code);
  });

  test('a fence inside the code does not end it', async () => {
    for (const answer of [withFence, `Here:\n${fenced(withFence, tag)}Done.`])
      expect(await textOf(answer, placing)).toBe(withFence);
  });

  test('takes the line endings of the sample', async () => {
    expect(await textOf(code, { ...placing, sample: 'a\r\nb\r\n' })).toBe(code.replaceAll('\n', '\r\n'));
  });

  test.for([
    [' \n', 'the answer is empty'],
    ["I'm sorry, I can't help with that.", 'the answer holds no code'],
    ['No', 'the answer holds no code'],
    ['import duties apply, and\nit (the function) is fine.', 'the answer holds no code'],
    [`Run this:\n${fenced('npm test\n', 'bash')}`, 'the answer holds no code'],
    [`<think>\n${fenced(code, tag)}`, 'the answer holds no code'],
  ])('%j has no code to repair', async ([answer, fault]) => {
    expect(await draftOfAnswer(answer!, placing)).toStrictEqual({ fault });
  });

  test('code that does not parse comes back with its faulty line', async () => {
    for (const answer of [faulty, `${fenced(source, tag)}${fenced(faulty, tag)}`])
      expect(await draftOfAnswer(answer, placing)).toEqual({
        fault: expect.stringMatching(/^it does not parse.* \(line 2: add\(1 2\)/),
        code: faulty,
      });
  });

  test('code with no test comes back', async () => {
    const result = await draftOfAnswer(fenced(source, tag), placing);
    expect(result).toEqual({ fault: expect.stringContaining('it holds no test'), code: source });
  });

  test('an answer cut off after its file is whole', async () => {
    expect(await textOf(`${fenced(code, tag)}This cov`, { ...placing, isCutOff: true })).toBe(code);
  });
}

/** `code` has three tests, or four of which the last cannot be known to be whole. */
export function itKeepsWholeTests({ placing, code }: Pick<Samples, 'placing' | 'code'>): void {
  test('wherever a file is cut off, only whole tests are kept', async () => {
    const whole = (await drafted(code, placing)).tests;
    const counts = new Set<number>();
    for (let end = 0; end < code.length; end += 2) {
      const draft = await draftOfAnswer(`${FENCE}\n${code.slice(0, end)}`, { ...placing, isCutOff: true });
      const tests = 'fault' in draft ? [] : draft.tests;
      expect('fault' in draft && draft.fault.includes('cut off')).toBe(tests.length === 0);
      expect(tests).toEqual(whole.slice(0, tests.length));
      counts.add(tests.length);
    }
    expect([...counts]).toEqual([0, 1, 2, 3]);
  });
}
