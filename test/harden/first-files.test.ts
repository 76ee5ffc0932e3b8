import { expect, test } from 'vitest';
import { firstFiles } from '../../src/harden/first-files.ts';
import { folder } from '../project/folder.ts';

type Files = Record<string, string | object>;

const script = (command: string): Files => ({ 'api/package.json': { scripts: { test: command } } });
const config = (test: string): Files => ({ 'api/vitest.config.js': `export default { test: { ${test} } };` });

test.for<[string, string, Files, string]>([
  ['no settings', 'vitest', {}, 'test/cart.test.js'],
  ['a folder that exists', 'vitest', { 'api/tests/data.json': '' }, 'tests/cart.test.js'],
  ['one that Mocha would not look in', 'mocha', { 'api/tests/data.json': '' }, 'test/cart.test.js'],
  ['a folder in the script', 'mocha', script('mocha --recursive tests'), 'tests/cart.test.js'],
  ['a glob beside the code', 'vitest', config("include: ['src/**/*.spec.js']"), 'src/cart.spec.js'],
  ['a glob in an unusual folder', 'vitest', config("include: ['checks/**/*.test.js']"), 'checks/cart.test.js'],
  [
    'a glob that is left out',
    'vitest',
    config("exclude: ['e2e/**/*.spec.[jt]s', 'it/*.test.js']"),
    'test/cart.test.js',
  ],
  ['a glob after a flag', 'mocha', script('mocha --spec=unit/*.spec.js'), 'unit/cart.spec.js'],
  ['a glob after --ignore', 'mocha', script("mocha --ignore 'test/data/**'"), 'test/cart.test.js'],
  ['a glob outside the package', 'mocha', script('mocha ../../*.test.js'), 'test/cart.test.js'],
  ["Jest's roots", 'jest', { 'api/package.json': { jest: { roots: ['<rootDir>/src'] } } }, 'src/cart.test.js'],
  ['pytest', 'pytest', {}, 'tests/test_cart.py'],
  ['a folder that unittest would not enter', 'unittest', { 'api/tests/data.json': '' }, 'test_cart.py'],
  ['a package of tests', 'unittest', { 'api/test/__init__.py': '' }, 'test/test_cart.py'],
])('a first test file, given %s', ([, runner, files, expected]) => {
  const ending = runner === 'pytest' || runner === 'unittest' ? '.py' : '.js';
  const pkg = { root: folder(files).path, dir: 'api', source: `api/src/cart${ending}`, runner, command: '' };
  expect(firstFiles(pkg, 'cart', ending)[0]).toBe(`api/${expected}`);
});
