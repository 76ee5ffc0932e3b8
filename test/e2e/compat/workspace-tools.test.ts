/** Workspaces as pnpm, Yarn, Turbo and uv lay them out and run them. */

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needToolchain, NO_BABEL, ONLY_ARITHMETIC, packagesOf } from '../project.ts';
import { chain, proved, shell, THROUGH_DIST, TOOLS, vitestOf, workspace } from '../workspace.ts';

const linked = (name: string, from: string) => ({ [name]: `link:${join(from, name)}` });
const TSCONFIG = { outDir: 'dist', rootDir: 'src', module: 'nodenext', types: [], lib: ['es5'], skipLibCheck: true };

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

const YARN = { classic: `node ${TOOLS}/yarn/bin/yarn.js`, berry: `node ${TOOLS}/berry/bin/yarn.js` };

test.for([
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
