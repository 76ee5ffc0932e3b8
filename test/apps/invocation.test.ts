import { join } from 'node:path';
import { expect, test } from 'vitest';
import { invocationOf } from '../../src/apps/program/invocation.ts';
import { shortener } from '../../src/apps/program/paths.ts';
import type { Project } from '../../src/core/project.ts';
import { folder } from '../project/folder.ts';

function projectOf(files: Record<string, string | object>, dir = ''): Project {
  const root = folder(files).path;
  return { root, cwd: join(root, dir), packageDir: join(root, dir) } as Project;
}

function started(project: Project, bin?: string): string {
  const { name, assignments, words } = invocationOf(project, bin);
  return `${name}: ${[...assignments, ...words].join(' ')}`;
}

const FILES = {
  'app/package.json': { name: '@me/todo', bin: 'bin/run.js', scripts: { cli: 'cross-env A=1 node "my tool.js"' } },
  'app/bin/run.js': '#!/usr/bin/env -S node --no-warnings\r\n',
  'app/my tool.js': '',
  'app/build/x': '',
  'app/todo.json': '',
  'app/node_modules/hook/index.js': '',
};

test.each([
  [undefined, 'todo: node --no-warnings "$root"/app/bin/run.js'],
  ['npx todo build', 'todo: node --no-warnings "$root"/app/bin/run.js build'],
  ['node bin/run.js', 'todo: node "$root"/app/bin/run.js'],
  ['node .', 'todo: node "$root"/app'],
  ['$PWD/bin/run.js', 'todo: "$root"/app/bin/run.js'],
  ['../target/tool build --config=todo.json', 'tool: "$root"/target/tool build --config="$root"/app/todo.json'],
  ['npm run -s cli -- -q', `my tool: A=1 node "$root"/'app/my tool.js' -q`],
  ['node --import hook gone.ts', 'gone: node --import "$root"/app/node_modules/hook/index.js "$root"/app/gone.ts'],
  ['uv run python -m pkg.cli', 'pkg: PYTHONPATH="$root"/app${PYTHONPATH:+:$PYTHONPATH} python -m pkg.cli'],
  ['CONF=./todo.json semver', 'semver: CONF="$root"/app/todo.json semver'],
])('--bin %s means the same in any folder', (bin, expected) => {
  expect(started(projectOf(FILES, 'app'), bin)).toBe(expected);
});

test('starts the only script of pyproject.toml, installed or not', () => {
  const project = projectOf({ 'pyproject.toml': '[project.scripts]\r\ntodo = "pkg.cli:main"\r\n', 'src/a.py': '' });
  expect(started(project)).toMatch(/^todo: PYTHONPATH="\$root":"\$root"\/src.* from pkg\.cli import main; sys\.exit/);
});

test.each([
  [{}, undefined, 'needs a program'],
  [{ 'package.json': { bin: { a: 'a.js', b: 'b.js' } } }, undefined, 'several programs: a, b'],
  [{}, 'make && ./todo', 'one command'],
  [{}, ' ', 'one command'],
])('refuses %j with --bin %j', (files, bin, cause) => {
  expect(() => invocationOf(projectOf(files), bin)).toThrow(cause);
});

test('gives paths that are the same in every run', () => {
  const copy = { root: '/t/r1/1/files/work/p', tmp: '/t/r1/1/files/tmp', cache: '/t/r1/strict-cache1' };
  const said = `\u001B[31m${copy.tmp}/cli-Ab1/a ${copy.tmp}/pytest-of-me/pytest-0/test_x0/b ${copy.tmp}/cli-Ab1 file://${copy.root}/a.js /t/r1/1/files/home/.rc /p/node_modules/x`;
  expect(shortener(copy, '/p')(said)).toBe('/scratch/a /scratch2/b /scratch a.js ~/.rc node_modules/x');
});
