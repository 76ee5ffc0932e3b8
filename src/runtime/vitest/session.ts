/** A running Vitest, and the only door to it in the host. */

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Contact } from '../warm/contact.ts';
import { captureTasks } from './capture.ts';
import type { Hooks, Task } from './protocol.ts';
import type { Captured, Config, Methods, Project, Vitest, VitestNode } from './vitest-api.ts';

/** The Vite environment behind each of Vitest's. */
const SIDES: Partial<Record<string, string>> = { node: 'ssr', jsdom: 'client', 'happy-dom': 'client' };

export interface Group {
  task: Task;
  /** Answers what a worker may ask of the main process. */
  methods: Methods;
  root: string;
  /** Starts to transform what its files import, where Vitest can. */
  prewarm(): void;
}

export interface Session {
  vitestDir: string;
  version: string;
  hasGlobalSetup: boolean;
  hooks: Hooks;
  groups: Map<string, Group>;
  setUp(): Promise<{ groups: { id: string; files: string[] }[]; setupContact: Contact }>;
  /** Returns whether any of the files had been transformed. */
  invalidate(files: string[]): boolean;
  close(): Promise<void>;
}

export function loadVitest(vitestDir: string): Promise<VitestNode> {
  // As Vitest's command line does before it reads the config.
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  return import(pathToFileURL(join(vitestDir, 'dist/node.js')).href) as Promise<VitestNode>;
}

export async function openSession(api: VitestNode, vitestDir: string, args: string[]): Promise<Session> {
  const { filter, options } = api.parseCLI(['vitest', ...args]);
  const { exclude, ...rest } = options;
  const vitest = await api.createVitest('test', {
    ...rest,
    ...(exclude ? { cliExclude: [exclude].flat() } : {}),
    watch: false,
    fsModuleCache: false,
    reporters: [{}],
  });
  const configs = [vitest.config, ...vitest.projects.map(({ config }) => config)];
  for (const { config } of vitest.projects) refuseUnsupported(config);
  // The module cache on disk can serve the code of an earlier edit.
  for (const { _transformService: service } of vitest.projects) if (service) service.fsCacheEnabled = false;
  for (const config of configs) {
    config.fsModuleCache = false;
    if (config.experimental) config.experimental.fsModuleCache = false;
    if (config.typecheck) config.typecheck.enabled = false;
  }

  const hasGlobalSetup = configs.some((config) => (config.globalSetup?.length ?? 0) > 0);
  const groups = new Map<string, Group>();
  return {
    vitestDir,
    version: vitest.version,
    hasGlobalSetup,
    groups,
    hooks: {
      ignoresErrors: vitest.config.dangerouslyIgnoreUnhandledErrors === true,
      filtersErrors: vitest.config.onUnhandledError !== undefined,
      seesLogs: vitest.config.onConsoleLog !== undefined,
    },
    async setUp() {
      const captured = await captureTasks(vitest, vitestDir);
      const contacts = hasGlobalSetup ? await watchSetup() : undefined;
      await vitest.start(filter);
      for (const [id, group] of groupTasks(captured, (project) => methodsOf(api, vitest, project)))
        groups.set(id, group);
      const listed = [...groups].map(([id, { task }]) => ({
        id,
        files: task.context.files.map((file) => file.filepath),
      }));
      return { groups: listed, setupContact: contacts?.level ?? 'none' };
    },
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

async function watchSetup(): Promise<{ level: Contact }> {
  const { startContacts, watchOutside } = await import('../warm/contact.ts');
  watchOutside(() => {});
  return startContacts();
}

function methodsOf(api: VitestNode, vitest: Vitest, project: Project): Methods {
  return {
    ...api.createMethodsRPC(project, { cacheFs: false }),
    onConsoleLog: (content, type) => void vitest.config.onConsoleLog?.(content, type),
  };
}

/** Files that Vitest does not isolate from each other can see each other's state, and so make one group. */
function groupTasks(captured: Captured[], methodsFor: (project: Project) => Methods): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const { project, task, environment, isolated } of captured) {
    const key = JSON.stringify([project.name, environment]);
    const id = isolated
      ? JSON.stringify([project.name, task.context.files[0]?.filepath.slice(project.config.root.length)])
      : key;
    const group = groups.get(id);
    if (group) {
      group.task.context.files.push(...task.context.files);
      continue;
    }
    const methods = methodsFor(project);
    const prewarm = (): void => {
      const side = SIDES[(environment as { name?: string }).name ?? ''];
      const files = task.context.files.map(({ filepath }) => filepath);
      if (side) Promise.resolve(methods.prewarmModuleGraph?.(side, files)).catch(() => {});
    };
    groups.set(id, { task: { ...task, key }, methods, root: project.config.root, prewarm });
  }
  return groups;
}

function invalidate(vitest: Vitest, files: string[]): boolean {
  const graphs = vitest.projects.flatMap(({ vite }) => Object.values(vite.environments ?? [vite]));
  const known = files.filter((file) => graphs.some(({ moduleGraph }) => moduleGraph.getModulesByFile(file)?.size));
  for (const file of known) vitest.invalidateFile(file);
  if (known.length === 0) return false;
  // This cache compares times, and an edit can come in the same millisecond as a transform.
  for (const { vitenode } of vitest.projects)
    for (const cache of Object.values(vitenode?.fetchCaches ?? {})) cache.clear();
  return true;
}
