/** What makes the code of two shards the same. */

import { expect, test } from 'vitest';
import { languages } from '../../src/languages/index.ts';
import { identifyCode } from '../../src/project/code-identity.ts';
import { openProject } from '../../src/project/project.ts';
import { checkJson } from '../../src/reports/check-json.ts';
import { type Folder, folder, isolate, repository } from '../project/folder.ts';
import { resultOf } from '../reports/results.ts';

isolate();

const FILES = { 'package.json': '{}', 'src/a.ts': 'a;\n', 'test/a.test.ts': 't;\n', 'data.csv': '1\n', 'r.json': '' };
const OUTPUT = { 'r.json': checkJson(resultOf([]), '.'), 'r.txt': 'Scope: src\n', 'run.log': 'x', 'coverage/a.js': '' };

async function hashOf({ path }: Folder): Promise<string> {
  return (await identifyCode(await openProject(path), languages)).hash;
}

test('is the same in another clone, at a rebuilt commit, with CRLF and beside reports', async () => {
  const origin = repository(FILES);
  const clone = origin.clone('--depth=1', '--config', 'core.autocrlf=true').commit().write(OUTPUT);
  clone.git('add', 'r.txt');
  expect(await hashOf(clone)).toBe(await hashOf(origin));
});

test('differs with each change, and stays when that is committed', async () => {
  const made = repository(FILES);
  const hashes = [await hashOf(made)];
  for (const file of ['test/a.test.ts', 'data.csv', 'test/new.test.ts']) {
    hashes.push(await hashOf(made.write({ [file]: 'other;\n' })));
  }
  hashes.push(await hashOf(made.remove('src/a.ts')));
  expect(new Set(hashes).size).toBe(5);
  expect(await hashOf(made.commit())).toBe(hashes.at(-1));
});

test('sees edits in a submodule, and not its stray files', async () => {
  const made = repository(FILES);
  made.git('submodule', 'add', repository({ 'b.ts': 'b;\n' }).path, 'lib');
  const clean = await hashOf(made.commit());
  expect(await hashOf(made.write({ 'lib/run.log': 'x' }))).toBe(clean);
  expect(await hashOf(made.write({ 'lib/b.ts': 'c;\n' }))).not.toBe(clean);
});

test.for([
  ['without git', () => folder(FILES)],
  ['before the first commit', () => repository().write(FILES)],
] as const)('%s, rests on the code, tests and settings', async ([, make]) => {
  const plain = await hashOf(make());
  expect(await hashOf(make().write(OUTPUT))).toBe(plain);
  expect(await hashOf(make().write({ 'test/a.test.ts': 'u;\n' }))).not.toBe(plain);
  expect(await hashOf(make().write({ 'vitest.config.ts': '' }))).not.toBe(plain);
});
