/** A running Vitest, and the only door to it in the host. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Group, Load, Session } from '../host/session.ts';
import { captureTasks } from './capture.ts';
import type { Start, Task } from './task.ts';
import { addLaterNames } from './vitest-2.ts';
import type { Captured, Config, Methods, Project, Vitest, VitestNode } from './vitest-api.ts';

const TESTER = new URL('tester.js', import.meta.url);

/** The Vite environment behind each of Vitest's. */
const SIDES: Partial<Record<string, string>> = { node: 'ssr', jsdom: 'client', 'happy-dom': 'client' };

export const load: Load = async (vitestDir) => {
  // As Vitest's command line does before it reads the config.
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  const api = (await import(pathToFileURL(join(vitestDir, 'dist/node.js')).href)) as VitestNode;
  return (args) => openSession(api, vitestDir, args);
};

async function openSession(api: VitestNode, vitestDir: string, args: string[]): Promise<Session> {
  const { filter, options } = api.parseCLI(['vitest', ...args]);
  const { exclude, ...rest } = options;
  const vitest = await api.createVitest('test', {
    ...rest,
    ...(exclude ? { cliExclude: [exclude].flat() } : {}),
    watch: false,
    fsModuleCache: false,
    reporters: [{}],
  });
  if (vitest.version.startsWith('2.')) addLaterNames(vitest);
  const configs = [vitest.config, ...vitest.projects.map(({ config }) => config)];
  for (const { config } of vitest.projects) refuseUnsupported(config);
  // The module cache on disk can serve the code of an earlier edit.
  for (const { _transformService: service } of vitest.projects) if (service) service.fsCacheEnabled = false;
  for (const config of configs) {
    config.fsModuleCache = false;
    if (config.experimental) config.experimental.fsModuleCache = false;
    if (config.typecheck) config.typecheck.enabled = false;
  }

  const hooks = {
    ignoresErrors: vitest.config.dangerouslyIgnoreUnhandledErrors === true,
    filtersErrors: vitest.config.onUnhandledError !== undefined,
    seesLogs: vitest.config.onConsoleLog !== undefined,
  };
  return {
    hasGlobalSetup: configs.some((config) => (config.globalSetup?.length ?? 0) > 0),
    async setUp() {
      const captured = await captureTasks(vitest, vitestDir);
      await vitest.start(filter);
      const start = { vitestDir, version: vitest.version, hooks };
      return groupTasks(captured, start, (project) => methodsOf(api, vitest, project));
    },
    inputs: () =>
      [vitest, ...vitest.projects].flatMap(({ vite }) => [
        ...(vite?.config.configFileDependencies ?? []),
        ...graphsOf(vite).flatMap(({ fileToModulesMap }) => [...fileToModulesMap.keys()]),
      ]),
    invalidate: (files) => invalidate(vitest, files),
    close: () => vitest.close(),
  };
}

function refuseUnsupported(config: Config): void {
  if (config.browser?.enabled) throw new Error('the tests run in browser mode');
  if (!['forks', 'threads'].includes(config.pool)) throw new Error(`the tests run in the "${config.pool}" pool`);
  if (config.poolMatchGlobs?.length) throw new Error('the config sets poolMatchGlobs');
  if (config.experimental?.viteModuleRunner === false) throw new Error("the config turns Vite's module runner off");
}

function methodsOf(api: VitestNode, vitest: Vitest, project: Project): Methods {
  return {
    ...api.createMethodsRPC(project, { cacheFs: false }),
    onConsoleLog: (content, type) => void vitest.config.onConsoleLog?.(content, type),
  };
}

/** Files that Vitest does not isolate from each other can see each other's state, and so make one group. */
function groupTasks(
  captured: Captured[],
  start: Omit<Start, 'task'>,
  methodsFor: (project: Project) => Methods,
): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const { project, task, environment, isolated } of captured) {
    const { root } = project.config;
    const files = task.context.files.map(({ filepath }) => filepath);
    const key = JSON.stringify([project.name, environment]);
    const id = isolated ? JSON.stringify([project.name, files[0]?.slice(root.length)]) : key;
    const group = groups.get(id);
    if (group) {
      group.files.push(...files);
      (group.context as Task['context']).files.push(...task.context.files);
      continue;
    }
    const methods = methodsFor(project);
    const env = { ...task.env, ...(task.threaded && { TZ: process.env.TZ }) };
    groups.set(id, {
      files,
      tester: { key, entry: TESTER, env, execArgv: task.execArgv, stdin: 'pipe', start: { ...start, task } },
      context: task.context,
      async answer(method, args) {
        const result: unknown = await methods[method]!(...args);
        return { result, file: method === 'fetch' ? fetchedFile(String(args[0]), result, root) : undefined };
      },
      prewarm() {
        const side = SIDES[(environment as { name?: string }).name ?? ''];
        if (side) Promise.resolve(methods.prewarmModuleGraph?.(side, files)).catch(() => {});
      },
    });
  }
  return groups;
}

function fetchedFile(id: string, result: unknown, root: string): string | undefined {
  const { file, externalize } = result as { file?: string | null; externalize?: string };
  if (externalize) return externalize.startsWith('file:') ? fileURLToPath(externalize) : externalize;
  // Vitest 2 and 3 name no file, and their ids may start at the root.
  const path = id.replace(/^\/@fs\/+/, '/').replace(/\?.*$/, '');
  return file ?? [join(root, path), path].find((candidate) => existsSync(candidate));
}

function graphsOf(vite: Project['vite'] | undefined): Project['vite']['moduleGraph'][] {
  return vite ? Object.values(vite.environments ?? [vite]).map(({ moduleGraph }) => moduleGraph) : [];
}

function invalidate(vitest: Vitest, files: string[]): boolean {
  const graphs = vitest.projects.flatMap(({ vite }) => graphsOf(vite));
  const known = files.filter((file) => graphs.some((graph) => graph.getModulesByFile(file)?.size));
  for (const file of known) vitest.invalidateFile(file);
  if (known.length === 0) return false;
  // This cache compares times, and an edit can come in the same millisecond as a transform.
  for (const { vitenode } of vitest.projects)
    for (const cache of Object.values(vitenode?.fetchCaches ?? {})) cache.clear();
  return true;
}
