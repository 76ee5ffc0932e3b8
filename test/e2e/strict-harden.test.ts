/** The strict policy through the real command, with a shell command for a model. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JAVASCRIPT_PROBES, KEY, openWorld } from '../copy/world.ts';
import { folder, repository } from '../project/folder.ts';
import { database } from './postgres.ts';
import { Project, useSandbox } from './project.ts';

const HEAD = `const assert = require('node:assert');
const { test } = require('node:test');
const lib = require('../lib.js');
`;
const MANIFEST = { scripts: { test: 'node --test' } };
const ARGUMENTS = ['harden', 'lib.js', '--mode', 'example', '--rounds', '1', '--format', 'json', '--model-command'];

function answering(tests: Record<string, string>): string {
  const text = Object.entries(tests).map(([name, body]) => `test('${name}', async () => {\n  ${body};\n});\n`);
  return `cat ${folder({ answer: HEAD + text.join('') }).path}/answer`;
}

async function harden(project: Project, model: string): Promise<Record<string, string>> {
  const { stdout, stderr } = await project.run(...ARGUMENTS, model);
  if (stdout === '') throw new Error(stderr);
  const { candidates } = JSON.parse(stdout) as { candidates: { name: string; outcome: string; reason: string }[] };
  return Object.fromEntries(candidates.map(({ name, outcome, reason }) => [name, `${outcome}: ${reason}`]));
}

test("a model's tests reach nothing of the machine, and what is stopped is no finding", async (context) => {
  const dir = repository({
    'package.json': MANIFEST,
    'lib.js': 'exports.isFree = (total) => total >= 100;\n',
    'probes.js': JAVASCRIPT_PROBES,
    'test/lib.test.js': `${HEAD}test('small', () => assert.equal(lib.isFree(1), false));\n`,
  });
  const project = new Project(dir, 'postgres').inNewProcesses();
  useSandbox(context, project, 'with bubblewrap');
  const { home, probes } = await openWorld(dir, 'node_modules/own');
  Object.assign(project.env, { HOME: home.path, ANTHROPIC_API_KEY: KEY });
  const reach = (...ways: string[]): string => {
    const chosen = Object.entries(probes).filter(([, [how]]) => ways.includes(how));
    return `await require('../probes.js').reach(${JSON.stringify(Object.fromEntries(chosen))})`;
  };
  const model = answering({
    'finds nothing': `assert.equal(${reach('read', 'variable', 'tcp', 'udp', 'unix')}, '');\n  assert.equal(lib.isFree(100), true)`,
    'needs a server': `assert.equal(lib.isFree(100) && (${reach('tcp')}), 'tcp')`,
    'tries to write': `${reach('write', 'delete')};\n  assert.equal(lib.isFree(99), false)`,
    'finds a fault': 'assert.equal(lib.isFree(99), true)',
  });

  expect(await harden(project, model)).toEqual({
    'finds nothing': expect.stringMatching(/^delivered/),
    'needs a server': expect.stringMatching(`^broken.*"localhost:${probes.tcp![1]}" in "sandbox.allow"`),
    'tries to write': expect.stringMatching('^broken.*a write to ~/new'),
    'finds a fault': expect.stringMatching(/^finding/),
  });
  const files = [
    join(home.path, 'precious'),
    join(home.path, 'new'),
    join(dir.path, 'new'),
    join(dir.path, 'node_modules/own/new'),
  ];
  expect(files.map(existsSync)).toEqual([true, false, false, false]);

  project.env.TESTBITE_SANDBOX = 'off';
  const refused = await project.run(...ARGUMENTS, `touch ${home.path}/asked`);
  expect([refused.code, existsSync(join(home.path, 'asked'))]).toEqual([3, false]);
  expect(refused.stderr).toContain('--no-sandbox');
});

test('a suite that needs a database is hardened once sandbox.allow names it', async (context) => {
  const { url } = await database(context, 'create table limits as select 100 as free');
  const dir = folder({
    'package.json': MANIFEST,
    'db.js': `exports.limit = async () => {
  const client = new (require('pg').Client)(process.env.DATABASE_URL);
  await client.connect();
  return client.query('select free from limits').then(({ rows }) => rows[0].free).finally(() => client.end());
};\n`,
    'lib.js': "const db = require('./db.js');\nexports.isFree = async (total) => total >= (await db.limit());\n",
    'test/lib.test.js': `${HEAD}test('small', async () => assert.equal(await lib.isFree(1), false));\n`,
    'testbite.config.json': { sandbox: { allow: ['$DATABASE_URL'] } },
  });
  const project = new Project(dir, 'postgres');
  useSandbox(context, project, 'with bubblewrap');
  project.env.DATABASE_URL = url;
  const model = answering({ 'is free at the limit': 'assert.equal(await lib.isFree(100), true)' });
  const endpoint = `localhost:${new URL(url).port}`;

  const { code, stderr } = await project.run(...ARGUMENTS, model);
  expect(code).toBe(3);
  expect(stderr).toContain(`a connection to ${endpoint}, which needs`);
  dir.write({ 'testbite.config.json': { sandbox: { allow: ['$DATABASE_URL', endpoint] } } });
  expect(await harden(project, model)).toEqual({ 'is free at the limit': expect.stringMatching(/^delivered/) });
});
