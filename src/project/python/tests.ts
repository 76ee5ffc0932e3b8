/** Chooses the command that runs all of a Python package's tests. */

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { isWithin } from '../../core/paths.ts';
import type { PythonPackage, PythonTests } from '../../core/python.ts';
import { pathFrom, upwards } from '../folders.ts';
import { textOf } from '../source.ts';
import { isMutmutCopy, pytestConfigIn, testFilesIn } from './folders.ts';

const PYTEST_NAME = /^test_|_test\.py$/;
const IMPORTS_PYTEST = /^(?:import|from) pytest\b/m;

/** A `forcedRunner` that is none of Python's, such as `reference`, leaves the choice open. */
export function pythonTestsOf(pkg: PythonPackage, forcedRunner?: string): PythonTests {
  const files = testFilesIn(pkg.dir).map((file) => ({ file, text: textOf(join(pkg.dir, file)) }));
  const cases = files.filter(({ text }) => /^\s+(?:async )?def test|TestCase|load_tests/m.test(text));
  const modules = cases.map(({ file }) => file).filter((file) => basename(file) !== 'conftest.py');
  const config = upwards(pkg.dir, pkg.root).map(pytestConfigIn).find(Boolean);
  // pytest would pass over `tests.py` and `testcart.py`.
  const collectsAll = modules.every((file) => PYTEST_NAME.test(basename(file)));
  const pytest = (why: string): PythonTests => pytestFor(pkg, why, config, collectsAll);
  if (forcedRunner === 'pytest') return pytest('The runner is set to pytest');
  if (forcedRunner === 'django') return django(pkg);
  if (forcedRunner === 'unittest') return unittest(pkg, modules);

  const needy = files.find(
    ({ file, text }) =>
      basename(file) === 'conftest.py' ||
      ((PYTEST_NAME.test(basename(file)) || basename(file) === 'tests.py') &&
        (IMPORTS_PYTEST.test(text) || hasPlainTests(text, files))),
  );
  const isDjango = /django/i.test(textOf(join(pkg.dir, 'manage.py')));
  if (config && (!isDjango || namesSettings(config))) {
    return pytest(`${pathFrom(pkg.root, config)} configures pytest`);
  }
  if (needy) return pytest(`${needy.file} needs pytest`);
  if (isDjango) return django(pkg);
  if (collectsAll && pkg.interpreter.has.includes('pytest'))
    return { runner: 'pytest', args: pytestArgs(pkg), env: {} };
  return unittest(pkg, modules);
}

/** unittest passes over these without a word: a test function, or a class of tests with no base that is no mixin. */
function hasPlainTests(text: string, all: { text: string }[]): boolean {
  const isBase = (name: string): boolean =>
    all.some((file) => new RegExp(`^class \\w+\\([^)]*\\b${name}\\b`, 'm').test(file.text));
  const classes = text.matchAll(/^class (Test\w*)(?:\((?:object)?\))?:.*((?:\r?\n(?:[ \t#].*)?)*)/gm);
  return (
    /^(?:async )?def test/m.test(text) ||
    [...classes].some(([, name, body]) => /\bdef test/.test(body!) && !isBase(name!))
  );
}

function namesSettings(config: string): boolean {
  return /DJANGO_SETTINGS_MODULE|--ds\b/.test(textOf(config));
}

function pytestFor(pkg: PythonPackage, why: string, config: string | undefined, collectsAll: boolean): PythonTests {
  demand(pkg, 'pytest', why);
  const isSet = process.env.DJANGO_SETTINGS_MODULE || (config && namesSettings(config));
  const settings = /DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)/.exec(textOf(join(pkg.dir, 'manage.py')))?.[1];
  const lends = settings && !isSet && pkg.interpreter.has.includes('pytest_django');
  const setsItself = /settings\.configure\(|DJANGO_SETTINGS_MODULE/.test(textOf(join(pkg.dir, 'conftest.py')));
  return {
    runner: 'pytest',
    args: [...pytestArgs(pkg), ...(config || collectsAll ? [] : ['-o', 'python_files=test*.py *_test.py'])],
    env: lends && !setsItself ? { DJANGO_SETTINGS_MODULE: settings } : {},
  };
}

function pytestArgs({ dir }: PythonPackage): string[] {
  return ['-m', 'pytest', ...(isMutmutCopy(join(dir, 'mutants')) ? ['--ignore=mutants'] : [])];
}

function django(pkg: PythonPackage): PythonTests {
  if (!existsSync(join(pkg.dir, 'manage.py'))) {
    throw usageError(`There is no manage.py in ${pkg.dir}.`, 'Choose another --runner, or give --test-command.');
  }
  demand(pkg, 'django', 'manage.py needs Django');
  return { runner: 'django', args: ['manage.py', 'test', '--noinput'], env: {} };
}

function unittest({ dir }: PythonPackage, modules: string[]): PythonTests {
  const run = (...args: string[]): PythonTests => ({ runner: 'unittest', args: ['-m', 'unittest', ...args], env: {} });
  const folders = modules.map((file) => dirname(join(dir, file)));
  // Discovery enters only packages.
  const reachesAll = (start: string): boolean =>
    folders.every(
      (folder) =>
        isWithin(folder, start) &&
        upwards(folder, start).every((step) => step === start || existsSync(join(step, '__init__.py'))),
    );
  const start = upwards(folders[0] ?? dir, dir).findLast(reachesAll);
  const allNamed = (name: RegExp): boolean => modules.every((file) => name.test(basename(file)));
  const pattern = allNamed(/^test/) ? [] : allNamed(/_test\.py$/) ? ['-p', '*_test.py'] : undefined;
  if (!start || !pattern) return run(...modules);
  const options = [...(start === dir ? [] : ['-s', pathFrom(dir, start)]), ...pattern];
  return options.length > 0 ? run('discover', ...options) : run();
}

function demand({ interpreter }: PythonPackage, name: 'pytest' | 'django', why: string): void {
  if (interpreter.has.includes(name)) return;
  throw usageError(
    `${why}, but ${interpreter.path} cannot import ${name}.`,
    `Install the project's test dependencies there, or name the interpreter that has them with --python.`,
  );
}
