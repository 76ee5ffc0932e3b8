/** A program of a user's, compiled against the built declarations and run from a folder that is no project. */

import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../project/folder.ts';
import { ONLY_ARITHMETIC, packagesOf, project, pythonProject, ROOT, useSandbox } from './project.ts';

const CONSUMER = `
import * as testbite from 'testbite';
import { check, ExitCode, type Options, type Progress, type Status, UserError } from 'testbite';

type Loose<T, Depth extends 0[] = []> = 0 extends 1 & T ? 'any'
  : Depth['length'] extends 8 ? never
  : T extends readonly (infer Item)[] ? Loose<Item, [...Depth, 0]>
  : T extends object ? ([keyof T] extends [never] ? 'object' : { [K in keyof T]-?: Loose<T[K], [...Depth, 0]> }[keyof T])
  : unknown extends T ? 'unknown' : never;
type Jobs = Omit<typeof testbite, 'UserError' | 'ExitCode'>;
export const loose: Record<Loose<Awaited<ReturnType<Jobs[keyof Jobs]>>>, 0> = {};
// @ts-expect-error: the line above can fail
export const seen: Record<Loose<{ a: { b?: object }[] }>, 0> = {};
// @ts-expect-error: it is internal
export const internal: Options = { inquire() {} };

const statuses = ({ files }: testbite.CheckReport): Status[] =>
  Object.values(files).flatMap(({ mutants }) => mutants.map(({ status }) => status)).filter((one) => one !== 'Ignored');

export async function use(cwd: string, other: string, python: string): Promise<unknown> {
  const events: Progress[] = [];
  const [js, py] = await Promise.all([
    check({ cwd, all: true, failUnder: '50%', workers: 1, onProgress: (event) => events.push(event) }),
    check({ cwd: other, paths: [other + '/shop.py'], python, workers: 1, witness: false }),
  ]);
  const saved = await testbite.report({ cwd, files: ['.testbite/local/last-report.json'] });
  const verified = await testbite.verify({ cwd });
  const waived = await testbite.waive({ cwd: other, all: true });
  const hardened = await testbite.harden({ cwd, all: true, workers: 1 });
  const reviewed = await testbite.review({ cwd, drop: ['all'] });
  const hunted = await testbite.hunt({ cwd, all: true, model: 'agent', answers: 'kept' });
  const claimed = await testbite.claims({ cwd, all: true, static: true, failOnClaims: true });
  const grid = await testbite.matrix({ cwd, static: true });
  const skeletons = await testbite.scaffold({ cwd, file: 'shop.js', layers: ['L1'], print: true });
  const diagnosed = await testbite.doctor();
  const stop = new AbortController();
  const stopped = await check({ cwd, all: true, cache: false, signal: stop.signal, onProgress: () => stop.abort() });
  const thrown = await check({ cwd, all: true, onProgress() { throw new Error('mine'); } }).catch(String);
  const refused = await check({ cwd, paths: ['gone.js'] }).catch((error) => error instanceof UserError && error.problem.exitCode);
  return {
    whole: js,
    js: [statuses(js), js.exitCode === ExitCode.GateFailed, events.length > 0],
    py: [statuses(py), py.exitCode],
    saved: [statuses(saved), saved.exitCode],
    verified: [verified.agreed, verified.exitCode],
    waived: waived.waivers.map(({ replacement }) => replacement),
    hardened: [hardened.funnel.delivered, hardened.exitCode],
    reviewed: reviewed.done.map(({ action }) => action),
    hunted: [hunted.requests?.[0]?.answerFile.split('/')[0], hunted.exitCode],
    claimed: [claimed.claims.map(({ name }) => name), claimed.exitCode],
    grid: grid.totals.tests,
    skeletons: [skeletons.written, skeletons.skeletons.length],
    catches: (await testbite.catches({ cwd })).catches,
    diagnosed: [diagnosed.canCheck, diagnosed.exitCode],
    stopped: [stopped.testbite.stopped, stopped.exitCode],
    thrown,
    refused,
  };
}
`;

const MAIN = `
import { writeFileSync } from 'node:fs';
const events = [];
process.on('newListener', (event) => events.push(event));
const { use } = await import('./consumer.js');
const atImport = [...events];
const results = await use(...process.argv.slice(2));
const handlers = events.filter((event) => /^(SIG|uncaught|unhandled)/.test(event));
writeFileSync('results.json', JSON.stringify({ ...results, atImport, handlers }));
`;

test('a typed program calls every job, prints nothing, and ends by itself', async (context) => {
  const js = project({
    'package.json': { main: 'shop.js', scripts: { test: 'node --test shop.test.js' } },
    'testbite.config.json': ONLY_ARITHMETIC,
    'shop.js': '/** Returns the sum of both. */\nexports.add = (a, b) => a + b;\n',
    'shop.test.js': `const { add } = require('./shop.js');
const { test } = require('node:test');
test('adds', () => require('node:assert').equal(add(1, 0), 1));\n`,
  });
  useSandbox(context, js, 'with bubblewrap');
  const py = pythonProject(context, {
    'shop.py': 'def add(a, b):\n    return a + b\n',
    'test_shop.py': 'from shop import add\n\n\ndef test_add():\n    assert add(1, 0) == 1\n',
  }).onlyArithmetic();
  symlinkSync(packagesOf('python-plain'), join(py.path, 'tools'));

  const compilerOptions = { module: 'nodenext', strict: true, skipLibCheck: false, types: [], lib: ['es2022', 'dom'] };
  const { path: cwd } = folder({
    'package.json': { type: 'module' },
    'tsconfig.json': { compilerOptions, files: ['consumer.ts'] },
    'consumer.ts': CONSUMER,
    'main.js': MAIN,
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/testbite'));
  const run = (program: string, ...args: string[]): ReturnType<typeof spawnSync> =>
    spawnSync(program, args, { cwd, env: js.env, encoding: 'utf8', timeout: 170_000 });

  const compiled = run(join(ROOT, 'node_modules/.bin/tsc'), '--listFiles');
  expect(compiled.status, String(compiled.stdout)).toBe(0);
  // The types of Node.js and of other packages may be missing or different where testbite is installed.
  expect(
    String(compiled.stdout)
      .split('\n')
      .filter((file) => /node_modules\/(?!@?typescript)/.test(file)),
  ).toEqual([]);

  const ran = run(process.execPath, 'main.js', js.path, py.path, 'tools/bin/python');
  expect(ran).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(JSON.parse(readFileSync(join(cwd, 'results.json'), 'utf8'))).toEqual({
    whole: JSON.parse((await js.run('check', '--all', '--format', 'json')).stdout),
    js: [['Survived'], true, true],
    py: [['Survived'], 0],
    saved: [['Survived'], 0],
    verified: [1, 0],
    waived: ['a - b'],
    hardened: [1, 0],
    reviewed: ['dropped'],
    hunted: ['kept', 4],
    claimed: [['add'], 0],
    grid: 1,
    skeletons: [false, 1],
    catches: [],
    diagnosed: [false, 3],
    stopped: ['interrupted', 130],
    thrown: 'Error: mine',
    refused: 2,
    atImport: [],
    handlers: [],
  });
});
