import { expect, test } from 'vitest';
import { catches, claims, doctor, matrix, verify } from '../../src/index.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

const cart = (): string =>
  folder({
    'package.json': { type: 'module' },
    'src/cart.js': 'export function total(a, b) {\n  return a + b;\n}\n',
  }).path;

test('claims lists the public functions', async () => {
  const report = await claims({ cwd: cart(), all: true, static: true });
  expect(report.claims).toMatchObject([{ name: 'total', named: false }]);
});

test('matrix has the whole grid, and no test on it yet', async () => {
  const report = await matrix({ cwd: cart(), static: true });
  expect([report.layers[0]?.id, report.totals.tests]).toEqual(['L0', 0]);
});

test('catches is empty before any hunt', async () => {
  const report = await catches({ cwd: cart() });
  expect([report.catches, report.exitCode]).toEqual([[], 0]);
});

test('verify rejects when there is nothing to replay', async () => {
  await expect(verify({ cwd: cart() })).rejects.toThrow('no last report');
});

test('doctor tells that a project with no tests cannot be checked', async () => {
  expect(await doctor({ cwd: cart() })).toMatchObject({ canCheck: false });
});
