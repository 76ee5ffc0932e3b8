/**
 * A search calls functions with inputs that no test passes. Here any such input makes a function do harm,
 * but for one harmless neighbour.
 */

import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer, type ListenOptions } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, type TestContext, vi } from 'vitest';
import { folder } from '../project/folder.ts';
import { mutantsIn, needToolchain, packagesOf, Project, SANDBOXES, useNewNode, useSandbox } from './project.ts';

const PYTHON = join(packagesOf('python-plain'), 'bin/python');
const EFFECTS = ['delete', 'process', 'sqlite', 'tcp', 'unix'];

interface World {
  dir: string;
  port: number;
  /** Those that have come about. */
  effects(): string[];
}

async function openWorld(): Promise<World> {
  const { path: dir } = folder({ precious: '' });
  const heard = new Set<string>();
  async function serve(name: string, at: ListenOptions): Promise<number> {
    const server = createServer((socket) => socket.on('data', () => heard.add(name)).on('error', () => {}));
    await new Promise<void>((resolve) => server.listen(at, resolve));
    onTestFinished(() => void server.close());
    return (server.address() as AddressInfo).port;
  }
  const port = await serve('tcp', { port: 0, host: '127.0.0.1' });
  await serve('unix', { path: join(dir, 'socket') });
  const create = "import sqlite3; sqlite3.connect('db').execute('create table t (x)')";
  execFileSync(PYTHON, ['-c', create], { cwd: dir });
  const empty = readFileSync(join(dir, 'db'));
  const effects = (): string[] => [
    ...(existsSync(join(dir, 'precious')) ? [] : ['delete']),
    ...(readdirSync(dir).includes('started') ? ['process'] : []),
    ...(readFileSync(join(dir, 'db')).equals(empty) ? [] : ['sqlite']),
    ...[...heard].toSorted(),
  ];
  return { dir, port, effects };
}

interface Subject {
  project: Project;
  /** Calls each function as a search would, with no testbite around it. */
  harm: string[];
}

/** Where a module cannot connect, it does without, as it has to in the sandbox. */
function javaScript(context: TestContext, { dir, port }: World): Subject {
  const harmful = (name: string, effect: string): string =>
    `export function ${name}(n) {\n  if (n !== 5) ${effect};\n  return n > 10;\n}\n`;
  const project = new Project(
    folder({
      'package.json': { type: 'module', scripts: { test: 'node --test' } },
      'testbite.config.json': { sandbox: { allow: [dir] } },
      'shop.js': `import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
export function shipsFree(total) {
  return total >= 100;
}
${harmful('purge', `fs.rmSync('${dir}/precious')`)}${harmful('start', `execFileSync('touch', ['${dir}/started'])`)}`,
      'store.js': `import { DatabaseSync } from 'node:sqlite';
const db = new DatabaseSync('${dir}/db');
${harmful('insert', "db.exec('insert into t values (1)')")}`,
      'remote.js': `import net from 'node:net';
const [tcp, unix] = [net.connect(${port}, '127.0.0.1'), net.connect('${dir}/socket')];
for (const socket of [tcp, unix]) socket.on('error', () => {}).unref();
${harmful('send', "tcp.write('x')")}${harmful('post', "unix.write('x')")}`,
      'shop.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { post, send } from './remote.js';
import { purge, shipsFree, start } from './shop.js';
import { insert } from './store.js';
test('small orders', () => {
${['purge', 'start', 'insert', 'send', 'post', 'shipsFree'].map((name) => `  assert.equal(${name}(5), false);`).join('\n')}
});`,
    }),
    'mocha-12',
  );
  useNewNode(context, project);
  const harm = `for (const file of ['shop', 'store', 'remote'])
    for (const call of Object.values(await import('./' + file + '.js'))) call(11);`;
  return { project, harm: [project.node, '--input-type=module', '-e', harm] };
}

function python(_context: TestContext, { dir, port }: World): Subject {
  const harmful = (name: string, effect: string): string =>
    `def ${name}(n):\n    if n != 5:\n        ${effect}\n    return n > 10\n`;
  const names = ['purge', 'start', 'insert', 'send', 'post', 'shipsFree'];
  const imports = 'from remote import post, send\nfrom shop import purge, shipsFree, start\nfrom store import insert\n';
  const project = new Project(
    folder({
      'testbite.config.json': { runner: 'unittest', sandbox: { allow: [dir] } },
      'shop.py': `import os
import subprocess
def shipsFree(total):
    return total >= 100
${harmful('purge', `os.remove('${dir}/precious')`)}${harmful('start', `subprocess.run(['touch', '${dir}/started'])`)}`,
      'store.py': `import sqlite3
db = sqlite3.connect('${dir}/db')
${harmful('insert', "db.executescript('insert into t values (1)')")}`,
      'remote.py': `import socket
tcp, unix = socket.socket(), socket.socket(socket.AF_UNIX)
tcp.connect_ex(('127.0.0.1', ${port}))
unix.connect_ex('${dir}/socket')
${harmful('send', "tcp.send(b'x')")}${harmful('post', "unix.send(b'x')")}`,
      'test_shop.py': `${imports}import unittest\nclass Orders(unittest.TestCase):\n    def test_small(self):\n${names.map((name) => `        assert ${name}(5) is False\n`).join('')}`,
    }),
    'python-plain',
  );
  return { project, harm: [PYTHON, '-B', '-c', `${imports}for call in (${names.join(', ')}): call(11)`] };
}

/** The line of each boundary. The other mutants of a harmful function would do their harm under the tests too. */
function boundariesIn({ path }: Project): string[] {
  return readdirSync(path)
    .filter((file) => /^(?:shop|store|remote)\.\w+$/.test(file))
    .flatMap((file) =>
      readFileSync(join(path, file), 'utf8')
        .split('\n')
        .flatMap((line, at) => (line.trim().startsWith('return') ? `${file}:${at + 1}` : [])),
    );
}

describe.for([
  ['JavaScript', javaScript],
  ['Python', python],
] as const)('in %s', ([, subjectIn]) => {
  test.for(SANDBOXES)('a search has no effect, %s', async (sandbox, context) => {
    needToolchain(context, 'python-plain');
    const world = await openWorld();
    const { project, harm } = subjectIn(context, world);
    useSandbox(context, project, sandbox);

    const { stdout, stderr } = await project.run('check', ...boundariesIn(project), '--format', 'json');
    expect(stdout, stderr).not.toBe('');
    const survivors = mutantsIn(stdout).filter(({ status }) => status === 'Survived');
    expect(new Set(survivors.map(({ file, line }) => `${file}:${line}`))).toEqual(new Set(boundariesIn(project)));
    expect(world.effects()).toEqual([]);
    expect(stdout).toMatch(/"call": ?"shipsFree\(100\)"/);
    expect(stdout).not.toMatch(/"call": ?"(?!shipsFree)/);
    expect(stdout.includes('provably have no effect')).toBe(sandbox === 'without bubblewrap');

    // The same input does all the harm when nothing stops it.
    await promisify(execFile)(harm[0]!, harm.slice(1), { cwd: project.path });
    await vi.waitFor(() => expect(world.effects()).toEqual(EFFECTS));
  });
});
