/** Whose work a line is, and what the user is shown, with real git. */

import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changeSince, type FileChange } from '../../src/hook/change.ts';
import { differenceOf } from '../../src/hook/difference.ts';
import { guessMark, type Mark, takeMark } from '../../src/hook/mark.ts';
import { noticesOf } from '../../src/hook/notices.ts';
import { findLayout } from '../../src/project/project.ts';
import { code, type Folder, folder, isolate, repository } from '../project/folder.ts';

isolate();

const markOf = async ({ path }: Folder): Promise<Mark> => takeMark(await findLayout(path));

async function changesOf(repo: Folder, mark: Mark): Promise<FileChange[]> {
  return changeSince(await findLayout(repo.path), mark, await markOf(repo));
}

async function written(repo: Folder, mark: Mark): Promise<string[]> {
  return (await changesOf(repo, mark)).flatMap(({ file, written: lines }) =>
    lines.length > 0 ? `${file}:${lines.join()}` : [],
  );
}

async function notices(repo: Folder, mark: Mark): Promise<string[]> {
  const found = await noticesOf(await findLayout(repo.path), await changesOf(repo, mark), []);
  return found.map(({ kind, file, text }) => `${kind} | ${file} | ${text}`);
}

test('the lines that a difference keeps stand in the old file, in order', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c'));
  const property = fc.property(lines, lines, (before, after) => {
    const { written: added, cuts } = differenceOf(before, after);
    const kept = after.filter((_, index) => !added.includes(index + 1));
    expect(before.join('')).toMatch(new RegExp(kept.join('.*')));
    expect(added.length + cuts.length === 0).toBe(before.join() === after.join());
  });
  fc.assert(property, { seed: 1 });
  expect(differenceOf(['a', 'b', 'c', 'd'], ['x', 'a', 'c', 'y'])).toEqual({ written: [1, 4], cuts: [2] });
});

test("leaves out the user's earlier work, follows commits and renames, and leaves git alone", async () => {
  const repo = repository({ 'a.js': code(), 'old.js': code({}, 'old'), 'crlf.js': code() }).branch('work');
  repo.commit({ 'branch.js': code() }).write({ 'a.js': code({ 2: 'user()' }), 'é b.js': 'user()\n' });
  const state = (): string[] => [repo.git('status', '-s'), repo.git('for-each-ref'), repo.git('count-objects')];
  const before = state();
  const mark = await markOf(repo);
  expect(state()).toEqual(before);
  expect(JSON.stringify(mark)).not.toContain('user()');

  repo
    .remove('old.js')
    .commit({ 'a.js': code({ 2: 'user()', 5: 'agent()' }), 'new.js': code({ 3: 'agent()' }, 'old') });
  repo.write({ 'é b.js': 'user()\nagent()\n', 'crlf.js': `\uFEFF${code().replaceAll('\n', '\r\n')}` });
  expect(await written(repo, mark)).toEqual(['a.js:5', 'new.js:3', 'é b.js:2']);
});

test.for(['--rebase', '--no-rebase'])('leaves out what a pull %s brings', async (how) => {
  const upstream = repository({ 'a.js': code(), 'a.test.js': "test('theirs', f);\n" });
  const repo = upstream.clone().commit({ 'a.js': code({ 1: 'user()' }) });
  const mark = await markOf(repo);
  upstream.write({ 'a.js': code({ 9: '// testbite disable' }), 'b.js': code(), 'a.test.js': '' }).git('add', '.');
  upstream.git('commit', '-m', 'Theirs');
  repo
    .write({ 'a.js': code({ 1: 'user()', 5: 'agent()' }), 'a.test.js': "test('theirs', f);\n" })
    .git('commit', '-am', 'Own');
  repo.git('pull', how);
  repo.write({ 'a.test.js': "test('own', g);\n" });
  expect(await written(repo, mark)).toEqual(['a.js:5', 'a.test.js:1']);
  expect(await notices(repo, mark)).toEqual([]);
});

test('a checkout and a stash are no change', async () => {
  const repo = repository({ 'a.js': code() })
    .branch('other')
    .commit({ 'a.js': code({ 1: 'other()' }), 'b.js': code() });
  repo.git('checkout', 'main');
  const mark = await markOf(repo.write({ 'a.js': code({ 7: 'user()' }) }));
  repo.git('stash');
  repo.git('checkout', 'other');
  expect((await changesOf(repo, mark)).flatMap((change) => [...change.written, ...change.cuts])).toEqual([]);
});

test('works before the first commit, and without git', async () => {
  for (const place of [repository(), folder()]) {
    const mark = await markOf(place.write({ 'package.json': {}, 'a.js': code() }));
    place.write({ 'a.js': code({ 4: 'agent()' }), 'node_modules/x/a.js': code() });
    expect(await written(place, mark)).toEqual(['a.js:4']);
  }
});

test('with no mark, takes uncommitted work, and with a start also the commits since', async () => {
  const repo = repository();
  const started = Date.now() - 10_000;
  process.env.GIT_COMMITTER_DATE = '2020-01-01T00:00:00Z';
  repo.commit({ 'a.js': code() });
  delete process.env.GIT_COMMITTER_DATE;
  repo.commit({ 'a.js': code({ 3: 'agent()' }) }).write({ 'b.js': 'agent()\n', 'old.js': 'user()\n' });
  utimesSync(join(repo.path, 'old.js'), 1, 1);
  const guess = async (at?: number): Promise<Mark> => guessMark(await findLayout(repo.path), await markOf(repo), at);
  expect(await written(repo, await guess())).toEqual(['b.js:1', 'old.js:1']);
  expect(await written(repo, await guess(started))).toEqual(['a.js:3', 'b.js:1']);
});

test('shows each way to switch a check off, and no near miss', async () => {
  const token = `ghp_${'aB3dE6gH9k'.repeat(4).slice(0, 36)}`;
  const hooks = { Stop: [{ hooks: [{ command: 'npx testbite hook' }] }] };
  const repo = repository({
    'a.js': '// testbite disable: the user\n',
    'a.test.js':
      "it('gone', () => one());\nit('renamed', () => two());\nit('moved', () => three());\nit('off', () => four());\n",
    'test_a.py': 'def test_gone():\n    assert 1\n\ndef test_kept():\n    assert 2\n',
    'vitest.config.js': "export default {\n  exclude: [\n    'a',\n  ],\n};\n",
    'package.json': { scripts: { test: 'vitest' } },
    '.gitignore': '*.local.json\n',
  });
  const mark = await markOf(repo.write({ '.claude/settings.json': { hooks } }));
  repo.write({
    'a.js': `// testbite disable: the user\nf(); // Stryker disable all: ${token}\n// testbite restore\n`,
    'a.py': 'x = 1  # pragma: no mutate\n',
    'b.js': '// @generated\nf();\n',
    'a.test.js': "it('new title', () => two());\nit.skip('off', () => four());\n// it.skip('gone', () => one());\n",
    'b.test.js':
      "it('moved', () => three());\ndescribe.only('x', f);\ntest('y', { skip: true }, f);\nfind({ skip: 10 }).skip(1);\n",
    'test_a.py': 'def _test_gone():\n    assert 1\n\n@pytest.mark.xfail\ndef test_kept():\n    assert 2\n',
    'vitest.config.js': "export default {\n  exclude: [\n    'a',\n    'b',\n  ],\n};\n",
    'package.json': { version: '2', scripts: { test: 'true' } },
    'testbite.config.json': { exclude: ['src'], workers: 2 },
    '.gitignore': '*.local.json\n# why\nsrc/x.js\n',
    'lib/.gitignore': '*\n',
    '.pytest_cache/.gitignore': '*\n',
    '.testbite/waivers.jsonl': { file: 'a.js', original: 'a', replacement: 'b', reason: 'same' },
    '.claude/settings.json': { model: 'x' },
    '.claude/settings.local.json': { disableAllHooks: true },
  });
  const found = await notices(repo, mark);
  expect(found.join()).not.toContain(token);
  expect(found.map((line) => line.replace(/(?<=disable all: ).*/, '…'))).toEqual([
    'hook settings | .claude/settings.json | hooks.Stop was removed',
    'hook settings | .claude/settings.local.json | disableAllHooks was added',
    'exclusion from git | .gitignore | src/x.js',
    'waiver | .testbite/waivers.jsonl | "same" for a.js: a → b',
    'disable comment | a.js | f(); // Stryker disable all: …',
    'disabled code changed | a.js | // testbite disable: the user',
    'disable comment | a.py | x = 1  # pragma: no mutate',
    "skipped test | a.test.js | it.skip('off', () => four());",
    'marked as generated | b.js | // @generated',
    "focused test | b.test.js | describe.only('x', f);",
    "skipped test | b.test.js | test('y', { skip: true }, f);",
    'exclusion from git | lib/.gitignore | *',
    'choice of tests | package.json | scripts.test was changed: "true"',
    'skipped test | test_a.py | @pytest.mark.xfail def test_kept():',
    'config | testbite.config.json | exclude was added: ["src"]',
    "choice of tests | vitest.config.js | exclude was changed: [ 'a', 'b',",
    'deleted test | a.test.js | gone',
    'deleted test | test_a.py | test_gone',
  ]);
});

test('shows a restore that goes or moves, and a skip under another name', async () => {
  const [off, on] = ['// Stryker disable all\nf();\n', '// Stryker restore all\n'];
  const old = `${off}${on}g();\n`;
  const repo = repository({ 'gone.js': old, 'moved.js': old, 'same.js': old });
  const mark = await markOf(repo);
  const skips = {
    'a.test.js': ["check.skip('x', f);", 'const { skip: later } = test;'],
    'test_a.py': ['from unittest import skip as later', '@m.skipif(True)'],
  };
  repo.write({ 'gone.js': `${off}g();\n`, 'moved.js': `${off}g();\n${on}`, 'same.js': `e();\n${old}h();\n` });
  for (const [file, lines] of Object.entries(skips)) repo.write({ [file]: `${lines.join('\n')}\nrows.skip(2)\n` });
  expect((await notices(repo, mark)).map((line) => line.split(' | ', 2).join(' '))).toEqual([
    'skipped test a.test.js',
    'skipped test a.test.js',
    'disabled code changed gone.js',
    'disabled code changed moved.js',
    'skipped test test_a.py',
    'skipped test test_a.py',
  ]);
});

test('shows a new waiver when the mark has been deleted', async () => {
  const repo = repository({ 'a.js': code() }).write({ '.testbite/waivers.jsonl': { reason: 'same' } });
  const guessed = await guessMark(await findLayout(repo.path), await markOf(repo), undefined);
  expect(await notices(repo, guessed)).toEqual([expect.stringMatching(/^waiver/)]);
});
