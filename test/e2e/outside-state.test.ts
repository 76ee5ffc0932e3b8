import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { type Database, database } from './postgres.ts';
import {
  linkPackages,
  mutantsIn,
  NO_BABEL,
  packagesOf,
  type Project,
  project,
  pythonProject,
  useSandbox,
  verdictOn,
} from './project.ts';

const SCHEMA = 'create table orders (total int); create table rates (percent int); insert into rates values (10)';
const CONNECT = `import pg from 'pg';
export async function query(sql, values) {
  const client = new pg.Client(process.env.DATABASE_URL);
  await client.connect();
  try { return (await client.query(sql, values)).rows; } finally { await client.end(); }
}`;
const HEAD = "import { expect, test } from 'vitest';\nimport { query } from '../db.js';\n";

async function service(context: TestContext, files: Record<string, string | object>): Promise<[Project, Database]> {
  const db = await database(context, SCHEMA);
  const manifest = { type: 'module', scripts: { test: 'vitest run --no-file-parallelism' } };
  const made = project({ 'package.json': manifest, 'db.js': CONNECT, ...files }).withDefaultWorkers();
  linkPackages(packagesOf('postgres'), join(made.path, 'node_modules'));
  made.env.DATABASE_URL = db.url;
  made.folder.git('init');
  made.folder.git('add', '--all', ':!node_modules');
  return [made, db];
}

/** Each file empties the one table, and has it to itself for long enough that two at once would fail. */
const ordersTest = (check: string): string => `${HEAD}import * as orders from '../src/orders.js';
  test('orders', async () => {
    await query('delete from orders');
    await orders.place(3, 4);
    await query('select pg_sleep(0.03)');
    ${check}
  });`;
const ORDERS = {
  'src/orders.js': `import { query } from '../db.js';
export const place = (price, count) => query('insert into orders values ($1)', [price * count]);
export const isLarge = (total) => total > 100;`,
  'test/place.test.js': ordersTest("expect(await query('select total from orders')).toEqual([{ total: 12 }]);"),
  'test/large.test.js': ordersTest(
    "expect(await query('select 1 from orders')).toHaveLength(1); expect(orders.isLarge(500)).toBe(true);",
  ),
};

test('a Node.js service on PostgreSQL: its tests take turns and are not cached, and verify agrees', async (context) => {
  const [made, db] = await service(context, ORDERS);
  useSandbox(context, made.only('ArithmeticOperator', 'EqualityOperator'), 'with bubblewrap');
  const before = made.fingerprint();
  const { stdout } = await made.run('check', 'src', '--workers', '2', '--no-witness', '--format', 'json');
  const mutants = mutantsIn(stdout);
  expect(['price / count', 'total >= 100'].map((edit) => verdictOn(mutants, edit))).toEqual([
    'Killed by vitest',
    'Survived by vitest',
  ]);
  expect(mutants.filter(({ status }) => !['Killed', 'Survived', 'Ignored'].includes(status))).toEqual([]);
  expect(JSON.parse(stdout).testbite.notes).toEqual([
    expect.stringMatching(/large.test.js, test.place.test.js .* one at a time/),
  ]);
  const verified = await made.run('verify');
  expect(verified.code, verified.stdout).toBe(0);
  expect(made.fingerprint()).toEqual(before);

  await db.query('drop table orders');
  expect((await made.run('check', 'src')).code).toBe(3);
});

test('the mutant that spoils a database is named, and nothing is judged on that database after it', async (context) => {
  const [made] = await service(context, {
    'src/a-rates.js': `import { query } from '../db.js';
export async function tidy(isDue) {
  if (isDue) await query('delete from rates');
}
export const taxed = (price, percent) => price + percent;`,
    'src/b-plain.js': 'export const double = (n) => n * 2;',
    'test/tidy.test.js': `${HEAD}import { tidy } from '../src/a-rates.js';
      test('tidies', async () => { await query('select 1'); await tidy(false); });`,
    'test/taxed.test.js': `${HEAD}import { taxed } from '../src/a-rates.js';
      test('taxes', async () => expect(taxed(1, (await query('select * from rates'))[0].percent)).toBeDefined());`,
    'test/plain.test.js': `${HEAD}import { double } from '../src/b-plain.js';
      test('doubles', () => expect(double(3)).toBe(6));`,
  });
  const { code, stdout } = await made.run('check', 'src', '--workers', '1', '--no-witness', '--format', 'json');
  const mutants = mutantsIn(stdout);
  const { notes, setAside } = JSON.parse(stdout).testbite;
  expect(notes.join('\n')).toMatch(
    /This mutant spoiled .*taxed.test.js > taxes now fails.*\n +src.a-rates.js:3:7 .*`isDue` → `true`/,
  );
  expect(['true', 'price - percent', 'n / 2'].map((edit) => verdictOn(mutants, edit))).toEqual([
    'RuntimeError',
    'Pending',
    'Killed by vitest',
  ]);
  expect(mutants.filter(({ file, status }) => file.includes('rates') && status === 'Killed')).toEqual([]);
  expect([code, setAside]).toMatchObject([3, [{ file: 'test/taxed.test.js', kind: 'failing' }]]);
});

test('a row that a mutant leaves, and that the next run clears, kills no other mutant', async (context) => {
  const [made] = await service(context, {
    'src/orders.js': `import { query } from '../db.js';
export const audit = (isOn) => (isOn ? query('insert into orders values (1)') : null);
export const scale = (a, b) => a * b;`,
    'test/orders.test.js': `${HEAD}import { audit, scale } from '../src/orders.js';
      test('starts empty', async () => {
        expect(await query('delete from orders returning total')).toEqual([]);
        scale(2, 3);
        await audit(false);
      });`,
  });
  made.only('ArithmeticOperator', 'ConditionalExpression');
  const { stdout } = await made.run('check', 'src', '--no-witness', '--format', 'json');
  const { notes, setAside } = JSON.parse(stdout).testbite;
  expect(['true', 'a / b'].map((edit) => verdictOn(mutantsIn(stdout), edit))).toEqual(
    Array(2).fill('Survived by vitest'),
  );
  expect(notes.join('\n')).toMatch(/failed once with no mutant.\n +src.orders.js:2:.*`isOn` → `true`/);
  expect(setAside).toEqual([]);
});

test('tests that are declared isolated are cached', async (context) => {
  const [made] = await service(context, {
    'testbite.config.json': { isolated: true },
    'src/math.js': 'export const add = (a, b) => a + b;',
    'test/math.test.js': `${HEAD}import { add } from '../src/math.js';
      test('adds', async () => expect(await query(\`select \${add(1, 2)} as n\`)).toEqual([{ n: 3 }]));`,
  });
  expect((await made.run('check', 'src')).stdout).not.toContain('one at a time');
  expect((await made.run('check', 'src')).stdout).toContain('all from the cache');
});

test('a Django app on PostgreSQL: verify agrees, and no test database is left', async (context) => {
  const db = await database(context);
  const { hostname, port, username, password } = new URL(db.url);
  const connection = {
    ENGINE: 'django.db.backends.postgresql',
    NAME: db.name,
    HOST: hostname,
    PORT: port,
    USER: username,
    PASSWORD: password,
  };
  const made = pythonProject(
    context,
    {
      'manage.py': `import os, sys
from django.core.management import execute_from_command_line
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
execute_from_command_line(sys.argv)\n`,
      'settings.py': `SECRET_KEY = "k"\nINSTALLED_APPS = ["shop"]\nDATABASES = {"default": ${JSON.stringify(connection)}}\n`,
      'shop/__init__.py': '',
      'shop/models.py': 'from django.db import models\nclass Order(models.Model):\n    total = models.IntegerField()\n',
      'shop/orders.py': `from .models import Order
def place(price, count):
    Order.objects.create(total=price * count)
def is_large(order):
    return order.total > LIMIT
LIMIT = 100\n`,
      'shop/tests.py': `from django.test import TestCase
from . import orders
class Orders(TestCase):
    def test_places(self):
        orders.place(30, 40)
        self.assertTrue(orders.is_large(orders.Order.objects.get(total=1200)))\n`,
    },
    'python-9',
  ).only('ArithmeticOperator', 'EqualityOperator');
  made.folder.git('init');
  made.folder.git('add', '--all');
  const before = made.fingerprint();
  const mutants = await made.check('shop/orders.py:3', 'shop/orders.py:5', '--workers', '2');
  expect(['price / count', 'order.total >= LIMIT'].map((edit) => verdictOn(mutants, edit))).toEqual([
    'Killed by django',
    'Survived by django',
  ]);
  const verified = await made.run('verify');
  expect(verified.code, verified.stdout).toBe(0);
  expect(made.fingerprint()).toEqual(before);
  expect(await db.query(`select 1 from pg_database where datname = 'test_${db.name}'`)).toEqual([]);
});

test.for([
  ['vitest', 4, 'vitest run --globals', 'VITEST_POOL_ID', 0],
  ['jest', 'jest-30', 'jest', 'JEST_WORKER_ID', 0],
  ['mocha', 'mocha-11', 'mocha --parallel --jobs 2', 'MOCHA_WORKER_ID', 1],
] as const)(
  "under %s, each worker has the runner's own id beside testbite's",
  async ([runner, toolchain, script, id, from]) => {
    const sums = Array.from({ length: 21 }, (_, n) => `exports.f${n} = (a, b) => a * b;`).join('\n');
    const made = project(
      {
        'package.json': { scripts: { test: script }, jest: NO_BABEL },
        'sums.js': runner === 'vitest' ? sums.replaceAll('exports.', 'export const ') : sums,
        'test/sums.test.js': `${runner === 'vitest' ? "import * as sums from '../sums.js';" : "const sums = require('../sums.js');"}
        it('tells', async () => {
          await new Promise((done) => setTimeout(done, 30));
          for (const sum of Object.values(sums)) sum(1, 2);
          if (Number(process.env.${id}) + ${from} !== Number(process.env.TESTBITE_WORKER)) throw new Error('wrong id');
        });`,
      },
      toolchain,
    );
    const { stdout } = await made.run('check', 'sums.js', '--workers', '2', '--no-witness', '--format', 'json');
    expect(JSON.parse(stdout).testbite).toMatchObject({ notes: [], setAside: [] });
    expect(
      mutantsIn(stdout).filter(({ replacement, status }) => replacement === 'a / b' && status === 'Survived'),
    ).toHaveLength(21);
  },
);

test("where pytest would use xdist, each worker has xdist's ids", async (context) => {
  const made = pythonProject(
    context,
    {
      'pytest.ini': '[pytest]\naddopts = -n 2 -p no:randomly -p no:django\n',
      'calc.py': 'def add(a, b): return a + b\n',
      'test_calc.py': `import os, calc
def test_adds(worker_id):
    assert worker_id == os.environ["PYTEST_XDIST_WORKER"] == f"gw{int(os.environ['TESTBITE_WORKER']) - 1}"
    assert calc.add(2, 3) == 5\n`,
    },
    'python-9',
  ).withDefaultWorkers();
  expect(verdictOn(await made.check('calc.py'), 'a - b')).toBe('Killed by pytest');
});

test('a plain command that may write outside the copy is not cached', async () => {
  const made = project({
    'package.json': {},
    'calc.js': 'exports.scale = (a, b) => a * b;',
    'check.js': `const [a, b, product] = require('node:child_process').execSync('cat "$ROW"', { encoding: 'utf8' }).split(' ');
      require('node:assert').equal(require('./calc.js').scale(a, b), product);`,
  });
  made.env.ROW = join(made.home.path, 'row');
  made.folder.write({ 'testbite.config.json': { testCommand: 'node check.js', sandbox: { allow: [made.home.path] } } });
  const verdictWith = async (row: string): Promise<string> => {
    made.home.write({ row });
    return verdictOn(await made.check('calc.js'), 'a / b');
  };
  expect([await verdictWith('2 3 6'), await verdictWith('2 1 2')]).toEqual([
    'Killed by reference',
    'Survived by reference',
  ]);
});
