import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import { type Cost, type Sample, sampleOf } from '../../src/jobs/sample.ts';

const named = (id: string) => ({ id }) as Mutant;
const own = [named('own 0'), named('own 1')];
const via = (count: number, costAt: (at: number) => Cost) =>
  new Map(Array.from({ length: count }, (_, at) => [named(String(at)), costAt(at)]));
const ids = ({ mutants }: Sample) => [...mutants].map(({ id }) => id);

test('a few mutants via tests are all judged, with no note', () => {
  const sample = sampleOf(
    own,
    via(50, () => ({ toRun: 100, reaching: 1 })),
    undefined,
  );
  expect(sample).toMatchObject({ limit: 52, note: undefined });
});

test('beside changed code, at most 50 are taken, the cheapest, in their order', () => {
  const sample = sampleOf(
    own,
    via(60, (at) => ({ toRun: 60 - at, reaching: 1 })),
    undefined,
  );
  expect(ids(sample)).toEqual(['own 0', 'own 1', ...Array.from({ length: 50 }, (_, at) => String(at + 10))]);
  expect(sample.note).toBe(
    'The changed tests run code with 60 more mutants, of which the 50 that need the fewest tests were judged. For all, pass --max-mutants 62.',
  );
});

test.for<[number, number]>([
  [500, 10],
  [501, 9],
  [20_000, 5],
])('where each needs %i tests, it takes the %i that the fewest reach', ([toRun, count]) => {
  const sample = sampleOf(
    own,
    via(30, (at) => ({ toRun, reaching: 30 - at })),
    undefined,
  );
  expect(ids(sample).slice(2)).toEqual(Array.from({ length: count }, (_, at) => String(30 - count + at)));
});

test('when only tests changed, 200 are taken evenly, whatever they cost', () => {
  const sample = sampleOf(
    [],
    via(400, () => ({ toRun: 20_000, reaching: 1 })),
    undefined,
  );
  expect(ids(sample)).toEqual(Array.from({ length: 200 }, (_, at) => String(2 * at + 1)));
  expect(sample.note).toContain('of which a sample of 200 was judged. For all, pass --max-mutants 400.');
});

test('--max-mutants serves the changed code first, and overrules the costs', () => {
  const costly = via(8, () => ({ toRun: 20_000, reaching: 1 }));
  expect(ids(sampleOf(own, costly, 1))).toEqual(['own 1']);
  expect(ids(sampleOf(own, costly, 4))).toEqual(['own 0', 'own 1', '2', '6']);
  expect(sampleOf(own, costly, 10).mutants.size).toBe(10);
});
