/** Which packages' tests judge a file, and what is built for them. */

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Verdict } from '../../src/core/mutant.ts';
import type { TestChoice } from '../../src/core/result.ts';
import { merge } from '../../src/jobs/legs.ts';
import { Parts } from '../../src/jobs/parts.ts';
import { chooseTests } from '../../src/jobs/testing.ts';
import { openProject } from '../../src/project/project.ts';
import { refuseUnmatchedPackages } from '../../src/project/workspace/config-keys.ts';
import { type Folder, isolate, refusal, repository } from '../project/folder.ts';

isolate();

type Files = Record<string, string | object>;

const pkg = (name: string, script?: string, more: object = {}) => ({ name, scripts: { test: script }, ...more });
const uses = (...names: string[]) => ({ dependencies: Object.fromEntries(names.map((name) => [name, 'workspace:*'])) });

function shop(rootScript: string | undefined, files: Files = {}): Folder {
  return repository().write({
    'package.json': pkg('root', rootScript, { workspaces: ['p/*'] }),
    'p/lib/package.json': pkg('lib', 'node lib.js'),
    'p/mid/package.json': pkg('mid', undefined, uses('lib')),
    'p/app/package.json': pkg('app', 'node app.js', uses('mid')),
    'p/other/package.json': pkg('other', 'node other.js'),
    ...files,
  });
}

async function suitesFor(place: Folder, file: string, flags: TestChoice = {}) {
  const project = await openProject(place.path);
  return (await new Parts(project, chooseTests(project, flags)).of(file)).flatMap((tests) => tests.suites());
}

async function lineup(place: Folder, file = 'p/lib/a.js', flags?: TestChoice): Promise<string[]> {
  return (await suitesFor(place, file, flags)).map(({ dir, command }) => `${dir}: ${command}`);
}

const LIB_THEN_APP = ['p/lib: node lib.js', 'p/app: node app.js'];

describe('the root of a workspace', () => {
  test.each([
    'turbo run test',
    'npx turbo test --filter=./p/*',
    'nx run-many -t lint test',
    'nx affected --target=test',
    'pnpm -r test',
    'pnpm -r build && pnpm run --recursive test',
    'pnpm --filter "./p/**" test',
    'npm test --workspaces --if-present',
    'npm run test -w p/lib && npm run test -w p/app',
    'yarn workspaces foreach -A run test',
    'yarn workspaces run test',
    'lerna run test --stream',
    'cd p/lib && npm test',
    'eslint .',
    undefined,
  ])('gives way to the packages with the script %j', async (script) => {
    expect(await lineup(shop(script))).toEqual(LIB_THEN_APP);
  });

  test('hands on the script that it names, its variables and what comes first', async () => {
    const lib = { name: 'lib', scripts: { test: 'node watch.js', 'test:ci': 'node ci.js' } };
    const root = shop('node gen.js && TZ=UTC turbo run test:ci', { 'p/lib/package.json': lib });
    expect(await lineup(root)).toEqual(['p/lib: node gen.js && node ci.js', 'p/app: node gen.js && node app.js']);
    expect((await suitesFor(root, 'p/lib/a.js'))[0]?.staging?.tests[0]?.env).toEqual({ TZ: 'UTC' });
    expect(await lineup(root.at('p/lib'))).toEqual(['p/lib: node watch.js', 'p/app: node app.js']);
  });

  test('comes first when it runs tests itself, and from a package only where it has to', async () => {
    const root = shop('uvu -r tsx && pnpm -r test');
    expect(await lineup(root)).toEqual([': uvu -r tsx', ...LIB_THEN_APP]);
    expect(await lineup(root.at('p/other'), 'p/other/a.js')).toEqual(['p/other: node other.js']);
    root.write({ 'test/all.js': '' });
    expect(await lineup(root.at('p/other'), 'p/other/a.js')).toEqual(['p/other: node other.js', ': uvu -r tsx']);
  });

  test('keeps its script when no package has tests of its own', async () => {
    const files = { 'package.json': pkg('root', 'turbo run test', { workspaces: ['p/*'] }), 'p/lib/package.json': {} };
    expect(await lineup(repository().write(files))).toEqual([': turbo run test']);
  });
});

describe('the packages', () => {
  test.each([
    ['pnpm-workspace.yaml', '# all\npackages:\n  - \'p/*\' # ours\n  - "!p/other"\nonlyBuiltDependencies:\n  - x/*\n'],
    ['pnpm-workspace.yaml', 'packages: [ "p/{lib,mid}", ./p/app/ ]'],
    ['pnpm-workspace.yaml', 'packages:\r\n- "**"\r\n'],
    ['lerna.json', { packages: ['p/**'] }],
    ['package.json', { workspaces: { packages: ['p/*'] } }],
  ])('are read from %s: %j', async (file, content) => {
    expect(await lineup(shop(undefined, { 'package.json': {}, [file]: content }))).toEqual(LIB_THEN_APP);
  });

  test.each([
    ['p/other/src/a.ts', "import { a } from 'lib/deep';"],
    ['p/other/test/a.js', 'require("../../lib/src/a.js");'],
    ['p/other/tsconfig.json', { compilerOptions: { paths: { '~lib/*': ['../lib/src/*'] } } }],
    ['p/other/jest.config.js', "module.exports = { moduleNameMapper: { x: '<rootDir>/../lib' } };"],
    ['p/other/package.json', pkg('other', 'node other.js', { devDependencies: { alias: 'file:../lib' } })],
  ])('may use one another through %s: %j', async (file, content) => {
    expect(await lineup(shop(undefined, { [file]: content }))).toContain('p/other: node other.js');
  });

  test('may depend on each other in a ring', async () => {
    const root = shop(undefined, { 'p/lib/package.json': pkg('lib', 'node lib.js', uses('app')) });
    expect(await lineup(root, 'p/app/a.js')).toEqual(LIB_THEN_APP.toReversed());
  });

  test('have no suite when nothing tests them', async () => {
    expect(await lineup(shop(undefined, { 'p/app/package.json': pkg('app') }), 'p/mid/a.js')).toEqual([]);
  });

  test('take a command from the config, unless a flag names one', async () => {
    const root = shop(undefined, { 'testbite.config.json': { packages: { mid: { testCommand: 'make test' } } } });
    expect(await lineup(root)).toEqual(['p/lib: node lib.js', 'p/mid: make test', 'p/app: node app.js']);
    expect(await lineup(root, 'p/lib/a.js', { testCommand: 'make all' })).toEqual([': make all']);
  });

  test('are left out when their command is false', async () => {
    const root = shop(undefined, { 'testbite.config.json': { packages: { app: { testCommand: false } } } });
    expect(await lineup(root)).toEqual(['p/lib: node lib.js']);
  });

  test('are left out when --tests names none of theirs', async () => {
    expect(await lineup(shop(undefined), 'p/lib/a.js', { tests: ['p/app'] })).toEqual(['p/app: node app.js .']);
    const { cause } = await refusal(() => lineup(shop(undefined), 'p/lib/a.js', { tests: ['p/other'] }));
    expect(cause).toContain('--tests names no JavaScript tests in p/lib');
  });

  test('must exist to be named in the config', async () => {
    const root = shop(undefined, { 'testbite.config.json': { packages: { 'p/*': {}, 'p/lob': {} } } });
    expect(await refusal(async () => refuseUnmatchedPackages(await openProject(root.path)))).toEqual({
      cause: expect.stringMatching(/^"p\/lob" under "packages" in .* matches no package\.$/),
      remedy: expect.stringContaining('p/app, p/lib'),
    });
  });
});

describe.each(['a.js', 'a.py'])('a test command for %s', (name) => {
  const files = { 'testbite.config.json': { testCommand: 'make test' }, 'src/x/a.txt': '', 'p/lib/src/a.txt': '' };
  const from = async (root: Folder, folder: string, flags: TestChoice = {}): Promise<string[]> => {
    const project = await openProject(join(root.path, folder));
    const lineUp = await new Parts(project, chooseTests(project, flags)).of(join(folder, name));
    return lineUp.flatMap((tests) => tests.suites()).map(({ dir, command }) => `${dir}: ${command}`);
  };

  test.each<Files>([{}, { 'package.json': pkg('a') }])("runs in the config's folder, beside %j", async (manifest) => {
    const root = repository().write({ ...files, ...manifest });
    expect(await from(root, 'src/x')).toEqual([': make test']);
    expect(await from(root, 'src/x', { tests: ['.'] })).toEqual([': make test src/x']);
    // As `verify` has it from a report.
    expect(await from(root, 'src/x', { testCommand: 'make test' })).toEqual([': make test']);
  });

  test('runs in the package below the config where testbite was started', async () => {
    const root = shop(undefined, files);
    expect(await from(root, 'src/x')).toEqual([': make test']);
    expect(await from(root, 'p/lib')).toEqual(['p/lib: make test']);
    expect(await from(root, 'p/lib/src')).toEqual(['p/lib: make test']);
  });

  test('runs in the current folder when a flag gives it', async () => {
    expect(await from(shop(undefined, files), 'src/x', { testCommand: 'make all' })).toEqual(['src/x: make all']);
  });
});

describe('builds', () => {
  const BUILT = { main: 'dist/index.js', scripts: { prebuild: 'rimraf dist', build: 'eslint . && tsup' } };
  const buildsIn = async (root: Folder, file = 'p/app/a.js') =>
    ((await suitesFor(root, file))[0]?.staging?.steps ?? []).map(({ dir, shown }) => `${dir}: ${shown}`);

  test('come in the order of their dependencies, without their checks', async () => {
    const root = shop(undefined, {
      'p/lib/package.json': { name: 'lib', ...BUILT },
      'p/mid/package.json': { name: 'mid', exports: { '.': { import: './lib/a.mjs' } }, ...uses('lib') },
      'p/mid/tsconfig.json': { compilerOptions: { outDir: 'lib' } },
    });
    expect(await buildsIn(root)).toEqual(['p/lib: rimraf dist', 'p/lib: tsup', 'p/mid: tsc -b tsconfig.json']);
  });

  test.each([
    [{ main: 'src/index.js' }, {}],
    [{ exports: './index.ts' }, {}],
    [{ main: 'index.js' }, { 'p/lib/index.js': 'exports.a = 1;' }],
    [{}, { 'testbite.config.json': { packages: { lib: { buildCommand: false } } } }],
  ])('are not made for %j with %j', async (entries, files) => {
    const lib = { name: 'lib', ...BUILT, ...('exports' in entries && { main: undefined }), ...entries };
    expect(await buildsIn(shop(undefined, { 'p/lib/package.json': lib, ...files }))).toEqual([]);
  });

  test("include a package's own when its tests import the output", async () => {
    const root = shop(undefined, {
      'p/lib/package.json': { ...BUILT, name: 'lib', scripts: { build: 'tsup', test: 'ava' } },
    });
    expect(await buildsIn(root, 'p/lib/a.js')).toEqual([]);
    expect(await buildsIn(root.write({ 'p/lib/test/a.js': "import '../dist/a.js';" }), 'p/lib/a.js')).toEqual([
      'p/lib: tsup',
    ]);
  });
});

test.each([
  ['cd a && jest --coverage -i', 'cd a && jest --coverage=false -i'],
  ['vitest run --coverage $ARGS | tee log', 'vitest run --coverage.enabled=false $ARGS | tee log'],
  ['CI=1 react-scripts test --coverage', 'CI=1 react-scripts test --coverage=false'],
  ['doppler run -- jest', 'doppler run -- jest --coverage=false'],
])('turns coverage off in %j, which a shell has to run', async (script, command) => {
  expect(await lineup(repository().write({ 'package.json': pkg('a', script) }), 'a.js')).toEqual([`: ${command}`]);
});

test('a suite that could not tell keeps a mutant from surviving, but not from being killed', () => {
  const pending: Verdict = { status: 'Pending', reason: 'why' };
  const survived: Verdict = { status: 'Survived', judgedBy: 'a' };
  const ascending: Verdict[] = [
    { status: 'NoCoverage', judgedBy: 'a' },
    survived,
    pending,
    { status: 'Timeout', judgedBy: 'a', reason: '' },
  ];
  for (const [at, verdict] of ascending.entries()) {
    for (const weaker of ascending.slice(0, at))
      expect([merge(verdict, weaker), merge(weaker, verdict)]).toEqual([verdict, verdict]);
  }
});
