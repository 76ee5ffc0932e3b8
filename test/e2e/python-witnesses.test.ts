import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LineIndex, type Position } from '../../src/core/source.ts';
import type { ShownWitness } from '../../src/core/witness.ts';
import { folder } from '../project/folder.ts';
import { need, packagesOf, type Project, pythonProject, SANDBOXES, useSandbox } from './project.ts';

interface Survivor {
  file: string;
  /** As `before → after`. */
  edit: string;
  mutatedText: string;
  witness?: ShownWitness;
}

interface Reported {
  source: string;
  mutants: {
    status: string;
    replacement: string;
    location: Record<'start' | 'end', Position>;
    witness?: ShownWitness;
  }[];
}

async function survivorsOf(made: Project, ...args: string[]): Promise<Survivor[]> {
  const { code, stdout, stderr } = await made.run('check', ...args, '--workers', '1', '--format', 'json');
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return Object.entries((JSON.parse(stdout) as { files: Record<string, Reported> }).files).flatMap(
    ([file, { source, mutants }]) =>
      mutants
        .filter(({ status }) => status === 'Survived')
        .map(({ location, replacement, witness }) => {
          const index = new LineIndex(source);
          const [start, end] = [index.offset(location.start)!, index.offset(location.end)!];
          const mutatedText = source.slice(0, start) + replacement + source.slice(end);
          return { file, edit: `${source.slice(start, end)} → ${replacement}`, mutatedText, witness };
        }),
  );
}

function said(survivors: Survivor[], edit: string): string {
  const found = survivors.filter((survivor) => survivor.edit === edit);
  expect(found, edit).toHaveLength(1);
  const { witness } = found[0]!;
  return witness ? `${witness.call} gives ${witness.original}, not ${witness.mutated}` : 'none';
}

/** Makes each call on a module made from the plain text, and on one made from the edited text. */
const REPLAY = `
import asyncio, itertools, json, sys, types
def outcome(text, call):
    module = sys.modules['replayed'] = types.ModuleType('replayed')
    names = vars(module)
    exec(text, names)
    names.update(asyncio=asyncio, islice=itertools.islice)
    *setup, expression = call.split('; ')
    try:
        exec('\\n'.join(setup), names)
        return repr(eval(expression, names))
    except Exception as error:
        return f'throws {type(error).__name__}: {error}'.removesuffix(': ')
print(json.dumps([[outcome(text, call) for text in texts] for call, *texts in json.load(sys.stdin)]))
`;

function expectReproduced(made: Project, survivors: Survivor[], python: string): void {
  const witnessed = survivors.filter(({ witness }) => witness);
  const cases = witnessed.map(({ file, mutatedText, witness }) => [
    witness!.call,
    readFileSync(join(made.path, file), 'utf8'),
    mutatedText,
  ]);
  const replayed = execFileSync(python, ['-I', '-c', REPLAY], { input: JSON.stringify(cases), encoding: 'utf8' });
  expect(JSON.parse(replayed)).toEqual(witnessed.map(({ witness }) => [witness!.original, witness!.mutated]));
}

const SHOP = `from dataclasses import dataclass

FREE_FROM = 100


def shipping(total):
    return 0 if total >= FREE_FROM else 5


def initials(name: str, sep: str = "."):
    return sep.join(word[:1] for word in name.split())


def checked(age):
    if age < 0:
        raise ValueError("negative age")
    return age


def countdown(start):
    while start > 0:
        yield start
        start -= 1


def naturals(first):
    while True:
        yield first
        first += 7


async def doubled(number):
    return number * 2


@dataclass
class Box:
    side: int
    label: str = "plain"


class Cart:
    def __init__(self):
        self._prices = []

    def add(self, price):
        self._prices.append(price)

    def total(self):
        return sum(self._prices)


def larger(a: int, b: int):
    return a if a > b else b


def whole(count: int):
    return count * 1
`;

const SHOP_TESTS = `import asyncio
import pytest
from shop.core import *


@pytest.mark.parametrize("total, cost", [(20, 5), (250, 0)])
def test_shipping(total, cost):
    assert shipping(total) == cost


def test_adds(cart):
    cart.add(3)
    assert cart.total() >= 0


def test_the_rest():
    assert initials("Ada Lovelace").startswith("A")
    with pytest.raises(ValueError):
        checked(-4)
    assert list(countdown(3))[0] == 3
    assert list(zip(range(2), naturals(4)))[0] == (0, 4)
    assert asyncio.run(doubled(2)) == 4
    assert Box(2).side == 2
    assert larger(1, 2) == 2
    assert whole(3) == 3
`;

test('witnesses are calls that a person would write, and each of them reproduces', async (context) => {
  const made = pythonProject(context, {
    'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
    'src/shop/__init__.py': '',
    'src/shop/core.py': SHOP,
    'tests/conftest.py': 'import pytest\nfrom shop.core import Cart\n@pytest.fixture\ndef cart(): return Cart()\n',
    'tests/test_core.py': SHOP_TESTS,
  });
  useSandbox(context, made, 'with bubblewrap');
  const before = made.fingerprint();
  const survivors = await survivorsOf(made, 'src');

  expect(said(survivors, 'total >= FREE_FROM → total > FREE_FROM')).toBe('shipping(100) gives 0, not 5');
  expect(said(survivors, '100 → 101')).toBe('shipping(100) gives 0, not 5');
  expect(said(survivors, '"." → ""')).toMatch(/^initials\('\w+ \w+'\) gives '\w\.\w', not '\w\w'$/);
  expect(said(survivors, '"negative age" → ""')).toMatch(
    /^checked\(-\d\) gives throws ValueError: negative age, not throws ValueError$/,
  );
  expect(said(survivors, 'start > 0 → start >= 0')).toBe('list(countdown(1)) gives [1], not [1, 0]');
  expect(said(survivors, '7 → 8')).toMatch(/naturals\(1\)/);
  expect(said(survivors, '"plain" → ""')).toBe("Box(1).label gives 'plain', not ''");
  expect(said(survivors, 'self._prices.append(price) → pass')).toBe(
    'cart = Cart(); cart.add(1); cart.total() gives 1, not 0',
  );
  // The first is the same function, and the second gives 3.0 for 3, which no `==` could tell apart.
  expect([said(survivors, 'a > b → a >= b'), said(survivors, 'count * 1 → count / 1')]).toEqual(['none', 'none']);
  expectReproduced(made, survivors, join(packagesOf('python-plain'), 'bin/python'));
  expect(made.fingerprint()).toEqual(before);
});

/** In each, the tests miss the edge at the limit, and only the first two are functions of their argument alone. */
const UNSTEADY = `import datetime, os, random, time
LOADED_ON = datetime.date.today()

def steady(n): return n > 11
def seeded(n): return n > 12, random.Random(n).random() < 2
def clock(n): return n > 13, time.time() > 0
def today(n): return n > 14, LOADED_ON.year > 2000
def chance(n): return n > 15, random.random() < 2
def environment(n): return n > 16, os.environ.get("NOT_SET") is None
def order(n): return list({"red", "green"})[n > 17]
def address(n): return f"{n > 18} {object()}"
def folder(n): return f"{n > 19} {__file__}"
def disorder(n): return "none" if not n > 23 else list({"red", "green"})
def spins(n):
    while n == 20: pass
    return n > 20
def exits(n):
    if n == 21: os._exit(3)
    return n > 21
def grows(n):
    if n == 22: return [0] * 10**10
    return n > 22
`;
const UNSTEADY_NAMES = [...UNSTEADY.matchAll(/^def (\w+)/gm)].map(([, name]) => name!);

/** Only the edges, so that few mutants have to be run. */
function edgesOf(file: string, source: string): string {
  const index = new LineIndex(source);
  const mutants = [...source.matchAll(/n > (\d+)/g)].map(({ 0: text, 1: limit, index: at }) => ({
    id: limit,
    mutatorName: 'EqualityOperator',
    status: 'Survived',
    replacement: `n >= ${limit}`,
    location: { start: index.position(at), end: index.position(at + text.length) },
  }));
  const files = { [file]: { language: 'python', source, mutants } };
  return JSON.stringify({ schemaVersion: '2', thresholds: { high: 80, low: 60 }, files });
}

test.for(['OLDEST', 'NEWEST'])(
  'on the %s Python, nothing that varies, hangs or crashes is a witness',
  async (age, context) => {
    const python = process.env[`TESTBITE_TEST_PYTHON_${age}`] ?? '';
    need(context, existsSync(python), `Name an interpreter in TESTBITE_TEST_PYTHON_${age}.`);
    const calls = UNSTEADY_NAMES.map((name) => `        unsteady.${name}(1)\n`).join('');
    const made = pythonProject(context, {
      'unsteady.py': UNSTEADY,
      'test_unsteady.py': `import unittest, unsteady\nclass Test(unittest.TestCase):\n    def test(self):\n${calls}`,
      'edges.json': edgesOf('unsteady.py', UNSTEADY),
    });
    useSandbox(context, made, 'with bubblewrap');
    const survivors = await survivorsOf(made, '--mutants', 'edges.json', '--python', python, '--runner', 'unittest');
    expect(survivors).toHaveLength(UNSTEADY_NAMES.length);
    expect(survivors.flatMap(({ witness }) => witness?.call ?? [])).toEqual(['steady(11)', 'seeded(12)']);
  },
);

test.for(SANDBOXES)('a call that deletes, stores or starts something has no effect, %s', async (sandbox, context) => {
  const made = pythonProject(context, {});
  useSandbox(context, made, sandbox);
  const outside = folder({ 'kept.txt': 'kept' }).path;
  const python = join(packagesOf('python-plain'), 'bin/python');
  const query = (sql: string): string =>
    execFileSync(
      python,
      ['-c', `import sqlite3; print(sqlite3.connect('${outside}/db').execute('${sql}').fetchall())`],
      {
        encoding: 'utf8',
      },
    ).trim();
  query('create table rows (n)');
  const effects = `import functools, os, sqlite3, subprocess
db = sqlite3.connect("${outside}/db", isolation_level=None)
own = sqlite3.connect("own.db", isolation_level=None)
own.execute("create table if not exists rows (n)")
store = functools.partial(own.execute, "insert into rows values (1)")

def deletes(n):
    if n > 11: os.remove("${outside}/kept.txt")
def stores(n):
    if n > 12: return db.execute("insert into rows values (1)").rowcount
def stores_in_the_copy(n):
    try:
        if n > 15: return store().rowcount
    except sqlite3.Error:
        return "swallowed"
def writes_in_the_copy(n):
    if n > 16: return open("own.txt", "w").write("a")
def beside_them(n): return n > 17
def starts(n):
    try:
        if n > 13: subprocess.run(["touch", "${outside}/started"])
    except BaseException:
        return "swallowed"
`;
  const pure = 'def pure(n): return n > 14\n';
  made.folder.write({
    'testbite.config.json': { sandbox: { allow: [outside] } },
    'effects.py': effects,
    'pure.py': pure,
    'test_effects.py':
      'from effects import *\ndef test(): deletes(1), stores(1), starts(1), stores_in_the_copy(1), writes_in_the_copy(1), beside_them(1)\n',
    'test_pure.py': 'from pure import pure\ndef test(): assert not pure(1)\n',
  });
  const [first, second] = [edgesOf('effects.py', effects), edgesOf('pure.py', pure)].map((text) => JSON.parse(text));
  made.folder.write({ 'edges.json': { ...first, files: { ...first.files, ...second.files } } });
  const survivors = await survivorsOf(made, '--mutants', 'edges.json');

  // The sandbox would let the copy be written, but a witness becomes a test in the user's own tree.
  // With no sandbox, a module that does such things as it loads is not even imported.
  const imported = sandbox === 'with bubblewrap' ? ['beside_them(17)'] : [];
  expect(survivors).toHaveLength(7);
  expect(survivors.flatMap(({ witness }) => witness?.call ?? [])).toEqual([...imported, 'pure(14)']);
  expect([existsSync(join(outside, 'kept.txt')), existsSync(join(outside, 'started'))]).toEqual([true, false]);
  expect(query('select * from rows')).toBe('[]');
});

test("a Django project's helpers get witnesses under the reference runner, and its queries none", async (context) => {
  const models = `from django.db import models
class Item(models.Model):
    cents = models.IntegerField()
    def is_dear(self):
        n = self.cents
        return n > 500
def is_crowded(n): return n > 3 and Item.objects.count() == 0
`;
  const made = pythonProject(
    context,
    {
      'manage.py': `import os, sys
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
`,
      'settings.py': `INSTALLED_APPS = ["shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}}
`,
      'shop/__init__.py': '',
      'shop/models.py': models,
      'shop/tests.py': `from django.test import SimpleTestCase
from .models import Item, is_crowded
class Items(SimpleTestCase):
    def test(self): self.assertFalse(Item(cents=1).is_dear() or is_crowded(1))
`,
      'edges.json': edgesOf('shop/models.py', models),
    },
    'python-9',
  );
  useSandbox(context, made, 'with bubblewrap');
  const survivors = await survivorsOf(made, '--mutants', 'edges.json', '--runner', 'reference');
  expect(survivors.map(({ witness }) => witness?.call)).toEqual(['Item(cents=500).is_dear()', undefined]);
});
