/** What a host hands to a tester of Vitest's. */

export interface Start {
  vitestDir: string;
  version: string;
  task: Task;
  hooks: Hooks;
}

/** Vitest 4 rewrote its pools and workers, which had been built on Tinypool. */
export function usesTinypool(version: string): boolean {
  return Number.parseInt(version) < 4;
}

/** All that Vitest would give one of its workers. */
export interface Task {
  /** Whether Vitest would run it in a thread. */
  threaded: boolean;
  env: NodeJS.ProcessEnv;
  execArgv: string[];
  /** The message that starts a worker. Vitest 2 and 3 have none, and the first of 4.0 send the config with each run. */
  start?: { context?: { config: WorkerConfig; pool: string } };
  context: { files: { filepath: string }[]; config?: WorkerConfig; pool?: string };
}

export interface WorkerConfig {
  bail?: number;
  includeTaskLocation?: boolean;
  pool?: string;
  snapshotSerializers?: string[];
}

/** What the config's hooks make of output and of errors outside tests. */
export interface Hooks {
  ignoresErrors: boolean;
  filtersErrors: boolean;
  seesLogs: boolean;
}
