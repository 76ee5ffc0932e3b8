import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { parsePercent } from '../../src/core/percent.ts';
import type { Config } from '../../src/core/project.ts';
import { settingsOf } from '../../src/project/config.ts';
import { configSchema } from '../../src/project/config-schema.ts';
import { openProject } from '../../src/project/project.ts';
import { folder, isolate, refusal, repository } from './folder.ts';

isolate();

async function configOf(content: string | object): Promise<Config> {
  return (await openProject(folder({ 'testbite.config.json': content }).path)).config;
}

async function messageFor(content: string | object): Promise<string> {
  const { cause, remedy } = await refusal(() => configOf(content));
  return `${cause} ${remedy}`.replace(/\/\S*testbite\.config\.json/, 'FILE');
}

test('has defaults when there is no file', async () => {
  const { path } = folder();
  expect((await openProject(path)).config).toEqual({
    dir: path,
    include: [],
    exclude: [],
    generators: [],
    ignore: { operators: [], callees: [] },
    isolated: false,
    packages: [],
    sandbox: { files: [], ports: [], variables: [] },
  });
});

test('reads every key', async () => {
  const plain = {
    include: ['src/**'],
    exclude: ['src/old/**'],
    generators: 'test/arbitraries.ts',
    ignore: { operators: ['Regex'], callees: ['track'] },
    base: 'develop',
    runner: 'vitest',
    testCommand: 'vitest run',
    workers: 2,
    isolated: true,
  };
  const allow = ['~', '~/.cache', 'out', '~odd', '/var/data'];
  const config = await configOf({
    ...plain,
    $schema: 'x',
    version: 1,
    failUnder: '90%',
    minCoverage: 0.8,
    sandbox: { allow },
  });
  const { dir } = config;
  expect(config).toEqual({
    ...plain,
    dir,
    failUnder: 90,
    generators: [join(dir, 'test/arbitraries.ts')],
    minCoverage: 80,
    packages: [],
    sandbox: {
      ports: [],
      variables: [],
      files: [homedir(), join(homedir(), '.cache'), join(dir, 'out'), join(dir, '~odd'), '/var/data'],
    },
  });
});

test.each([
  [
    { dir: 'packages/app', name: '@shop/app' },
    { failUnder: 50, minCoverage: 70, testCommand: 'make test' },
  ],
  [
    { dir: 'packages/lib', name: '@shop/lib' },
    { failUnder: 80, minCoverage: 70, runner: 'jest' },
  ],
  [{ dir: 'packages/app/plugin' }, { failUnder: 50, testCommand: 'make test' }],
  [{ dir: '' }, { isolated: true }],
  [{ dir: 'tools', name: 'tools' }, {}],
])('gives the package %j what the entries that match it say, later ones first', async (pkg, expected) => {
  const config = await configOf({
    packages: {
      '.': { isolated: true },
      'packages/*': { failUnder: 80, runner: 'jest' },
      '@shop/*': { minCoverage: '70%' },
      './packages/app/': { failUnder: 0.5, testCommand: 'make test' },
    },
  });
  expect({ ...settingsOf(config, pkg), isUntested: undefined }).toEqual(expected);
});

test('takes the nearest file, and none from above the root', async () => {
  const repo = repository({
    'testbite.config.json': { workers: 1 },
    'a/testbite.config.json': {},
    'a/src/x': '',
    'b/x': '',
  });
  expect((await openProject(repo.at('a/src').path)).config).toMatchObject({
    dir: repo.at('a').path,
    workers: undefined,
  });
  expect((await openProject(repo.at('b').path)).config).toMatchObject({ dir: repo.path, workers: 1 });
  repo.at('b').git('init');
  expect((await openProject(repo.at('b').path)).config.workers).toBeUndefined();
});

test('accepts a byte-order mark and CRLF', async () => {
  expect((await configOf('\uFEFF{\r\n  "workers": 3\r\n}\r\n')).workers).toBe(3);
});

test.each([
  [{ exlude: [] }, 'FILE has an unknown key, "exlude". Did you mean "exclude"?'],
  [{ 'fail-under': 90 }, 'Did you mean "failUnder"?'],
  [{ ignore: { callee: [] } }, 'key, "ignore.callee". Did you mean "callees" inside "ignore"?'],
  [{ allow: [] }, 'key, "allow". Did you mean "allow" inside "sandbox"?'],
  [{ packages: { 'a.b': { failunder: 90 } } }, 'Did you mean "failUnder" inside "packages.a.b"?'],
  [{ packages: { a: { isolated: 1 } } }, '"packages.a.isolated" in'],
  [{ packages: { a: { failUnder: 1 } } }, '"packages.a.failUnder" in'],
  [{ packages: { a: 90 } }, 'must be an object'],
  [{ zzz: 1 }, 'The keys are: $schema, version, include'],
  ['{ "__proto__": {} }', 'unknown key, "__proto__"'],
  [{ version: 2, future: true }, 'FILE has version 2, and this testbite reads version 1. Upgrade testbite.'],
  [{ version: '1' }, '"version" in FILE must be the number 1, but found "1". Correct or remove it.'],
  [{ workers: 0 }, '"workers" in FILE must be a whole number, 1 or more, but found 0. For example: "workers": 4'],
  [{ workers: 1.5 }, 'must be a whole number, 1 or more, but found 1.5.'],
  [
    { include: 'src' },
    '"include" in FILE must be a list of globs, but found "src". For example: "include": ["src/**"]',
  ],
  [{ include: ['!a'] }, 'Each entry of "include" in FILE must be a glob that is relative to this file and does not'],
  [
    { ignore: { callees: [3] } },
    'Each entry of "ignore.callees" in FILE must be a string that is not empty, but found 3.',
  ],
  [{ base: '' }, '"base" in FILE must be a string that is not empty'],
  [{ sandbox: null }, '"sandbox" in FILE must be an object, but found null.'],
  [{ failUnder: true }, '"failUnder" in FILE must be a percentage, but found true.'],
  [{ minCoverage: 1 }, '"minCoverage" in FILE is 1, which could mean 1% or 100%. Write 100% or 1%.'],
  ['{\n  "workers": 2,\n}', 'at line 3, column 1. Fix its syntax.'],
  ['', 'FILE is not valid JSON'],
  ['[]', 'FILE does not hold a JSON object.'],
])('refuses %j', async (content, message) => {
  expect(await messageFor(content)).toContain(message);
});

test('refuses a config that is a folder', async () => {
  const { path } = folder({ 'testbite.config.json/x': '' });
  expect((await refusal(() => openProject(path))).cause).toContain('cannot be read');
});

test.each([
  [90, 90],
  ['90', 90],
  ['90%', 90],
  [0.9, 90],
  ['.57', 57],
  ['1%', 1],
  ['0.5%', 0.5],
  [0, 0],
  [100, 100],
  [1.5, 1.5],
])('reads the percentage %j as %d', (value, percent) => {
  expect(parsePercent(value, '--fail-under')).toBe(percent);
});

test.each([1, '1', '1.0', 101, '100.1%', -5, '', 'most', '9 0', '0x10', Number.NaN])(
  'refuses the percentage %j',
  async (value) => {
    expect((await refusal(() => parsePercent(value, '--fail-under'))).cause).toMatch(/^--fail-under /);
  },
);

test('publishes the schema that it checks against', async () => {
  const schema = z.toJSONSchema(configSchema, { target: 'draft-7' });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../schema/config.schema.json');
});
