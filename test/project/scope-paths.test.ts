import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { code, folder, isolate, refusal, repository, spell } from './folder.ts';

isolate();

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
])('takes %j, with and without git', async (paths, expected) => {
  expect(await folder(FILES).sources({ paths })).toEqual(expected);
  expect(await repository(FILES).sources({ paths })).toEqual(expected);
});

test('reads paths from the current folder, and absolute ones through a linked folder', async () => {
  const top = folder(FILES);
  const link = folder().at('link');
  symlinkSync(top.path, link.path);
  const scope = await top.at('src').scope({ paths: ['a.ts:1', '../c.ts', link.at('src/deep').path] });
  expect(spell(scope.sources)).toEqual(['c.ts', 'src/a.ts:1', 'src/deep/b.ts']);
  expect(scope.description).toMatch(/^a\.ts:1, \.\.\/c\.ts, /);
});

test('prefers a real name that looks like a range, and reads no glob in a name', async () => {
  const repo = repository({ 'a.ts': code(), 'a.ts:2/b.ts': '', '[id]/c.ts': '', 'i/d.ts': '', ':x/e.ts': '' });
  expect(await repo.sources({ paths: ['a.ts:2', '[id]', ':x'] })).toEqual([':x/e.ts', '[id]/c.ts', 'a.ts:2/b.ts']);
});

test.each([
  ['nope.ts:3', 'There is no file or folder "nope.ts"'],
  ['', 'There is no file or folder ""'],
  ['c.ts/x', 'There is no file or folder "c.ts/x"'],
  ['c.ts:5-2', 'The range 5-2 of c.ts runs backwards.'],
  ['c.ts:11', 'c.ts has no line 11.'],
  ['c.ts:5-11', 'c.ts has no line 11.'],
  ['c.ts:0-2', 'c.ts has no line 0.'],
  ['src:1', 'src is a folder'],
  ['..', '.. lies outside the project'],
  ['away/x.ts', 'away/x.ts lies outside the project'],
  ['away', 'away is a symbolic link'],
  ['package.json', 'package.json is not in a language that testbite knows.'],
])('refuses %j', async (path, cause) => {
  const top = folder(FILES);
  symlinkSync(folder({ 'x.ts': '' }).path, top.at('away').path);
  expect((await refusal(() => top.scope({ paths: [path] }))).cause).toContain(cause);
});

test('refuses paths together with --all', async () => {
  expect((await refusal(() => folder(FILES).scope({ paths: ['src'], all: true }))).cause).toContain('--all');
});

test('takes a named test for a changed one, but not the tests in a folder', async () => {
  const top = folder({ ...FILES, 'test/b.ts': '' });
  expect(spell((await top.scope({ paths: ['src/a.test.ts:2-3', 'test'] })).changedTests)).toEqual([
    'src/a.test.ts:2-3',
  ]);
  expect((await top.scope({ paths: ['test'] })).emptyBecause).toBe(
    'There is nothing to mutate in test: test/b.ts (tests: name one to judge the code that it runs).',
  );
});

test('takes a named file whatever would leave it out', async () => {
  const files = { 'a.config.ts': '', 'dist/a.js': '', 'gen.ts': '// @generated', 'old.ts': '' };
  const repo = repository({ ...files, '.gitignore': 'dist', 'testbite.config.json': { exclude: ['old.ts'] } });
  expect(await repo.sources({ paths: Object.keys(files) })).toEqual(Object.keys(files));
});

test('does not hold the name of a named folder against its files', async () => {
  const repo = repository({ '.gitignore': 'dist', 'dist/a.js': '', 'vendor/b.js': '', 'vendor/.cache/c.js': '' });
  expect(await repo.sources({ paths: ['dist', 'vendor'] })).toEqual(['dist/a.js', 'vendor/b.js']);
});

test('says why a declaration file, or a folder of ignored files, gives nothing', async () => {
  const repo = repository({ 'a.d.ts': '', '.gitignore': '*.js', 'lib/a.js': '' });
  expect((await repo.scope({ paths: ['a.d.ts'] })).emptyBecause).toContain('a.d.ts (only type declarations)');
  expect((await repo.scope({ paths: ['lib'] })).emptyBecause).toContain('git ignores them');
});

test('takes --all to mean the package', async () => {
  const repo = repository({ 'top.ts': '', 'a/package.json': {}, 'a/x.ts': '', 'a/gone.ts': '', 'a/src/y.ts': '' });
  const scope = await repo.remove('a/gone.ts').write({ 'a/new.ts': '' }).at('a/src').scope({ all: true });
  expect([scope.description, ...spell(scope.sources)]).toEqual(['all of a', 'a/new.ts', 'a/src/y.ts', 'a/x.ts']);
});
