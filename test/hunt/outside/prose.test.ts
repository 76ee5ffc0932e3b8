import { expect, test } from 'vitest';
import type { Project } from '../../../src/core/project.ts';
import { about, numberedAll, proseOf, type Statement } from '../../../src/hunt/outside/prose.ts';
import { folder } from '../../project/folder.ts';

function prose(files: Record<string, string>, specs: string[] = []): Statement[] {
  const root = folder(files).path;
  return proseOf({ root, cwd: root } as Project, specs, []);
}

test('keeps the examples, tables and linked pages of a README, and not its housekeeping', () => {
  const readme =
    '# todo\n\n## Install\n\nGet it from npm.\n\n## Use\n\n```sh\ntodo add milk\n```\n\n' +
    '| Code | When |\n|---|---|\n| 2 | Bad usage |\n\n[More](docs/more.md)\n';
  const statements = prose({ 'README.md': readme, 'docs/more.md': 'Ids count from 1.' });
  expect(statements.map(({ file, line, text }) => `${file}:${line} ${text}`)).toEqual([
    'README.md:10 todo add milk',
    'README.md:15 | 2 | Bad usage |',
    'docs/more.md:1 Ids count from 1.',
  ]);
});

test('keeps the ids of a spec, and gives none of them to another statement', () => {
  const statements = prose({ 'a.md': 'Notes have titles.\n\nR7. Notes are private.', 'README.md': 'Unread.' }, [
    'a.md',
  ]);
  expect(numberedAll(statements, []).map(({ id, text }) => `${id} ${text}`)).toEqual([
    'R7 Notes are private.',
    'R8 Notes have titles.',
  ]);
  expect(numberedAll(statements.slice(0, 1), [])[0]!.id).toBe('R8');
});

test.each([
  ['gone.md', 'is not a file'],
  ['empty.md', 'is empty'],
  ['app.js', 'is code'],
  ['app.go', 'is code'],
  ['binary.md', 'not text'],
])('refuses the spec %s', (spec, cause) => {
  const files = { 'empty.md': '# Title\n', 'app.js': 'run();', 'app.go': 'package main', 'binary.md': 'a\0' };
  expect(() => prose(files, [spec])).toThrow(cause);
});

test('of many statements, leaves out those that are only about other parts', () => {
  const long = Array.from({ length: 200 }, (_, at) => `Removing item number ${at} prints its title.`).join('\n\n');
  const text = `Errors go to stderr.\n\n## add\n\nIt prints an id.\n\n## remove\n\n${long}\n\nIt undoes \`add\`.\n\nAn address stays.`;
  const statements = prose({ 'a.md': text }, ['a.md']);
  expect(about(statements, ['add'], ['remove'], []).map((one) => one.text)).toEqual([
    'Errors go to stderr.',
    'It prints an id.',
    'It undoes `add`.',
  ]);
  expect(about(statements.slice(0, 5), ['add'], ['remove'], [])).toHaveLength(5);
});
