import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bareScope, code, folder, refusal, spell } from './folder.ts';

const FILES = {
  'package.json': {},
  'src/a.ts': code(),
  'src/deep/b.ts': code(),
  'src/a.test.ts': code(),
  'c.ts': code(),
};

test.each([
  [['src/a.ts'], ['src/a.ts']],
  [['./src/'], ['src/a.ts', 'src/deep/b.ts']],
  [['.'], ['c.ts', 'src/a.ts', 'src/deep/b.ts']],
  [
    ['src/a.ts:2-10', 'c.ts:3'],
    ['c.ts:3', 'src/a.ts:2-10'],
  ],
  [['c.ts:8', 'c.ts:2-5', 'c.ts:3-4', 'c.ts:6'], ['c.ts:2-6,8']],
  [
    ['src/a.ts:2', 'src'],
    ['src/a.ts', 'src/deep/b.ts'],
  ],
  [['c.ts:4-6', 'c.ts:1-2', 'c.ts:1'], ['c.ts:1-2,4-6']],
  [['src/deep', 'src/deep/b.ts:2'], ['src/deep/b.ts']],
])('takes %j', async (paths, expected) => {
  expect(spell((await bareScope(folder(FILES), { paths })).sources)).toEqual(expected);
});

test.each([
  [{ paths: ['c.ts:1', 'c.ts:2', 'src'] }, '', 'c.ts:1, c.ts:2, src'],
  [{ paths: ['c.ts:1', 'c.ts:2', 'c.ts:3', 'c.ts:4', 'src'] }, '', 'c.ts:1, c.ts:2, c.ts:3 and 2 more'],
  [{ all: true }, '', 'the whole project'],
  [{ all: true }, 'src', 'all of src'],
])('describes %j in the package %j as %j', async (request, inside, description) => {
  expect(await bareScope(folder(FILES), request, inside)).toEqual({
    description,
    sources: expect.arrayContaining([{ file: 'src/a.ts', lines: 'all' }]),
    changedTests: [],
    skipped: [],
  });
});

test('says why there is nothing to mutate, by the first few files of each reason', async () => {
  const notes = Object.fromEntries(['e', 'd', 'c', 'b', 'a'].map((name) => [`p/${name}.md`, '']));
  const top = folder({ ...notes, 'p/b.d.ts': 'one line', 'p/hidden/.a/b.ts': '' });
  expect((await bareScope(top, { paths: ['b.d.ts:7', '.'] }, 'p')).emptyBecause).toBe(
    'There is nothing to mutate in b.d.ts:7, .: a.md, b.md, c.md and 2 more (not in a language that testbite knows); b.d.ts (only type declarations).',
  );
  expect((await bareScope(top, { paths: ['p/hidden'] })).emptyBecause).toBe(
    'There is nothing to mutate in p/hidden: there are no files there.',
  );
});

test('has something to judge in one source and one test, and tells of a file that is skipped', async () => {
  const top = folder({ ...FILES, 'big.ts': ' '.repeat(2 ** 21) });
  expect(await bareScope(top, { paths: ['c.ts', 'src/a.test.ts', 'big.ts'] })).toEqual({
    description: 'c.ts, src/a.test.ts, big.ts',
    sources: [{ file: 'c.ts', lines: 'all' }],
    changedTests: [{ file: 'src/a.test.ts', lines: 'all' }],
    skipped: [{ file: 'big.ts', reason: expect.stringContaining('2.0 MB') }],
  });
});

test('takes a real name that looks like a range', async () => {
  const { sources } = await bareScope(folder({ 'a.ts': code(), 'a.ts:2/b.ts': '' }), { paths: ['a.ts:2'] });
  expect(spell(sources)).toEqual(['a.ts:2/b.ts']);
});

test('reads paths from the current folder, and absolute ones through a linked folder', async () => {
  const top = folder(FILES);
  const link = folder().at('link');
  symlinkSync(top.path, link.path);
  const scope = await bareScope(top, { paths: ['a.ts:1', '../c.ts', link.at('src/deep').path] }, 'src');
  expect(spell(scope.sources)).toEqual(['c.ts', 'src/a.ts:1', 'src/deep/b.ts']);
  expect(scope.description).toMatch(/^a\.ts:1, \.\.\/c\.ts, /);
});

const SPELLING = 'Check the spelling. A path is a file, a folder, file:12 or file:10-40.';
const LINES = 'Give lines from 1 to 10, or leave them out to judge the whole file.';
const ELSEWHERE = 'Run testbite in the project that holds it.';

test.each([
  ['nope.ts:3', 'There is no file or folder "nope.ts" in ROOT.', SPELLING],
  ['', 'There is no file or folder "" in ROOT.', SPELLING],
  ['c.ts/x', 'There is no file or folder "c.ts/x" in ROOT.', SPELLING],
  ['c.ts:2x', 'There is no file or folder "c.ts:2x" in ROOT.', SPELLING],
  ['c.ts:5-2', 'The range 5-2 of c.ts runs backwards.', 'Write c.ts:2-5.'],
  ['c.ts:11', 'c.ts has no line 11.', LINES],
  ['c.ts:1-11', 'c.ts has no line 11.', LINES],
  ['c.ts:0-2', 'c.ts has no line 0.', LINES],
  ['src:1', 'src:1 gives lines, but src is a folder.', 'Name a file in it, or leave out the lines.'],
  ['..', '.. lies outside the project, ROOT.', ELSEWHERE],
  ['away/x.ts', 'away/x.ts lies outside the project, ROOT.', ELSEWHERE],
  ['away', 'away is a symbolic link, and testbite follows none.', 'Name what it points to instead.'],
  ['package.json', 'package.json is not in a language that testbite knows.', 'Name a source file, a test or a folder.'],
])('refuses %j', async (path, cause, remedy) => {
  const top = folder(FILES);
  symlinkSync(folder({ 'x.ts': '' }).path, top.at('away').path);
  expect(await refusal(() => bareScope(top, { paths: [path] }))).toEqual({
    cause: cause.replace('ROOT', top.path),
    remedy,
  });
});

test('refuses paths together with --all', async () => {
  expect(await refusal(() => bareScope(folder(FILES), { paths: ['src'], all: true }))).toEqual({
    cause: 'Both --all and a path (src) were given.',
    remedy: 'Leave out one of them.',
  });
});

test('without git, asks for paths or --all', async () => {
  const top = folder(FILES);
  expect(await refusal(() => bareScope(top, {}))).toEqual({
    cause: `There are no changes to find: ${top.path} is not tracked by git, or git is not installed.`,
    remedy: 'Name the files or folders to judge, as in "testbite check src", or pass --all.',
  });
});

test('takes a named test for a changed one, but not the tests in a folder', async () => {
  const top = folder({ ...FILES, 'test/b.ts': '' });
  expect(spell((await bareScope(top, { paths: ['src/a.test.ts:2-3', 'test'] })).changedTests)).toEqual([
    'src/a.test.ts:2-3',
  ]);
  expect((await bareScope(top, { paths: ['test'] })).emptyBecause).toBe(
    'There is nothing to mutate in test: test/b.ts (tests: name one to judge the code that it runs).',
  );
});
