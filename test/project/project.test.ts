import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openProject } from '../../src/project/project.ts';
import { readSource } from '../../src/project/source.ts';
import { folder, isolate, refusal, repository, type Folder } from './folder.ts';

isolate();

async function layout(place: Folder): Promise<{ root: string; packageDir: string; git: boolean }> {
  const { root, packageDir, git } = await openProject(place.path);
  return { root, packageDir, git: git !== undefined };
}

function alone({ path }: Folder): object {
  return { root: path, packageDir: path, git: false };
}

test('finds the repository and the package from a folder inside them', async () => {
  const repo = repository({ 'package.json': {}, 'packages/a/package.json': {}, 'packages/a/src/a.ts': '' });
  const dir = join(repo.path, '.git');
  expect(await openProject(repo.at('packages/a/src').path)).toMatchObject({
    root: repo.path,
    cwd: repo.at('packages/a/src').path,
    packageDir: repo.at('packages/a').path,
    git: { dir, commonDir: dir },
  });
});

test('takes the current folder for the package when there is no package.json', async () => {
  const repo = repository({ 'src/a.ts': '' });
  expect(await layout(repo.at('src'))).toEqual({ root: repo.path, packageDir: repo.at('src').path, git: true });
});

test('gives real paths when entered through a link', async () => {
  const repo = repository({ 'package.json': {} });
  const link = folder().at('link');
  symlinkSync(repo.path, link.path);
  expect(await openProject(link.path)).toMatchObject({ root: repo.path, cwd: repo.path });
});

test("tells a linked worktree's git folder from the common one", async () => {
  const repo = repository({ 'src/a.ts': '' });
  const tree = folder().at('tree');
  repo.git('worktree', 'add', tree.path);
  expect(await openProject(tree.at('src').path)).toMatchObject({
    root: tree.path,
    git: { dir: join(repo.path, '.git/worktrees/tree'), commonDir: join(repo.path, '.git') },
  });
});

test('takes a submodule for a project of its own', async () => {
  const repo = repository({ 'package.json': {} });
  repo.git('submodule', 'add', repository({ 'a.ts': '' }).path, 'lib');
  expect(await openProject(repo.at('lib').path)).toMatchObject({
    root: repo.at('lib').path,
    packageDir: repo.at('lib').path,
    git: { dir: join(repo.path, '.git/modules/lib') },
  });
});

test('is not misled by the variables that git sets for a hook', async () => {
  const repo = repository({ 'package.json': {}, 'src/a.ts': '' });
  vi.stubEnv('GIT_DIR', join(repo.path, '.git'));
  vi.stubEnv('GIT_INDEX_FILE', '.git/index');
  expect(await layout(repo.at('src'))).toEqual({ root: repo.path, packageDir: repo.path, git: true });
});

test('works without a repository', async () => {
  const plain = folder({ 'package.json': {}, 'src/a.ts': '' });
  expect(await layout(plain.at('src'))).toEqual(alone(plain));
});

test('works without the git program', async () => {
  const repo = repository({ 'package.json': {} });
  vi.stubEnv('PATH', folder().path);
  expect(await layout(repo)).toEqual(alone(repo));
});

test.each([
  ['npm', { 'package.json': { workspaces: ['./packages/*'] } }],
  ['Yarn', { 'package.json': { workspaces: { packages: ['packages/**'] } } }],
  ['pnpm', { 'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n" }],
])('without git, takes the root of a %s workspace', async (_, files) => {
  const top = folder({ ...files, 'packages/a/package.json': {} });
  const member = top.at('packages/a');
  expect(await layout(member)).toEqual({ root: top.path, packageDir: member.path, git: false });
});

test('leaves a workspace alone that does not list the package', async () => {
  const top = folder({ 'package.json': { workspaces: ['packages/*'] }, 'demo/package.json': {} });
  expect(await layout(top.at('demo'))).toEqual(alone(top.at('demo')));
});

test.each(['tmp/', 'tmp/*', '/tmp/app/**', '*\n!.gitignore'])('has no git in a folder ignored by %j', async (rule) => {
  const repo = repository({ '.gitignore': rule }).write({ 'pnpm-workspace.yaml': '', 'tmp/app/package.json': {} });
  expect(await layout(repo.at('tmp/app'))).toEqual(alone(repo.at('tmp/app')));
});

test('keeps git for an untracked package, a tracked one in an ignored folder, and an output folder', async () => {
  const repo = repository({ 'package.json': {}, 'old/package.json': {} }).commit({ '.gitignore': 'old\ndist' });
  repo.write({ 'new/package.json': {}, 'dist/a.js': '' });
  for (const name of ['new', 'old', 'dist']) expect((await layout(repo.at(name))).root).toBe(repo.path);
});

test('counts a repository at the home folder only for what it tracks', async () => {
  const home = repository({ '.bashrc': '', 'package.json': {}, 'kept/package.json': {} });
  home.write({ 'app/package.json': {}, 'scratch/a.ts': '' });
  vi.stubEnv('HOME', home.path);
  expect(await layout(home.at('app'))).toEqual(alone(home.at('app')));
  expect(await layout(home.at('scratch'))).toEqual(alone(home.at('scratch')));
  expect(await layout(home.at('kept'))).toMatchObject({ root: home.path, git: true });
});

test('does not take the home folder for the package because of a stray package.json', async () => {
  const home = folder({ 'package.json': {}, 'scratch/a.ts': '' });
  vi.stubEnv('HOME', home.path);
  expect(await layout(home.at('scratch'))).toEqual(alone(home.at('scratch')));
});

test('passes on the remedy when git distrusts the owner', async () => {
  const repo = repository({ 'a.ts': '' });
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  expect(await refusal(() => openProject(repo.path))).toEqual({
    cause: expect.stringContaining('dubious ownership'),
    remedy: `If you trust its owner, run: git config --global --add safe.directory ${repo.path}`,
  });
});

test('reports a repository that git cannot read', async () => {
  const repo = repository({ 'a.ts': '' }).write({ '.git/config': '[broken' });
  expect((await refusal(() => openProject(repo.path))).cause).toContain('bad config');
});

test('reads a source with its line endings and without its byte-order mark', async () => {
  const project = await openProject(folder({ 'src/é.ts': '\uFEFFa\r\né\n' }).path);
  expect(readSource(project, 'src/é.ts')).toEqual({ file: 'src/é.ts', text: 'a\r\né\n' });
});
