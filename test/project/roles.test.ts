import { expect, test } from 'vitest';
import { languages } from '../../src/languages/index.ts';
import { listSetting } from '../../src/project/python/folders.ts';
import { roleOf } from '../../src/project/roles.ts';
import { bareProject, folder } from './folder.ts';

test.each([
  ['packages/test/src/a.ts', 'source'],
  ['packages/e2e/a.ts', 'source'],
  ['packages/lib/test.js', 'test'],
  ['packages/lib/test/helper.js', 'test'],
  ['packages/lib/test/app/a.js', 'test'],
])('takes %s for %s, by its place in its own package', async (file, role) => {
  const top = folder({
    'package.json': { workspaces: ['packages/*'] },
    'packages/test/package.json': { name: 'test-tools' },
    'packages/e2e/package.json': { name: 'e2e' },
    'packages/lib/package.json': { name: 'lib' },
    'packages/lib/test/package.json': { type: 'module' },
    'packages/lib/test/app/package.json': { name: 'fixture' },
  });
  expect(roleOf(await bareProject(top), file, languages)).toBe(role);
});

const NAMED = { 'package.json': { name: 'app' } };

test.each([
  ['lib/test/a.js', 'test', { ...NAMED, 'lib/test/package.json': { name: 'fixture' } }],
  ['lib/e2e/app/test.js', 'test', { ...NAMED, 'lib/e2e/app/package.json': { name: 'fixture' } }],
  [
    'lib/test/a.js',
    'source',
    { 'package.json': { workspaces: ['lib/*'] }, 'lib/test/package.json': { name: 'tools' } },
  ],
  ['lib/test/a.js', 'test', { 'package.json': { workspaces: ['lib/*'] }, 'lib/test/package.json': { type: 'module' } }],
  ['lib/__tests__/a.js', 'test', { ...NAMED, 'lib/__tests__/package.json': { name: 'fixture' } }],
  ['lib/spec/a.js', 'source', { ...NAMED, 'lib/spec/package.json': { name: 'spec' } }],
  ['test/a.js', 'source', { 'test/package.json': {} }],
  ['libs/tests/a.py', 'source', { 'libs/tests/pyproject.toml': '' }],
  ['libs/tests/a.py', 'test', { 'libs/tests/pytest.ini': '' }],
  ['tests/tool/a.py', 'source', { 'tests/tool/setup.py': '' }],
  ['tests/tool/a.py', 'test', { 'tests/tool/package.json': {} }],
  ['app/deep/check_a.py', 'test', { 'pytest.ini': '[pytest]\npython_files = check_*.py' }],
  ['app/check_a.py', 'source', { 'pytest.ini': '[pytest]\npython_files = check_*.py', 'app/pytest.ini': '' }],
])('takes %s for %s among %j', async (file, role, files) => {
  const project = await bareProject(folder(files));
  expect(roleOf(project, file, languages)).toBe(role);
});

test.each([
  ['test/app/a.js', 'source', { ...NAMED, 'test/app/package.json': {} }],
  ['test/app/a.js', 'source', {}],
  ['test/a.js', 'test', {}],
])('takes %s for %s, when the command runs in test/app among %j', async (file, role, files) => {
  expect(roleOf(await bareProject(folder(files), 'test/app'), file, languages)).toBe(role);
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
