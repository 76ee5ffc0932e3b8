/** Ways in which a fork of a paused test process differs from a plain run. */

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mutantsIn, pythonProject, verdictOn } from './project.ts';

const lines = (...all: string[]): string => `${all.join('\n')}\n`;
const pause = (n: number): string => `def test_pause_${n}():\n    time.sleep(0.03)\n`;
const SCALE = lines('def scale(a, b):', '    return a * b');

test('a database that a native client makes at start-up is never shared or left behind', async (context) => {
  const made = pythonProject(context, {
    'calc.py': `${SCALE}${lines('def add(a, b):', '    return a + b')}`,
    'conftest.py': lines(
      'import psycopg',
      'def pytest_sessionstart(): psycopg.create()',
      'def pytest_sessionfinish(): psycopg.drop()',
    ),
    'test_calc.py': lines('import calc', 'def test_scale(): calc.scale(2, 3)', 'def test_add(): assert calc.add(2, 2)'),
  });
  made.folder.write({
    'testbite.config.json': { sandbox: { allow: [made.home.path] } },
    // As with the real one, no audit hook sees what this does.
    'psycopg.py': lines(
      'import ctypes, os',
      `libc, name = ctypes.CDLL(None), ${JSON.stringify(join(made.home.path, 'database'))}.encode()`,
      'def create(): assert libc.mkdir(name, 0o700) == 0 and os.pipe()',
      'def drop(): libc.rmdir(name)',
    ),
  });
  const mutants = await made.check('calc.py:2', 'calc.py:4', '--workers', '2');
  expect(['a / b', 'a - b'].map((edit) => verdictOn(mutants, edit))).toEqual([
    'Survived by pytest',
    'Killed by pytest',
  ]);
  expect(readdirSync(made.home.path)).not.toContain('database');
});

test('a mutant finds the temporary files that earlier tests left', async (context) => {
  const mutants = await pythonProject(context, {
    'store.py': lines('def load(path, known):', '    return known or path.read_text()'),
    'test_store.py': lines(
      'import time, pytest, store',
      '@pytest.fixture(scope="session")',
      'def data(tmp_path_factory):',
      '    path = tmp_path_factory.mktemp("data") / "a.txt"',
      '    path.write_text("abc")',
      '    return path',
      'def test_makes(data): pass',
      pause(1),
      'def test_loads(data, tmp_path):',
      '    assert store.load(data, "abc") == "abc" and not list(tmp_path.iterdir())',
      '    data.unlink(missing_ok=True)',
    ),
  }).check('store.py:2');
  expect(verdictOn(mutants, 'known and path.read_text()')).toBe('Survived by pytest');
});

test('a failure counts only if it comes after every earlier test that reaches the mutant', async (context) => {
  const mutants = await pythonProject(context, {
    'cache.py': lines('SEEN = []', 'def note(a, b):', '    return a * b'),
    'test_cache.py': lines(
      'import time, cache',
      'def test_first(): cache.SEEN.append(cache.note(6, 3))',
      'def test_moves():',
      '    time.sleep(0.03)',
      '    cache.SEEN.insert(0, cache.SEEN[0])',
      pause(1),
      'def test_same(): assert cache.SEEN == [cache.note(6, 3)] * 2',
    ),
  }).check('cache.py:3');
  expect(verdictOn(mutants, 'a / b')).toBe('Survived by pytest');
});

test('a test that fails in any fork kills nothing', async (context) => {
  const mutants = await pythonProject(context, {
    'calc.py': SCALE,
    'test_calc.py': lines(
      'import os, calc',
      'PID = os.getpid()',
      'def test_scale():',
      '    calc.scale(2, 3)',
      '    assert os.getpid() == PID',
    ),
  }).check('calc.py:2');
  expect(verdictOn(mutants, 'a / b')).toBe('Survived by pytest');
});

test.for(['name', 'Box(name)'])('cases of %s may come in another order in each process', async (value, context) => {
  const mutants = await pythonProject(context, {
    'calc.py': SCALE,
    'test_calc.py': lines(
      'import time, pytest, calc',
      'class Box:',
      '    def __init__(self, name): self.name = name',
      '# Stands for a set: the order in the instrumented run is not that of the others.',
      'NAMES = sorted(["idle", "scale"], reverse=len(calc.scale.__code__.co_names) == 0)',
      `@pytest.mark.parametrize("case", [${value} for name in NAMES])`,
      'def test_case(case):',
      '    time.sleep(0.03)',
      '    if getattr(case, "name", case) == "scale": assert calc.scale(2, 3) == 6',
    ),
  }).check('calc.py:2');
  expect(verdictOn(mutants, 'a / b')).toBe('Killed by pytest');
});

test('a mutant that only sleeps longer is no timeout', async (context) => {
  const mutants = await pythonProject(context, {
    'retry.py': lines('import time', 'def wait(a, b):', '    delay = a - b', '    time.sleep(delay or 0)'),
    'test_retry.py': lines('import retry', 'def test_wait(): retry.wait(2.8, 2.8)'),
  }).check('retry.py:3');
  expect(verdictOn(mutants, 'a + b')).toBe('Survived by pytest');
});

test.for([
  ['is only imported leaves the tests to run side by side', '', false],
  [
    'connects makes the tests take turns',
    'with pytest.raises(psycopg.Error): psycopg.connect(host=str(tmp_path))',
    true,
  ],
] as const)('a database driver that %s', async ([, use, isShared], context) => {
  const tests = lines(
    'import psycopg, pytest, calc',
    'def test_scale(tmp_path):',
    `    ${use}`,
    '    calc.scale(2, 3)',
  );
  const made = pythonProject(context, { 'calc.py': SCALE, 'test_calc.py': tests }, 'python-9').onlyArithmetic();
  const { stdout } = await made.run('check', 'calc.py', '--no-witness', '--workers', '1');
  expect(stdout).toContain('1 survived');
  expect(stdout.includes('run one at a time')).toBe(isShared);
});

test('each fork has the logs that were opened at import as they were at the pause', async (context) => {
  const made = pythonProject(context, {
    'old.log': 'old\n',
    'calc.py': lines(
      'import logging, os',
      'os.makedirs("logs/app", exist_ok=True)',
      'log = logging.getLogger("calc")',
      'for path in ("old.log", "logs/app/new.log"): log.addHandler(logging.FileHandler(path))',
      'log.error("loaded")',
      'def scale(a, b):',
      '    log.error("scaled")',
      '    return (a * b, a + b)',
    ),
    'test_calc.py': lines(
      'import calc, pathlib',
      'def test_scale():',
      '    assert calc.scale(2, 3)[1] == 5',
      '    assert pathlib.Path("old.log").read_text().split() == ["old", "loaded", "scaled"]',
      '    assert pathlib.Path("logs/app/new.log").read_text().split() == ["loaded", "scaled"]',
    ),
  }).onlyArithmetic();
  const { stdout } = await made.run('check', 'calc.py:8', '--no-witness', '--workers', '1', '--format', 'json');
  expect(['a / b', 'a - b'].map((edit) => verdictOn(mutantsIn(stdout), edit))).toEqual([
    'Survived by pytest',
    'Killed by pytest',
  ]);
  expect(JSON.parse(stdout).testbite.notes.join('\n')).not.toContain('imported the project anew');
});

test('a failure is repeated without the tests before it only if it passes without them', async (context) => {
  const made = pythonProject(context, {
    'calc.py': lines('def both(a, b):', '    return (a * b, a + b)'),
    'test_calc.py': lines(
      'import os, time, calc',
      'READY = []',
      'def test_reaches(): calc.both(time.time(), 1)',
      'def test_prepares():',
      '    os.system("sleep 0.1")',
      '    READY.append(True)',
      'def test_alone(): assert calc.both(2, 3)[0] == 6',
      'def test_dependent():',
      '    if calc.both(2, 3)[1] != 5 or not READY: raise ValueError',
    ),
  }).onlyArithmetic();
  made.env.NODE_DEBUG = 'testbite';
  const { stdout, stderr } = await made.run('check', 'calc.py', '--no-witness', '--workers', '1', '--format', 'json');
  expect(mutantsIn(stdout).filter(({ status }) => status === 'Killed')).toHaveLength(2);
  const gapless = (last: number): number => stderr.split(`edit, from 0, tests 0-${last}: exited 1`).length - 1;
  expect([gapless(2), gapless(3)]).toEqual([1, 3]);
});
