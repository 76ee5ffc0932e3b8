/**
 * Learns what Vitest would send to its workers, by letting it start a run in a pool that only takes notes.
 * The config, environment and flags of every test file are then Vitest's own, and none is worked out twice.
 */

import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Task, usesTinypool } from './task.ts';
import type { Captured, Project, Vitest } from './vitest-api.ts';

const POOL = 'testbite';

/** Returns a list that fills up when Vitest is started. */
export async function captureTasks(vitest: Vitest, vitestDir: string): Promise<Captured[]> {
  const captured: Captured[] = [];
  if (usesTinypool(vitest.version)) await captureTinypool(vitest, vitestDir, captured);
  else for (const project of vitest.projects) capturePool(project, captured);
  return captured;
}

interface PoolOptions extends Pick<Task, 'env' | 'execArgv'> {
  environment: unknown;
}

function capturePool(project: Project, captured: Captured[]): void {
  const isolated = project.config.isolate !== false;
  const threaded = project.config.pool === 'threads';
  const createPoolWorker = ({ env, execArgv, environment }: PoolOptions): object => {
    const events = new EventEmitter();
    let start: Task['start'];
    const reply = (type: string): unknown =>
      setImmediate(() => events.emit('message', { __vitest_worker_response__: true, type }));
    return {
      name: POOL,
      on: events.on.bind(events),
      off: events.off.bind(events),
      deserialize: (data: unknown) => data,
      start: () => Promise.resolve(),
      stop: () => Promise.resolve(),
      send(message: { type?: string; context: Task['context'] }): void {
        if (message.type === 'start') {
          start = message as unknown as NonNullable<Task['start']>;
          reply('started');
        } else if (message.type === 'run') {
          const holder = start?.context ?? message.context;
          holder.pool = holder.config!.pool = 'forks';
          captured.push({
            project,
            environment,
            isolated,
            task: { threaded, env, execArgv, start, context: message.context },
          });
          reply('testfileFinished');
        } else if (message.type === 'stop') reply('stopped');
      },
    };
  };
  project.config.pool = POOL;
  project.config.poolRunner = { name: POOL, createPoolWorker };
}

interface Tinypool {
  options: Pick<Task, 'env' | 'execArgv'>;
  /** Vitest 2 gives each file as a bare path. */
  run(context: { files: (string | { filepath: string })[]; projectName: string; environment: unknown }): Promise<void>;
  recycleWorkers(): Promise<void>;
}

/** A custom pool in Vitest 2 or 3 gets none of this, so the notes are taken one level down. */
async function captureTinypool(vitest: Vitest, vitestDir: string, captured: Captured[]): Promise<void> {
  const entry = createRequire(join(vitestDir, 'package.json')).resolve('tinypool');
  const { Tinypool } = (await import(pathToFileURL(entry).href)) as { Tinypool: { prototype: Tinypool } };
  const threaded = new Set(vitest.projects.filter(({ config }) => config.pool === 'threads'));
  const isolation = new Map<Project, boolean>();
  for (const project of vitest.projects) {
    const { config } = project;
    const options = config.poolOptions?.[config.pool];
    isolation.set(
      project,
      (options?.isolate ?? config.isolate) !== false && !options?.singleFork && !options?.singleThread,
    );
  }
  const { execArgv } = vitest.config.poolOptions?.[vitest.config.pool] ?? {};
  for (const { config } of [vitest, ...vitest.projects]) {
    config.pool = 'forks';
    config.poolOptions = { forks: { ...config.poolOptions?.forks, execArgv, minForks: 0 } };
  }
  for (const [{ config }, isolate] of isolation) config.poolOptions!.forks!.isolate = isolate;
  Tinypool.prototype.recycleWorkers = () => Promise.resolve();
  Tinypool.prototype.run = function (given) {
    const context = {
      ...given,
      files: given.files.map((file) => (typeof file === 'string' ? { filepath: file } : file)),
    };
    const project = vitest.projects.find(({ name }) => name === context.projectName)!;
    const task = { threaded: threaded.has(project), env: this.options.env, execArgv: this.options.execArgv, context };
    captured.push({ project, environment: context.environment, isolated: isolation.get(project)!, task });
    return Promise.resolve();
  };
}
