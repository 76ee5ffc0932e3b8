/** The parts of Vitest's Node API that a host uses, as they are in versions 2 to 5. */

import type { Task } from './task.ts';

export interface VitestNode {
  parseCLI(argv: string[]): { filter: string[]; options: Record<string, unknown> };
  createVitest(mode: 'test', options: Record<string, unknown>): Promise<Vitest>;
  createMethodsRPC(project: Project, options: { cacheFs: boolean }): Methods;
}

export type Methods = Record<string, (...args: unknown[]) => unknown>;

export interface Vitest {
  version: string;
  config: Config;
  projects: Project[];
  vite?: Project['vite'];
  start(filters: string[]): Promise<unknown>;
  invalidateFile(file: string): void;
  close(): Promise<void>;
}

export interface Project {
  name: string;
  config: Config;
  vite: {
    config: { configFileDependencies: string[] };
    moduleGraph: {
      fileToModulesMap: Map<string, unknown>;
      getModulesByFile(file: string): Set<unknown> | undefined;
      invalidateModule(module: unknown): void;
    };
    environments?: Record<string, { moduleGraph: Project['vite']['moduleGraph'] }>;
  };
  /** Vitest 5 and later. */
  _transformService?: { fsCacheEnabled: boolean };
  /** Vitest 2 and 3 only. */
  vitenode?: { fetchCaches: Record<string, Map<string, unknown>> };
}

export interface Config {
  root: string;
  pool: string;
  isolate?: boolean;
  globalSetup?: string[];
  browser?: { enabled?: boolean };
  typecheck?: { enabled?: boolean };
  fsModuleCache?: boolean;
  experimental?: { viteModuleRunner?: boolean; fsModuleCache?: boolean };
  dangerouslyIgnoreUnhandledErrors?: boolean;
  onUnhandledError?: unknown;
  onConsoleLog?: (content: unknown, type: unknown) => unknown;
  /** Vitest 4 and later. */
  poolRunner?: unknown;
  /** Vitest 2 and 3 only. */
  poolOptions?: Record<string, Record<string, unknown> | undefined>;
  poolMatchGlobs?: unknown[];
}

export interface Captured {
  project: Project;
  task: Task;
  environment: unknown;
  isolated: boolean;
}
