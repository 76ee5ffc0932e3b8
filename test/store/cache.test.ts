import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openProject } from '../../src/project/project.ts';
import { Cache } from '../../src/store/cache.ts';
import { localPath } from '../../src/store/local.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

test('past its bound, the entries used longest ago go', async () => {
  const project = await openProject(folder().path);
  const visit = (act: (cache: Cache) => unknown) => {
    const cache = new Cache(project, 250);
    act(cache);
    cache.save();
  };
  visit((cache) => cache.set('a', 'x'.repeat(100)));
  visit((cache) => cache.set('b', 'x'.repeat(100)));
  visit((cache) => cache.get('a'));
  visit((cache) => cache.set('c', 'x'.repeat(100)));
  expect(['a', 'b', 'c'].filter((name) => new Cache(project).get(name))).toEqual(['a', 'c']);
});

test("two runs at once keep each other's entries, and each opens only with its key", async () => {
  const project = await openProject(folder().path);
  const [first, second] = [new Cache(project), new Cache(project)];
  first.seal('one', { status: 'Killed' });
  second.seal('two', 2);
  first.save();
  second.save();
  expect(['one', 'two', 'three'].map((key) => new Cache(project).open(key))).toEqual([
    { status: 'Killed' },
    2,
    undefined,
  ]);
});

test('a file of another version is an empty cache', async () => {
  const project = await openProject(folder().path);
  const cache = new Cache(project);
  cache.set('a', 1);
  cache.save();
  const path = localPath(project, 'cache.json.gz');
  writeFileSync(path, gzipSync(gunzipSync(readFileSync(path)).toString().replace('"version":1', '"version":2')));
  expect(new Cache(project).get('a')).toBeUndefined();
});
