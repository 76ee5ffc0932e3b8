import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  mutantsIn,
  needToolchain,
  NO_BABEL,
  ONLY_ARITHMETIC,
  packagesOf,
  Project,
  project,
  verdictOn,
} from './project.ts';
import { checked, type Files, proved, shell, TOOLS, workspace } from './workspace.ts';

const linked = (name: string, from: string) => ({ [name]: `link:${join(from, name)}` });
const TSCONFIG = { outDir: 'dist', rootDir: 'src', module: 'nodenext', types: [], lib: ['es5'], skipLibCheck: true };
const vitestOf = (imports: string, body: string) =>
  `import { expect, test } from 'vitest';\n${imports}\ntest('works', () => { ${body} });`;
const nodeTestOf = (body: string) =>
  `const assert = require('node:assert');\nrequire('node:test')('works', () => { ${body} });`;

test('pnpm: Vitest, Jest, and a package that is imported through a stale dist', async () => {
  const made = workspace({
    'package.json': {
      scripts: { test: 'pnpm -r build && pnpm -r test' },
      devDependencies: linked('typescript', TOOLS),
    },
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'testbite.config.json': { ...ONLY_ARITHMETIC, failUnder: 100, packages: { '@shop/lib': { failUnder: 60 } } },
    'packages/lib/package.json': {
      name: '@shop/lib',
      main: 'dist/index.js',
      scripts: { build: 'tsc -b', test: 'vitest run' },
      devDependencies: linked('vitest', packagesOf(4)),
    },
    'packages/lib/tsconfig.json': { compilerOptions: { ...TSCONFIG, composite: true }, include: ['src'] },
    'packages/lib/src/index.ts': [
      'export const sum = (a: number, b: number) => a + b;',
      'export const times = (c: number, d: number) => c * d;',
      'export const joined = (e: string, f: string) => e + f;',
      'export const loose = (g: number, h: number) => g - h;',
    ].join('\n'),
    'packages/lib/sum.test.ts': vitestOf("import { sum } from './src/index';", 'expect(sum(2, 3)).toBe(5);'),
    'packages/app/package.json': {
      name: 'app',
      scripts: { test: 'jest' },
      jest: NO_BABEL,
      dependencies: { '@shop/lib': 'workspace:*', ...linked('jest', packagesOf('jest-29')) },
    },
    'packages/app/area.js':
      "const lib = require('@shop/lib');\nexports.area = (w, h) => lib.times(w, h) / 2;\nlib.loose(1, 1);",
    'packages/app/area.test.js': "test('works', () => expect(require('./area').area(2, 3)).toBe(3));",
    'packages/red/package.json': { name: 'red', scripts: { test: 'node -e "process.exit(1)"' } },
  });
  shell(made, 'pnpm install --offline && pnpm --filter @shop/lib build');
  made.folder.write({ 'packages/lib/dist/index.js': 'exports.times = () => 0;' }).commit();

  const { code, verdicts, notes, testbite } = await proved(made, '--all');
  expect(verdicts).toEqual({
    'a + b': 'Killed by vitest',
    'c * d': 'Killed by reference',
    'e + f': 'CompileError by reference',
    'g - h': 'Survived by reference',
    'lib.times(w, h) / 2': 'Killed by jest',
    'lib.loose(1, 1);': 'Survived by jest',
  });
  expect(notes).toMatch(
    /^Run for each mutant of packages\/lib\/\S+ before the tests: `tsc -b` in packages\/lib. \(packages\/app\)/m,
  );
  expect([code, testbite.packages]).toMatchObject([
    1,
    [
      { name: 'app', score: 50 },
      { name: '@shop/lib', lineCoverage: 100 },
    ],
  ]);
  expect((await made.run('report')).stdout).toMatch(
    /Gate failed in packages\/app.*100%.*\nGate passed in packages\/lib.*60%/,
  );
});

/** `lib` has no tests and no `dist` yet. `app` reaches it only through `mid`. */
function chain(root: object, range = '*'): Files {
  return {
    'package.json': { name: 'root', private: true, workspaces: ['p/*'], ...root },
    'p/lib/package.json': {
      name: 'lib',
      version: '1.0.0',
      main: 'dist/a.js',
      scripts: { build: 'rm -rf dist && cp -r src dist' },
    },
    'p/lib/src/a.js': 'exports.sum = (a, b) => a + b;\nexports.unused = (c, d) => c * d;\n',
    'p/mid/package.json': { name: 'mid', version: '1.0.0', dependencies: { lib: range } },
    'p/mid/index.js': "module.exports = require('lib');",
    'p/app/package.json': {
      name: 'app',
      version: '1.0.0',
      scripts: { test: 'node --test' },
      dependencies: { mid: range },
    },
    'p/app/a.test.js': nodeTestOf("assert.equal(require('mid').sum(2, 3), 5);"),
  };
}
const THROUGH_DIST = { 'a + b': 'Killed by reference', 'c * d': 'NoCoverage by reference' };
const YARN = { classic: `node ${TOOLS}/yarn/bin/yarn.js`, berry: `node ${TOOLS}/berry/bin/yarn.js` };

test.for([
  ['npm', 'npm test --workspaces --if-present', 'npm install --offline --no-audit'],
  ['Yarn 1', 'yarn workspaces run test', `${YARN.classic} install --offline`],
  ['Yarn 4', 'yarn workspaces foreach -A run test', `YARN_NODE_LINKER=node-modules ${YARN.berry} install`],
])('%s: a package with no tests is judged by those that depend on it', async ([, script, install]) => {
  const made = workspace(chain({ scripts: { test: script } }));
  shell(made, install!);
  made.folder.commit();
  expect((await proved(made, 'p/lib')).verdicts).toEqual(THROUGH_DIST);
});

test("Yarn's Plug'n'Play is refused, with the way round it", async () => {
  const made = workspace(chain({}));
  shell(made, `${YARN.berry} install`);
  const { code, stderr } = await made.run('check', 'p/lib');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/Plug'n'Play[^]*YARN_NODE_LINKER=node-modules/)]);
});

test("Turbo's cache never answers for a mutant, though it would not see the edit", async () => {
  const inputs = ['package.json'];
  const made = workspace({
    ...chain({ packageManager: 'npm@10.0.0' }),
    'turbo.json': {
      tasks: {
        build: { dependsOn: ['^build'], inputs, outputs: ['dist/**'] },
        test: { dependsOn: ['^build'], inputs },
      },
    },
  });
  shell(made, 'npm install --offline --no-audit && turbo run test');
  made.folder.commit();
  expect(shell(made, 'turbo run test')).toContain('FULL TURBO');
  const { verdicts } = await proved(made, 'p/lib/src/a.js:1', '--test-command', 'turbo run test');
  expect(verdicts).toEqual({ 'a + b': 'Killed by reference' });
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
    const { stdout, stderr } = await made.run('check', 'p/lib/src/a.js:1', '--format', 'json');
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

test('uv: members that are installed in place, of which one has no tests', async (context) => {
  needToolchain(context, 'python-plain');
  const member = (name: string, ...uses: string[]) =>
    `[project]\nname = "${name}"\nversion = "1"\ndependencies = ${JSON.stringify(uses)}\n[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n`;
  const made = workspace({
    'pyproject.toml':
      '[tool.uv.workspace]\nmembers = ["libs/*"]\n[tool.uv.sources]\nshop-core = { workspace = true }\nshop-tax = { workspace = true }\n',
    'libs/core/pyproject.toml': member('shop-core'),
    'libs/core/src/shop_core/__init__.py':
      'def total(a, b):\n    return a + b\n\n\ndef times(c, d):\n    return c * d\n\n\ndef loose(e, f):\n    return e - f\n',
    'libs/core/tests/test_it.py':
      'import shop_core\n\n\ndef test_total():\n    assert shop_core.total(2, 3) == 5\n    shop_core.loose(1, 1)\n',
    'libs/tax/pyproject.toml': member('shop-tax', 'shop-core'),
    'libs/tax/src/shop_tax/__init__.py':
      'from shop_core import times\n\n\ndef gross(g, h):\n    return times(g, h) + g\n',
    'libs/app/pyproject.toml': member('shop-app', 'shop-tax'),
    'libs/app/src/shop_app/__init__.py': '',
    'libs/app/tests/test_it.py': 'from shop_tax import gross\n\n\ndef test_gross():\n    assert gross(2, 3) == 8\n',
  });
  const python = join(packagesOf('python-plain'), 'bin/python');
  shell(made, `${join(packagesOf('python-tools'), 'bin/uv')} sync --offline --all-packages --python ${python}`);
  const [library] = readdirSync(join(made.path, '.venv/lib'));
  const sites = `lib/${library}/site-packages`;
  made.folder
    .remove('package.json')
    .write({ [`.venv/${sites}/pytest.pth`]: join(packagesOf('python-plain'), sites) })
    .commit();

  const { verdicts, testbite } = await proved(made, '--all');
  expect(verdicts).toEqual({
    'a + b': 'Killed by pytest',
    'c * d': 'Killed by pytest',
    'e - f': 'Survived by pytest',
    'times(g, h) + g': 'Killed by pytest',
  });
  expect(testbite).toMatchObject({ lineCoverage: 100, packages: [{}, { name: 'shop-core' }, { name: 'shop-tax' }] });
});
