/** The entry point of a tester for Vitest. */

import { actAsThread } from '../warm/as-thread.ts';
import { cacheCommonJs, cacheViteModules, forgetViteModules } from '../warm/compile-cache.ts';
import { watchDate } from '../warm/contact.ts';
import type { Driver, Job, Outcome } from '../warm/driver.ts';
import { unhandled } from '../warm/failures.ts';
import { outliveTests, untilStuck } from '../warm/idle.ts';
import { NativeModules } from '../warm/native-modules.ts';
import { nextTurn } from '../warm/originals.ts';
import { serve } from '../warm/serve.ts';
import { watchTimers } from '../warm/timers.ts';
import { openWorker, type VitestWorker } from './workers.ts';
import { locate, readResults } from './results.ts';
import { createRpc, type Heard, noteEvaluated, startHearing, stopAnsweringAtOnce } from './rpc.ts';
import { type Hooks, type Start, type Task, usesTinypool } from './task.ts';
import { cancelChores, loadWithOwnTimers, watchDeadlines } from './timers.ts';
import { adoptVitestState, currentTask, forgetModuleTexts, noteSerializer, resetVitestState } from './vitest-state.ts';

/** The packages that Vitest and the tests must see as one and the same. */
const RUNNER =
  /\/node_modules\/(?:vitest|@vitest\/[^/]+|vite|vite-node|chai|tinyspy|tinyrainbow)\/(?!.*node_modules\/)/;
const isRunner = (file: string): boolean => RUNNER.test(file);

serve(async ({ vitestDir, version, task, hooks }: Start): Promise<Driver<Task['context']>> => {
  if (task.threaded) actAsThread(task.env.TZ);
  const serializers = (task.start?.context ?? task.context).config?.snapshotSerializers ?? [];
  cacheViteModules((id) => {
    noteEvaluated(id);
    if (serializers.includes(id)) noteSerializer(id);
  });
  watchDate(isRunner);
  const worker = await loadWithOwnTimers(() =>
    openWorker(vitestDir, version, task, createRpc(hooks, usesTinypool(version))),
  );
  watchTimers(stopAnsweringAtOnce);

  // A run of no files proves that testbite fits this Vitest, and lets Vitest set up all that it sets up once.
  const [error] = await worker.run({ ...task.context, files: [] }, () => Promise.resolve());
  if (error) throw new Error(`its worker did not start: ${error.message}`);
  const reset = (): void => {
    cancelChores();
    resetVitestState(worker);
  };
  reset();

  watchDeadlines();
  cacheCommonJs();
  const modules = new NativeModules(RUNNER);
  return {
    isRunner,
    shared: adoptVitestState(),
    failsOverrunningTests: !/^(?:2|3\.[01])\./.test(version),
    currentTest: currentTask,
    locate,
    run: (job) => run(job, worker, modules, hooks),
    reset,
  };
});

async function run(
  { context, order, stale, contacts }: Job<Task['context']>,
  worker: VitestWorker,
  modules: NativeModules,
  hooks: Hooks,
): Promise<Outcome> {
  const { config } = worker;
  modules.begin();
  config.bail = order.bail ? 1 : undefined;
  if (order.record === 'tests') config.includeTaskLocation = true;
  if (stale) {
    forgetViteModules();
    forgetModuleTexts();
  }
  const heard = startHearing(stale, order);

  let certainErrors = 0;
  const afterTests = async (): Promise<void> => {
    await nextTurn();
    certainErrors = heard.errors.length;
    if (certainErrors === 0 && readResults(heard.files).failures.length === 0) await outliveTests();
  };
  const workerErrors = await untilStuck(contacts, worker.run(context, afterTests));
  config.includeTaskLocation &&= order.record !== 'tests';

  const { failures, testCount } = readResults(heard.files);
  const errors = [...(workerErrors ?? []), ...(hooks.filtersErrors ? [] : heard.errors.slice(0, certainErrors))];
  for (const file of heard.imported) modules.noteImport(file);
  const native = modules.forget();
  return {
    failures: [...failures, ...errors.map(unhandled)],
    testCount,
    stuck: workerErrors === undefined,
    loaded: [...heard.loaded, ...native.files],
    read: [...heard.read],
    doubt: doubtAbout(heard, context.files.length),
    spent: native.kept,
  };
}

function doubtAbout(heard: Heard, fileCount: number): string | undefined {
  if (heard.errors.length > 0) return 'an error outside the tests may or may not fail the command';
  if (heard.logRefused) return "the config's onConsoleLog threw";
  if (heard.files.length !== fileCount) return 'Vitest reported no result for a test file';
  return undefined;
}
