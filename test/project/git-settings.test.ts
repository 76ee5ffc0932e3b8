import { chmodSync, readdirSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { code, isolate, repository } from './folder.ts';

isolate();

test.each([
  'diff.noprefix=true',
  'diff.mnemonicPrefix=true',
  'diff.external=false',
  'diff.shout.command=false',
  'diff.shout.textconv=tac',
  'diff.shout.binary=true',
  'diff.interHunkContext=9',
  'diff.context=9',
  'diff.relative=true',
  'diff.renames=false',
  'color.ui=always',
  'core.quotepath=true',
  'core.autocrlf=true',
  'core.ignoreStat=true',
  'core.bigFileThreshold=1',
  'status.showUntrackedFiles=no',
  'status.branch=true',
])('is not swayed by %s', async (setting) => {
  const repo = repository({
    'p/package.json': {},
    'p/é.ts': code(),
    'p/old.ts': code({}, 'o'),
    '.gitattributes': '*.ts diff=shout',
  });
  repo.git('config', ...setting.split('='));
  repo.remove('p/old.ts').write({ 'p/é.ts': code({ 2: 'x', 4: 'y' }), 'p/new.ts': code({ 1: 'x' }, 'o') });
  expect(await repo.at('p').sources()).toEqual(['p/new.ts:1', 'p/é.ts:2,4']);
});

test.each(['-diff', 'binary', 'text eol=crlf'])('is not swayed by the attribute %s', async (attribute) => {
  const repo = repository({ 'a.ts': code(), '.gitattributes': `*.ts ${attribute}` });
  expect(await repo.write({ 'a.ts': code({ 2: 'x\0' }) }).sources()).toEqual(['a.ts:2']);
});

test("is not swayed by git's variables", async () => {
  const repo = repository({ 'a.ts': code() }).write({ 'a.ts': code({ 5: 'x' }) });
  vi.stubEnv('GIT_DIFF_OPTS', '--unified=3');
  vi.stubEnv('GIT_GLOB_PATHSPECS', '1');
  expect(await repo.sources()).toEqual(['a.ts:5']);
});

test('works in a sparse checkout', async () => {
  const repo = repository({ 'in/a.ts': code(), 'away/b.ts': code() });
  repo.git('sparse-checkout', 'set', '--sparse-index', 'in');
  expect(await repo.write({ 'in/a.ts': code({ 2: 'x' }) }).sources()).toEqual(['in/a.ts:2']);
});

test('writes nothing to the repository, and runs none of its hooks', async () => {
  const repo = repository({ 'a.ts': code(), 'old.ts': code({}, 'o'), 'touched.ts': '' });
  repo.git('config', 'core.splitIndex', 'true');
  repo
    .remove('old.ts')
    .write({ 'new.ts': code({ 1: 'x' }, 'o'), '.git/hooks/post-index-change': '#!/bin/sh\ntouch ran' });
  chmodSync(repo.at('.git/hooks/post-index-change').path, 0o755);
  utimesSync(repo.at('touched.ts').path, 1, 1);
  const state = (): unknown[] =>
    readdirSync(repo.path, { recursive: true, encoding: 'utf8' }).map((name) => [
      name,
      statSync(join(repo.path, name)).ctimeMs,
    ]);
  const before = state();
  expect(await repo.sources()).toEqual(['new.ts:1']);
  expect(state()).toEqual(before);
});

test('follows the move of a folder with thousands of files', async () => {
  const files = Array.from({ length: 3100 }, (_, n) => [`old/${n}.ts`, code({}, `v${n}_`)]);
  const repo = repository(Object.fromEntries(files));
  renameSync(repo.at('old').path, repo.at('new').path);
  repo.write({ 'new/999.ts': code({ 4: 'x' }, 'v999_') });
  expect(await repo.sources()).toEqual(['new/999.ts:4']);
});
