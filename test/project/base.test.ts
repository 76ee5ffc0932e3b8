import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { findBase } from '../../src/project/base.ts';
import { openProject } from '../../src/project/project.ts';
import { Folder, folder, isolate, refusal, repository, spell } from './folder.ts';

isolate();

/** Copying a repository is far quicker than making one. */
const template = new Folder(mkdtempSync(join(tmpdir(), 'testbite-test-')));
afterAll(() => rmSync(template.path, { recursive: true }));

/** `work` branches from `develop`, and that from `main`. Each adds a file, and main has moved on since. */
function history(branch: 'main' | 'work' = 'main'): Folder {
  const made = template.at(branch);
  if (!existsSync(made.path)) {
    const repo = repository({ 'main.ts': 'a\n' });
    repo.branch('develop').commit({ 'develop.ts': 'b\n' }).branch('work').commit({ 'work.ts': 'c\n' });
    repo.git('checkout', 'main');
    repo.commit({ 'main.ts': 'later\n' }).git('checkout', branch);
    cpSync(repo.path, made.path, { recursive: true });
  }
  const copy = folder();
  cpSync(made.path, copy.path, { recursive: true });
  return copy;
}

async function outcome(repo: Folder, base?: string): Promise<string[]> {
  const { description, sources } = await repo.scope({ base });
  return [description, ...spell(sources)];
}

function githubEvent(event: object): void {
  vi.stubEnv('GITHUB_EVENT_PATH', folder({ 'event.json': event }).at('event.json').path);
}

test('measures from the merge base with main, not from its tip', async () => {
  expect(await outcome(history('work'))).toEqual(['changes since main', 'develop.ts', 'work.ts']);
});

test('falls back to master', async () => {
  const repo = repository({ 'a.ts': '' }, 'master').branch('work').commit({ 'b.ts': 'b' });
  expect(await outcome(repo)).toEqual(['changes since master', 'b.ts']);
  const clone = repo.clone();
  clone.git('remote', 'set-head', 'origin', '--delete');
  expect(await outcome(clone)).toEqual(['changes since origin/master', 'b.ts']);
});

test("prefers origin/HEAD, and makes do with origin's main", async () => {
  const clone = history().clone('--branch', 'work');
  clone.git('remote', 'set-head', 'origin', 'develop');
  expect(await outcome(clone)).toEqual(['changes since origin/develop', 'work.ts']);
  clone.git('remote', 'set-head', 'origin', '--delete');
  expect(await outcome(clone)).toEqual(['changes since origin/main', 'develop.ts', 'work.ts']);
});

test('ranks the flag over the config, and that over CI', async () => {
  const repo = history('work').write({ 'testbite.config.json': { base: 'develop' } });
  vi.stubEnv('GITHUB_BASE_REF', 'main');
  expect(await outcome(repo)).toEqual(['changes since develop', 'work.ts']);
  expect(await outcome(repo, 'HEAD~2')).toEqual(['changes since HEAD~2', 'develop.ts', 'work.ts']);
});

test('finds a named base that only origin has', async () => {
  expect(await history().clone('--branch', 'work').sources({ base: 'develop' })).toEqual(['work.ts']);
});

test("takes CI's target, as origin's branch or else as a local one", async () => {
  const clone = history().clone('--branch', 'work');
  vi.stubEnv('GITHUB_BASE_REF', 'develop');
  expect(await outcome(history('work'))).toEqual(['changes since develop', 'work.ts']);
  expect(await outcome(clone)).toEqual(['changes since develop', 'work.ts']);
});

test("takes GitLab's commits, that of a merged result first", async () => {
  const repo = history('work');
  vi.stubEnv('CI_MERGE_REQUEST_TARGET_BRANCH_NAME', 'not-fetched');
  vi.stubEnv('CI_MERGE_REQUEST_DIFF_BASE_SHA', repo.git('rev-parse', 'HEAD~2'));
  expect(await repo.sources()).toEqual(['develop.ts', 'work.ts']);
  vi.stubEnv('CI_MERGE_REQUEST_TARGET_BRANCH_SHA', repo.git('rev-parse', 'develop'));
  expect(await repo.sources()).toEqual(['work.ts']);
});

test("takes the first parent of GitHub's trial merge, if the clone is deep enough", async () => {
  const origin = history().branch('trial');
  origin.git('merge', 'work');
  vi.stubEnv('GITHUB_BASE_REF', 'main');
  githubEvent({ pull_request: { head: { sha: origin.git('rev-parse', 'work') } } });
  expect(await outcome(origin.clone('--depth=2'))).toEqual(['changes since main', 'develop.ts', 'work.ts']);
  expect((await refusal(() => origin.clone('--depth=1').scope())).remedy).toContain('fetch-depth: 0');
});

test("does not take the pull request's own merge commit for a trial merge", async () => {
  const repo = history('work');
  repo.git('merge', 'main');
  vi.stubEnv('GITHUB_BASE_REF', 'main');
  githubEvent({ pull_request: { head: { sha: repo.git('rev-parse', 'HEAD') } } });
  expect(await repo.sources()).toEqual(['develop.ts', 'work.ts']);
});

test("takes the base of GitHub's merge queue", async () => {
  const repo = history('work');
  githubEvent({ merge_group: { base_ref: 'refs/heads/main', base_sha: repo.git('rev-parse', 'develop') } });
  expect(await outcome(repo)).toEqual(['changes since main', 'work.ts']);
});

test("does not swap CI's missing target for main", async () => {
  vi.stubEnv('GITHUB_BASE_REF', 'release');
  expect(await refusal(() => history('work').scope())).toEqual({
    cause: 'The base "release", from CI, is not a branch or commit here.',
    remedy:
      'Name a branch or commit with --base (HEAD means uncommitted work only), or pass paths or --all. If the base is on a remote, fetch it first.',
  });
});

test.each(['nope', '', 'main..work', 'HEAD:main.ts', '--all', '--output=written'])(
  'refuses the base %j',
  async (base) => {
    const repo = history('work');
    expect((await refusal(() => repo.scope({ base }))).cause).toBe(
      `The base "${base}", from --base, is not a branch or commit here.`,
    );
    expect(existsSync(repo.at('written').path)).toBe(false);
  },
);

test('refuses unrelated history', async () => {
  const repo = repository({ 'a.ts': '' });
  repo.git('checkout', '--orphan', 'apart');
  expect((await refusal(() => repo.commit({ 'b.ts': '' }).scope())).cause).toBe(
    'The base "main", from the defaults, shares no history with HEAD.',
  );
  repo.write({ 'testbite.config.json': { base: 'main' } });
  expect((await refusal(() => repo.scope())).cause).toBe(
    'The base "main", from the config, shares no history with HEAD.',
  );
});

test('--base HEAD, which the pre-commit hook gives, takes every file as new before the first commit', async () => {
  const { sources } = await repository().write({ 'a.ts': 'one\n' }).scope({ base: 'HEAD' });
  expect(sources.map(({ file }) => file)).toEqual(['a.ts']);
});

test('refuses another --base before the first commit', async () => {
  expect(await refusal(() => repository().scope({ base: 'main' }))).toEqual({
    cause: 'The base "main" cannot be used, because this branch has no commit yet.',
    remedy: 'Leave out --base, and every file counts as new.',
  });
});

test.each([
  [['--depth=1'], 'shallow'],
  [['--depth=1', '--no-single-branch'], 'shallow'],
  [['--single-branch'], 'single-branch'],
])('refuses a clone made with %j, and its remedy works', async (options, kind) => {
  const clone = history().clone('--branch', 'work', ...options);
  const { cause, remedy } = await refusal(() => clone.scope());
  expect(cause).toContain(`This is a ${kind} clone.`);
  const command = /git (fetch .*?\*")/.exec(remedy)![1]!;
  clone.git(...command.replaceAll('"', '').split(' '));
  expect(await clone.sources()).toEqual(['develop.ts', 'work.ts']);
});

test('uses the only branch, whatever its name, and says so', async () => {
  const repo = repository({ 'a.ts': '' }, 'trunk').write({ 'b.ts': 'b' });
  expect(await outcome(repo)).toEqual(['changes since trunk (the only branch)', 'b.ts']);
  const clone = repo.clone();
  clone.git('remote', 'set-head', 'origin', '--delete');
  const { root, git } = await openProject(clone.path);
  expect(await findBase({ root, ...git! }, {})).toMatchObject({
    since: 'since trunk (the only branch)',
    isOnlyBranch: true,
  });
});

test('does not guess among several branches with unusual names', async () => {
  expect(await refusal(() => repository({ 'a.ts': '' }, 'trunk').branch('work').scope())).toEqual({
    cause: 'There is no origin/HEAD, main or master to compare with, only trunk, work.',
    remedy: expect.stringContaining('--base'),
  });
});

test('names five of those branches at most', async () => {
  const repo = repository({ 'a.ts': '' }, 'a');
  for (const name of ['b', 'c', 'd', 'e']) repo.git('branch', name);
  expect((await refusal(() => repo.scope())).cause).toMatch(/, only a, b, c, d, e\.$/);
  expect((await refusal(() => repo.branch('f').scope())).cause).toMatch(/, only a, b, c, d, e and more\.$/);
});
