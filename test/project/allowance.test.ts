import { expect, test } from 'vitest';
import { readAllowance } from '../../src/project/allowance.ts';

const read = (...entries: (string | number)[]): ReturnType<typeof readAllowance> =>
  readAllowance(entries, 'config.json', (path) => `<${path}>`);

test('tells ports, variables and paths apart', () => {
  const ports = [5432, '6379', '127.0.0.1:1', '[::1]:2', '127.0.0.2:3', 'DB.internal:4'];
  const variables = ['$DATABASE_URL', '${lower}', 'PGHOST', 'PG*', '$AWS_*'];
  const files = ['.env.test', './DATA', './5432', '..', '/run/postgresql/.s.PGSQL.5432', 'a/b:1', 'my café'];
  const allowance = read(...ports, ...variables, ...files);
  expect(allowance.ports.map(({ host, port }) => `${host} ${port}`)).toEqual([
    'localhost 5432',
    'localhost 6379',
    'localhost 1',
    'localhost 2',
    '127.0.0.2 3',
    'db.internal 4',
  ]);
  expect(allowance.variables).toEqual(['DATABASE_URL', 'lower', 'PGHOST', 'PG*', 'AWS_*']);
  expect(allowance.files).toEqual(files.map((file) => `<${file}>`));
});

test.for([
  [0, 'ports go from 1 to 65535'],
  [54.32, 'ports go from 1 to 65535'],
  ['db:70000', 'ports go from 1 to 65535'],
  ['127.0.0.1', 'does not name one port'],
  ['localhost', 'does not name one port'],
  ['db:postgres', 'does not name one port'],
  ['3000-3010', 'does not name one port'],
  ['10.1.2.3:5432', 'only by its name'],
  ['postgres://me:hunter2@db/app', 'has a URL.'],
  ['PGPASSWORD=hunter2', 'a value for PGPASSWORD'],
  ['$HOME/data', 'no name of a variable'],
  ['$*', 'no name of a variable'],
  ['.env*', 'cannot have wildcards'],
  ['5432 ', 'a space at one end'],
] as const)('refuses %s, and repeats no password', ([entry, cause]) => {
  expect(() => read(entry)).toThrow(cause);
  expect(() => read(entry)).not.toThrow('hunter2');
});
