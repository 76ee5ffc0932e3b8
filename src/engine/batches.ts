/** Puts survivors together for one run of all the tests. No test reaches two of a batch, so none hides another. */

export interface Unconfirmed<T> {
  item: T;
  group: object;
  /** The group's tests that reach it. */
  tests: number[];
}

export function inBatches<T>(survivors: Unconfirmed<T>[]): T[][] {
  const batches: { items: T[]; group: object; tests: Set<number> }[] = [];
  for (const { item, group, tests } of survivors.toSorted((a, b) => b.tests.length - a.tests.length)) {
    let batch = batches.find((open) => open.group === group && !tests.some((test) => open.tests.has(test)));
    if (!batch) batches.push((batch = { items: [], group, tests: new Set() }));
    batch.items.push(item);
    for (const test of tests) batch.tests.add(test);
  }
  return batches.map(({ items }) => items);
}
