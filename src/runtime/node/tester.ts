/** The entry point of a tester for node:test. Each run is the whole life of the process that `node --test` gives a file. */

import asyncHooks, { type AsyncHook } from 'node:async_hooks';
import Module from 'node:module';
import timers from 'node:timers';
import { pathToFileURL } from 'node:url';
import { observe, wrap } from '../guard/wrap.cts';
import { esmLoader } from '../native/internals.ts';
import { hideChannel, type Life, live } from '../native/lifetime.ts';
import { Modules } from '../native/modules.ts';
import { callerFile } from '../warm/caller.ts';
import { watchDate } from '../warm/contact.ts';
import { arm, disarm } from '../warm/deadlines.ts';
import type { Driver, Job, Outcome } from '../warm/driver.ts';
import { exitFailure, failureOf } from '../warm/failures.ts';
import { now, realSetTimeout } from '../warm/originals.ts';
import { serve } from '../warm/serve.ts';
import { watchTimers } from '../warm/timers.ts';
import { followHarness, Progress, type Test } from './harness.ts';
import type { Start } from './session.ts';

/** After a failure, tests that use something outside the process get this long to clean up. */
const CLEAN_UP_MS = 1000;
const UNSETTLED_AWAIT = 13;

const isHarness = (file: string): boolean => file.startsWith('node:internal/test_runner/');

serve(({ preloads }: Start): Promise<Driver<string>> => {
  hideChannel();
  process.env.NODE_TEST_WORKER_ID = process.env.TESTBITE_WORKER;
  const modules = new Modules();
  const isRunner = (file: string): boolean => isHarness(file) || modules.isRunner(file);
  const flag = (name: string): string | undefined => process.execArgv.find((given) => given.startsWith(name));
  const timeoutMs = Number(flag('--test-timeout=')?.split('=')[1]) || Infinity;
  const spent = flag('--experimental-test-module-mocks') && 'module mocks last as long as their process';
  const startHarness = followHarness();
  watchDate(isRunner);
  watchTimers();

  let progress: Progress;
  let entry = { url: '', isPending: false, wasSeen: false };
  const hooks: AsyncHook[] = [];
  wrap(asyncHooks, 'createHook', (_args, call) => {
    const hook = call() as AsyncHook;
    if (isHarness(callerFile())) hooks.push(hook);
    return hook;
  });
  // From Node.js 22, the harness keeps its process alive for ever while a test is pending.
  let isStuck = false;
  const giveUp = (): void => {
    isStuck = true;
    progress.life.exit(0);
  };
  wrap(timers, 'setInterval', ([, delay], call) =>
    isHarness(callerFile()) ? arm(giveUp, delay as number).unref() : call(),
  );
  observe(timers, 'clearInterval', ([timer]) => isHarness(callerFile()) && disarm(timer as NodeJS.Timeout));
  wrap(process, 'exit', ([code], call) =>
    isHarness(callerFile()) ? progress.life.exit(code as number | undefined) : call(),
  );
  wrap(esmLoader(), 'import', ([url], call) => {
    if (String(url) !== entry.url) return call();
    const own = Object.assign(entry, { isPending: true, wasSeen: true });
    return (call() as Promise<unknown>).finally(() => (own.isPending = false));
  });

  async function main(life: Life, { context: file, order, contacts }: Job<string>): Promise<void> {
    progress = new Progress(file, life, order, () => {
      if (!order.bail) return;
      if (contacts.level === 'none' || contacts.level === 'variable') life.abandon();
      else realSetTimeout(() => life.abandon(), CLEAN_UP_MS).unref();
    });
    startHarness(progress);
    entry = { url: pathToFileURL(file).href, isPending: false, wasSeen: false };
    process.argv.splice(1, Infinity, file);
    await modules.preload(preloads);
    // From a tick, what it throws is uncaught, as it would be in a new process.
    process.nextTick(() => Module.runMain(file));
  }

  function outcomeOf(code: number): Outcome {
    // A file that declares no test counts as one.
    const { failures, testCount = 1 } = progress;
    const loaded = modules.loaded();
    return { failures: failures.length > 0 || code === 0 ? failures : [exitFailure(code)], testCount, loaded, spent };
  }

  async function run(job: Job<string>): Promise<Outcome> {
    modules.forget(job.stale);
    const started = now();
    isStuck = false;
    const { code, crash } = await live(job.contacts, (life) => main(life, job));
    for (const hook of hooks.splice(0)) hook.disable();
    if (crash) progress.failures.push(failureOf('load', crash.error, { file: job.context, name: '' }));
    if (!entry.wasSeen && esmLoader().loadCache.has(entry.url))
      throw new Error('this Node.js starts a module in a new way');
    const doubt = now() - started > timeoutMs ? 'the file may take longer than `--test-timeout` allows' : undefined;
    if (isStuck) return { ...outcomeOf(0), stuck: true };
    return { ...outcomeOf(code || (entry.isPending ? UNSETTLED_AWAIT : 0)), doubt };
  }

  return Promise.resolve({
    isRunner,
    failsOverrunningTests: false,
    currentTest: () => progress.current,
    locate: (test) => progress.locate(test as Test),
    run,
    exited: outcomeOf,
  });
});
