import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import { editTogether, holdsCode, instrumentAll } from '../../src/engine/target.ts';
import { lines, MAIN, subjectsOf } from './simulated/code.ts';

test('each file gets sites of its own, and an ignored mutant gets none', async () => {
  const targets = await instrumentAll(subjectsOf({ a: { ignored: 'waived' }, b: {}, c: { file: 'src/other.js' } }), 10);
  const sites = [...targets.values()].flatMap(({ instrumented }) =>
    [...instrumented.placements].map(([id, { site }]) => [id, site]),
  );
  expect(Object.fromEntries(sites)).toEqual({ b: 12, c: 14 });
});

test('the lines of an arrow function are probed, even outside the scope', async () => {
  const [subject] = subjectsOf({ ...lines('a b'), c: { operator: 'ArrowFunction' } });
  const probed = async (scope: 'all' | { first: number; last: number }[]): Promise<number[]> => [
    ...(await instrumentAll([{ ...subject!, lines: scope }])).get(MAIN)!.instrumented.lineSites.keys(),
  ];
  expect([await probed([{ first: 1, last: 1 }]), await probed('all')]).toEqual([
    [1, 3],
    [1, 2, 3],
  ]);
});

test.for([
  [{}, [], true],
  [{ ignored: 'waived' }, 'all', true],
  [{}, 'all', true],
  [{ ignored: 'waived' }, [], false],
] as const)('a file with the mutant %j and the lines %j holds code: %s', async ([a, scope, holds]) => {
  const targets = await instrumentAll([{ ...subjectsOf({ a })[0]!, lines: scope === 'all' ? scope : [] }]);
  expect(holdsCode(targets.get(MAIN)!)).toBe(holds);
});

test.for([
  [['0-1', '1-2', '4-5'], '[0-1][1-2]cd[4-5]\n'],
  [['2-3', '1-4'], 'a[1-4]e\n'],
  [['3-4', '1-4', '2-4'], 'a[1-4]e\n'],
  [['0-3', '2-5'], 'ab[2-5]\n'],
] as const)('of the edits %j, those that do not overlap are made together, outer ones first', async ([spans, text]) => {
  const mutants = spans.map((span) => {
    const [start, end] = span.split('-').map(Number);
    return { file: MAIN, span: { start, end }, replacement: `[${span}]` } as Mutant;
  });
  expect([...editTogether(await instrumentAll(subjectsOf(lines('abcde'))), mutants)]).toEqual([[MAIN, text]]);
});
