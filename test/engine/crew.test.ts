import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PLAIN, type Unsure } from '../../src/core/run.ts';
import type { Suite, Worker } from '../../src/core/runner.ts';
import { Crew } from '../../src/engine/crew.ts';
import { inputsOf } from '../../src/engine/inputs.ts';
import { copies, open, signal } from './simulated/job.ts';
import { passes, reporting, runs, type Test } from './simulated/tests.ts';

type Opening = (number: number, stop: AbortSignal) => Promise<Worker | Unsure>;

/** Its one group, and the site that runs as it closes, bear its number. */
const ready: Opening = (number) =>
  Promise.resolve({
    groups: [{ id: String(number), files: [] }],
    close: () => Promise.resolve([number]),
  } as Partial<Worker> as Worker);

function crewOf(opening: Opening, { atFirst = 1, atMost = 3, parallel = true } = {}): Crew {
  const suite: Suite = { runner: 'fast', parallel, open: ({ number }, stop) => opening(number, stop) };
  return new Crew({ suite, copies, overlay: PLAIN, atFirst, atMost, signal });
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

test.for([
  [{ items: 6, ms: 100 }, [1]],
  [{ items: 3, ms: 500 }, [1, 2]],
  [{ items: 30, ms: 500 }, [1, 2, 3]],
  [{ items: 30, ms: 500, parallel: false }, [1]],
] as const)('more workers start only for work that repays it: %j', async ([{ items, ms, ...options }, workers]) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const crew = crewOf(ready, options);
  await crew.open();
  const done: number[] = [];
  const finished: string[] = [];
  const all = Array.from({ length: items }, (_, at) => at);
  const working = crew.each(
    all,
    (_worker, item) => sleep(ms).then(() => void done.push(item)),
    ({ groups }) => Promise.resolve(void finished.push(groups[0]!.id)),
  );
  const doneAtTheEnd = working.then(() => done.toSorted((a, b) => a - b));
  await vi.advanceTimersByTimeAsync(items * ms);
  expect([await doneAtTheEnd, finished.map(Number).toSorted((a, b) => a - b)]).toEqual([all, workers]);
  expect([await crew.rest(), vi.getTimerCount()]).toEqual([workers, 0]);
});

test('any worker that starts will do, and the first gives the reason when none does', async () => {
  const crew = crewOf((number, stop) => (number === 2 ? ready(number, stop) : Promise.resolve({ unsure: 'no' })), {
    atFirst: 3,
  });
  expect([await crew.open(), crew.groups[0]?.id]).toEqual([undefined, '2']);
  const used: string[] = [];
  await crew.each([1, 2], ({ groups }) => Promise.resolve(void used.push(groups[0]!.id)));
  expect([used, await crew.rest()]).toEqual([['2', '2'], [2]]);

  const none = crewOf((number) => Promise.resolve({ unsure: `not ${number}` }), { atFirst: 2 });
  expect([await none.open(), none.groups]).toEqual([{ unsure: 'not 1' }, []]);
});

test('work does not wait for a worker that is still starting, and closing stops that one', async () => {
  const stuck: Opening = (_number, stop) =>
    new Promise((_resolve, reject) => stop.addEventListener('abort', () => reject(new Error('stopped'))));
  const crew = crewOf((number, stop) => (number === 1 ? ready : stuck)(number, stop), { atFirst: 2 });
  await crew.open();
  await crew.each([1], () => Promise.resolve());
  await crew.close();
  expect(await crew.rest()).toEqual([1]);
});

test('the first error ends the handing out, and is thrown once the others have finished', async () => {
  const crew = crewOf(ready, { atFirst: 2 });
  await crew.open();
  const events: unknown[] = [];
  const work = async (_worker: Worker, item: number): Promise<void> => {
    await sleep(item);
    events.push(item);
    throw new Error(`item ${item}`);
  };
  await expect(crew.each([0, 2, 1], work)).rejects.toThrow('item 0');
  expect(events).toEqual([0, 2]);
});

test('a worker that crashes as it starts ends the work, with no last step', async () => {
  const crew = crewOf((number, stop) => (number === 1 ? ready(number, stop) : Promise.reject(new Error('crash'))), {
    atFirst: 2,
  });
  await crew.open();
  const afterLast = vi.fn<() => Promise<void>>();
  await expect(crew.each([1, 2], () => sleep(0), afterLast)).rejects.toThrow('crash');
  expect(afterLast).not.toHaveBeenCalled();
});

describe('what some test files load', () => {
  async function inputs(files: string[], two: Test = passes, isOneGroup = false): Promise<unknown[]> {
    const { suites, runners } = await open({
      fast: { isOneGroup },
      tests: { x: { one: runs('a') }, y: { two }, z: { passes } },
    });
    const found = await inputsOf(files, { suite: suites.fast as Suite, copies, workers: 1, signal });
    expect([...runners.awake]).toEqual([]);
    return [found === 'unknown' ? found : [...found].join(' '), ...runners.log];
  }

  test('is found by running only their groups, on plain source', async () => {
    expect(await inputs(['x', 'y'])).toEqual(['x src/main.js y', 'x record coverage plain', 'y record coverage plain']);
  });

  test('is found without the rest of a group that they share, unless they need it', async () => {
    const [lean, whole] = ['all record coverage only y plain', 'all record coverage plain'];
    const needsRest: Test = (t) => t.plan.isLean;
    const cannotTell: Test = (t) => t.plan.isLean && { unsure: 'odd' };
    expect(await inputs(['y'], passes, true)).toEqual(['x y z', lean]);
    expect(await inputs(['y'], needsRest, true)).toEqual(['x y z src/main.js', lean, whole]);
    expect(await inputs(['y'], cannotTell, true)).toEqual(['x y z src/main.js', lean, whole]);
  });

  test('is unknown for a helper, and where the runner cannot see it', async () => {
    expect(await inputs(['x', 'helper'])).toEqual(['unknown']);
    expect((await inputs(['x', 'y'], reporting({ inputs: 'unknown' })))[0]).toBe('unknown');
    expect((await inputs(['x', 'y'], () => ({ unsure: 'odd' })))[0]).toBe('unknown');
  });
});

test.for([
  [undefined, 550],
  [20, 1000],
] as const)('the first run watches the clock for as long as %s expected mutants repay', async ([expected, ms]) => {
  const { engine, runners } = await open({ code: 'a b', expected, tests: { x: { passes } } });
  await engine.survey(new Set());
  expect(runners.plans.map(({ scrutinyMs }) => scrutinyMs)).toEqual([ms]);
});
