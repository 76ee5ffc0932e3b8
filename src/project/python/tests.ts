/** Chooses the command that runs all of a Python package's tests. */

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { PythonPackage, PythonTests } from '../../core/python.ts';
import { isWithin, pathFrom, upwards } from '../folders.ts';
import { pytestConfigIn, testFilesIn, textOf } from './folders.ts';

const PYTEST_NAME = /^test_|_test\.py$/;
const IMPORTS_PYTEST = /^(?:import|from) pytest\b/m;
/** unittest passes over these without a word: a test function, or a test class with no base. */
const PLAIN_TEST = /^(?:(?:async )?def test|class Test\w*(?:\((?:object)?\))?:)/m;

/** A `forcedRunner` that is none of Python's, such as `reference`, leaves the choice open. */
export function pythonTestsOf(pkg: PythonPackage, forcedRunner?: string): PythonTests {
  const files = testFilesIn(pkg.dir).map((file) => ({ file, text: textOf(join(pkg.dir, file)) }));
  const cases = files.filter(({ text }) => /^\s+(?:async )?def test|TestCase|load_tests/m.test(text));
  const modules = cases.map(({ file }) => file).filter((file) => basename(file) !== 'conftest.py');
  const config = upwards(pkg.dir, pkg.root).map(pytestConfigIn).find(Boolean);
  if (forcedRunner === 'pytest') return pytest(pkg, 'The runner is set to pytest', config);
  if (forcedRunner === 'django') return django(pkg);
  if (forcedRunner === 'unittest') return unittest(pkg, modules);

  const needy = files.find(
    ({ file, text }) =>
      basename(file) === 'conftest.py' ||
      ((PYTEST_NAME.test(basename(file)) || basename(file) === 'tests.py') &&
        (IMPORTS_PYTEST.test(text) || PLAIN_TEST.test(text))),
  );
  const isDjango = /django/i.test(textOf(join(pkg.dir, 'manage.py')));
  if (config && (!isDjango || namesSettings(config))) {
    return pytest(pkg, `${pathFrom(pkg.root, config)} configures pytest`, config);
  }
  if (needy) return pytest(pkg, `${needy.file} needs pytest`, config);
  if (isDjango) return django(pkg);
  // pytest would pass over `tests.py` and `testcart.py`.
  const collectsAll = modules.every((file) => PYTEST_NAME.test(basename(file)));
  if (collectsAll && pkg.interpreter.has.includes('pytest'))
    return { runner: 'pytest', args: ['-m', 'pytest'], env: {} };
  return unittest(pkg, modules);
}

function namesSettings(config: string): boolean {
  return /DJANGO_SETTINGS_MODULE|--ds\b/.test(textOf(config));
}

function pytest(pkg: PythonPackage, why: string, config: string | undefined): PythonTests {
  demand(pkg, 'pytest', why);
  const isSet = process.env.DJANGO_SETTINGS_MODULE || (config && namesSettings(config));
  const settings = /DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)/.exec(textOf(join(pkg.dir, 'manage.py')))?.[1];
  const lends = settings && !isSet && pkg.interpreter.has.includes('pytest_django');
  const setsItself = textOf(join(pkg.dir, 'conftest.py')).includes('settings');
  return {
    runner: 'pytest',
    args: ['-m', 'pytest'],
    env: lends && !setsItself ? { DJANGO_SETTINGS_MODULE: settings } : {},
  };
}

function django(pkg: PythonPackage): PythonTests {
  if (!existsSync(join(pkg.dir, 'manage.py'))) {
    throw usageError(`There is no manage.py in ${pkg.dir}.`, 'Choose another --runner, or give --test-command.');
  }
  demand(pkg, 'django', 'manage.py needs Django');
  return { runner: 'django', args: ['manage.py', 'test'], env: {} };
}

function unittest({ dir }: PythonPackage, modules: string[]): PythonTests {
  const run = (...args: string[]): PythonTests => ({ runner: 'unittest', args: ['-m', 'unittest', ...args], env: {} });
  const folders = modules.map((file) => dirname(join(dir, file)));
  // Discovery enters only packages.
  const reachesAll = (start: string): boolean =>
    folders.every(
      (folder) =>
        isWithin(start, folder) &&
        upwards(folder, start).every((step) => step === start || existsSync(join(step, '__init__.py'))),
    );
  const start = upwards(folders[0] ?? dir, dir).findLast(reachesAll);
  const allNamed = (name: RegExp): boolean => modules.every((file) => name.test(basename(file)));
  const pattern = allNamed(/^test/) ? [] : allNamed(/_test\.py$/) ? ['-p', '*_test.py'] : undefined;
  if (!start || !pattern) return run(...modules);
  return run('discover', ...(start === dir ? [] : ['-s', pathFrom(dir, start)]), ...pattern);
}

function demand({ interpreter }: PythonPackage, name: 'pytest' | 'django', why: string): void {
  if (interpreter.has.includes(name)) return;
  throw usageError(
    `${why}, but ${interpreter.path} cannot import ${name}.`,
    `Install the project's test dependencies there, or name the interpreter that has them with --python.`,
  );
}
