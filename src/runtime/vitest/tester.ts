/** The entry point of a tester: a process that runs test files many times, each time as if it had just started. */

import { wrap } from '../guard/wrap.cts';
import { actAsThread } from '../warm/as-thread.ts';
import { callerFile } from '../warm/caller.ts';
import { cacheCommonJs, cacheViteModules } from '../warm/compile-cache.ts';
import { watchClockAndChance, watchDate, watchOutside } from '../warm/contact.ts';
import { watchFiles } from '../warm/files.ts';
import { HEAP_FLAGS } from '../warm/heap.ts';
import { watchLastingChanges } from '../warm/lasting.ts';
import { NativeModules } from '../warm/native-modules.ts';
import { Realm } from '../warm/realm.ts';
import { installSwitchboard } from '../warm/switchboard.ts';
import { watchTimers } from '../warm/timers.ts';
import { listen, send } from './channel.ts';
import { loadWithOwnTimers, watchDeadlines } from './deadlines.ts';
import { openDriver } from './drivers.ts';
import type { FromTester, ToTester } from './protocol.ts';
import { createRpc, noteEvaluated, stopAnsweringAtOnce } from './rpc.ts';
import { type Bench, onIdle, runOnce } from './run-once.ts';
import { adoptVitestState, noteSerializer, resetVitestState } from './vitest-state.ts';

/** The packages that Vitest and the tests must see as one and the same. */
const RUNNER =
  /\/node_modules\/(?:vitest|@vitest\/[^/]+|vite|vite-node|chai|tinyspy|tinyrainbow)\/(?!.*node_modules\/)/;
const isRunner = (file: string): boolean => RUNNER.test(file);

async function start({ vitestDir, version, task, hooks }: Extract<ToTester, { kind: 'start' }>): Promise<Bench> {
  // A thread that is handed these refuses to start.
  process.execArgv = process.execArgv.filter((flag) => !HEAP_FLAGS.includes(flag));
  if (task.threaded) actAsThread(task.env.TZ);
  installSwitchboard();
  const serializers = (task.start?.context ?? task.context).config?.snapshotSerializers ?? [];
  cacheViteModules((id) => {
    noteEvaluated(id);
    if (serializers.includes(id)) noteSerializer(id);
  });
  watchDate(isRunner);
  const driver = await loadWithOwnTimers(() =>
    openDriver(vitestDir, version, task, createRpc(hooks, version.startsWith('3.'))),
  );
  watchTimers(stopAnsweringAtOnce);

  // A run of no files proves that the driver fits this Vitest, and lets Vitest set up all that it sets up once.
  const [error] = await driver.run({ ...task.context, files: [] }, () => Promise.resolve());
  if (error) throw new Error(`its worker did not start: ${error.message}`);
  resetVitestState(driver);

  watchDeadlines();
  watchClockAndChance(isRunner);
  watchOutside(() => send({ kind: 'spawned' }));
  watchFiles();
  watchLastingChanges();
  cacheCommonJs();
  // A real worker is never idle, so the tests' own listeners must not hear of it.
  wrap(process, 'emit', ([event], call) =>
    event === 'beforeExit' && /^(?:node:|$)/.test(callerFile()) ? onIdle() : call(),
  );
  return {
    driver,
    hooks,
    isRunner,
    failsOverrunningTests: !/^3\.[01]\./.test(version),
    modules: new NativeModules(RUNNER),
    realm: new Realm(adoptVitestState()),
  };
}

let bench: Bench;

async function answer(message: Exclude<ToTester, { kind: 'answer' }>): Promise<FromTester> {
  if (message.kind === 'run') return runOnce(bench, message);
  bench = await start(message);
  return { kind: 'started' };
}

listen((message) => {
  void answer(message).then(send, (error: unknown) =>
    send({ kind: 'unsure', reason: error instanceof Error ? error.message : String(error) }),
  );
});
