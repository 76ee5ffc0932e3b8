/** What `sandbox.allow` opens under the strict policy, and that it opens no more. */

import { readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { Copy } from '../../src/core/runner.ts';
import { strictSeatbelt } from '../../src/process/strict-sandbox.ts';
import { database } from '../e2e/postgres.ts';
import { linkPackages, needToolchain, packagesOf } from '../e2e/project.ts';
import { type Folder, folder, isolate, repository } from '../project/folder.ts';
import { openProject, pythonPackageOf } from './built.ts';
import { make, open, run, succeeding } from './running.ts';
import { KEY, lastingFolder, serve } from './world.ts';

isolate();

function allowing(allow: (string | number)[], dir = folder()): Folder {
  return dir.write({ 'testbite.config.json': { sandbox: { allow } } });
}

/** What each server says, or `-`. */
async function heard(copy: Copy, servers: object[]): Promise<string[]> {
  const script = `const hear = (to) => require('stream/consumers').text(net.connect(to)).catch(() => '-');
    Promise.all(${JSON.stringify(servers)}.map(hear)).then((said) => console.log(said.join()));`;
  return (await run(copy, ['node', '-e', script])).split(',');
}

test('an allowed port is bridged on both loopbacks, and no other', async (context) => {
  const [allowed, other, app] = [await serve(undefined, 'db'), await serve(), await serve(undefined, 'app')];
  const aside = await serve({ host: '127.0.0.2', port: 0 }, 'aside');
  const copies = await open(allowing([allowed, `localhost:${allowed}`, `127.0.0.2:${aside}`]), context);
  const servers = [
    ...['127.0.0.1', '::1', 'localhost'].map((host) => ({ host, port: allowed })),
    { host: '127.0.0.2', port: aside },
    ...[other, app].map((port) => ({ host: '127.0.0.1', port })),
  ];
  expect(await heard(make(copies.strict), servers)).toEqual(['db', 'db', 'db', 'aside', '-', '-']);
  expect(await heard(make(copies.sealed), servers)).toEqual(['-', '-', '-', '-', '-', '-']);

  const more = make(copies.granting({ ports: [{ host: 'localhost', port: app }], env: { APP: 'here' } }));
  expect(await heard(more, servers)).toEqual(['db', 'db', 'db', 'aside', '-', 'app']);
  const script = 'process.send(process.env.APP, () => process.exit(7))';
  const child = more.launch({ argv: ['node', '-e', script], dir: '.', channel: 'json' });
  expect([await new Promise((resolve) => child.onMessage(resolve)), (await child.ended).code]).toEqual(['here', 7]);
});

test("another machine's port is reached by its name", async (context) => {
  const host = hostname();
  const port = await serve({ host, port: 0 }, 'far').catch(() => context.skip('This needs a host name that resolves.'));
  const copy = make((await open(allowing([`${host}:${port}`]), context)).strict);
  expect(await heard(copy, [{ host, port }])).toEqual(['far']);
});

test('an allowed socket answers, alone or in its folder', async (context) => {
  const [single, whole] = [folder(), lastingFolder()];
  const sockets = [join(single.path, 'a'), join(whole.path, 'b'), join(single.path, 'c')].map((path) => ({ path }));
  for (const socket of sockets) await serve(socket);
  const copies = await open(allowing([sockets[0]!.path, whole.path]), context);
  expect(await heard(make(copies.strict), sockets)).toEqual(['hello', 'hello', '-']);
  expect(await heard(make(copies.sealed), sockets)).toEqual(['-', '-', '-']);
});

test('allowed files are kept, and written only where that is safe', async (context) => {
  const home = lastingFolder().write({ notes: 'x', '.pgpass': 'x', 'data/rows': 'x', 'data/.env': 'x' });
  vi.stubEnv('HOME', home.path);
  const dir = repository({ '.env.test': 'MODE=x', '.env': 'x', '.secrets/a': 'x', '.secrets/b': 'x' });
  allowing(['~', '..', '~/data', '~/.pgpass', '.env.test', '.secrets/a', '.git'], dir);
  const copy = make((await open(dir, context)).strict);
  const possible = {
    kept: 'grep x .env.test .secrets/a',
    loaded: 'node --env-file=.env.test -p process.env.MODE | grep x',
    history: 'git show HEAD',
    login: 'grep x "$PGPASSFILE"',
    folder: `touch ${home.path}/data/new`,
  };
  const closed = {
    others: 'grep x .env .secrets/b',
    home: `grep x ${home.path}/notes`,
    within: `grep x ${home.path}/data/.env`,
    ...Object.fromEntries(
      [`${dir.path}/.env.test`, `${dir.path}/.git/config`, `${home.path}/.pgpass`].map((file) => [
        file,
        `echo >> ${file}`,
      ]),
    ),
  };
  expect(await succeeding(copy, { ...possible, ...closed })).toEqual(Object.keys(possible));
  expect(readdirSync(join(home.path, 'data'))).toContain('new');
});

test("allowed variables are passed, and a provider's key only by its whole name", async () => {
  const set = {
    APP_URL: 'x',
    APP_OPENAI_KEY: 'x',
    APP_ALIAS: `Bearer ${KEY}`,
    ANTHROPIC_API_KEY: KEY,
    GEMINI_API_KEY: 'x',
    APART: 'x',
  };
  for (const [name, value] of Object.entries(set)) vi.stubEnv(name, value);
  const copies = await open(allowing(['$APP_*', 'AN*', 'GEMINI_API_KEY']));
  const attempts = Object.fromEntries(Object.keys(set).map((name) => [name, `printenv ${name}`]));
  expect(await succeeding(make(copies.strict), attempts)).toEqual(['APP_URL', 'GEMINI_API_KEY']);
  expect(await succeeding(make(copies.sealed), attempts)).toEqual([]);
});

const QUERIES = {
  node: `const client = new (require('pg').Client)(process.env.DATABASE_URL);
    client.connect().then(() => client.query('select n from t')).then(({ rows }) => rows[0].n, () => 'down')
      .then(console.log).finally(() => client.end());`,
  python: `import os, psycopg
try: print(psycopg.connect(os.environ["DATABASE_URL"]).execute("select n from t").fetchone()[0])
except psycopg.OperationalError: print("down")`,
};

test.for(['node', 'python'] as const)(
  '%s reaches PostgreSQL only when its port is allowed',
  async (program, context) => {
    needToolchain(context, 'python-9');
    const { url } = await database(context, 'create table t as select 42 as n');
    const { port } = new URL(url);
    vi.stubEnv('DATABASE_URL', url);
    const ask = async (allow: string[]): Promise<string[]> => {
      const dir = allowing(allow, folder({ 'm.py': '' }));
      linkPackages(packagesOf('postgres'), join(dir.path, 'node_modules'));
      const found =
        program === 'python'
          ? await pythonPackageOf(await openProject(dir.path), 'm.py', packagesOf('python-9'))
          : undefined;
      const copy = make((await open(dir, context)).strict);
      const said = await run(copy, [program, found ? '-c' : '-e', QUERIES[program]], { python: found?.interpreter });
      return [said, ...copy.readJournal().withheld!('AssertionError')];
    };
    expect(await ask(['DATABASE_URL', port])).toEqual(['42']);
    expect(await ask(['DATABASE_URL'])).toEqual([
      'down',
      `a connection to localhost:${port}, which needs "localhost:${port}" in "sandbox.allow"`,
    ]);
  },
);

test('the profile for macOS opens the same ports and sockets', () => {
  const ports = [{ host: 'localhost', port: 5432 }];
  const profile = strictSeatbelt.wrap([], [{ kind: 'shown', path: '/s', isOpened: true }], { ports, dir: '' }).at(-1)!;
  expect(profile.split('\n').filter((rule) => rule.includes('network-outbound'))).toEqual([
    '(allow network-outbound (remote tcp "localhost:5432"))',
    '(allow file-read-data network-outbound (subpath (param "PATH0")))',
  ]);
});
