/** A failure for want of something that the strict policy withholds is told from a real one. */

import { expect, test, vi } from 'vitest';
import { refuseUnconfined } from '../../src/copy/strict/refusal.ts';
import type { Copy } from '../../src/core/runner.ts';
import { diagnoseSandbox } from '../../src/process/diagnosis.ts';
import { needToolchain, packagesOf } from '../e2e/project.ts';
import { folder, isolate } from '../project/folder.ts';
import { openProject, pythonPackageOf } from './built.ts';
import { make, open, run } from './running.ts';
import { serve } from './world.ts';

isolate();

/** Without the remedies. */
function withheld(copy: Copy, failure: string | undefined): string[] {
  return copy.readJournal().withheld!(failure).map((words) => words.replace(/, (?:which|and) .*/, ''));
}

test('a refusal counts only in a run that is not green, and not for a mutant of tests that do without', async (context) => {
  const port = await serve();
  const copy = make((await open(folder(), context)).strict);
  const connect = async (text: string, isMutated: boolean, failure?: string): Promise<string[]> => {
    copy.lay(new Map([['a.test.js', text], ...(isMutated ? [['a.js', 'mutant'] as const] : [])]));
    copy.setMutated(isMutated);
    await run(copy, ['node', '-e', `fetch('http://127.0.0.1:${port}').catch(() => {})`]);
    return withheld(copy, failure);
  };
  const refused = [`a connection to localhost:${port}`];
  expect(await connect('one', true, 'AssertionError')).toEqual(refused);
  expect(await connect('one', false)).toEqual([]);
  expect(await connect('one', true, 'AssertionError')).toEqual([]);
  expect(await connect('another', true, 'AssertionError')).toEqual(refused);
  expect(await connect('one', false, 'AssertionError')).toEqual(refused);
});

test('a server of its own that has closed is no doing of the policy', async (context) => {
  const copy = make((await open(folder(), context)).strict);
  const script = `const server = net.createServer().listen(0, () => {
    const { port } = server.address();
    server.close(() => net.connect(port).on('error', ({ code }) => console.log(code)));
  });`;
  expect([await run(copy, ['node', '-e', script]), withheld(copy, 'ECONNREFUSED')]).toEqual(['ECONNREFUSED', []]);
});

const LOADERS = {
  '.env': 'export DATABASE_URL=x\nUNUSED=x',
  'node_modules/dotenv/index.js': "require('fs').existsSync('.env'); process.env.UNUSED; process.env.COLOUR_KEY",
  'node_modules/client/index.js': 'process.env.COLOUR; process.env.SERVICE_TOKEN; require("fs").existsSync(".npmrc")',
  '.npmrc': '',
  'idle.js': "require('dotenv')",
  'needy.js':
    "require('dotenv'); require('client'); process.env.DATABASE_URL; require('dns').lookup('db.test', () => {})",
  'needy.py': `import os, pathlib, socket
pathlib.Path(".env").exists(), os.getenv("DATABASE_URL"), "COLOUR" in os.environ
socket.getaddrinfo("db.test", 5432)`,
};

test('names the variables and hosts that code asks for, but not what a loader only tries', async (context) => {
  needToolchain(context, 'python-plain');
  for (const name of ['COLOUR', 'COLOUR_KEY', 'SERVICE_TOKEN']) vi.stubEnv(name, 'x');
  const dir = folder(LOADERS);
  const python = (await pythonPackageOf(await openProject(dir.path), 'needy.py', packagesOf('python-plain')))
    .interpreter;
  const copy = make((await open(dir, context)).strict);
  const wanted = async (...argv: string[]): Promise<string[]> => (
    await run(copy, argv, { python }),
    withheld(copy, 'failed')
  );
  const fromFile = 'a read of the variable DATABASE_URL from .env';
  expect(await wanted('node', 'idle.js')).toEqual([]);
  expect(await wanted('node', 'needy.js')).toEqual([
    'a read of the variable SERVICE_TOKEN',
    fromFile,
    'a lookup of db.test',
  ]);
  expect(await wanted('python', 'needy.py')).toEqual([
    'a read of .env',
    fromFile,
    'a read of the variable COLOUR',
    'a connection to db.test:5432',
  ]);
});

test('reads what other programs say that they lacked', async (context) => {
  const port = await serve();
  vi.stubEnv('SERVICE_TOKEN', 'x');
  const copy = make((await open(folder({ '.npmrc': '' }), context)).strict);
  const said = await run(copy, ['env', 'LC_ALL=C', 'cat', '.npmrc', 'absent']);
  expect(withheld(copy, said)).toEqual(['a read of .npmrc']);
  expect(withheld(copy, `psql: connection to server at "localhost" (::1), port ${port} failed`)).toEqual([
    `a connection to localhost:${port}`,
  ]);
  expect(withheld(copy, '1 validation error\nservice_token\n  Field required')).toEqual([
    'a read of the variable SERVICE_TOKEN',
  ]);
  expect(withheld(copy, 'expected service_token to be 1')).toEqual([]);
});

test('with no sandbox, model-written tests are refused', async (context) => {
  expect(refuseUnconfined(await open(folder(), context))).toBeUndefined();
  vi.stubEnv('TESTBITE_SANDBOX', 'off');
  const copies = await open(folder());
  const problem = expect.objectContaining({
    exitCode: 3,
    remedy: expect.stringMatching(/TESTBITE_SANDBOX.*--no-sandbox/s),
  });
  expect(() => refuseUnconfined(copies)).toThrow(expect.objectContaining({ problem }));
});

test.for([
  [{ hasBubblewrap: false }, 'apt-get install bubblewrap'],
  [{ isContainer: true }, '--security-opt seccomp=unconfined'],
  [{ restrictsNamespaces: true }, 'apparmor_restrict_unprivileged_userns=0'],
  [{ isMac: true, hasBubblewrap: false }, 'macOS'],
  [{}, 'max_user_namespaces'],
] as const)('the remedy fits a machine with %o', ([traits, remedy]) => {
  const usual = {
    isTurnedOff: false,
    isMac: false,
    hasBubblewrap: true,
    isContainer: false,
    restrictsNamespaces: false,
  };
  expect(diagnoseSandbox(false, { ...usual, ...traits }).remedy).toContain(remedy);
});
