/** Takes Vitest's own worker code through the life of a worker (start, run, stop) as often as asked. */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Task, usesTinypool, type WorkerConfig } from './task.ts';
import type { TestError } from './results.ts';
import type { Rpc } from './rpc.ts';

export interface VitestWorker {
  /** Changes to it apply from the next run. */
  config: WorkerConfig;
  /** Vitest 2 and 3 keep every spy, and would put back what each one replaced in later runs too. */
  spies?: Set<unknown>;
  /** `afterTests` runs before the environment is torn down. Returns the errors of the worker itself. */
  run(context: Task['context'], afterTests: () => Promise<void>): Promise<TestError[]>;
}

interface WorkerState {
  rpc: Rpc;
  onCancel: unknown;
  onCleanup: (cleanup: () => unknown) => void;
}

type RunBaseTests = (method: 'run', state: WorkerState, traces?: unknown) => Promise<void>;

export function openWorker(vitestDir: string, version: string, task: Task, rpc: Rpc): Promise<VitestWorker> {
  const load = (file: string): Promise<unknown> => import(pathToFileURL(join(vitestDir, 'dist', file)).href);
  return usesTinypool(version)
    ? openWorker3(load, vitestDir, version, task, rpc)
    : openWorker4(load, vitestDir, task, rpc);
}

/** Vitest would keep these for the life of the process, and call them all after every run. */
function collectCleanups(state: WorkerState): () => Promise<unknown> {
  const cleanups: (() => unknown)[] = [];
  state.onCleanup = (cleanup) => void cleanups.push(cleanup);
  return () => Promise.all(cleanups.map(async (cleanup) => cleanup()));
}

interface Worker4 {
  init(worker: object): void;
  runBaseTests: RunBaseTests;
  setupEnvironment?: SetUp;
}

type SetUp = (context: { rpc: Rpc }) => Promise<() => Promise<void>>;

async function openWorker4(
  load: (file: string) => Promise<unknown>,
  vitestDir: string,
  task: Task,
  rpc: Rpc,
): Promise<VitestWorker> {
  const worker = (await load('worker.js')) as Worker4;
  const { start } = task;
  const config = start?.context?.config ?? task.context.config!;
  // Before 4.0.17, only the chunk behind the entry point exports it.
  const chunk =
    /chunks\/base\.[\w-]+\.js/.exec(readFileSync(join(vitestDir, 'dist/worker.js'), 'utf8'))?.[0] ?? 'worker.js';
  const setUp =
    worker.setupEnvironment ??
    Object.values((await load(chunk)) as Record<string, SetUp>).find(({ name }) => name === 'setupEnvironment');
  let receive: ((message: object) => void) | undefined;
  let respond: (response: { error?: TestError }) => void;
  let cleanUp: (() => Promise<unknown>) | undefined;
  worker.init({
    // The first listener takes requests. Later ones belong to the channel that `rpc` stands in for.
    on: (listener: typeof receive) => (receive ??= listener),
    off: () => {},
    post: (response: { error?: TestError }) => respond(response),
    async setup(context: { rpc: Rpc }) {
      context.rpc = rpc;
      const tearDown = await setUp!(context);
      return () => Promise.resolve(cleanUp?.()).finally(tearDown);
    },
    runTests(state: WorkerState, traces: unknown) {
      state.rpc = rpc;
      if (typeof state.onCancel === 'function') state.onCancel = () => () => {};
      cleanUp = collectCleanups(state);
      return worker.runBaseTests('run', state, traces);
    },
  });
  const request = (message: object): Promise<{ error?: TestError }> =>
    new Promise((resolve) => {
      respond = resolve;
      receive!({ ...message, __vitest_worker_request__: true });
    });

  return {
    config,
    async run(context, afterTests) {
      const poolId = Number(process.env.TESTBITE_WORKER);
      const started = await request({ ...start, poolId });
      if (started.error) return [started.error];
      const ran = await request({ type: 'run', poolId, context: { ...context, config } });
      await afterTests();
      if (!setUp) await cleanUp?.();
      const stopped = await request({ type: 'stop' });
      return [ran.error, stopped.error].filter((error) => error !== undefined);
    },
  };
}

interface Worker3 {
  runVitestWorker(context: object): Promise<void>;
  runBaseTests: RunBaseTests;
  unwrapSerializableConfig(config: WorkerConfig): WorkerConfig;
}

interface Call {
  m: string;
  a: never[];
  i?: string;
}

/** Vitest 2 and 3 import their worker by path, and take the default export. */
const worker3: { getRpcOptions?: () => object; runTests?: (state: WorkerState) => Promise<void> } = {};
export default worker3;

async function openWorker3(
  load: (file: string) => Promise<unknown>,
  vitestDir: string,
  version: string,
  task: Task,
  rpc: Rpc,
): Promise<VitestWorker> {
  Object.assign(process, { __tinypool_state__: { workerId: Number(process.env.TESTBITE_WORKER) } });
  const worker = (await load('workers.js')) as Worker3;
  const config = worker.unwrapSerializableConfig(task.context.config!);
  const spyEntry = createRequire(join(vitestDir, 'package.json')).resolve('@vitest/spy');
  const { mocks: spies } = (await import(pathToFileURL(spyEntry).href)) as { mocks: Set<unknown> };

  // A custom environment is loaded before `state.rpc` can be replaced.
  worker3.getRpcOptions = () => {
    let receive: (response: object) => void;
    return {
      on: (listener: typeof receive) => (receive = listener),
      post: ({ m: method, a: args, i }: Call) =>
        Promise.resolve(rpc[method]!(...args)).then(
          (r) => receive({ t: 's', i, r }),
          (e: unknown) => receive({ t: 's', i, e }),
        ),
    };
  };

  return {
    config,
    spies,
    async run(context, afterTests) {
      worker3.runTests = async (state) => {
        state.rpc = rpc;
        const cleanUp = collectCleanups(state);
        await worker.runBaseTests('run', state);
        await afterTests();
        await cleanUp();
      };
      const files = version.startsWith('2.') ? context.files.map(({ filepath }) => filepath) : context.files;
      return worker.runVitestWorker({ ...context, files, config, worker: import.meta.url }).then(
        () => [],
        (error: unknown) => [error as TestError],
      );
    },
  };
}
