/** The entry point of a tester for Mocha. Each run is the whole life of a `mocha` process. */

import Module from 'node:module';
import { join, resolve } from 'node:path';
import { wrap } from '../guard/wrap.cts';
import { hideChannel, type Life, live, ticksOn } from '../native/lifetime.ts';
import { Modules } from '../native/modules.ts';
import { lastingCompilers } from '../native/preloads.ts';
import type { Order } from '../protocol.ts';
import { watchDate } from '../warm/contact.ts';
import { tellTimeout, withDeadlines } from '../warm/deadlines.ts';
import type { Driver, Job, Outcome } from '../warm/driver.ts';
import { exitFailure, failureOf, unhandled } from '../warm/failures.ts';
import { outliveTests } from '../warm/idle.ts';
import { realSetTimeout } from '../warm/originals.ts';
import { serve } from '../warm/serve.ts';
import { isSkipped, type Selection, skipsAny } from '../warm/skipping.ts';
import { watchTimers } from '../warm/timers.ts';
import {
  type MochaClass,
  mochaModule,
  mochaProgram,
  type Options,
  type Runnable,
  type Start,
  type Suite,
} from './mocha-api.ts';
import { Progress } from './progress.ts';

const RUNNER = /\/node_modules\/mocha\/(?!.*node_modules\/)/;

/** A process that is still alive this long after its tests may have leaked an interval. */
const LINGER_MS = 500;

type HandleRequires = (requires: string[]) => Promise<Options>;

serve(async ({ mochaDir, args, options, preloads }: Start): Promise<Driver<string[]>> => {
  hideChannel();
  if (options.parallel) process.env.MOCHA_WORKER_ID = String(Number(process.env.TESTBITE_WORKER) - 1);
  poseAs(mochaProgram(mochaDir), args);
  const { require: requires = [] } = options;
  const fromProject = Module.createRequire(join(process.cwd(), '[preload]'));
  const compilers = lastingCompilers([...preloads.map(({ specifier }) => specifier), ...requires]);
  for (const compiler of requires.filter((name) => compilers.has(name))) fromProject(compiler);
  const modules = new Modules(RUNNER);

  watchDate(modules.isRunner);
  const Mocha = withDeadlines(globalThis, () => mochaModule(mochaDir, 'mocha') as MochaClass);
  const { handleRequires } = mochaModule(mochaDir, 'cli/run-helpers') as { handleRequires: HandleRequires };
  watchTimers();
  let progress = new Progress(false);
  followRunnables(Mocha, () => progress);

  async function main(life: Life, files: string[], order: Order): Promise<void> {
    const own = progress;
    try {
      await modules.preload(preloads);
      const plugins = await handleRequires(requires.filter((name) => !compilers.has(name)));
      const mocha = new Mocha({ ...options, ...plugins, parallel: false, bail: order.bail, reporter: own.reporter });
      mocha.files = files.filter((file) => isNeeded(file, order, options));
      await mocha.loadFilesAsync();
      if (skipsAny(order)) passOver(mocha.suite, order);
      mocha.run((failed) => {
        own.hasEnded = true;
        void finish(life, order, options.passOnFailingTestSuite ? 0 : Math.min(failed, 255));
      });
    } catch (error) {
      own.failures.push(failureOf('load', error));
      life.abandon();
    }
  }

  async function finish(life: Life, { mutated, limits }: Order, code: number): Promise<void> {
    tellTimeout(undefined);
    if (code !== 0) return life.abandon();
    if (options.parallel) await outliveTests();
    if (options.exit || options.parallel) return life.exit(0);
    process.on('exit', () => (process.exitCode = 0));
    const own = progress;
    const lookForLeak = async (): Promise<void> => {
      own.ticksOn = await ticksOn(limits.ms, life);
      if (own.ticksOn) life.exit(0);
    };
    if (mutated) realSetTimeout(() => void lookForLeak(), LINGER_MS).unref();
  }

  function outcomeOf(code: number): Outcome {
    const { failures, testCount } = progress;
    const known = failures.length > 0 ? failures : [exitFailure(code)];
    return { failures: code === 0 ? [] : known, testCount, loaded: modules.loaded() };
  }

  async function run({ context: files, order, stale, contacts }: Job<string[]>): Promise<Outcome> {
    modules.forget(stale);
    progress = new Progress(order.record === 'tests');
    const { code, crash, rang } = await live(contacts, (life) => main(life, files, order));
    if (crash) progress.failures.push(unhandled(crash.error));
    // With timeouts off, Mocha sets one that never comes.
    const stuck = progress.ticksOn || (code === 0 && !progress.hasEnded && rang);
    const isBlamed = crash !== undefined || (code === 0 && !progress.hasEnded);
    if (options.parallel && isBlamed)
      return { ...outcomeOf(0), doubt: 'a worker of `--parallel` would have ended oddly' };
    return { ...outcomeOf(code), stuck };
  }

  return {
    isRunner: modules.isRunner,
    shared: [Mocha, Mocha.Runnable.prototype, Mocha.Suite.prototype],
    failsOverrunningTests: !options.passOnFailingTestSuite,
    currentTest: () => progress.current,
    locate: (test) => progress.locate(test as Runnable),
    run,
    exited: outcomeOf,
  };
});

function isNeeded(file: string, { only = [], isLean }: Order, { file: setUps = [] }: Options): boolean {
  return !isLean || [...only.map((test) => test.file), ...setUps].some((wanted) => resolve(wanted) === resolve(file));
}

/** They are taken out, since the hooks of a suite that is marked only now would still run. */
function passOver(suite: Suite, selection: Selection): void {
  const stays = (part: Runnable | Suite): boolean => !isSkipped(selection, part.file, part.titlePath());
  suite.tests = suite.tests.filter(stays);
  suite.suites = suite.suites.filter(stays);
  for (const inner of suite.suites) passOver(inner, selection);
}

function poseAs(filename: string, args: string[]): void {
  process.argv.splice(1, Infinity, filename, ...args);
  Object.assign(process, { mainModule: Object.assign(new Module('.'), { filename }) });
  Error.stackTraceLimit = 30;
}

function followRunnables(Mocha: MochaClass, progress: () => Progress): void {
  const tell = (runnable: Runnable): void =>
    tellTimeout(runnable.retries() > 0 ? undefined : runnable.timeout() || undefined);
  let running: unknown;
  wrap(Mocha.Runnable.prototype, 'run', (_args, call, self) => {
    tell((running = self) as Runnable);
    return call();
  });
  for (const name of ['timeout', 'retries']) {
    wrap(Mocha.Runnable.prototype, name, (args, call, self) => {
      const result = call();
      if (args.length > 0 && self === running) tell(self as Runnable);
      return result;
    });
  }
  wrap(Mocha.Suite.prototype, 'addTest', ([test], call) => {
    progress().noteDeclared(test as Runnable);
    return call();
  });
}
