import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { languages } from '../../src/languages/index.ts';
import { chooseFound } from '../../src/project/selection.ts';
import { bareProject, type Folder, folder } from './folder.ts';

const PACKED = 'function f(a){if(a)return g(a);var b=a+1;return b}'.repeat(40);

/** The reason for which a file is passed over, or else what it is taken for. */
async function choiceOf(top: Folder, file: string, inside = ''): Promise<string> {
  const choices = await chooseFound(await bareProject(top, inside), { files: [file], top: top.path }, languages);
  const choice = choices.get(file)!;
  return 'reason' in choice ? `${choice.kind}: ${choice.reason}` : choice.kind;
}

test.for<[string, string, Record<string, string>?]>([
  ['src/.cache/vendor/a.js', 'in a dot-folder'],
  ['src/third-party/a.js', 'vendored'],
  ['lib/site-packages/a.py', 'installed Python packages'],
  ['lib/a.egg-info/a.py', 'installed Python packages'],
  ['env/a.py', 'installed Python packages', { 'env/pyvenv.cfg': '' }],
  ['mutants/a.py', "mutmut's copy of the project", { 'mutants/a.py.meta': '' }],
  ['src/__pycache__/a.py', 'build output'],
  ['dist/a.js', 'build output'],
  ['p/out/a.js', 'build output', { 'p/package.json': '{}' }],
  ['p/build/a.py', 'build output', { 'p/pyproject.toml': '' }],
  ['src/__generated__/a.ts', 'in a folder of generated code'],
  ['README.md', 'not in a language that testbite knows'],
  ['src/a.d.css.ts', 'only type declarations'],
  ['app-tests/a.test.js', 'a test of the running program'],
  ['src/a.min.js', 'minified'],
  ['src/a.js', 'minified', { 'src/a.js': PACKED }],
  ['vite.config.ts', 'config or generated code'],
  ['src/a.js', 'generated, says the opening comment', { 'src/a.js': '// @generated' }],
  ['shop/settings.py', "Django's settings", { 'shop/settings.py': 'DATABASES = {}' }],
])('leaves out %s: %s', async ([file, reason, files]) => {
  expect(await choiceOf(folder({ [file]: '', ...files }), file)).toBe(`left-out: ${reason}`);
});

test.each([
  'src/build/a.js',
  'distant/a.js',
  'redist/a.js',
  'vendors/a.js',
  'my_vendor/a.js',
  'regenerated/a.js',
  'generated_reports/a.js',
  'my-site-packages/a.py',
  'a.min.js/b.js',
  'a.d.ts/b.ts',
  'src/.a.js',
])('takes %s for source', async (file) => {
  expect(await choiceOf(folder({ [file]: '' }), file)).toBe('source');
});

test('takes a test for one, whatever its text', async () => {
  expect(await choiceOf(folder({ 'a.test.js': '// @generated' }), 'a.test.js')).toBe('test');
});

test.each([
  ['p/dist/a.js', 'build output'],
  ['dist/a.js', 'build output'],
  ['link.js', 'a symbolic link'],
  ['gone.js', 'deleted'],
  ['p', 'a submodule or nested repository: run testbite inside it'],
])('from a folder with no package.json, leaves out %s: %s', async (file, reason) => {
  const top = folder({ 'p/dist/a.js': '', 'dist/a.js': '' });
  symlinkSync('dist/a.js', top.at('link.js').path);
  expect(await choiceOf(top, file, 'p')).toBe(`left-out: ${reason}`);
});

test.each([
  ['src/vendor/a.min.js', 'source'],
  ['src/old/.a/a.js', 'left-out: matched by "exclude" in the config'],
  ['src/old/a.test.js', 'test'],
  ['src/a.d.ts', 'left-out: only type declarations'],
  ['src/.a/a.js', 'left-out: in a dot-folder'],
  ['src/node_modules/p/a.js', 'left-out: vendored'],
  ['node_modules/mine/.a/a.js', 'source'],
  ['lib/a.js', 'left-out: not matched by "include" in the config'],
  ['lib/a.test.js', 'test'],
])('with globs in the config, takes %s for %s', async (file, expected) => {
  const config = { include: ['src/**', 'src/old/.a', 'node_modules/mine'], exclude: ['src/old/**'] };
  expect(await choiceOf(folder({ [file]: '', 'testbite.config.json': config }), file)).toBe(expected);
});

test('gives the size of a source that is too large', async () => {
  expect(await choiceOf(folder({ 'a.js': ' '.repeat(2.5 * 1024 * 1024) }), 'a.js')).toBe(
    'skipped: 2.5 MB, and a source file must be under the limit of 2 MB',
  );
});
