import { execSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import type { ScriptStep, TestScript } from '../../src/core/project.ts';
import { openProject } from '../../src/project/project.ts';
import { readTestScript } from '../../src/project/test-script.ts';
import { folder, isolate, refusal, repository, type Folder } from './folder.ts';

isolate();

type Scripts = Record<string, string>;

async function readAt(place: Folder, command?: string): Promise<TestScript | undefined> {
  return readTestScript(await openProject(place.path), command);
}

function read(scripts: Scripts, files: Record<string, string | object> = {}): Promise<TestScript | undefined> {
  return readAt(folder({ 'package.json': { scripts }, ...files }));
}

/** The commands in order, with `before: ` in front of those that are no tests. */
async function plan(scripts: Scripts, files?: Record<string, string | object>): Promise<string[]> {
  const { before = [], tests = [] } = (await read(scripts, files)) ?? {};
  return [...before.map(({ command }) => `before: ${command}`), ...tests.map(({ command }) => command)];
}

async function step(script: string, others: Scripts = {}): Promise<ScriptStep | undefined> {
  return (await read({ test: script, ...others }))?.tests[0];
}

describe('finding the script', () => {
  test.each([
    {},
    { test: 'echo "Error: no test specified" && exit 1' },
    { test: '' },
    { test: 'eslint . && tsc' },
    { test: 3 },
  ])('passes over %j for the package above', async (scripts) => {
    const repo = repository({ 'package.json': '\uFEFF{"scripts":{"test":"vitest"}}', 'a/package.json': { scripts } });
    expect(await readAt(repo.at('a'))).toEqual({
      dir: repo.path,
      before: [],
      tests: [{ command: 'vitest', argv: ['vitest'], env: {} }],
    });
  });

  test('finds none without a package.json', async () => {
    expect(await readAt(folder())).toBeUndefined();
  });

  test('refuses broken JSON', async () => {
    expect((await refusal(() => readAt(folder({ 'package.json': '{' })))).cause).toContain(
      'package.json is not valid JSON',
    );
  });

  test.each([
    ['A=1 npx vitest run "a b"', { argv: ['vitest', 'run', 'a b'], env: { A: '1' } }],
    ['npm test', { argv: ['npm', 'test'], env: {} }],
    ['eslint . && vitest', { env: {} }],
    ['c8 mocha', { env: {} }],
  ])('leaves the test command %j untouched', async (command, rest) => {
    const cwd = folder({ 'package.json': { scripts: { test: 'jest' } }, 'src/a.ts': '' }).at('src');
    expect(await readAt(cwd, command)).toEqual({ dir: cwd.path, before: [], tests: [{ command, ...rest }] });
  });

  test('refuses an empty test command', async () => {
    expect((await refusal(() => readAt(folder(), ' '))).cause).toBe('The test command is empty.');
  });
});

describe('one step', () => {
  test.each([
    'npx vitest run',
    'npx --yes vitest run',
    'bunx vitest run',
    'npm exec -- vitest run',
    'pnpm exec vitest run',
    'pnpm vitest run',
    'yarn vitest run',
    'yarn run -s vitest run',
    'env npx cross-env vitest "run"',
  ])('looks past the launcher in %j', async (command) => {
    expect(await step(command)).toEqual({ command, argv: ['vitest', 'run'], env: {} });
  });

  test("reads the `run` of Yarn's own shell", async () => {
    expect((await step('run unit', { unit: 'run -T vitest run' }))?.argv).toEqual(['vitest', 'run']);
  });

  test('collects variables, and unquotes words', async () => {
    expect(
      await step(String.raw`A=a:* cross-env B="x y" C=a=b vitest -t 'a && $b' "q\"" a\ b "*.ts" '' # note`),
    ).toMatchObject({
      argv: ['vitest', '-t', 'a && $b', 'q"', 'a b', '*.ts', ''],
      env: { A: 'a:*', B: 'x y', C: 'a=b' },
    });
  });

  test.each([
    ['c8 mocha', 'mocha'],
    ['A=1 npx c8 --100 -r lcov --reporter=text --lines 90 --all true mocha -r x', 'A=1 npx mocha -r x'],
    ['nyc --check-coverage -- mocha test/*.js | tee log', 'mocha test/*.js | tee log'],
    ['c8 npm run unit', 'mocha'],
    ['node --test-coverage-lines=90 --test', 'node --test'],
    ['nyc --check-coverage -i ts-node/register mocha', 'nyc --check-coverage=false -i ts-node/register mocha'],
  ])('takes coverage thresholds out of %j', async (script, command) => {
    expect((await step(script, { unit: 'mocha' }))?.command).toBe(command);
  });

  test.each([
    'vitest | cat',
    'vitest || true',
    'vitest > log 2>&1',
    'vitest $ARGS',
    'vitest "$(a && b)"',
    'vitest `a; b`',
    'A=$B vitest',
    'mocha ~/a.js',
    '(cd a && vitest)',
    'serve & sleep 1 && vitest',
    'if [ -n "$CI" ]; then vitest run; else vitest; fi',
    'vitest "unclosed && a',
  ])('leaves %j to the shell', async (command) => {
    expect(await step(command)).toStrictEqual({ command, env: {} });
  });

  test('fills in wildcards as the shell would', async () => {
    const script = await read({ test: 'mocha test/*.js "lib/*.js" none/*.js' }, { 'test/b.js': '', 'test/a b.js': '' });
    expect(script?.tests[0]?.argv).toEqual(['mocha', 'test/a b.js', 'test/b.js', 'lib/*.js', 'none/*.js']);
  });

  test.each(['env -u A vitest', 'npx vitest@3', 'npx -p a vitest'])('keeps the launcher of %j', async (command) => {
    expect((await step(command))?.argv).toEqual(command.split(' '));
  });

  test.each([
    ['dotenv -e .env.test -- jest -i', 'dotenv -e .env.test --'],
    ['dotenv -c -- npm run unit', 'dotenv -c --'],
    ['npx dotenvx run -f a.env -- jest -i', 'dotenvx run -f a.env --'],
    ['env-cmd -f a.env --no-override jest -i', 'env-cmd -f a.env --no-override'],
    ['A=1 env-cmd cross-env B=2 jest -i', 'env A=1 env-cmd env B=2'],
  ])('sets the loader of %j apart', async (script, loader) => {
    expect(await step(script, { unit: 'jest -i' })).toMatchObject({ argv: ['jest', '-i'], loader: loader.split(' ') });
  });

  test.each(['dotenv jest -i', 'env-cmd --use-shell jest', 'dotenv -e $FILE -- jest'])(
    'cannot take %j apart',
    async (script) => {
      expect(await step(script)).toMatchObject({ command: script });
      expect((await step(script))?.loader).toBeUndefined();
    },
  );

  test('carries variables into later steps and called scripts', async () => {
    expect(await step('set -e; export A=1 && cross-env B="2 3" npm run unit', { unit: 'A=4 vitest' })).toEqual({
      command: 'export A=1 && export B="2 3" && A=4 vitest',
      argv: ['vitest'],
      env: { A: '4', B: '2 3' },
    });
  });

  test('gives a command that does on its own what it did in the script', async () => {
    const scripts = { test: 'A=1 npm run inner -- "x y"', inner: 'B=2; cd sub && sh show.sh $B' };
    const top = folder({ 'package.json': { scripts }, 'sub/show.sh': 'echo "$A|$1|$2"' });
    const { command, argv } = (await readAt(top))!.tests[0]!;
    expect([execSync(command, { cwd: top.path, encoding: 'utf8' }), argv]).toEqual(['1|2|x y\n', undefined]);
  });
});

describe('scripts that call scripts', () => {
  test.each([
    'npm run unit -- --bail "a b"',
    'npm -s run-script unit --if-present -- --bail "a b"',
    'pnpm unit --bail "a b"',
    'pnpm run unit --bail "a b"',
    'yarn unit -- --bail "a b"',
    'yarn run unit --bail "a b"',
    'bun run unit --bail "a b"',
    `run-s 'unit -- --bail "a b"'`,
  ])('expands %j', async (script) => {
    expect(await plan({ test: script, preunit: 'node seed.js', unit: 'vitest run' })).toEqual([
      'before: node seed.js',
      'vitest run --bail "a b"',
    ]);
  });

  test('runs hooks where the package manager would, and never takes one for the tests', async () => {
    const scripts = { pretest: 'npm run build', build: 'tsc', postbuild: 'cp a b', posttest: 'node clean.js' };
    expect(await plan({ ...scripts, test: 'node --run unit', preunit: 'x', unit: 'node t.js' })).toEqual([
      'before: tsc',
      'before: cp a b',
      'node t.js',
    ]);
    expect(await plan({ test: 'npm run unit', unit: 'node t.js', postunit: 'node clean.js' })).toEqual(['node t.js']);
  });

  test.each([
    ['run-s test:*', ['jest', 'ava']],
    ['pnpm run "/^test:[^:]*$/"', ['jest', 'ava']],
    ['run-p -l --max-parallel 2 "test:**"', ['jest', 'ava', 'uvu']],
    ['npm-run-all -s test:b -p test:*', ['ava', 'jest']],
    ['run-p --race test:a test:b', ['run-p --race test:a test:b']],
    ['npm run nope --if-present && jest', ['jest']],
    ['npm run nope && jest', ['before: npm run nope', 'jest']],
    ['npm run test:a --workspace p', ['npm run test:a --workspace p']],
    ['cd p && npm run test:a', ['cd p && npm run test:a']],
  ])('reads %j', async (script, expected) => {
    expect(await plan({ test: script, 'test:a': 'jest', 'test:b': 'ava', 'test:b:c': 'uvu' })).toEqual(expected);
  });

  test('refuses a cycle, but not a script that runs twice', async () => {
    expect((await refusal(() => read({ test: 'npm run a', a: 'npm test' }))).cause).toContain('test → a → test');
    expect(await plan({ test: 'yarn a && yarn a', a: 'jest' })).toEqual(['jest', 'jest']);
  });
});

describe('sorting the steps', () => {
  test.each([
    'eslint src/*.ts',
    'eslint . || true',
    'npx eslint@9 .',
    'npx prettier --check .',
    'biome ci',
    'tsc --noEmit',
    'node node_modules/typescript/bin/tsc --noEmit',
    'vue-tsc -b',
    'svelte-check',
    'tsd',
    'attw --pack',
    'publint',
    'knip',
    'next lint',
    'vitest --typecheck.only',
    'npm audit',
    'npm ci',
    'pnpm install --frozen-lockfile',
    'yarn',
    'c8 report',
    'nyc check-coverage --lines 90',
    'cat lcov.info | coveralls',
    'dotenv -- eslint .',
    'dotenv -e .env -- eslint .',
    'pnpm -r lint',
    'npm run lint:docs',
    'npm run test:types',
    'echo Testing',
  ])('drops %j', async (check) => {
    const others = { 'lint:docs': 'node check-docs.js', 'test:types': 'tsc -p test' };
    expect(await plan({ ...others, test: `${check} && node t.js && ${check}` })).toEqual(['node t.js']);
  });

  test.each([
    'vitest',
    'jest',
    './node_modules/.bin/mocha',
    'node --import tsx --test',
    'node --experimental-vm-modules node_modules/jest/bin/jest.js',
    'ava',
    'uvu',
    'tap',
    'bun test',
    'playwright test',
    'dotenv -e .env -- vitest',
    'dotenv -- npm run unit',
    'doppler run -- jest',
    'sh -c "vitest run"',
    'pnpm -r test',
    'pnpm --filter a exec vitest',
    'turbo run test',
  ])('knows that %j runs tests', async (runner) => {
    expect(await plan({ test: `node a.js && ${runner}; node clean.js`, unit: 'jest' })).toEqual([
      'before: node a.js',
      runner.replace('npm run unit', 'env jest'),
    ]);
  });

  test.each(['rimraf jest', 'node scripts/jest', 'echo vitest > a', 'vite build', 'pnpm --filter test build', 'tsc'])(
    'takes %j for preparation',
    async (command) => {
      expect(await plan({ test: `${command} && jest` })).toEqual([`before: ${command}`, 'jest']);
    },
  );

  test.each(['node more.js', 'sh smoke.sh', 'npm run e2e', 'node report.test.js'])(
    'takes %j after a runner for tests',
    async (more) => {
      expect(await plan({ test: `vitest run && ${more}`, e2e: 'make e2e' })).toEqual([
        'vitest run',
        more.replace('npm run', 'make'),
      ]);
    },
  );

  test.each([
    'node scripts/check-coverage.js',
    'docker compose down',
    'node scripts/lint.js',
    'rm -r tmp',
    'node badge.js',
    'next build',
    'typedoc',
  ])('leaves %j after a runner out, and says so', async (after) => {
    const script = await read({ test: `vitest run && ${after}`, posttest: 'node more.js' });
    expect([script?.tests.length, script?.leftOut]).toEqual([1, [after, 'node more.js']]);
  });

  test('with no known runner, takes the last step that could be one', async () => {
    expect(await plan({ test: 'node a.js && node b.js && rm -r tmp && tsc && echo ok' })).toEqual([
      'before: node a.js',
      'node b.js',
    ]);
  });

  test('does not take every test:* script for a suite', async () => {
    const scripts = { 'test:db:up': 'node up.js', 'test:all': 'node all.js', 'test:clean': 'node clean.js' };
    expect(await plan({ ...scripts, test: 'run-s test:**' })).toEqual(['before: node up.js', 'node all.js']);
  });

  test('keeps a suite that only its name gives away', async () => {
    expect(await plan({ test: 'vitest && npm run test:e2e', 'test:e2e': 'node seed.js && node e2e.js' })).toEqual([
      'before: node seed.js',
      'vitest',
      'node e2e.js',
    ]);
  });

  test.each([
    ['tsc', true],
    ['tsc -p app', true],
    ['tsc -b solution.json', true],
    ['tsc --project build.json', false],
    ['tsc -b mixed.json', false],
    ['tsc --noEmit false', false],
    ['tsc src/a.ts', false],
    ['tsc -p loop.json', false],
  ])('reads the tsconfig to see whether %j only checks types', async (command, dropped) => {
    const files = {
      'node_modules/shared/tsconfig.json':
        '{ "$schema": "https://x", /* why */ "compilerOptions": { "noEmit": true, }, } // end',
      'tsconfig.json': { extends: 'shared' },
      'app/tsconfig.json': { extends: ['../build', '../tsconfig.json'] },
      'build.json': { extends: './tsconfig', compilerOptions: { noEmit: false } },
      'solution.json': { files: [], references: [{ path: './app' }] },
      'mixed.json': { files: [], references: [{ path: './app' }, { path: './build.json' }] },
      'loop.json': { extends: './loop.json' },
    };
    expect(await plan({ test: `${command} && jest` }, files)).toEqual(
      dropped ? ['jest'] : [`before: ${command}`, 'jest'],
    );
  });
});
