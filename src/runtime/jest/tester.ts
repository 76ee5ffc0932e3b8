/** The entry point of a tester for Jest. It runs a file as Jest's own workers do, in a new context each time. */

import { randomUUID } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import vm from 'node:vm';
import { wrap } from '../guard/wrap.cts';
import { startCompiling } from '../warm/compiling.ts';
import { type Contacts, watchContext } from '../warm/contact.ts';
import { withDeadlines } from '../warm/deadlines.ts';
import type { Driver, Job, Outcome } from '../warm/driver.ts';
import { exitFailure, unhandled } from '../warm/failures.ts';
import { catchCrashes, heldResources, outliveTests, untilStuck } from '../warm/idle.ts';
import { nextTurn } from '../warm/originals.ts';
import { serve } from '../warm/serve.ts';
import { installSwitchboard } from '../warm/switchboard.ts';
import { hurryTimers, watchTimers } from '../warm/timers.ts';
import { Progress } from './circus.ts';
import {
  type CircusTest,
  type Environment,
  type FileResult,
  type ProjectConfig,
  requireFrom,
  type Start,
} from './jest-api.ts';
import { cacheInstalledFiles, cacheScripts } from './scripts.ts';

const RUNNER =
  /\/node_modules\/(?:jest-[\w-]+|@jest\/[^/]+|expect|graceful-fs|source-map-support|stack-utils|unrs-resolver|@unrs\/[^/]+|resolve)\/(?!.*node_modules\/)/;
const isRunner = (file: string): boolean => RUNNER.test(file);

/** How often the timers that outlive the tests are run, in case one of them sets another or clears itself. */
const HURRIES = 5;

const { cache } = createRequire(import.meta.url);

interface TestRunner {
  on(event: string, listener: (args: [unknown, unknown]) => void): void;
  runTests(tests: object[], watcher: object, ...rest: unknown[]): Promise<void>;
}

serve(async (start: Start): Promise<Driver<string>> => {
  const { globalConfig, config } = start;
  const { runner, resolver, Runtime } = await loadJest(start);
  let progress = new Progress('', { bail: false, skip: [] });
  let crashes = 0;
  runner.on('test-file-success', ([, result]) => progress.read(result as FileResult, globalConfig));
  runner.on('test-file-failure', ([, error]) => progress.fail(error, 'load'));
  catchCrashes(() => crashes++);
  followCircus(config, (environment) => progress.follow(environment));
  const beginContext = prepareContexts(Runtime);
  watchTimers();

  // Jest 27 takes three callbacks before the options.
  const callbacks = Array.from({ length: runner.runTests.length - 3 });
  const located = { ...config, testLocationInResults: true };

  async function run({ context: path, order, contacts }: Job<string>): Promise<Outcome> {
    progress = new Progress(path, order);
    crashes = 0;
    beginContext(contacts);
    const test = { path, context: { config: order.record === 'tests' ? located : config, resolver } };
    const running = runner.runTests([test], { isInterrupted: () => false }, ...callbacks, { serial: true });
    // Jest has just set it to 1, and the tests' context copies it later.
    process.env.JEST_WORKER_ID = process.env.TESTBITE_WORKER;
    const stuck = !(await untilStuck(
      contacts,
      running.then(() => true),
    ));
    const { failures, testCount } = progress;
    const outcome = { failures, testCount, stuck, loaded: [], compiledBy: outerModules() };
    if (failures.length > 0 || stuck) return outcome;

    // Jest fails on these when it runs a file in its own process, and mostly not when it uses a worker.
    await outliveTests();
    const open = globalConfig.forceExit ? 0 : await leftOpen(() => crashes++);
    // No reference run can settle it for single tests, and one that may fail the command is no placebo.
    if (order.only && crashes > 0) return { ...outcome, failures: [unhandled('an error came after the tests')] };
    return { ...outcome, leftovers: { open, errors: crashes + Number(Boolean(process.exitCode)) } };
  }

  return {
    isRunner,
    failsOverrunningTests: false,
    currentTest: () => progress.current,
    locate: (test) => progress.locate(test as CircusTest),
    run,
    exited: (code) => ({
      failures: code === 0 ? [] : [exitFailure(code)],
      testCount: 1,
      loaded: [],
      doubt: 'a test ended its process',
    }),
  };
}, 'contexts');

async function loadJest({ jestDir, globalConfig, config, moduleMap }: Start): Promise<{
  runner: TestRunner;
  resolver: unknown;
  Runtime: { prototype: object };
}> {
  cacheScripts();
  cacheInstalledFiles();
  const load = requireFrom(jestDir, '@jest/core', 'jest-runner');
  writeCachePlainly(requireFrom(jestDir, '@jest/core', '@jest/transform'));
  const { default: Runner } = load('jest-runner') as { default: new (...args: object[]) => TestRunner };
  const { default: Runtime } = load('jest-runtime') as {
    default: { prototype: object; createResolver(config: object, map: unknown): unknown };
  };
  const { default: HasteMap } = load('jest-haste-map') as {
    default: { getStatic(config: object): { getModuleMapFromJSON(json: unknown): unknown } };
  };
  const { createScriptTransformer } = load('@jest/transform') as {
    createScriptTransformer: (config: object) => Promise<{ requireAndTranspileModule(file: string): Promise<unknown> }>;
  };
  await (load('jest-resolve') as { preloadResolver?: (path?: string) => Promise<void> }).preloadResolver?.(
    config.resolver,
  );

  // What these patch as they load has to be part of the realm that every run finds.
  const transformer = await createScriptTransformer(config);
  await transformer.requireAndTranspileModule(config.testEnvironment);
  for (const name of ['transformSource', 'transformSourceAsync']) {
    wrap(Object.getPrototypeOf(transformer) as object, name, (_args, call) => {
      const compiled = startCompiling();
      let result: unknown;
      try {
        return (result = call());
      } finally {
        if (result instanceof Promise) result.then(compiled, compiled);
        else compiled();
      }
    });
  }
  const resolver = Runtime.createResolver(config, HasteMap.getStatic(config).getModuleMapFromJSON(moduleMap));
  return { runner: new Runner(globalConfig, {}), resolver, Runtime };
}

/** The package that Jest writes its cache with patches `process`, and takes out other patches as it undoes that. */
function writeCachePlainly(load: NodeJS.Require): void {
  const sync = (path: string, data: string): void => {
    const draft = `${path}.${randomUUID()}`;
    writeFileSync(draft, data);
    renameSync(draft, path);
  };
  const id = load.resolve('write-file-atomic');
  cache[id] = Object.assign(new Module(id), { loaded: true, exports: { sync } });
}

function followCircus({ testRunner }: ProjectConfig, onEnvironment: (environment: Environment) => void): void {
  createRequire(import.meta.url)(testRunner);
  const module = cache[testRunner]!;
  const exported = module.exports as { default?: unknown };
  module.exports = exported.default ?? exported;
  wrap(module, 'exports', (args, call) => {
    const environment = args[2] as Environment;
    onEnvironment(environment);
    // jest-circus loads into the context before the call returns.
    return withDeadlines(environment.global, call);
  });
}

/** What it returns says that the next context is the one in which the tests will run. */
function prepareContexts(Runtime: { prototype: object }): (contacts: Contacts) => void {
  let awaited: Contacts | undefined;
  let building: Contacts | undefined;
  wrap(vm, 'createContext', (_args, call) => {
    const context = call() as vm.Context;
    if (!awaited) return context;
    [building, awaited] = [awaited, undefined];
    const realm = vm.runInContext('globalThis', context) as typeof globalThis;
    installSwitchboard(realm);
    watchContext(isRunner, realm);
    return context;
  });
  // Jest asks this before it loads any of the project's files. Until then, only the environment has read the clock.
  wrap(Runtime.prototype, 'unstable_shouldLoadAsEsm', (_args, call) => {
    if (building?.level === 'variable') building.level = 'none';
    building = undefined;
    return call();
  });
  return (contacts) => (awaited = contacts);
}

/** Counts what would keep Jest from exiting. */
async function leftOpen(onCrash: () => void): Promise<number> {
  for (let round = 0; round < HURRIES && heldResources().length > 0; round++) {
    try {
      hurryTimers();
    } catch {
      onCrash();
    }
    await nextTurn();
  }
  return heldResources().length;
}

/** The project's own transformers, resolvers and environments, which Jest loads once and outside any context. */
function outerModules(): string[] {
  return Object.keys(cache).filter((file) => !file.includes('/node_modules/'));
}
