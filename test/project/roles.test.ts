import { expect, test } from 'vitest';
import { languages } from '../../src/languages/index.ts';
import { openProject } from '../../src/project/project.ts';
import { listSetting } from '../../src/project/python/folders.ts';
import { roleOf } from '../../src/project/roles.ts';
import { isolate, repository } from './folder.ts';

isolate();

test.each([
  ['packages/test/src/a.ts', 'source'],
  ['packages/e2e/a.ts', 'source'],
  ['packages/lib/test.js', 'test'],
  ['packages/lib/test/helper.js', 'test'],
  ['packages/lib/test/app/a.js', 'test'],
])('takes %s for %s, by its place in its own package', async (file, role) => {
  const repo = repository().write({
    'package.json': { workspaces: ['packages/*'] },
    'packages/test/package.json': { name: 'test-tools' },
    'packages/e2e/package.json': { name: 'e2e' },
    'packages/lib/package.json': { name: 'lib' },
    'packages/lib/test/package.json': { type: 'module' },
    'packages/lib/test/app/package.json': { name: 'fixture' },
  });
  expect(roleOf(await openProject(repo.path), file, languages)).toBe(role);
});

test.each([
  ['[pytest]\nkey = a b\n  c\n\n  d # why\nother = e', ['a', 'b', 'c', 'd']],
  ['[pytest]\r\nkey =\r\n    a\r\n    b c\r\nother = e', ['a', 'b', 'c']],
  ['key = [\n  "a", # why\n  "b",\n]\nother = ["e"]', ['a', 'b']],
  ['  key = "a b"\n  other = "e"', ['a', 'b']],
  ['# key = a\nmonkey = b', undefined],
])('reads the list in %j', (text, words) => {
  expect(listSetting(text, 'key')).toEqual(words);
});
