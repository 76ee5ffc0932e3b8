/** Ways in which a forking runner could give a wrong verdict, beside those of the traps. */

import { describe, expect, test } from 'vitest';
import { pythonProject, verdictOn } from './project.ts';

const lines = (...all: string[]): string => `${all.join('\n')}\n`;
const pause = (n: number): string => `def test_pause_${n}():\n    time.sleep(0.03)\n`;

test('a test that fails only when earlier ones are left out kills nothing', async (context) => {
  const mutants = await pythonProject(context, {
    'cache.py': lines('STORE = {}', 'def get(key, compute):', '    return STORE.get(key) or compute()'),
    'test_cache.py': lines(
      'import time, cache',
      'def test_reaches(): cache.get("other", int)',
      pause(1),
      'def test_primes(): cache.STORE["k"] = 5',
      pause(2),
      'def test_gets(): assert cache.get("k", lambda: 5) == 5',
    ),
  }).check('cache.py:3');
  expect(verdictOn(mutants, 'STORE.get(key) and compute()')).toBe('Survived by pytest');
});

test('a test that never runs the code, but sees what it left, kills it among other survivors', async (context) => {
  const mutants = await pythonProject(context, {
    'totals.py': lines(
      'SEEN = []',
      'def note(a, b):',
      '    SEEN.append(a + b)',
      'def scale(a, b):',
      '    return a * b',
    ),
    'test_totals.py': lines(
      'import time, totals',
      'def test_notes(): totals.note(2, 3)',
      'def test_scales(): totals.scale(2, 3)',
      pause(1),
      'def test_sees(): assert totals.SEEN == [5]',
    ),
  }).check('totals.py');
  expect([verdictOn(mutants, 'a - b'), verdictOn(mutants, 'a / b')]).toEqual([
    'Killed by pytest',
    'Survived by pytest',
  ]);
});

test('files of a session fixture, closures, running generators and a seed are as in a plain run', async (context) => {
  const mutants = await pythonProject(context, {
    'tools.py': lines(
      'def adder(n):',
      '    return lambda x: x + n',
      'def count(step):',
      '    yield 0',
      '    yield step * 3',
      'def size(text, extra):',
      '    return len(text) - extra',
    ),
    'test_tools.py': lines(
      'import random, time, pytest, tools',
      'random.seed(7)',
      'ADD, COUNT = tools.adder(2), tools.count(2)',
      'next(COUNT)',
      '@pytest.fixture(scope="session")',
      'def data(tmp_path_factory):',
      '    path = tmp_path_factory.mktemp("data") / "a.txt"',
      '    path.write_text("abc")',
      '    return path',
      'def test_seeded(): assert random.random() == random.Random(7).random()',
      'def test_makes(data): pass',
      pause(1),
      'def test_size(data): assert tools.size(data.read_text(), 0) == 3',
      'def test_adds(): assert ADD(3) == 5',
      'def test_counts(): assert next(COUNT) == 6',
    ),
  }).check('tools.py');
  expect(['x - n', 'step / 3', 'len(text) + extra'].map((edit) => verdictOn(mutants, edit))).toEqual([
    'Killed by pytest',
    'Killed by pytest',
    'Survived by pytest',
  ]);
});

describe.for(['python-7', 'python-8'] as const)('%s', (toolchain) => {
  test('a loop or a wait is called endless only when it is', async (context) => {
    const mutants = await pythonProject(
      context,
      {
        'loops.py': lines(
          'import itertools, threading, time',
          'def drain(items):',
          '    while items:',
          '        items.pop()',
          'def by_iterator(size, share):',
          '    turns, last = itertools.count(), size / share',
          '    while next(turns) < last: pass',
          'def by_clock(budget, spent):',
          '    end = time.monotonic() + (budget - spent)',
          '    while time.monotonic() < end: pass',
          'def by_for(width, parts):',
          '    for _ in itertools.repeat(None, int(width / parts)): pass',
          'def meet(event):',
          '    event.set()',
          '    event.wait()',
          'class Timed(list):',
          '    def __init__(self, items, clock=time.monotonic): self += items',
        ),
        'test_loops.py': lines(
          'import threading, loops',
          'def test_drain(): loops.drain(loops.Timed([1, 2]))',
          'def test_iterator(): loops.by_iterator(2000, 2000)',
          'def test_clock(): loops.by_clock(0.15, 0.15)',
          'def test_for(): loops.by_for(4000, 4000)',
          'def test_meet(): loops.meet(threading.Event())',
        ),
      },
      toolchain,
    ).check(...[4, 6, 9, 12, 14].map((line) => `loops.py:${line}`));
    expect(['size * share', 'budget + spent', 'width * parts'].map((edit) => verdictOn(mutants, edit))).toEqual(
      Array(3).fill('Survived by pytest'),
    );
    const hangs = mutants.filter(({ status }) => status === 'Timeout');
    expect(hangs.map(({ original }) => original)).toEqual(['items.pop()', 'event.set()']);
    const proved = process.platform === 'linux' ? 'nothing would end' : 'did not finish';
    for (const { statusReason } of hangs) expect(statusReason).toContain(proved);
  });
});

test('a test that reads the source sees the edit', async (context) => {
  const mutants = await pythonProject(context, {
    'calc.py': lines('def add(a, b):', '    return a + b'),
    'test_calc.py': lines('import inspect, calc', 'def test_text(): assert "a + b" in inspect.getsource(calc.add)'),
  }).check('calc.py');
  expect(verdictOn(mutants, 'a - b')).toBe('Killed by pytest');
});

test('new processes give the verdicts that forks do', async (context) => {
  const made = pythonProject(context, {
    'calc.py': lines('LIMIT = 2 * 3', 'def add(a, b):', '    return a + b'),
    'test_calc.py': lines('import calc', 'def test_add(): assert calc.add(2, 3) == 5 and calc.LIMIT'),
  });
  const forked = await made.check('calc.py');
  made.env.TESTBITE_FORK = 'off';
  expect(await made.check('calc.py')).toEqual(forked);
  expect([verdictOn(forked, 'a - b'), verdictOn(forked, '2 / 3')]).toEqual(['Killed by pytest', 'Survived by pytest']);
});
