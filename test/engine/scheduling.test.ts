import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Gate } from '../../src/core/gate.ts';
import { inBatches } from '../../src/engine/batches.ts';

const GROUPS = [{ id: 0 }, { id: 1 }];

test('every survivor is in one batch, where no other is reached by the same test', () => {
  const survivor = fc.record({ group: fc.constantFrom(...GROUPS), tests: fc.uniqueArray(fc.nat(6), { maxLength: 3 }) });
  const property = fc.property(fc.array(survivor), (all) => {
    const batches = inBatches(all.map((one, item) => ({ ...one, item })));
    expect(batches.flat().toSorted((a, b) => a - b)).toEqual([...all.keys()]);
    for (const batch of batches) {
      const tests = batch.flatMap((item) => all[item]!.tests);
      expect(new Set(tests).size).toBe(tests.length);
      expect(new Set(batch.map((item) => all[item]!.group)).size).toBe(1);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a gate lets work with one key overlap, and no other, even after a failure', async () => {
  const gate = new Gate();
  const inside = new Set<number>();
  const company: number[][] = [];
  const keys = [GROUPS[0], GROUPS[0], GROUPS[1], undefined, undefined];
  const passing = keys.map((key, at) =>
    gate.pass(key, async () => {
      company.push([...inside.add(at)]);
      await nextTurn();
      inside.delete(at);
      if (at === 2) throw new Error('failed');
    }),
  );
  await Promise.allSettled(passing);
  expect(company).toEqual([[0], [0, 1], [2], [3], [4]]);
});
