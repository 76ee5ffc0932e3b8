/** What a lane asks of a runner, and how a bench shares work among lanes. */

import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Plan } from '../../src/core/run.ts';
import type { Suite } from '../../src/core/runner.ts';
import { Bench } from '../../src/trial/bench.ts';
import { Lane, type Order, type Premises } from '../../src/trial/lane.ts';
import { folder } from '../project/folder.ts';
import { copiesWith } from './simulated/copies.ts';
import { lineOf } from './simulated/court.ts';
import { Runner } from './simulated/runner.ts';

const ORDER: Order = { file: 'a.test.js', text: lineOf('a') };
const FLAKY = { file: 'old.test.js', name: 'flaky' };
const UNSURE = { unsure: 'none' };
const SNAPSHOTS = '__snapshots__/old.test.js.snap';

type Fast = (suite: Suite) => Premises['suites']['fast'];
const [warm, absent]: [Fast, Fast] = [(suite) => suite, () => UNSURE];
const clean: Fast = (suite) => ({ ...suite, startsClean: true });
const unopened: Fast = (suite) => ({ ...suite, open: async () => UNSURE });

function setUp(fast = warm, namesFiles = false): { premises: Premises; lane: Lane; runner: Runner } {
  const onDisk = { 'old.test.js': lineOf('old'), [SNAPSHOTS]: 'stored' };
  const runner = new Runner({}, new Map(Object.entries(onDisk)));
  const premises = {
    root: folder(onDisk).path,
    suites: { fast: fast(runner.suite('fast')), reference: runner.suite('plain') },
    files: ['a.test.js', 'b.test.js', 'old.test.js'],
    namesFiles,
    copies: copiesWith(),
    setAside: [FLAKY],
    suiteMs: 1000,
    signal: new AbortController().signal,
  };
  return { premises, lane: new Lane(premises, 3), runner };
}

async function planFor(order: Partial<Order>, fast?: Fast, namesFiles?: boolean): Promise<Plan> {
  const { lane, runner } = setUp(fast, namesFiles);
  await lane.run({ ...ORDER, ...order });
  return runner.plans.at(-1)!;
}

afterEach(() => void vi.restoreAllMocks());

describe('a lane', () => {
  test('opens one worker, in strict copies of its own, with the new files empty', async () => {
    const { lane, runner } = setUp();
    await lane.run(ORDER);
    await lane.run(ORDER);
    expect(runner.seats).toMatchObject([
      {
        number: 3,
        overlay: new Map([
          ['a.test.js', ''],
          ['b.test.js', ''],
        ]),
      },
    ]);
    const { copies } = runner.seats[0]!;
    expect([copies.lasting, 'isStrict' in copies, copies.strict === copies]).toEqual([false, true, true]);
  });

  test.for<[string, Fast, boolean, object, string[], string[]]>([
    ['a fast runner', warm, false, { isAlone: true }, ['old.test.js', 'b.test.js'], ['b.test.js']],
    ['a fast runner that is given the files', warm, true, { isAlone: true }, [], ['b.test.js', 'old.test.js']],
    ['the whole command', absent, false, { isAlone: false, isPlain: true }, [], []],
    ['the command, when the fast runner does not open', unopened, false, { isAlone: false, isPlain: true }, [], []],
    [
      'a command that is given the files',
      absent,
      true,
      { isAlone: true, isPlain: true },
      [],
      ['b.test.js', 'old.test.js'],
    ],
  ])('keeps the other files out of a run of %s', async ([, fast, namesFiles, facts, skipped, emptied]) => {
    const { lane, runner } = setUp(fast, namesFiles);
    expect(await lane.run(ORDER)).toEqual({ run: expect.objectContaining({ end: 'passed' }), ...facts });
    const [{ skip, overlay, explains, isOneOff, bail }] = runner.plans as [Plan];
    expect(skip).toEqual([FLAKY, ...skipped.map((file) => ({ file, name: '' }))]);
    expect(overlay).toEqual(new Map([[ORDER.file, ORDER.text], ...emptied.map((file) => [file, ''] as const)]));
    expect({ explains, isOneOff, bail }).toEqual({ explains: true, isOneOff: true, bail: false });
  });

  test('never asks the plain command to switch a mutant on', async () => {
    const { lane, runner } = setUp();
    const { run } = await lane.run({ ...ORDER, file: 'unlisted.js', mutant: { site: 0, reach: [0] } });
    expect([run, runner.runs]).toEqual([{ unsure: 'the runner does not list unlisted.js' }, []]);
  });

  test('hides the snapshots of a file that one test stands in for', async () => {
    expect((await planFor({ file: 'old.test.js' })).overlay.get(SNAPSHOTS)).toBe('');
    expect((await planFor({ file: 'old.test.js', isWhole: true })).overlay.has(SNAPSHOTS)).toBe(false);
  });

  test('hides the text of the files that it stands in for from a blind test', async () => {
    const text = `import 'node:fs';\n${ORDER.text}`;
    const { overlay } = await planFor({ text, isBlind: true, sources: new Map([['hidden.js', '']]) });
    expect(overlay.get(ORDER.file)).toContain('hidden.js');
    expect((await planFor({ text, isBlind: true })).overlay.get(ORDER.file)).toContain(String.raw`\"sources\":[]`);
  });

  test.for<[string, number | undefined, Fast, object]>([
    ['about 15 s alone', undefined, warm, { ms: 15_000, patient: true }],
    ['a few times its usual time', 100, warm, { ms: 1900, patient: false, perTest: { ms: 1900, times: 0 } }],
    ['no more than a patient run', 60_000, warm, { ms: 15_000, patient: false }],
    ['the time of the suite too, in the whole command', 100, absent, { ms: 19_000, patient: true }],
  ])('gives a test %s', async ([, usualMs, fast, expected]) => {
    const { limits } = await planFor({ usualMs }, fast);
    expect(limits).toMatchObject({ ...expected, stall: { ms: 0, turns: 250_000 } });
    expect(limits.memoryMb).toBeLessThanOrEqual(2048);
  });

  test('gives the time that a run took in all', async () => {
    const { lane } = setUp();
    vi.spyOn(performance, 'now').mockReturnValueOnce(100).mockReturnValueOnce(130);
    expect((await lane.run(ORDER)).run).toMatchObject({ durationMs: 30 });
  });

  test('calls each run fresh where the runner starts clean', async () => {
    expect((await planFor({}, clean)).fresh).toBe(true);
  });

  test.for<[string, Fast, boolean, boolean[], boolean[]]>([
    ['a warm runner', warm, false, [true, false], [false, true]],
    ['one that is given the files', warm, true, [true, false], [false, false]],
    ['one that starts clean', clean, false, [false, false], [false, false]],
    ['one that does not open', unopened, false, [false, false], [false, false]],
    ['no fast runner', absent, false, [false, false], [false, false]],
  ])(
    'knows what %s does with a file that it lists, and with another',
    async ([, fast, namesFiles, switches, passes]) => {
      const { lane } = setUp(fast, namesFiles);
      const files = ['a.test.js', 'unlisted.js'];
      expect(await Promise.all(files.map((file) => lane.canSwitch(file)))).toEqual(switches);
      expect(await Promise.all(files.map((file) => lane.passesOver(file)))).toEqual(passes);
    },
  );

  test('closes each worker that did open, once', async () => {
    const { lane, runner } = setUp(unopened);
    await lane.run(ORDER);
    await lane.close();
    await lane.close();
    expect(runner.closed).toBe(1);
    const broken = setUp((suite) => ({ ...suite, open: () => Promise.reject(new Error('no start')) })).lane;
    await expect(broken.run(ORDER)).rejects.toThrow('no start');
    await expect(broken.close()).resolves.toBeUndefined();
  });
});

describe('a bench', () => {
  test.for<[string, number[], number, number[]]>([
    ['quick work', [10, 10, 10, 10], 4, [1]],
    ['work whose first item alone is slow', [60_000, 10, 10, 10], 4, [1]],
    ['4 s of waiting work', [0, 2000, 0, 0], 4, [1]],
    ['more than that', [0, 2001, 0, 0], 4, [1, 2]],
    ['slow work that is nearly done', [0, 0, 0, 9000, 0], 4, [1]],
    ['much slow work', Array.from({ length: 20 }, () => 5000), 3, [1, 2, 3]],
  ])('opens no more lanes than %s repays, and closes them all', async ([, times, atMost, numbers]) => {
    const { premises, runner } = setUp();
    let now = 1_000_000;
    vi.spyOn(performance, 'now').mockImplementation(() => now);
    const bench = new Bench(premises, atMost);
    const done: number[] = [];
    await bench.each([...times.keys()], async (at, lane) => {
      await lane.run(ORDER);
      now += times[at]!;
      done.push(at);
    });
    await bench.close();
    expect(done.toSorted((a, b) => a - b)).toEqual([...times.keys()]);
    expect([runner.seats.map(({ number }) => number), runner.closed]).toEqual([numbers, numbers.length]);
  });

  test('hands out nothing after an error, and throws it', async () => {
    const started: number[] = [];
    const working = new Bench(setUp().premises, 1).each([1, 2, 3], async (item) => {
      started.push(item);
      if (item === 2) throw new Error('second');
    });
    await expect(working).rejects.toThrow('second');
    expect(started).toEqual([1, 2]);
  });
});
