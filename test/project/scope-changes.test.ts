import { chmodSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { code, folder, isolate, refusal, repository, spell } from './folder.ts';

isolate();

test('joins committed, staged, unstaged and untracked work', async () => {
  const repo = repository({ 'b.ts': code(), 'same.ts': code() }).branch('work');
  repo.commit({ 'b.ts': code({ 1: 'a' }), 'c.ts': 'new\n' });
  repo.write({ 'b.ts': code({ 1: 'a', 4: 'b' }) }).git('add', '.');
  repo.write({ 'b.ts': code({ 1: 'a', 4: 'b', 7: 'c\nd' }), 'a/new.ts': 'new\n' });
  const scope = await repo.scope();
  expect(spell(scope.sources)).toEqual(['a/new.ts', 'b.ts:1,4,7-8', 'c.ts']);
  expect(scope).toEqual({ description: 'changes since main', sources: scope.sources, changedTests: [], skipped: [] });
});

test('gives changed tests apart, with both sides of a cut', async () => {
  const repo = repository({ 'a.test.ts': code(), 'test/help.ts': code(), 'test/a.snap': '' });
  repo.write({ 'a.test.ts': code({ 1: null, 5: null, 9: 'x' }), 'test/help.ts': code({ 2: 'x' }), 'test/a.snap': 'x' });
  const { sources, changedTests, emptyBecause } = await repo.scope();
  expect([sources, spell(changedTests), emptyBecause]).toEqual([
    [],
    ['a.test.ts:1,3-4,7', 'test/help.ts:2'],
    undefined,
  ]);
});

test.each(['untracked', 'staged', 'committed'])(
  'counts only the edited lines of a rename that is %s',
  async (state) => {
    const repo = repository({ 'old.ts': code() }).branch('work');
    repo.remove('old.ts').write({ 'src/new.ts': code({ 3: 'x' }) });
    if (state === 'staged') repo.git('add', '--all');
    if (state === 'committed') repo.commit();
    expect(await repo.sources()).toEqual(['src/new.ts:3']);
  },
);

test('follows a file that is renamed twice, or moved in from another package', async () => {
  const repo = repository({ 'a/one.ts': code(), 'b/package.json': {} }).branch('work');
  repo.git('mv', 'a/one.ts', 'a/two.ts');
  repo
    .commit()
    .remove('a/two.ts')
    .write({ 'b/three.ts': code({ 2: 'x' }) });
  expect(await repo.at('b').sources()).toEqual(['b/three.ts:2']);
});

test('takes all of a copy', async () => {
  expect(await repository({ 'a.ts': code() }).write({ 'b.ts': code() }).sources()).toEqual(['b.ts']);
});

test('takes only the edited lines of a file that was taken out of the index', async () => {
  const repo = repository({ 'a.ts': code(), 'ignored.ts': code({}, 'other') });
  repo.git('rm', '--cached', 'a.ts', 'ignored.ts');
  repo.write({ 'a.ts': code({ 2: 'x' }), 'ignored.ts': 'x\n', '.gitignore': 'ignored.ts' });
  expect(await repo.sources()).toEqual(['a.ts:2']);
});

test('says why changes hold nothing to mutate', async () => {
  const repo = repository({
    'cut.ts': code(),
    'gone.ts': 'gone\n',
    'old.ts': code({}, 'o'),
    'eol.ts': code(),
    'mode.ts': 'm\n',
  });
  repo.remove('gone.ts').remove('old.ts');
  repo.write({
    'cut.ts': code({ 4: null }),
    'new.ts': code({}, 'o'),
    'eol.ts': code().replaceAll('\n', '\r\n'),
    'z.md': '',
  });
  chmodSync(repo.at('mode.ts').path, 0o755);
  expect((await repo.scope()).emptyBecause).toBe(
    'The changes since main hold nothing to mutate: cut.ts (lines were only removed); ' +
      'eol.ts, mode.ts (no line differs, line endings aside); gone.ts (deleted); new.ts (only renamed); ' +
      'z.md (not in a language that testbite knows).',
  );
});

test('calls a file deleted that git no longer tracks, though it is still on disk', async () => {
  const repo = repository({ 'a.ts': code() }).write({ '.git/info/exclude': 'a.ts' });
  repo.git('rm', '--cached', 'a.ts');
  expect((await repo.scope()).emptyBecause).toBe('The changes since main hold nothing to mutate: a.ts (deleted).');
});

test('says that nothing changed, though timestamps did', async () => {
  const repo = repository({ 'a.ts': code() });
  utimesSync(repo.at('a.ts').path, 1, 1);
  expect((await repo.scope()).emptyBecause).toBe('There are no changes since main.');
});

test('leaves out a committed change that is undone on disk', async () => {
  const repo = repository({ 'a.ts': code() })
    .branch('work')
    .commit({ 'a.ts': code({ 1: 'x' }) });
  expect(await repo.write({ 'a.ts': code() }).sources()).toEqual([]);
});

test('finds the one real edit in a file whose line endings changed too', async () => {
  const repo = repository({ 'a.ts': code() }).write({ 'a.ts': code({ 6: 'x' }).replaceAll('\n', '\r\n') });
  expect(await repo.sources()).toEqual(['a.ts:6']);
});

test('copes with odd file names', async () => {
  const names = [
    'a b',
    'q"uo\'te',
    'é日本',
    'new\nline',
    'tab\t\x01',
    '[id]',
    'i',
    '-dash',
    '*',
    ':(top)x',
    'b\\n',
    'a,b',
    ' x b/y',
  ];
  const files = (edits: Record<number, string>, ending: string): Record<string, string> =>
    Object.fromEntries(names.map((name, n) => [name + ending, code(edits, `name${n}_`)]));
  const repo = repository(files({}, '.ts')).write(files({ 2: 'x' }, '.ts'));
  expect(await repo.sources()).toEqual(names.map((name) => `${name}.ts:2`).toSorted());
  for (const name of names) repo.remove(`${name}.ts`);
  expect(await repo.write(files({ 3: 'x' }, '.js')).sources()).toEqual(names.map((name) => `${name}.js:3`).toSorted());
});

test('takes everything before the first commit', async () => {
  const repo = repository().write({ 'a.ts': code(), 'b.ts': code(), 'a.test.ts': code() });
  repo.git('add', 'a.ts');
  const { description, sources, changedTests } = await repo.scope();
  expect([description, spell(sources), spell(changedTests)]).toEqual([
    'changes before the first commit',
    ['a.ts', 'b.ts'],
    ['a.test.ts'],
  ]);
});

test('works on a detached head and in a linked worktree', async () => {
  const repo = repository({ 'a.ts': code() }).write({ 'elsewhere.ts': 'x' });
  const tree = folder().at('tree');
  repo.git('worktree', 'add', '--detach', tree.path);
  tree.commit({ 'a.ts': code({ 1: 'x' }) }).write({ 'a.ts': code({ 1: 'x', 9: 'y' }) });
  expect(await tree.sources()).toEqual(['a.ts:1,9']);
});

test('keeps to the package, and says when the changes lie elsewhere', async () => {
  const repo = repository({ 'a/package.json': {}, 'a/src/x.ts': code(), 'ab/package.json': {} }).write({
    'ab/y.ts': 'y',
  });
  expect((await repo.at('a').scope()).emptyBecause).toBe(
    'All changes since main lie outside a: ../ab/y.ts. Run testbite there to judge them.',
  );
  expect((await repo.write({ 'a/z.md': '' }).at('a').scope()).emptyBecause).toBe(
    'The changes since main hold nothing to mutate: z.md (not in a language that testbite knows). Other changes lie outside a: ../ab/y.ts. Run testbite there to judge them.',
  );
  expect(await repo.write({ 'a/top.ts': 'x' }).at('a/src').sources()).toEqual(['a/top.ts']);
  expect(await repo.sources()).toEqual(['a/top.ts', 'ab/y.ts']);
});

test('follows no symbolic link', async () => {
  const outside = folder({ 'a.ts': code({ 1: 'x' }) });
  const repo = repository({ 'lib/a.ts': code() }).remove('lib');
  symlinkSync(outside.path, repo.at('lib').path);
  symlinkSync(outside.at('a.ts').path, repo.at('link.ts').path);
  expect((await repo.scope()).emptyBecause).toContain('lib, link.ts (a symbolic link); lib/a.ts (deleted)');
  expect(await repo.sources({ all: true })).toEqual([]);
});

test('takes all of a file that used to be a link', async () => {
  const repo = repository({ 'a.ts': code() });
  symlinkSync('a.ts', repo.at('b.ts').path);
  expect(await repo.commit().remove('b.ts').write({ 'b.ts': 'x\n' }).sources()).toEqual(['b.ts']);
});

test('leaves a submodule to a run inside it, or to a path', async () => {
  const repo = repository({ 'package.json': {} });
  repo.git('submodule', 'add', repository({ 'a.ts': code() }).path, 'lib');
  repo.commit().write({ 'lib/a.ts': code({ 2: 'x' }) });
  expect((await repo.scope()).emptyBecause).toContain('lib (a submodule or nested repository: run testbite inside it)');
  expect(await repo.at('lib').sources()).toEqual(['a.ts:2']);
  expect(await repo.sources({ all: true })).toEqual([]);
  expect(await repo.sources({ paths: ['lib'] })).toEqual(['lib/a.ts']);
});

test("refuses conflict markers, and then leaves out the other side's work", async () => {
  const repo = repository({ 'a.ts': code() })
    .branch('work')
    .commit({ 'a.ts': code({ 2: 'ours' }) });
  repo.git('checkout', 'main');
  repo.commit({ 'a.ts': code({ 2: 'theirs', 9: 'theirs' }), 'theirs.ts': 'x' }).git('checkout', 'work');
  expect(() => repo.git('merge', 'main')).toThrow('Command failed');
  expect(await refusal(() => repo.scope())).toEqual({
    cause: 'There are unresolved merge conflicts in a.ts.',
    remedy: 'Resolve them, then run testbite again.',
  });
  expect(await repo.write({ 'a.ts': code({ 2: 'both', 9: 'theirs' }) }).sources()).toEqual(['a.ts:2']);
});
