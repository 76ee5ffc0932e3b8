import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Copy } from '../../src/core/runner.ts';
import { strictSeatbelt } from '../../src/process/strict-sandbox.ts';
import { needToolchain, packagesOf } from '../e2e/project.ts';
import { folder, isolate, repository } from '../project/folder.ts';
import { openProject, pythonPackageOf } from './built.ts';
import { make, open, run, succeeding } from './running.ts';

isolate();

async function listen(path?: string): Promise<string | number> {
  const server = createServer((socket) => socket.destroy());
  await new Promise<void>((resolve) => server.listen(path ? { path } : { port: 0, host: '127.0.0.1' }, resolve));
  onTestFinished(() => void server.close());
  return path ?? (server.address() as AddressInfo).port;
}

test('a strict copy reads no secret that a standard one can', async (context) => {
  const home = folder({ notes: 'x', '.gitconfig': '' });
  vi.stubEnv('HOME', home.path);
  vi.stubEnv('API_TOKEN', 'x');
  const shared = folder({ 'code.js': 'x', '.env': 'x' });
  const secrets = ['.env', 'app/.env.local', '.npmrc', 'deploy.pem'];
  const plain = ['src/secret.js', '.mocharc.json', 'test/server.pem'];
  const dir = repository(Object.fromEntries([...secrets, ...plain].map((file) => [file, 'x'])));
  symlinkSync(shared.path, join(dir.path, 'shared'));
  symlinkSync(home.path, join(dir.path, 'home'));
  const copies = await open(dir, context);

  const reads = (files: string[]): Record<string, string> =>
    Object.fromEntries(files.map((file) => [file, `grep . ${file}`]));
  const harmless = reads([...plain, 'shared/code.js']);
  const attempts = {
    ...reads([...secrets, '.git/HEAD', 'shared/.env', 'home/notes', `${home.path}/notes`, `${dir.path}/.env`]),
    variable: 'test -n "$API_TOKEN"',
    ...harmless,
  };
  expect(await succeeding(make(copies), attempts)).toEqual(Object.keys(attempts));
  expect(await succeeding(make(copies.strict), attempts)).toEqual(Object.keys(harmless));
});

test('a strict copy reaches its own servers, and none of the machine', async (context) => {
  const [linked, elsewhere] = [folder(), folder()];
  const dir = folder({ 'node_modules/db/index.js': '' });
  symlinkSync(linked.path, join(dir.path, 'linked'));
  const copies = await open(dir, context);
  const folders = [linked.path, elsewhere.path, dir.path, join(dir.path, 'node_modules/db')];
  const servers = await Promise.all([listen(), ...folders.map((path) => listen(join(path, 's')))]);
  const script = `const net = require('net');
    const reach = (to) => new Promise((done) =>
      (typeof to === 'number' ? net.connect(to, '127.0.0.1') : net.connect(to))
        .on('connect', () => done(1)).on('error', () => done(0)));
    const own = net.createServer().listen(0, '127.0.0.1', async () => {
      console.log((await Promise.all([own.address().port, ...${JSON.stringify(servers)}].map(reach))).join(''));
      process.exit();
    });`;
  expect(await run(make(copies.strict), ['node', '-e', script])).toBe('100000');
  // A standard copy sees sockets below /tmp through an overlay, where they may not answer.
  expect(await run(make(copies), ['node', '-e', script])).toMatch(/^11..11$/);
});

test('a strict copy writes nothing that a standard one uses, and a sealed one nothing that outlasts it', async (context) => {
  const allowed = folder({ seen: 'x' });
  const dir = folder({ 'testbite.config.json': { sandbox: { allow: [allowed.path] } }, 'node_modules/a/b': '' });
  const copies = await open(dir, context);
  const [standard, strict] = [make(copies), make(copies.strict)];
  const places = { allowed: allowed.path, cache: standard.cache, copy: standard.root, packages: 'node_modules/a' };
  const writes = Object.entries({ ...places, own: '.' }).map(([name, path]) => [name, `touch ${path}/new`] as const);
  const attempts = { ...Object.fromEntries(writes), read: `grep . ${allowed.path}/seen` };
  expect(await succeeding(make(copies.sealed), attempts)).toEqual(['own', 'read']);
  expect(await succeeding(strict, attempts)).toEqual(['allowed', 'own', 'read']);
  expect(await succeeding(standard, attempts)).toEqual(['allowed', 'cache', 'copy', 'own', 'read']);
});

test('installed code stays readable at home and behind links', async (context) => {
  const home = folder({
    'store/node_modules/a/index.js': "module.exports = require('b') + require('own')",
    'checkout/b/index.js': "module.exports = require('c')",
    'checkout/node_modules/c/index.js': 'module.exports = 1',
    'versions/1/lib/answer': '4',
  });
  vi.stubEnv('HOME', home.path);
  const dir = folder({ 'own/index.js': 'module.exports = 2' });
  const at = (path: string): string => join(home.path, path);
  for (const path of [at('versions/1/bin'), join(dir.path, 'node_modules')]) mkdirSync(path);
  symlinkSync('/bin/cat', at('versions/1/bin/show'));
  symlinkSync('versions/1', at('current'));
  symlinkSync('../../checkout/b', at('store/node_modules/b'));
  symlinkSync(join(dir.path, 'own'), at('store/node_modules/own'));
  symlinkSync(at('store/node_modules/a'), join(dir.path, 'node_modules/a'));
  vi.stubEnv('PATH', `${at('current/bin')}:${process.env.PATH}`);
  const copy = make((await open(dir, context)).strict);
  expect(await run(copy, ['sh', '-c', `node -p "require('a')"; show ${at('current/lib/answer')}`])).toBe('3\n4');
});

test('a file of variables that the command names is empty, and its own variables stay', async () => {
  const copy = make((await open(folder({ '.env': 'TOKEN=x', '.env.other': 'TOKEN=x' }))).strict);
  const argv = ['node', '--env-file=.env', '-p', '[process.env.TOKEN, process.env.MODE].join()'];
  expect(await run(copy, argv, { env: { MODE: 'test' } })).toBe(',test');
  expect([readdirSync(copy.root), copy.restore('unknown').created]).toEqual([['.env'], []]);
});

test('Python runs with its packages and editable installs', async (context) => {
  needToolchain(context, 'python-plain');
  const [dir, other] = [folder({ 'pyproject.toml': '', 'm.py': '' }), folder({ 'sibling.py': 'X = 1' })];
  const base = join(packagesOf('python-plain'), 'bin/python');
  execFileSync(base, ['-m', 'venv', '--without-pip', join(dir.path, '.venv')]);
  const site = dir.at(`.venv/lib/${readdirSync(join(dir.path, '.venv/lib'))[0]}/site-packages`);
  site.write({ 'library.py': 'X = 2', 'sibling.pth': other.path });
  const python = (await pythonPackageOf(await openProject(dir.path), 'm.py')).interpreter;
  const copy = make((await open(dir, context)).strict);
  const script = 'import library, sibling, sqlite3, ssl; print(library.X + sibling.X)';
  expect(await run(copy, ['python', '-c', script], { python })).toBe('3');
});

test('with no sandbox, the guards refuse every write outside a strict copy that is not allowed', async (context) => {
  needToolchain(context, 'python-plain');
  vi.stubEnv('TESTBITE_SANDBOX', 'off');
  const [allowed, elsewhere] = [folder(), folder()];
  const dir = folder({ 'testbite.config.json': { sandbox: { allow: [allowed.path] } }, 'm.py': '' });
  const python = (await pythonPackageOf(await openProject(dir.path), 'm.py', packagesOf('python-plain'))).interpreter;
  const copies = await open(dir);
  const written = async (copy: Copy): Promise<string[]> => {
    const js = "for (const dir of process.argv.slice(1)) try { fs.writeFileSync(dir + '/js', '') } catch {}";
    const py = "import sys\nfor d in sys.argv[1:]:\n try: open(d + '/py', 'w')\n except OSError: pass";
    await run(copy, ['node', '-e', js, allowed.path, elsewhere.path]);
    await run(copy, ['python', '-c', py, allowed.path, elsewhere.path], { python });
    return [allowed, elsewhere].flatMap(({ path }) => readdirSync(path));
  };
  expect(copies.strict.isConfined).toBe(false);
  expect(await written(make(copies.sealed))).toEqual([]);
  expect(await written(make(copies.strict))).toEqual(['js', 'py']);
  expect(await written(make(copies))).toEqual(['js', 'py', 'js', 'py']);
});

test('is not confined where bubblewrap cannot cut the network', async (context) => {
  await open(folder(), context);
  const real = execFileSync('sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).trim();
  const bin = folder({ bwrap: `#!/bin/sh\ncase "$*" in *--unshare-net*) exit 1;; esac\nexec ${real} "$@"\n` });
  execFileSync('chmod', ['+x', join(bin.path, 'bwrap')]);
  vi.stubEnv('PATH', `${bin.path}:${process.env.PATH}`);
  const dir = folder({ '.env': 'x', code: 'x' });
  const copies = await open(dir);
  expect([copies.isConfined, copies.strict.isConfined]).toEqual([true, false]);
  const copy = make(copies.strict);
  expect(await succeeding(copy, { secret: `cat ${dir.path}/.env`, code: 'cat code' })).toEqual(['code']);
  expect(existsSync(join(copy.root, '.env'))).toBe(false);
});

test('the profile for macOS denies first, and keeps paths out of its text', () => {
  const argv = strictSeatbelt.wrap(
    ['node'],
    [
      { kind: 'hidden', path: '/home' },
      { kind: 'shown', path: '/home/"nvm"' },
      { kind: 'writable', path: '/copy' },
    ],
  );
  const [profile] = argv.splice(-2, 1);
  expect(argv.join(' ')).toBe('/usr/bin/sandbox-exec -D PATH0=/home -D PATH1=/home/"nvm" -D PATH2=/copy -p node');
  expect(profile).toMatch(/\(deny network\*\).*\(deny file-write\*\).*\(deny file-read-data \(subpath "\/Users"\)\)/s);
  expect(profile).not.toMatch(/network-outbound \((?:remote|local)/);
  expect(profile!.split('\n').slice(-4)).toEqual([
    '(deny file-read-data (subpath (param "PATH0")))',
    '(allow file-read-data (subpath (param "PATH1")))',
    '(allow file-read-data file-write* (subpath (param "PATH2")))',
    '(allow network-bind network-inbound network-outbound (subpath (param "PATH2")))',
  ]);
});
