/** Test scripts as they are: with loaders, thresholds, builds and further steps. */

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linkPackages, ONLY_ARITHMETIC, project, pythonProject, type Toolchain } from './project.ts';
import { checked, type Files, proved, TOOLS } from './workspace.ts';

function scripted(scripts: object, files: Files, toolchain: Toolchain = 'mocha-12', more: object = {}) {
  const made = project(
    { 'package.json': { scripts, ...more }, 'testbite.config.json': ONLY_ARITHMETIC, ...files },
    toolchain,
  );
  linkPackages(TOOLS, join(made.path, 'node_modules'));
  made.env.PATH = `${join(TOOLS, '.bin')}:${made.env.PATH}`;
  return made;
}

const MATH = { 'src/a.js': 'exports.sum = (a, b) => a + b;\nexports.times = (c, d) => c * d;\n' };
const nodeTestOf = (body: string) =>
  `const assert = require('node:assert'), { sum, times } = require('./src/a.js');\nrequire('node:test')('works', () => { ${body} });`;

describe('a test with no assertion kills nothing through a threshold of 100%', () => {
  // The mutant takes the other branch, so one function never runs.
  const body = '(a, b) => (a - b ? one() : two());\nconst one = () => {};\nconst two = () => {};\n';
  const calls = 'pick(1, 1); pick(2, 1);';
  const common = { 'src/a.js': `exports.pick = ${body}` };
  const required = "const { pick } = require('./src/a.js');\n";
  const jest = { jest: { collectCoverage: true, coverageThreshold: { global: { functions: 100 } } } };

  test.for([
    [
      'vitest run',
      4,
      'vitest',
      {
        'src/a.js': `export const pick = ${body}`,
        'vitest.config.mjs':
          'export default { test: { globals: true, coverage: { enabled: true, thresholds: { 100: true } } } };',
        'a.test.js': `import { pick } from './src/a.js';\ntest('runs', () => { ${calls} });`,
      },
    ],
    ['jest --coverage', 'jest-29', 'jest', { ...common, 'a.test.js': `${required}test('runs', () => { ${calls} });` }],
    [
      'cd . && jest',
      'jest-29',
      'reference',
      { ...common, 'a.test.js': `${required}test('runs', () => { ${calls} });` },
    ],
    ['c8 --100 node --test && c8 check-coverage', 'mocha-12', 'node', { ...common, 'a.test.js': required + calls }],
  ] as [string, Toolchain, string, Files][])('%s', async ([script, toolchain, runner, files]) => {
    const made = scripted({ test: script }, files, toolchain, jest);
    const { verdicts } = await checked(made, 'src/a.js:1');
    expect(verdicts['a - b']).toBe(`Survived by ${runner}`);
    expect(Object.values(verdicts).filter((verdict) => !verdict.startsWith('Survived'))).toEqual([]);
  });

  test('c8 under --test-command', async () => {
    const made = scripted({}, { ...common, 'a.test.js': required + calls });
    const { verdicts } = await checked(made, 'src/a.js:1', '--test-command', 'c8 --100 node a.test.js');
    expect(verdicts['a - b']).toBe('Survived by reference');
  });

  test("coverage.py's fail_under", async (context) => {
    const made = pythonProject(
      context,
      {
        'pyproject.toml':
          '[tool.pytest.ini_options]\naddopts = "--cov=pick -p no:randomly"\n[tool.coverage.report]\nfail_under = 100\n',
        'pick.py': 'def pick(a, b):\n    if a - b:\n        return\n    return\n',
        'test_pick.py': 'from pick import pick\n\n\ndef test_runs():\n    pick(1, 1)\n    pick(2, 1)\n',
      },
      'python-9',
    );
    expect((await proved(made, 'pick.py:2')).verdicts).toEqual({ 'a - b': 'Survived by pytest' });
  });
});

test('variables come from cross-env and dotenv, installs and checks are left out, and a generator runs once', async () => {
  const made = scripted(
    {
      pretest: 'npm ci && node gen.js',
      lint: 'eslint .',
      unit: 'node --test *.test.js',
      test: 'npm run lint && cross-env A=2 dotenv -e test.env -- npm run unit',
    },
    {
      ...MATH,
      'test.env': 'B=1${A}\nNODE_OPTIONS=--title=shop',
      'gen.js': "require('fs').writeFileSync('made.json', '3');",
      'a.test.js': nodeTestOf(
        "times(1, 1); assert.equal(sum(+process.env.B, require('./made.json')), 15); assert.match(process.env.NODE_OPTIONS, /shop/);",
      ),
    },
  );
  const { verdicts, notes } = await proved(made, 'src');
  expect(verdicts).toEqual({ 'a + b': 'Killed by node', 'c * d': 'Survived by node' });
  expect(notes).toMatch(
    /Taken as the tests: `.*node --test \*.test.js`\. Left out of the test script: `npm ci`, `eslint \.`\./,
  );
  expect(notes).toContain('Run once before the tests: `node gen.js`.');
});

test('a generator that reads the code runs for each mutant', async () => {
  const made = scripted(
    { test: 'node gen.js && node --test a.test.js' },
    {
      ...MATH,
      'gen.js':
        "const fs = require('fs');\nfs.writeFileSync('made.json', String(fs.readFileSync('src/a.js').includes('a + b')));",
      'a.test.js': nodeTestOf("sum(1, 1); assert.ok(require('./made.json'));"),
    },
  );
  expect((await checked(made, 'src/a.js:1')).verdicts).toEqual({ 'a + b': 'Killed by reference' });
});

test('a build counts as used when the run that was to tell ends before any test', async () => {
  const made = scripted(
    { test: 'cp -r src dist && node check.js' },
    {
      ...MATH,
      'check.js': `if (require('fs').statSync('dist/a.js').size !== ${MATH['src/a.js'].length}) process.exit(1);
        require('assert').equal(require('./dist/a.js').sum(3, 2), 5);`,
    },
  );
  expect((await checked(made, 'src/a.js:1')).verdicts).toEqual({ 'a + b': 'Killed by reference' });
});

test.for([
  ['vitest run --globals a.test', 4, 'vitest', "import { joined } from './src/a';"],
  ['jest', 'jest-30', 'jest', "const { joined } = require('./src/a');"],
] as [string, Toolchain, string, string][])(
  'a tsc whose output `%s` never uses is a type check',
  async ([tests, toolchain, runner, imports]) => {
    const made = scripted(
      { test: `tsc && ${tests}` },
      {
        'tsconfig.json': {
          compilerOptions: { outDir: 'dist', types: [], lib: ['es5'], skipLibCheck: true },
          include: ['src'],
        },
        'src/a.ts': 'export const joined = (a: string, b: string) => a + b;\n',
        'a.test.js': `${imports}\ntest('runs', () => void joined('a', 'b'));`,
      },
      toolchain,
      { jest: { transform: { '\\.ts$': '@swc/jest' } } },
    );
    const { verdicts, notes } = await checked(made, 'src');
    expect(verdicts).toEqual({ 'a + b': `Survived by ${runner}` });
    expect(notes).toContain('the tests use nothing that it builds: `tsc`');
  },
);

test('a step after the runner is tests too, and gets only what the runner missed', async () => {
  const made = scripted(
    { test: 'node --test a.test.js && node more.js' },
    {
      ...MATH,
      'a.test.js': nodeTestOf('times(1, 1); assert.equal(sum(2, 3), 5);'),
      'more.js': "process.exitCode = require('./src/a.js').times(2, 3) === 6 ? 0 : 1;",
    },
  );
  expect((await proved(made, 'src')).verdicts).toEqual({ 'a + b': 'Killed by node', 'c * d': 'Killed by reference' });
});

test('a step before the runner that runs the code and makes nothing is a test', async () => {
  const made = scripted(
    { test: 'node first.js && node --test a.test.js' },
    {
      ...MATH,
      'first.js': "process.exitCode = require('./src/a.js').sum(2, 3) === 5 ? 0 : 1;",
      'a.test.js': nodeTestOf(''),
    },
  );
  expect((await checked(made, 'src/a.js:1')).verdicts).toEqual({ 'a + b': 'Killed by reference' });
});

test('a step that writes among the installed packages is left out, and they stay as they are', async () => {
  const made = scripted(
    { pretest: 'node gen.js', test: 'node --env-file=test.env --test a.test.js' },
    {
      ...MATH,
      'test.env': 'A=2',
      'gen.js': "require('fs').writeFileSync('node_modules/.client/index.js', '');",
      'node_modules/.client/index.js': 'module.exports = 3;',
      'a.test.js': nodeTestOf("assert.equal(sum(+process.env.A, require('./node_modules/.client')), 5);"),
    },
  );
  const { verdicts, notes } = await proved(made, 'src/a.js:1');
  expect([verdicts, notes]).toEqual([
    { 'a + b': 'Killed by node' },
    expect.stringContaining('installed packages: `node gen.js`'),
  ]);
});

test('a step that the tests need, and that fails with no mutant, is named', async () => {
  const { code, stderr } = await scripted({ test: 'node gen.js && node --test' }, MATH).run('check', 'src');
  expect([code, stderr]).toEqual([
    3,
    expect.stringMatching(/A step before the tests fails with no mutant.\s+`node gen.js` exited/),
  ]);
});

test('tests that come ahead of a build keep their fast runner', async () => {
  const made = scripted(
    { test: 'node --test a.test.js && cp -r src dist && node --test built.test.js' },
    {
      ...MATH,
      'a.test.js': nodeTestOf('assert.equal(sum(2, 3), 5);'),
      'built.test.js': nodeTestOf("assert.equal(Object.values(require('./dist/a.js'))[1](2, 3), 6);"),
    },
  );
  expect((await checked(made, 'src')).verdicts).toEqual({ 'a + b': 'Killed by node', 'c * d': 'Killed by reference' });
});
