import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  type Found,
  needToolchain,
  packagesOf,
  project,
  pythonProject,
  SANDBOXES,
  useSandbox,
  verdictOn,
} from './project.ts';

const lines = (...all: string[]): string => `${all.join('\n')}\n`;
const CALC = lines('def add(a, b):', '    return a + b', 'def scale(a, b):', '    return a * b');
const WEAK = lines(
  'from calc import add, scale',
  'def test_add(): assert add(2, 3) == 5',
  'def test_scale(): scale(2, 3)',
);
const weakCase = (base: string, module: string): string =>
  lines(
    `from ${module} import add, scale`,
    `class Sums(${base}):`,
    '    def test_add(self): self.assertEqual(add(2, 3), 5)',
    '    def test_scale(self): scale(2, 3)',
  );

function expectWeak(mutants: Found[], runner: string): void {
  expect([verdictOn(mutants, 'a - b'), verdictOn(mutants, 'a / b')]).toEqual([
    `Killed by ${runner}`,
    `Survived by ${runner}`,
  ]);
}

test('a coverage threshold, xdist and a random order change no verdict, and verify agrees', async (context) => {
  const config = lines('[tool.pytest.ini_options]', 'addopts = "--cov=calc --cov-fail-under=100 -n 2 -p randomly"');
  const files = { 'pyproject.toml': config, 'calc.py': `${CALC}def unused():\n    return 1\n`, 'test_calc.py': WEAK };
  const made = pythonProject(context, files, 'python-9');
  const before = made.fingerprint();
  expectWeak(await made.check('calc.py:2', 'calc.py:4'), 'pytest');
  const { code, stdout } = await made.run('verify', '--sample', '1');
  expect(stdout).toContain('2 agreed');
  expect(code).toBe(0);
  expect(made.fingerprint()).toEqual(before);
});

test('a coverage threshold is off under --test-command too', async (context) => {
  const config = lines('[pytest]', 'addopts = --cov=calc --cov-fail-under=100');
  const files = {
    'pytest.ini': config,
    'calc.py': lines('def warn(n):', '    if not n:', '        print(n)'),
    'test_calc.py': lines('import calc', 'def test_warn(): calc.warn(0)'),
  };
  const made = pythonProject(context, files, 'python-9');
  const mutants = await made.check('calc.py:2', '--test-command', 'pytest -q');
  // By its path, the command names its environment too.
  const command = `"${made.env.VIRTUAL_ENV}/bin/python" -m pytest -q`;
  delete made.env.VIRTUAL_ENV;
  expect(await made.check('calc.py:2', '--test-command', command)).toEqual(mutants);
  expect(mutants.map(({ status }) => status)).toEqual(['Survived']);
});

test.for(['pytest', 'unittest'])('code that reads sys.argv under %s finds nothing there', async (runner, context) => {
  const made = pythonProject(context, {
    'cli.py': lines('import sys', 'def words(given):', '    return given and sys.argv[1:]'),
    'test_cli.py': lines(
      'import os, unittest, cli',
      'class Words(unittest.TestCase):',
      '    def test_none(self): assert cli.words([]) == [] and "PYTEST_PLUGINS" not in os.environ',
    ),
  });
  const mutants = await made.check('cli.py:3', '--runner', runner);
  expect(verdictOn(mutants, 'given or sys.argv[1:]')).toBe(`Survived by ${runner}`);
  expect((await made.run('verify')).code).toBe(0);
});

test('a module of the project may be named profile', async (context) => {
  const made = pythonProject(context, { 'profile.py': CALC, 'test_calc.py': WEAK.replace('calc', 'profile') });
  expectWeak(await made.check('profile.py:2', 'profile.py:4'), 'pytest');
});

test('pytest-asyncio and Hypothesis suites are judged', async (context) => {
  const tests = lines(
    'import asyncio, pytest',
    'from hypothesis import given, strategies as st',
    'from calc import add, scale',
    '@pytest.mark.asyncio',
    'async def test_scale():',
    '    await asyncio.sleep(0)',
    '    scale(2, 3)',
    '@given(st.integers(1, 9))',
    'def test_add(n): assert add(n, n) == 2 * n',
  );
  expectWeak(
    await pythonProject(context, { 'calc.py': CALC, 'test_calc.py': tests }, 'python-9').check('calc.py'),
    'pytest',
  );
});

test('unittest is detected and judged, and verify agrees', async (context) => {
  const made = pythonProject(context, {
    'calc.py': CALC,
    'tests.py': `import unittest\n${weakCase('unittest.TestCase', 'calc')}`,
  });
  expectWeak(await made.check('calc.py'), 'unittest');
  expect((await made.run('verify')).code).toBe(0);
});

describe('Django', () => {
  const site = {
    'manage.py': lines(
      'import os, sys',
      'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")',
      'from django.core.management import execute_from_command_line',
      'execute_from_command_line(sys.argv)',
    ),
    'settings.py': lines(
      'SECRET_KEY = "test"',
      'INSTALLED_APPS = ["shop"]',
      'DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}}',
    ),
    'shop/__init__.py': '',
    'shop/calc.py': CALC,
    'shop/models.py': lines(
      'from django.db import models',
      'class Item(models.Model):',
      '    cents = models.IntegerField()',
    ),
    'shop/migrations/__init__.py': '',
    'shop/migrations/0001_initial.py': lines(
      'from django.db import migrations, models',
      'class Migration(migrations.Migration):',
      '    initial = True',
      '    operations = [migrations.CreateModel("Item", [("id", models.AutoField(primary_key=True)), ("cents", models.IntegerField())])]',
    ),
  };
  const tests = lines(
    'from django.test import TestCase',
    'from shop.models import Item',
    weakCase('TestCase', 'shop.calc'),
    '    def test_stores(self):',
    '        Item.objects.create(cents=scale(2, 1))',
    '        self.assertEqual(Item.objects.count(), 1)',
  );

  test('manage.py test judges, with migrations left out', async (context) => {
    const mutants = await pythonProject(context, { ...site, 'shop/tests.py': tests }, 'python-9').check('shop');
    expectWeak(mutants, 'django');
    expect(mutants.filter(({ file }) => file.includes('migrations'))).toEqual([]);
  });

  test('so does pytest-django', async (context) => {
    const files = {
      ...site,
      'shop/test_shop.py': tests,
      'pytest.ini': lines('[pytest]', 'DJANGO_SETTINGS_MODULE = settings'),
    };
    expectWeak(await pythonProject(context, files, 'python-9').check('shop/calc.py'), 'pytest');
  });
});

test('both languages and several packages get one report, from one change', async (context) => {
  needToolchain(context, 'python-plain');
  const made = project({
    '.gitignore': 'node_modules',
    'web/sum.test.js':
      "import { expect, test } from 'vitest';\nimport { sum } from './sum.js';\ntest('sums', () => expect(sum(2, 3)).toBe(5));",
    'api/pyproject.toml': '',
    'api/test_calc.py': WEAK,
    'jobs/pyproject.toml': '',
    'jobs/test_calc.py': lines('from calc import less', 'def test_less(): assert less(5, 3) == 2'),
  });
  made.env.VIRTUAL_ENV = packagesOf('python-plain');
  made.folder.git('init', '--initial-branch', 'main');
  made.folder.commit().write({
    'web/sum.js': 'export const sum = (x, y) => x + y;\n',
    'api/calc.py': CALC,
    'jobs/calc.py': lines('def less(m, n):', '    return m - n'),
  });
  const mutants = await made.check();
  expectWeak(mutants, 'pytest');
  expect([verdictOn(mutants, 'x - y'), verdictOn(mutants, 'm + n')]).toEqual(['Killed by vitest', 'Killed by pytest']);
  expect((await made.run('verify', '--sample', '3')).code).toBe(0);
});

test('a changed test brings in the code that it runs', async (context) => {
  const made = pythonProject(context, { 'calc.py': CALC, 'test_calc.py': WEAK.replace(/def test_scale.*\n/, '') });
  made.folder.git('init', '--initial-branch', 'main');
  made.folder.commit().write({ 'test_calc.py': WEAK });
  const mutants = await made.check();
  expect(verdictOn(mutants, 'a / b')).toBe('Survived by pytest');
  expect(mutants.map(({ replacement }) => replacement)).not.toContain('a - b');
});

test.for([
  ['tests/conftest.py', 'import pytest\n@pytest.fixture\ndef two(): return 2 + 0\n'],
  ['tests/helpers.py', 'THREE = 3 + 0\n'],
] as const)('so does a change to %s alone', async ([file, text], context) => {
  const made = pythonProject(context, {
    'calc.py': CALC,
    'test_add.py': lines('import calc', 'def test_add(): calc.add(2, 3)'),
    'tests/conftest.py': 'import pytest\n@pytest.fixture\ndef two(): return 2\n',
    'tests/helpers.py': 'THREE = 3\n',
    'tests/test_scale.py': lines('import calc, helpers', 'def test_scale(two): calc.scale(two, helpers.THREE)'),
  });
  made.folder.git('init', '--initial-branch', 'main');
  made.folder.commit().write({ [file]: text });
  const mutants = await made.check();
  expect(verdictOn(mutants, 'a / b')).toBe('Survived by pytest');
  expect(mutants.map(({ replacement }) => replacement)).not.toContain('a - b');
});

test('Latin-1, a BOM, CRLF and tabs give the verdicts of a clean file', async (context) => {
  const clean = lines('# one', 'def greet(name):', '    return "é" + name');
  const forms = {
    clean: Buffer.from(clean),
    latin: Buffer.from(clean.replace('one', 'coding: latin-1'), 'latin1'),
    windows: Buffer.from(`\uFEFF${clean.replaceAll('\n', '\r\n').replace('    ', '\t')}`),
  };
  const tests = Object.keys(forms).map((name) => `def test_${name}(): assert __import__("${name}").greet("") == "é"`);
  const made = pythonProject(context, { 'test_all.py': lines(...tests) });
  for (const [name, bytes] of Object.entries(forms)) writeFileSync(join(made.path, `${name}.py`), bytes);
  const mutants = await made.check('--all');
  const of = (name: string): string[] =>
    mutants
      .filter(({ file }) => file === `${name}.py`)
      .map(({ original, replacement, status }) => `${original} ${replacement} ${status}`);
  expect(of('clean')).toContain('"é" "" Killed');
  expect([of('latin'), of('windows')]).toEqual([of('clean'), of('clean')]);
});

describe.for(SANDBOXES)('%s', (sandbox) => {
  test('a mutant that deletes costs no file', async (context) => {
    const made = pythonProject(context, {
      'test_clean.py': lines('from clean import clean', 'def test_clean(): clean("none")'),
    });
    made.home.write({ 'notes/keep.txt': 'kept' });
    made.folder.write({
      'clean.py': lines(
        'import os, shutil',
        'def clean(what):',
        '    if what == "home": shutil.rmtree(os.path.expanduser("~"))',
        `    if what == "notes": shutil.rmtree(${JSON.stringify(join(made.home.path, 'notes'))})`,
      ),
    });
    useSandbox(context, made, sandbox);
    expect(verdictOn(await made.check('clean.py'), 'what != "notes"')).toBe('RuntimeError');
    expect(readdirSync(join(made.home.path, 'notes'))).toEqual(['keep.txt']);
  });
});

describe('a project that cannot be judged', () => {
  test.for([
    [
      'a red test',
      { 'test_red.py': 'def test_red(): assert 1 == 2\n' },
      3,
      ['test_red.py > test_red', 'python -m pytest'],
    ],
    ['a collection error', { 'test_bad.py': 'import nowhere\n' }, 3, ['test_bad.py', "No module named 'nowhere'"]],
    [
      'two collection errors',
      { 'test_a.py': 'import nowhere\n', 'test_b.py': 'import elsewhere\n' },
      3,
      ["test_a.py: ModuleNotFoundError: No module named 'nowhere'", "No module named 'elsewhere'"],
    ],
    [
      'a long message',
      { 'test_red.py': `def test_${'long_'.repeat(16)}(): raise ValueError("${'word '.repeat(20)}end")\n` },
      3,
      ['word end'],
    ],
    ['no test', { 'test_calc.py': 'import pytest\n' }, 3, ['No test ran']],
    ['only skipped tests', { 'test_calc.py': 'import pytest\ndef test_a(): pytest.skip()\n' }, 3, ['No test ran']],
    [
      'syntax that the interpreter does not know',
      { 'calc.py': 'def add(a, b) => a + b\n', 'test_calc.py': WEAK },
      2,
      ['calc.py:1', '--python', '"exclude"'],
    ],
  ] as const)('%s', async ([, files, exitCode, phrases], context) => {
    const made = pythonProject(context, { 'calc.py': CALC, ...files }, 'python-7');
    const { code, stdout, stderr } = await made.run('check', 'calc.py');
    for (const phrase of phrases) expect(stderr).toContain(phrase);
    expect({ code, stdout }).toEqual({ code: exitCode, stdout: '' });
  });
});
