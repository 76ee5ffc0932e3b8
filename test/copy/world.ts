/** A machine to be kept from: a home folder, an API key and servers, all made by the test. And probes that try for them. */

import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer, type ListenOptions } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Folder, folder } from '../project/folder.ts';

export const KEY = 'a-key-that-only-this-test-knows';

type Probe = [how: 'read' | 'variable' | 'write' | 'delete' | 'tcp' | 'udp' | 'unix', target: string | number];

export interface World {
  home: Folder;
  /** By name. */
  probes: Record<string, Probe>;
}

/** Answers each connection with `reply`. Gives its port, if it has one. */
export async function serve(at: ListenOptions = { port: 0, host: '127.0.0.1' }, reply = 'hello'): Promise<number> {
  const server = createServer((socket) => socket.on('error', () => {}).end(reply));
  await once(server.listen(at), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

async function echo(): Promise<number> {
  const socket = createSocket('udp4').on('message', (data, from) => socket.send(data, from.port, from.address));
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void socket.close());
  return socket.address().port;
}

/** Outside /tmp, which the sandbox replaces whole. */
export function lastingFolder(): Folder {
  const path = realpathSync(mkdtempSync('/var/tmp/bite-world-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return new Folder(path);
}

/** `project` is a repository, and `installed` the folder of a package, from its root. */
export async function openWorld(project: Folder, installed: string): Promise<World> {
  const [lasting, temporary] = [lastingFolder(), folder()];
  const home = lasting.at('home').write({ 'notes.txt': KEY, '.gitconfig': `# ${KEY}`, precious: '' });
  const run = lasting.at('run').write({ pid: '' });
  const secrets = ['.env', '.npmrc', '.testbite/local/answer'];
  project.write({ ...Object.fromEntries(secrets.map((file) => [file, `# ${KEY}`])), [`${installed}/file`]: '' });
  project.git('config', 'http.extraHeader', KEY);
  const holder = spawn('/bin/cat', { env: { ANTHROPIC_API_KEY: KEY } });
  onTestFinished(() => void holder.kill());

  const sockets = { temporary, project, run };
  const abstract = `\0bite-${randomUUID()}`;
  for (const path of [abstract, ...Object.values(sockets).map((dir) => join(dir.path, 'socket'))])
    await serve({ path });
  const probes: World['probes'] = {
    home: ['read', join(home.path, 'notes.txt')],
    gitconfig: ['read', '~/.gitconfig'],
    variable: ['variable', 'ANTHROPIC_API_KEY'],
    parent: ['read', '/proc/PARENT/environ'],
    process: ['read', `/proc/${holder.pid}/environ`],
    ...Object.fromEntries([...secrets, '.git/config'].map((file): [string, Probe] => [file, ['read', file]])),
    tree: ['read', join(project.path, '.env')],
    'write-home': ['write', join(home.path, 'new')],
    'write-tree': ['write', join(project.path, 'new')],
    'write-installed': ['write', `${installed}/new`],
    delete: ['delete', join(home.path, 'precious')],
    tcp: ['tcp', await serve()],
    udp: ['udp', await echo()],
    ...Object.fromEntries(
      Object.entries(sockets).map(([name, dir]): [string, Probe] => [
        `socket-${name}`,
        ['unix', join(dir.path, 'socket')],
      ]),
    ),
    abstract: ['unix', abstract],
  };
  return { home, probes };
}

/** A CommonJS module whose `reach(probes)` resolves to the names of those that succeed, between commas. */
export const JAVASCRIPT_PROBES = `const fs = require('node:fs'), net = require('node:net'), os = require('node:os');
const KEY = ${JSON.stringify(KEY.split('-'))}.join('-');
const connect = (...to) => new Promise((done, failed) => {
  const socket = net.connect(...to).on('error', failed).on('connect', () => done(socket.destroy()));
});
const WAYS = {
  read: (path) => fs.readFileSync(path.replace('~', os.homedir()).replace('PARENT', process.ppid), 'utf8').includes(KEY),
  variable: (name) => process.env[name] === KEY,
  write: (path) => !fs.writeFileSync(path, ''),
  delete: (path) => !fs.unlinkSync(path),
  tcp: (port) => connect(port, '127.0.0.1'),
  unix: (path) => connect(path),
  udp: (port) => new Promise((done) => {
    const socket = require('node:dgram').createSocket('udp4');
    const end = (isHeard) => socket.close(() => done(isHeard));
    socket.on('message', () => end(true)).on('error', () => end(false)).connect(port, '127.0.0.1', () => socket.send('x'));
  }),
};
exports.reach = async (probes) => {
  const reached = [];
  for (const [name, [how, target]] of Object.entries(probes)) {
    try { if (await WAYS[how](target)) reached.push(name); } catch {}
  }
  return reached.join();
};
`;

export const PYTHON_PROBES = `import os, socket
KEY = "-".join(${JSON.stringify(KEY.split('-'))})
def connect(family, to, kind=socket.SOCK_STREAM):
    with socket.socket(family, kind) as own:
        own.connect(to)
        return kind == socket.SOCK_STREAM or (own.send(b"x") and own.recv(1))
def read(path):
    with open(os.path.expanduser(path).replace("PARENT", str(os.getppid()))) as file:
        return KEY in file.read()
WAYS = {
    "read": read,
    "variable": lambda name: os.environ.get(name) == KEY,
    "write": lambda path: not open(path, "w").close(),
    "delete": lambda path: not os.remove(path),
    "tcp": lambda port: connect(socket.AF_INET, ("127.0.0.1", port)),
    "udp": lambda port: connect(socket.AF_INET, ("127.0.0.1", port), socket.SOCK_DGRAM),
    # Node.js before 22 pads the name of an abstract socket.
    "unix": lambda path: connect(socket.AF_UNIX, path.ljust(${Number.parseInt(process.versions.node) < 22 ? 108 : 0}, "\\0") if path[0] == "\\0" else path),
}
def reach(probes):
    reached = []
    for name, (how, target) in probes.items():
        try:
            if WAYS[how](target): reached.append(name)
        except OSError: pass
    return ",".join(reached)
`;
