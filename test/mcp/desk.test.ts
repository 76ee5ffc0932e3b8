/** How calls share, outlast and end jobs, and when workers are kept. */

import { expect, test, vi } from 'vitest';
import type { Workshop } from '../../src/jobs/workshop.ts';
import { type Caller, Desk, type Outcome, type Work } from '../../src/mcp/desk.ts';
import { Warmth } from '../../src/mcp/warmth.ts';
import { openProject } from '../../src/project/project.ts';
import { folder, isolate, repository } from '../project/folder.ts';

isolate();

const FILES = { 'package.json': {}, 'a.js': '1', 'b.js': '', 'node_modules/dep/index.js': '1' };

/** Its jobs run until they are told to end, or are stopped. */
async function office(idleMs = 600_000) {
  const app = folder(FILES);
  const project = await openProject(app.path);
  const desk = new Desk(idleMs);
  const jobs: { key: string; signal: AbortSignal; end: (result: string) => void }[] = [];
  const call = (key: string, caller: Partial<Caller> = {}): Promise<Outcome<string>> => {
    const work = ({ signal, offer }: Work<string>): Promise<string> =>
      new Promise((end) => {
        offer(() => Promise.resolve('some'));
        signal.addEventListener('abort', () => end('stopped'));
        jobs.push({ key, signal, end });
      });
    const usual = { signal: new AbortController().signal, deadline: performance.now() + 600_000, onProgress() {} };
    return desk.run({ project, key, work }, { ...usual, ...caller });
  };
  const begun = (count: number): Promise<void> =>
    vi.waitFor(() => expect(jobs).toHaveLength(count), { timeout: 20_000, interval: 5 });
  return { app, jobs, call, begun };
}

test('a job outlasts its call, and the same call gets its result', async () => {
  const { jobs, call, begun } = await office();
  await call('a', { deadline: 0 });
  await begun(1);
  expect(await call('a', { deadline: 0 })).toMatchObject({ isWhole: false, goesOn: true, result: 'some' });
  jobs[0]!.end('all');
  expect(await call('a')).toEqual({ isWhole: true, result: 'all', saved: [] });
  expect(jobs).toHaveLength(1);
});

test.for(['a.js', 'node_modules/dep/index.js'])('a result from before %s was saved is not handed out', async (file) => {
  const { app, jobs, call, begun } = await office();
  await call('a', { deadline: 0 });
  await begun(1);
  jobs[0]!.end('old');
  app.write({ [file]: '22' });
  const outcome = call('a');
  await begun(2);
  app.write({ 'b.js': 'meanwhile' });
  jobs[1]!.end('new');
  expect(await outcome).toEqual({ isWhole: true, result: 'new', saved: ['b.js'] });
});

test('calls take turns, and a job stops when its last caller cancels', async () => {
  const { jobs, call, begun } = await office();
  const [first, second] = [new AbortController(), new AbortController()];
  const [one, two, other] = [call('a', { signal: first.signal }), call('a', { signal: second.signal }), call('b')];
  await begun(1);
  first.abort(new Error('cancelled'));
  await expect(one).rejects.toThrow('cancelled');
  expect(jobs.map(({ key, signal }) => [key, signal.aborted])).toEqual([['a', false]]);
  second.abort(new Error('cancelled'));
  await expect(two).rejects.toThrow('cancelled');
  await begun(2);
  jobs[1]!.end('b');
  expect([jobs[0]!.signal.aborted, await other]).toMatchObject([true, { result: 'b' }]);
});

test('a job that nobody asks for ends once the desk is idle', async () => {
  const { jobs, call, begun } = await office(1);
  void call('a', { deadline: performance.now() + 50 });
  await begun(1);
  await vi.waitFor(() => expect(jobs[0]!.signal.aborted).toBe(true), { timeout: 20_000 });
});

test('workers are kept through edits of modules, and through nothing else', async () => {
  vi.stubEnv('TESTBITE_SANDBOX', 'off');
  const app = repository({ ...FILES, 'data.csv': '', '.gitignore': 'node_modules\n*.csv' });
  const warmth = new Warmth();
  let last: Workshop | undefined;
  let choice = {};
  let stopped: string | undefined;
  const isWarmAfter = async (change: () => unknown): Promise<boolean> => {
    const before = last;
    change();
    const project = await openProject(app.path);
    await warmth.catchUp(project);
    await warmth.use(project, choice, (_, workshop) => Promise.resolve({ stopped, workshop: (last = workshop) }));
    return last === before;
  };
  const steps: [string, () => unknown, boolean][] = [
    ['start', () => {}, false],
    ['nothing', () => {}, true],
    ['edit', () => app.write({ 'a.js': '22' }), true],
    ['new file', () => app.write({ 'c.js': '' }), false],
    ['deleted file', () => app.remove('b.js'), false],
    ['config', () => app.write({ 'package.json': { type: 'module' } }), false],
    ['dependency', () => app.write({ 'node_modules/dep/index.js': '22' }), false],
    ['ignored data', () => app.write({ 'data.csv': '1' }), false],
    ['commit', () => app.commit(), false],
    ['interpreter', () => (choice = { python: 'python3.12' }), false],
    ['a run that is cancelled', () => (stopped = 'interrupted'), true],
    ['the run after it', () => (stopped = undefined), false],
  ];
  try {
    for (const [name, change, isWarm] of steps) expect([name, await isWarmAfter(change)]).toEqual([name, isWarm]);
  } finally {
    await warmth.release();
  }
});
