import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import type { PythonPackage } from '../../src/core/python.ts';
import { languages } from '../../src/languages/index.ts';
import { openProject } from '../../src/project/project.ts';
import { pythonPackageOf } from '../../src/project/python/package.ts';
import { pythonTestsOf } from '../../src/project/python/tests.ts';
import { resolveScope } from '../../src/project/scope.ts';
import { type Folder, folder, isolate, refusal } from './folder.ts';

isolate();

const VENV = join(import.meta.dirname, '../toolchains/python-plain/.venv');
const CASE = 'import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n';
const PLAIN = 'def test_a(): pass\n';

async function packageOf(dir: Folder, file: string, python?: string): Promise<PythonPackage> {
  return pythonPackageOf(await openProject(dir.path), file, python);
}

test('finds the root of a project without git, and of a uv workspace', async () => {
  const dir = folder({ 'a/pyproject.toml': '', 'a/src/m.py': '' });
  expect((await openProject(dir.at('a/src').path)).root).toBe(dir.at('a').path);
  dir.write({ 'pyproject.toml': '[tool.uv.workspace]\n' });
  expect(await openProject(dir.at('a/src').path)).toMatchObject({ root: dir.path, packageDir: dir.at('a').path });
});

test('leaves installed packages and build output out of the scope', async () => {
  const left = ['env/x.js', 'lib/site-packages/x.js', 'a.egg-info/x.js', 'p/build/x.js'];
  const dir = folder(Object.fromEntries([...left, 'env/pyvenv.cfg', 'p/setup.py', 'a.js'].map((file) => [file, 'x'])));
  expect(await dir.sources({ all: true })).toEqual(['a.js']);
});

test("leaves out mutmut's folder, and keeps a package of the same name", async () => {
  const top = folder({ 'mutants/a/m.py': 'x', 'mutants/a/m.py.meta': '{}', 'game/mutants/m.py': 'x' });
  const { sources } = await resolveScope(await openProject(top.path), { all: true }, languages);
  expect(sources.map(({ file }) => file)).toEqual(['game/mutants/m.py']);
});

test.each([
  ['pytest.ini', '[pytest]\r\npython_files =\r\n  check_*.py\r\n  *_spec.py\r\naddopts = cart.py\r\n'],
  ['pyproject.toml', '[tool.pytest.ini_options]\npython_files = [\n"check_*.py", "*_spec.py", "*.py"]'],
])('what `python_files` in %s names is no source', async (name, config) => {
  const dir = folder({ [name]: config, 'cart.py': 'x', 'check_cart.py': 'x', 'a/cart_spec.py': 'x' });
  const { sources } = await resolveScope(await openProject(dir.path), { all: true }, languages);
  expect(sources.map(({ file }) => file)).toEqual(['cart.py']);
});

test("leaves out Django's settings, and keeps other modules of that name", async () => {
  const top = folder({
    'site/settings.py': 'DATABASES = {}\n',
    'conf/settings/dev.py': 'from .base import *\r\n\r\nDEBUG = True\r\n',
    'conf/local_settings.py': 'ALLOWED_HOSTS: list[str] = []\n',
    'app/settings.py': 'def load():\n    DATABASES = 1\n',
    'app/stores.py': 'DATABASES = {}\n',
  });
  const { sources } = await resolveScope(await openProject(top.path), { all: true }, languages);
  expect(sources.map(({ file }) => file)).toEqual(['app/settings.py', 'app/stores.py']);
});

describe.skipIf(!existsSync(VENV))('with Python', () => {
  test('takes the nearest package that has tests', async () => {
    const dir = folder({ 'tox.ini': '', 'tests/test_a.py': PLAIN, 'a/setup.py': '', 'b/setup.py': '' });
    dir.write({ 'b/test_b.py': PLAIN });
    expect((await packageOf(dir, 'a/m.py', VENV)).dir).toBe(dir.path);
    expect((await packageOf(dir, 'b/m.py', VENV)).dir).toBe(dir.at('b').path);
  });

  test.each([
    [{ 'pytest.ini': '[pytest]\ntestpaths = tests libs' }, ''],
    [{ 'pytest.ini': '', 'tests/test_all.py': PLAIN }, ''],
    [{ 'pytest.ini': '[pytest]\ntestpaths = tests', 'tests/test_all.py': PLAIN }, 'libs/a'],
    [{ 'pytest.ini': '', 'tests/test_all.py': PLAIN, 'libs/a/pytest.ini': '' }, 'libs/a'],
    [{ 'pytest.ini': '' }, 'libs/a'],
  ])('with %j, the tests of a member run in %j', async (files, where) => {
    const dir = folder({ 'libs/a/requirements.txt': '', 'libs/a/test_a.py': PLAIN, ...files });
    expect((await packageOf(dir, 'libs/a/m.py', VENV)).dir).toBe(join(dir.path, where));
  });

  test("prefers the project's environment to the active one, and the config to both", async () => {
    const dir = folder({ 'pyproject.toml': '' });
    const chosen = async (): Promise<string> => (await packageOf(dir, 'm.py')).interpreter.path;
    vi.stubEnv('VIRTUAL_ENV', VENV);
    expect(await chosen()).toBe(join(VENV, 'bin/python'));
    symlinkSync(VENV, join(dir.path, '.venv'));
    expect(await chosen()).toBe(join(dir.path, '.venv/bin/python'));
    dir.write({ 'testbite.config.json': { python: VENV } });
    expect(await chosen()).toBe(join(VENV, 'bin/python'));
  });

  test.each([
    ['./none', 'There is no Python interpreter at'],
    ['./old', 'is Python 3.9.1, and testbite needs 3.10'],
    ['./broken', 'does not run as Python'],
  ])('refuses the interpreter %s', async (python, cause) => {
    const dir = folder({ old: '#!/bin/sh\necho testbite-version 3.9.1\n', 'broken/pyvenv.cfg': '' });
    chmodSync(join(dir.path, 'old'), 0o755);
    expect((await refusal(() => packageOf(dir, 'm.py', python))).cause).toContain(cause);
  });

  test.each<[Record<string, string>, PythonPackage['interpreter']['has'], string]>([
    [{ 'test_a.py': CASE }, ['pytest'], '-m pytest'],
    [{ 'tests.py': CASE }, ['pytest'], '-m unittest'],
    [{ 'test_a.py': CASE, 'mutants/mutmut-stats.json': '{}' }, ['pytest'], '-m pytest --ignore=mutants'],
    [{ 'test_a.py': CASE, 'mutants/test_a.py': CASE, 'mutants/m.py.meta': '{}' }, [], '-m unittest'],
    [
      { 'tests.py': `class TestData:\n    def test_b(self): pass\n${CASE.replace('T(', 'T(TestData, ')}` },
      ['pytest'],
      '-m unittest',
    ],
    [{ 'tests.py': `class TestData:\n    size = 1\n${CASE}` }, ['pytest'], '-m unittest'],
    [
      { 'test_a.py': 'class TestA:\r\n\r\n    def test_a(self): pass', 'tests.py': CASE },
      ['pytest'],
      '-m pytest -o python_files=test*.py *_test.py',
    ],
    [{ 'tests/test_a.py': CASE }, [], '-m unittest discover -s tests'],
    [{ 'tests/a_test.py': CASE, 'tests/__init__.py': '' }, [], '-m unittest discover -p *_test.py'],
    [{ 'a/test_a.py': CASE, 'b/test_b.py': CASE }, [], '-m unittest a/test_a.py b/test_b.py'],
    [{ 'manage.py': 'django', 'app/tests.py': CASE }, ['pytest', 'django'], 'manage.py test --noinput'],
    [{ 'manage.py': 'django', 'pytest.ini': 'DJANGO_SETTINGS_MODULE = s' }, ['pytest', 'django'], '-m pytest'],
  ])('runs %j, given %j, with %s', async (files, has, args) => {
    const pkg = await packageOf(folder(files), 'm.py', VENV);
    expect(pythonTestsOf({ ...pkg, interpreter: { ...pkg.interpreter, has } }).args.join(' ')).toBe(args);
  });

  test('refuses to run only part of a suite that needs pytest', async () => {
    const pkg = await packageOf(folder({ 'test_a.py': CASE, 'test_b.py': PLAIN }), 'm.py', VENV);
    const { cause } = await refusal(() => pythonTestsOf({ ...pkg, interpreter: { ...pkg.interpreter, has: [] } }));
    expect(cause).toContain('test_b.py needs pytest');
  });
});
