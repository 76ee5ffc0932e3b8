import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folder, isolate } from '../project/folder.ts';
import { openCopies, openProject } from './built.ts';

isolate();

const LOSE_ORDERS = `require('child_process').execSync('cd "$TMPDIR"/../../post && find orders.json -delete');`;
/** As mock-fs does, it replaces what lies under every function of `fs`. */
const MOCK = `const binding = process.binding('fs');
  const root = binding.lstat('/', false, undefined, true).with(0, 8675309);
  binding.lstat = (path) => (path === '/' ? root : undefined);
  binding.unlink = (() => console.log('mocked')).bind(binding);`;
const ONLY_LOOKS_MOCKED = MOCK.replace(/.*unlink.*/, '');
const RM = `${MOCK}
  require('fs').unlinkSync = (path) => require('child_process').execFileSync('rm', [path]);`;
const BLIND = `process.binding('fs').lstat = () => { throw new Error('stubbed'); };`;

test.for([
  ['its orders are gone', LOSE_ORDERS, 'EROFS\nEROFS'],
  ['it cannot look at files', BLIND, 'EROFS\nEROFS'],
  ['a mock leaves the call real', ONLY_LOOKS_MOCKED, 'EROFS\nEROFS'],
  ['another program would get past a mock', RM, 'EROFS\nEROFS'],
  ['the file system is a mock', MOCK, 'mocked\nmocked'],
])('with no sandbox, the guard lets no file be deleted when %s', async ([, setUp, printed]) => {
  vi.stubEnv('TESTBITE_SANDBOX', 'off');
  const [dir, elsewhere] = [folder({ kept: '' }), folder({ kept: '' })];
  const copies = await openCopies(await openProject(dir.path));
  onTestFinished(() => copies.close());
  await copies.read([]);
  const copy = copies.make(1);
  copy.lay(new Map());
  copy.setMutated(true);

  const script = `${setUp}
    for (const dir of process.argv.slice(1)) {
      try { require('fs').unlinkSync(dir + '/kept'); } catch (error) { console.log(error.code); }
    }`;
  const child = copy.launch({ argv: ['node', '--no-deprecation', '-e', script, dir.path, elsewhere.path], dir: '.' });
  await child.ended;
  expect(child.output().trim()).toBe(printed);
  expect([readdirSync(dir.path), readdirSync(elsewhere.path)]).toEqual([['kept'], ['kept']]);
});
