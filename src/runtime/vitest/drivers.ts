/** Takes Vitest's own worker code through the life of a worker (start, run, stop) as often as asked. */

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Task, WorkerConfig } from './protocol.ts';
import type { TestError } from './results.ts';
import type { Rpc } from './rpc.ts';

export interface Driver {
  /** Changes to it apply from the next run. */
  config: WorkerConfig;
  /** `afterTests` runs before the environment is torn down. Returns the errors of the worker itself. */
  run(context: Task['context'], afterTests: () => Promise<void>): Promise<TestError[]>;
}

interface WorkerState {
  rpc: Rpc;
  onCancel: unknown;
  onCleanup: (cleanup: () => unknown) => void;
}

type RunBaseTests = (method: 'run', state: WorkerState, traces?: unknown) => Promise<void>;

export function openDriver(vitestDir: string, version: string, task: Task, rpc: Rpc): Promise<Driver> {
  const load = (file: string): Promise<unknown> => import(pathToFileURL(join(vitestDir, 'dist', file)).href);
  return version.startsWith('3.') ? openDriver3(load, task, rpc) : openDriver4(load, task, rpc);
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
  setupEnvironment(context: { rpc: Rpc }): Promise<() => Promise<void>>;
}

async function openDriver4(load: (file: string) => Promise<unknown>, { start }: Task, rpc: Rpc): Promise<Driver> {
  const worker = (await load('worker.js')) as Worker4;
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
      const tearDown = await worker.setupEnvironment(context);
      return () => Promise.resolve(cleanUp?.()).finally(tearDown);
    },
    runTests(state: WorkerState, traces: unknown) {
      state.onCancel = () => () => {};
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
    config: start!.context.config,
    async run(context, afterTests) {
      const started = await request({ ...start, poolId: Number(process.env.TESTBITE_WORKER) });
      if (started.error) return [started.error];
      const ran = await request({ type: 'run', context });
      await afterTests();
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

/** Vitest 3 imports its worker by path, and takes the default export. */
const worker3: { getRpcOptions?: () => object; runTests?: (state: WorkerState) => Promise<void> } = {};
export default worker3;

async function openDriver3(load: (file: string) => Promise<unknown>, task: Task, rpc: Rpc): Promise<Driver> {
  Object.assign(process, { __tinypool_state__: { workerId: Number(process.env.TESTBITE_WORKER) } });
  const worker = (await load('workers.js')) as Worker3;
  const config = worker.unwrapSerializableConfig(task.context.config!);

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
    async run(context, afterTests) {
      worker3.runTests = async (state) => {
        state.rpc = rpc;
        const cleanUp = collectCleanups(state);
        await worker.runBaseTests('run', state);
        await afterTests();
        await cleanUp();
      };
      return worker.runVitestWorker({ ...context, config, worker: import.meta.url }).then(
        () => [],
        (error: unknown) => [error as TestError],
      );
    },
  };
}
