/** Runs Jest's own command line as far as the first test, and holds it there until the host closes. */

import { relative } from 'node:path';
import { wrap } from '../guard/wrap.cts';
import type { Group, Load, Session } from '../host/session.ts';
import { nextTurn } from '../warm/originals.ts';
import { type GlobalConfig, type ProjectConfig, requireFrom, type Start } from './jest-api.ts';

const TESTER = new URL('tester.js', import.meta.url);

interface Test {
  path: string;
  context: { config: ProjectConfig; moduleMap: { toJSON(): unknown } };
}

interface Signal<T> {
  given: Promise<T>;
  give: (value: T) => void;
}

export const load: Load = (jestDir) => {
  process.env.NODE_ENV ??= 'test';
  const { run } = requireFrom(jestDir)('jest-cli') as { run: (args: string[]) => Promise<void> };
  const { SearchSource } = requireFrom(jestDir)('@jest/core') as { SearchSource: { prototype: object } };
  const fromCore = requireFrom(jestDir, '@jest/core');
  const { default: TestRunner } = fromCore('jest-runner') as { default: { prototype: object } };

  return Promise.resolve(async (args): Promise<Session> => {
    const configs: ProjectConfig[] = [];
    const [configured, mayGoOn, listed, closing] = [
      signal<GlobalConfig>(),
      signal<void>(),
      signal<Test[]>(),
      signal<void>(),
    ];
    // The search for tests is the last step before the global set-up.
    wrap(SearchSource.prototype, 'getTestPaths', ([globalConfig], call, self) => {
      configs.push((self as { _context: Test['context'] })._context.config);
      configured.give(globalConfig as GlobalConfig);
      return mayGoOn.given.then(call);
    });
    wrap(TestRunner.prototype, 'runTests', ([tests]) => {
      listed.give(tests as Test[]);
      return closing.given;
    });
    const ended = run(args);
    const globalConfig = await configured.given;
    await nextTurn();
    for (const { runner, testRunner } of configs) {
      if (runner !== fromCore.resolve('jest-runner')) throw new Error('the config names a `runner` of its own');
      if (!testRunner.includes('/jest-circus/'))
        throw new Error('the config names a `testRunner` other than jest-circus');
    }
    if (!isPlainData([globalConfig, configs]))
      throw new Error('the config holds a function, which cannot be sent to a worker');
    return {
      hasGlobalSetup: [globalConfig, ...configs].some(
        (config) => (config.globalSetup ?? config.globalTeardown) !== undefined,
      ),
      // Each reads the types of the whole project.
      hasDearTesters: configs.some(({ transform }) => transform.some(([, path]) => path.includes('/ts-jest/'))),
      async setUp() {
        mayGoOn.give();
        return groupsOf((await Promise.race([listed.given, ended])) ?? [], { jestDir, globalConfig });
      },
      async close() {
        // With `forceExit`, Jest would end the host before it has answered.
        process.exit = (() => {}) as typeof process.exit;
        closing.give();
        await ended;
      },
    };
  });
};

function isPlainData(value: unknown): boolean {
  try {
    structuredClone(value);
    return true;
  } catch {
    return false;
  }
}

function signal<T>(): Signal<T> {
  let give!: Signal<T>['give'];
  const given = new Promise<T>((resolve) => (give = resolve));
  return { given, give };
}

function groupsOf(tests: Test[], common: Pick<Start, 'jestDir' | 'globalConfig'>): Map<string, Group> {
  const starts = new Map<ProjectConfig, Start>();
  const groups = new Map<string, Group>();
  for (const { path, context } of tests.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const { config, moduleMap } = context;
    if (!starts.has(config)) starts.set(config, { ...common, config, moduleMap: moduleMap.toJSON() });
    const tester = {
      key: config.id ?? config.name!,
      entry: TESTER,
      env: process.env,
      execArgv: process.execArgv,
      start: starts.get(config),
    };
    // Several projects may list one file, and need have no names.
    let id = JSON.stringify([config.displayName?.name, relative('.', path)]);
    while (groups.has(id)) id += '+';
    groups.set(id, { files: [path], tester: { ...tester, stdin: 'ignore' }, context: path });
  }
  return groups;
}
