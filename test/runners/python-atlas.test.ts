import { expect, test } from 'vitest';
import { Atlas, type Recording } from '../../src/runners/python/atlas.ts';

function atlasOf(durations: number[]): Atlas {
  const nothing = { sites: [], read: [], contacts: [] };
  const recording: Recording = {
    before: nothing,
    tests: durations.map((ms, at) => ({ ...nothing, file: 'test_a.py', name: `test_${at}`, line: at, ms })),
    after: nothing,
    testsRun: durations.length,
    looks: [],
    leftProcess: false,
    leftTimer: false,
    filesRun: {},
    hasNativeCode: false,
    hasNativeClient: false,
    installed: [],
  };
  return new Atlas(recording, { digests: [0] }, 0, (path) => path);
}

test('skips only the gaps that take time, and stops at the last test', () => {
  const atlas = atlasOf([50, 50, 50, 1, 1, 1, 50, 1]);
  expect(atlas.rangesFor(0, [1, 3, 5, 7]).join(' ')).toBe('0,2 3,6 7,8');
  expect(atlas.rangesFor(0, [1, 3, 5, 7], 4).join(' ')).toBe('0,2 3,5');
});

test('has the same milestones on every way, few in a long suite and none in a short one', () => {
  const long = atlasOf(Array.from({ length: 120 }, () => 1000));
  expect(long.milestones(0, 35)).toEqual([10, 20, 30]);
  expect(long.milestones(13, 40)).toEqual([20, 30]);
  expect(atlasOf(Array.from({ length: 120 }, () => 3)).milestones(0, 119)).toEqual([]);
});
