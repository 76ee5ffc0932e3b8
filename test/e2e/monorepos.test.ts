import { expect, test } from 'vitest';
import { mutantsIn, ONLY_ARITHMETIC, Project, project, verdictOn } from './project.ts';
import {
  chain,
  checked,
  type Files,
  nodeTestOf,
  proved,
  shell,
  THROUGH_DIST,
  vitestOf,
  workspace,
} from './workspace.ts';

test('a package with no tests is judged by those that depend on it', async () => {
  const made = workspace(chain({ scripts: { test: 'npm test --workspaces --if-present' } }));
  shell(made, 'npm install --offline --no-audit');
  made.folder.commit();
  expect((await proved(made, 'p/lib')).verdicts).toEqual(THROUGH_DIST);
});

test('from a package, a sibling counts; the cache follows it, and a red one makes no survivor', async () => {
  const made = workspace({
    ...chain({}),
    'p/lib/package.json': { name: 'lib', version: '1.0.0', main: 'src/a.js', scripts: { test: 'node --test' } },
  });
  made.folder.write({ 'p/lib/a.test.js': nodeTestOf("require('./src/a.js').sum(1, 1);") });
  shell(made, 'npm install --offline --no-audit');
  const inLib = new Project(made.folder.at('p/lib'), 'mocha-12');
  inLib.folder.remove('node_modules');
  Object.assign(inLib.env, made.env);
  const judge = async (appTest?: string) => {
    if (appTest) made.folder.write({ 'p/app/a.test.js': nodeTestOf(appTest) });
    const { code, verdicts } = await checked(inLib, 'src/a.js:1');
    return [code, verdicts['a + b']];
  };
  expect(await judge()).toEqual([0, 'Killed by node']);
  expect(await judge("require('mid').sum(2, 3);")).toEqual([0, 'Survived by node']);
  expect(await judge("assert.equal(require('mid').sum(2, 3), 6);")).toEqual([3, 'Pending']);
});

test('a sibling is built only once the tests are seen to need it, whatever an earlier run saw', async () => {
  const made = workspace({
    ...chain({}),
    'p/mid/index.js': "module.exports = require('../lib/src/a.js');",
    'p/lib/dist/a.js': 'exports.sum = () => 5;',
  });
  shell(made, 'npm install --offline --no-audit');
  const judge = async (files: Files) => {
    made.folder.write(files);
    const { stdout, stderr } = await made.run('check', 'p/lib/src/a.js:1', '--no-witness', '--format', 'json');
    return [verdictOn(mutantsIn(stdout), 'a - b'), stderr.includes('what comes before the tests')];
  };
  expect(await judge({})).toEqual(['Killed by node', true]);
  expect(await judge({ 'p/app/a.test.js': nodeTestOf("require('mid').sum(2, 3);") })).toEqual([
    'Survived by node',
    false,
  ]);
  expect(await judge(chain({}))).toEqual(['Killed by reference', true]);
});

test('tests that are built first are found in a dist that was missing, and a build that they do not use may fail', async () => {
  const made = workspace({
    ...chain({}),
    'p/app/package.json': {
      name: 'app',
      scripts: { build: 'cp -r src dist', test: 'node --test dist/*.test.js' },
      dependencies: { docs: '*' },
    },
    'p/app/src/a.js': 'exports.less = (e, f) => e - f;',
    'p/app/src/a.test.js': nodeTestOf("assert.equal(require('./a.js').less(3, 2), 1);"),
    'p/docs/package.json': { name: 'docs', version: '1.0.0', main: 'dist/a.js', scripts: { build: 'node missing.js' } },
  });
  shell(made, 'npm install --offline --no-audit');
  expect((await checked(made, 'p/app/src/a.js')).verdicts).toEqual({ 'e - f': 'Killed by reference' });
});

test("a changed test that runs a sibling through its build brings in only its own package's code", async () => {
  const made = workspace({ ...chain({}), 'p/app/a.js': "exports.twice = (e) => require('mid').sum(e, 0) * 2;" });
  shell(made, 'npm install --offline --no-audit');
  made.folder.commit().write({ 'p/app/a.test.js': nodeTestOf("assert.equal(require('./a.js').twice(3), 6);") });
  const { code, verdicts } = await checked(made);
  expect([code, verdicts]).toEqual([0, { "require('mid').sum(e, 0) * 2": 'Killed by node' }]);
});

test("a root with Vitest's projects is one suite, in which a changed test may run a sibling's code", async () => {
  const config =
    "export default { test: { projects: [{ test: { root: 'p/app', alias: { lib: import.meta.dirname + '/p/lib/src/a.js' } } }] } };";
  const made = project({
    'package.json': { type: 'module', workspaces: ['p/*'], scripts: { test: 'vitest run' } },
    '.gitignore': 'node_modules',
    'testbite.config.json': ONLY_ARITHMETIC,
    'vitest.config.js': config,
    'p/lib/package.json': { name: 'lib', main: 'dist/a.js', scripts: { build: 'node missing.js' } },
    'p/lib/src/a.js': 'export const sum = (a, b) => a + b;\nexport const times = (c, d) => c * d;\n',
    'p/app/package.json': {
      name: 'app',
      dependencies: { lib: '*' },
      scripts: { test: 'vitest run --config missing.js' },
    },
  });
  made.folder.git('init', '--initial-branch', 'main');
  made.folder.commit().write({
    'p/app/a.test.js': vitestOf("import { sum, times } from 'lib';", 'times(1, 1); expect(sum(2, 3)).toBe(5);'),
  });
  const { code, verdicts, testbite } = await proved(made);
  expect([code, verdicts]).toEqual([0, { 'a + b': 'Killed by vitest', 'c * d': 'Survived by vitest' }]);
  expect(testbite.testedFromRoot).toEqual(['p/app']);
});
