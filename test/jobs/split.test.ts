/** Dealing mutants out to shards. */

import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import { split } from '../../src/jobs/split.ts';

function mutantsOf(file: string, count: number): Mutant[] {
  return Array.from({ length: count }, (_, at) => {
    const start = at >> 1;
    return { id: `${file}#${at}`, file, operator: 'Regex', span: { start, end: start + 1 }, replacement: '' };
  });
}

function spread(mutants: Mutant[], shards: Map<Mutant, number>, count: number): number {
  const sizes = Array.from({ length: count }, (_, at) => mutants.filter((one) => shards.get(one) === at + 1).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBe(mutants.length);
  return Math.max(...sizes) - Math.min(...sizes);
}

test('sizes differ by at most one, both of the sample and of the whole scope', () => {
  for (const size of [0, 1, 2, 7, 20]) {
    for (const count of [1, 2, 3, 8, 50]) {
      const all = [...mutantsOf('a.ts', size), ...mutantsOf('b.ts', size)];
      const sample = all.filter((_, at) => at % 3 === 0);
      const shards = split({ sample: new Set(sample), inScope: new Set(all), targets: new Map() }, count);
      expect(spread(sample, shards, count)).toBeLessThanOrEqual(1);
      expect(spread(all, shards, count)).toBeLessThanOrEqual(1);
    }
  }
});

test('does not depend on the order in which mutants were found', () => {
  const all = [...mutantsOf('a.ts', 5), ...mutantsOf('B.ts', 6)];
  const [forwards, backwards] = [all, all.toReversed()].map((mutants) => {
    const shards = split({ sample: new Set(mutants), inScope: new Set(mutants), targets: new Map() }, 3);
    return all.map((mutant) => shards.get(mutant));
  });
  expect(backwards).toEqual(forwards);
});

test('a mutant found via tests keeps its shard, whatever else those tests ran or loaded', () => {
  const [changed, reached, other] = [mutantsOf('a.ts', 4), mutantsOf('c.ts', 9), mutantsOf('b.ts', 2)];
  const inScope = new Set(changed);
  const targets = new Map([['c.ts', { mutants: reached }]]);
  const here = split({ inScope, sample: new Set([...changed, ...reached]), targets }, 3);
  const there = split(
    {
      inScope,
      sample: new Set([...changed, ...other, ...reached.slice(1)]),
      targets: new Map([['b.ts', { mutants: other }], ...targets]),
    },
    3,
  );
  for (const mutant of [...changed, ...reached]) expect(there.get(mutant)).toBe(here.get(mutant));
  expect(spread(reached, here, 3)).toBe(0);
});
