import { expect, test } from 'vitest';
import { hasMask } from '../../src/core/mask.ts';
import { unmaskedEdits, unmaskedText } from '../../src/jobs/unmasking.ts';
import { languageOf } from '../../src/languages/index.ts';
import { Secrets } from '../../src/secrets/index.ts';
import { keyLines } from './planted.ts';

const [OLD, NEW] = [['hunter', '2xyz'].join(''), ['gather', '3abc'].join('')];
const codeWith = (word: string): string => `export const ok = (password, n) => password === '${word}' && n > 1;\n`;
const source = { file: 'a.js', text: codeWith(OLD) };
const language = languageOf(source.file)!;
const secrets = new Secrets({}).learn(source.text);

test("finds testbite's own mutants again, and another tool's", async () => {
  const own = await language.mutants(source, { lines: 'all', ignoreOperators: [], ignoreCallees: [] });
  const span = { start: source.text.indexOf('password ='), end: source.text.indexOf(';') };
  const foreign = await language.adopt(source, [{ operator: 'Other', span, replacement: `n < "${OLD}".length` }]);
  const mutants = [...own, ...foreign];
  const saved = secrets.redactData(mutants);
  expect(saved.filter(({ replacement }) => hasMask(replacement)).length).toBeGreaterThan(2);
  expect(await unmaskedEdits(source, saved)).toEqual(mutants);
});

test('takes no other edit for one whose secret is not in the source', async () => {
  const span = { start: source.text.indexOf('password ='), end: source.text.indexOf(';') };
  const foreign = await language.adopt(source, [{ operator: 'Other', span, replacement: `password === '${NEW}'` }]);
  expect(await unmaskedEdits(source, secrets.redactData(foreign))).toEqual([undefined]);
});

test('restores a source with its own line ends, also after the file has grown', () => {
  const text = `${codeWith(OLD)}key = \`${keyLines('a').join('\n')}\n${keyLines('b').join('\n')}\`;\n`;
  const then = text.replaceAll('\n', '\r\n');
  const shown = secrets.redact(then);
  expect(shown).not.toBe(then);
  expect(unmaskedText(shown, text)).toBe(then);
  expect(unmaskedText(shown, `// More.\n${text}`)).toBe(then);
  expect(unmaskedText(shown, 'other();\n')).toBe(shown);
});
