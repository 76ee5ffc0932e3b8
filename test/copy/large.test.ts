import { execSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { assert, expect, onTestFinished, test, vi } from 'vitest';
import type { Copy } from '../../src/core/runner.ts';
import { need } from '../e2e/project.ts';
import { type Folder, folder, isolate } from '../project/folder.ts';
import { openCopies, openProject, PrivateCopy } from './built.ts';
import { BULK, slyEdit } from './bulk.ts';

isolate();

const NAMES = ['edited', 'gone', 'moved', 'script', 'to-folder', 'to-file/a', 'left/x', 'right/x', 'mapped', 'linked'];
const UNTOUCHED = 'bulk/0/0.txt';
const MISCHIEF = `${slyEdit('edited', 'EDI')}
  rm gone; mv moved renamed; chmod +x script
  rm to-folder; mkdir to-folder; echo new > to-folder/a; rm -r to-file; echo new > to-file
  mv left swap; mv right left; mv swap right; ln -sfn script link
  mkdir -p empty/deep; ln linked empty/deep/twin; echo more >> empty/deep/twin; rm empty/deep/twin`;

async function largeProject(): Promise<{ dir: Folder; tmp: Folder }> {
  const dir = folder({ ...BULK, ...Object.fromEntries(NAMES.map((name) => [name, name])), '.env': 'KEY=hunter2' });
  execSync('ln -s edited link', { cwd: dir.path });
  const tmp = folder();
  vi.stubEnv('TMPDIR', tmp.path);
  // The stamp of a file that has only just been written vouches for nothing.
  await sleep(60);
  return { dir, tmp };
}

interface Opened {
  copy: Copy;
  sh: (script: string) => Promise<void>;
  close: () => Promise<void>;
}

async function open(dir: Folder, isStrict = false): Promise<Opened> {
  const copies = await openCopies(await openProject(dir.path));
  onTestFinished(() => copies.close());
  await copies.read([]);
  const copy = (isStrict ? copies.strict : copies).make(1);
  const sh = async (script: string): Promise<void> => {
    const child = copy.launch({ argv: ['/bin/sh', '-ec', script], dir: '.' });
    expect([(await child.ended).code, child.output()]).toEqual([0, '']);
  };
  // As a runner does, a process starts before the copy is built.
  await sh(':');
  copy.lay(new Map());
  return { copy, sh, close: () => copies.close() };
}

function contentsOf(dir: string): Record<string, string> {
  const describe = (path: string): string => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(path)}`;
    return `${stats.mode.toString(8)} ${stats.isFile() ? readFileSync(path, 'utf8') : ''}`;
  };
  const names = readdirSync(dir, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(names.map((name) => [name, describe(join(dir, name))]));
}

/** It stays the same for as long as the file is not copied anew. */
function identityOf({ root }: Copy): string {
  const { ino, ctimeMs } = lstatSync(join(root, UNTOUCHED));
  return `${ino} ${ctimeMs}`;
}

function shelfIn(tmp: Folder): string {
  return join(tmp.path, `testbite-${process.getuid!()}`);
}

test('strict and standard copies are kept apart, and each is used again', async () => {
  const { dir } = await largeProject();
  const seen: [string, boolean][] = [];
  for (const isStrict of [false, true, false, true]) {
    const { copy, close } = await open(dir, isStrict);
    seen.push([identityOf(copy), existsSync(join(copy.root, '.env'))]);
    await close();
  }
  expect(seen.map(([, hasSecret]) => hasSecret)).toEqual([true, false, true, false]);
  expect(seen.slice(2)).toEqual(seen.slice(0, 2));
});

test('a kept copy follows every change by the user, and holds no secret meanwhile', async () => {
  const { dir, tmp } = await largeProject();
  const first = await open(dir);
  const identity = identityOf(first.copy);
  await first.sh('cp .env "$HOME/a"; cp .env stray; cp .env script');
  first.copy.keep();
  await first.close();
  expect(lstatSync(shelfIn(tmp)).mode & 0o777).toBe(0o700);
  expect(JSON.stringify(contentsOf(shelfIn(tmp)))).not.toContain('hunter2');

  execSync(MISCHIEF, { cwd: dir.path });
  const { copy } = await open(dir);
  expect(contentsOf(copy.root)).toEqual(contentsOf(dir.path));
  expect(identityOf(copy)).toBe(identity);
});

test('a kept copy has nothing of what was done to it, in a run or since', async () => {
  const { dir, tmp } = await largeProject();
  const original = contentsOf(dir.path);
  const first = await open(dir);
  const identity = identityOf(first.copy);
  first.copy.lay(new Map([['mapped', 'MUTANT']]));
  await first.sh(
    `${MISCHIEF}; mkdir bulk/__pycache__; chmod 777 bulk/1; rm -r bulk/2; ln -s ${dir.path}/bulk/2 bulk/2`,
  );
  await first.close();
  execSync('cd ./*/top/*; echo late > bulk/3/3.txt; touch bulk/3/late', { cwd: shelfIn(tmp) });

  const second = await open(dir);
  expect(contentsOf(second.copy.root)).toEqual(original);
  expect(identityOf(second.copy)).toBe(identity);
  await second.close();

  const [item] = readdirSync(shelfIn(tmp));
  writeFileSync(join(shelfIn(tmp), item!, 'ledger.json'), '{"version":2,"rows":[[');
  const third = await open(dir);
  expect(contentsOf(third.copy.root)).toEqual(original);
  expect(identityOf(third.copy)).not.toBe(identity);
  expect(contentsOf(dir.path)).toEqual(original);
});

test('a copy that is given up half built or half checked serves the next command', async () => {
  const { dir } = await largeProject();
  const prepareUntil = async (file: string): Promise<void> => {
    const copies = await openCopies(await openProject(dir.path));
    await copies.read([]);
    const [copy, dismissal] = [copies.make(2), new AbortController()];
    assert(copy instanceof PrivateCopy);
    const preparing = copy.prepare(dismissal.signal);
    while (!existsSync(join(copy.root, file))) await setImmediate();
    identities.push(identityOf(copy));
    dismissal.abort();
    await expect(preparing).rejects.toThrow('aborted');
    await copies.close();
  };
  const identities: string[] = [];
  await prepareUntil('bulk/1');
  await prepareUntil('bulk/0');

  const { copy } = await open(dir);
  expect(contentsOf(copy.root)).toEqual(contentsOf(dir.path));
  expect(identities).toEqual([identityOf(copy), identityOf(copy)]);
});

test('every write to a large copy is undone, however it was made', async (context) => {
  need(context, execSync('command -v python3 || :').length > 0, 'This needs python3.');
  const { dir } = await largeProject();
  const original = contentsOf(dir.path);
  const { copy, sh } = await open(dir);
  const byMap = `python3 -c "import mmap; f = open('mapped', 'r+b'); mmap.mmap(f.fileno(), 0)[:3] = b'MAP'"`;
  const altered = ['edited', 'gone', 'left/x', 'link', 'linked', 'mapped', 'moved', 'right/x', 'script'];

  // The second time, the files are those that the first restore made.
  for (const written of ['unknown' as const, [copy.root]]) {
    await sh(`${MISCHIEF}; ${byMap}`);
    expect(copy.restore(written).altered.toSorted()).toEqual([...altered, 'to-file', 'to-folder']);
    expect(contentsOf(copy.root)).toEqual(original);
  }

  await sh('mkdir bulk/4/built; echo one > bulk/4/built/a');
  copy.keep();
  await sh('echo two > bulk/4/built/b');
  copy.keep();
  const kept = contentsOf(copy.root);
  await sh('echo changed | tee bulk/4/built/a > bulk/4/built/b');
  expect(copy.restore('unknown').altered).toEqual(['bulk/4/built/a', 'bulk/4/built/b']);
  expect(contentsOf(copy.root)).toEqual(kept);
});
