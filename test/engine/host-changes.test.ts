import { expect, test } from 'vitest';
import { Changes } from '../../src/runtime/host/changes.ts';

test('a runner is told of each change once', () => {
  const told: string[][] = [];
  const session = { invalidate: (files: string[]) => told.push(files) > 0 };
  const changes = new Changes();
  expect([['a'], [], ['b']].map((changed) => changes.tell(session, changed))).toEqual([true, false, true]);
  expect(told).toEqual([['a'], ['b']]);
});

test('after a runner fails to forget a file, no run goes on with its old code', () => {
  const session = {
    invalidate(files: string[]): boolean {
      throw new Error(`cannot forget ${files.join()}`);
    },
  };
  const changes = new Changes();
  expect(() => changes.tell(session, ['a'])).toThrow('cannot forget a');
  expect(() => changes.tell(session, [])).toThrow('cannot forget a');
});
