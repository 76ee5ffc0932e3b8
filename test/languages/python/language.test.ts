import { expect, test } from 'vitest';
import { applyMutant, shownText } from '../../../src/core/mutant.ts';
import { python } from '../../../src/languages/python/index.ts';
import { editDiff } from '../../../src/reports/diff.ts';
import { editOf } from '../sources.ts';
import { listed, mutantsOf, sourceOf } from './sources.ts';

const decode = (bytes: string): Promise<string> => python.decode!(sourceOf(''), Buffer.from(bytes, 'latin1'));
const ids = async (text: string): Promise<string[]> => (await mutantsOf(text)).map(({ id }) => id);

test.each(
  Object.entries({
    source: 'a.py src/testing.py latest/a.py app/conf.py db/migrations/loader.py',
    test: 'test_a.py p/a_test.py app/tests.py conftest.py tests/a.py p/test/a.py',
    other: 'setup.py manage.py docs/conf.py a/migrations/0001_a.py alembic/versions/f0.py a/wsgi.py a_pb2_grpc.py',
  }),
)('knows the paths whose role is %s', (role, files) => {
  expect(files.split(' ').filter((file) => python.role(file) !== role)).toEqual([]);
});

test('decodes as Python does, to text that can be saved as UTF-8', async () => {
  expect(await decode('#!x\r\n# coding: latin-1 \xe9\r\na = "\xe9"')).toBe('#!x\r\n# coding: utf-8 é\r\na = "é"');
  expect(await decode('\xef\xbb\xbfa = "\xc3\xa9"')).toBe('a = "é"');
  expect(await decode('a = 1\n# coding: latin-1 \xc3\xa9')).toBe('a = 1\n# coding: latin-1 é');
  await expect(decode('\na = "\xe9"')).rejects.toThrow('a.py:2 cannot be decoded');
  await expect(decode('# coding: nope')).rejects.toThrow('unknown encoding');
  await expect(decode('\xef\xbb\xbf# coding: latin-1')).rejects.toThrow('byte-order mark');
});

test('is not misled by line endings, tabs, form feeds or wide characters', async () => {
  expect(await listed('# 😀\u2028\r\n\fif é:\r\n\tx = "😀é", a + b\ry = 1')).toEqual([
    '"😀é" → ""',
    'a + b → a - b',
    '1 → 2',
  ]);
});

test('explains a syntax error, and a missing interpreter', async () => {
  await expect(mutantsOf('a = 1\nreturn')).rejects.toThrow(/a\.py:2 does not parse as Python 3\.\d+[^]*--python/);
  await expect(python.outline({ file: 'a.py', text: '', interpreter: './no-python' })).rejects.toThrow('--python');
});

test('keeps ids apart, and the same when lines move or the scope narrows', async () => {
  const text = 'def f():\n  a = 1\n  a = 1\n';
  const all = await ids(text);
  expect(new Set(all).size).toBe(3);
  expect(await ids(`import a\r\n${text.replaceAll('  ', '\t')}`)).toEqual(all);
  expect((await mutantsOf(text, { lines: [{ first: 3, last: 3 }] })).map(({ id }) => id)).toEqual([all[2]]);
});

test('adopts its own mutants as they are, and fits those of other tools', async () => {
  const text = 'def f():\n  return g(a=1,\n    b=2) * c\n';
  const own = await mutantsOf(text);
  const edits = own.map(({ operator, span, replacement }) => ({ operator, span, replacement }));
  expect(await python.adopt(sourceOf(text), edits)).toEqual(own);
  const [foreign] = await python.adopt(sourceOf(text), [editOf(text, 'g(a=1,\n    b=2)', 'a + b')]);
  expect(applyMutant(text, foreign!)).toBe('def f():\n  return ((a + b)\n) * c\n');
  expect(shownText(foreign!)).toBe('(a + b)');
});

test('shows an edit without what keeps the lines below it in place', async () => {
  const text = 'async def f():\n  x = await g(\n    a=b,\n    c=d,\n  )\n  return (x,\n    y)\n';
  const diffs = (await mutantsOf(text))
    .filter(({ operator }) => operator !== 'BlockStatement')
    .map((mutant) => editDiff(text, mutant.span, shownText(mutant), { color: false, verbose: false }));
  expect(diffs).toEqual([['- a=b,'], ['- c=d,'], ['- return (x,', '-   y)', '+ return None']]);
});

test('outlines functions, tests and imports', async () => {
  expect(
    await python.outline(sourceOf('import a\nclass T:\n  @mark\n  def test_a(self):\n    def test_b(): pass')),
  ).toEqual({
    functions: [
      { name: 'T.test_a', lines: { first: 3, last: 5 } },
      { name: 'T.test_a.test_b', lines: { first: 5, last: 5 } },
    ],
    tests: [{ first: 3, last: 5 }],
    imports: [{ first: 1, last: 1 }],
  });
});
