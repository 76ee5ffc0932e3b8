/** What a host needs from a runner. Each runner's folder has a `session.ts` whose `load` opens one. */

/** Loading needs nothing of the project. `args` are those of the runner's command. */
export type Load = (runnerDir: string) => Promise<(args: string[]) => Promise<Session>>;

export interface Session {
  hasGlobalSetup: boolean;
  /** Whether a new tester takes far longer to warm up than a new host. */
  hasDearTesters?: boolean;
  /** Runs the global set-up, and lists the tests by ids that are the same in every copy. */
  setUp(): Promise<Map<string, Group>>;
  /** The files that the config and the global set-up consist of, less those that Node.js itself loaded. */
  inputs?(): string[];
  /** Returns whether a tester may hold anything of these files. Absent where it always may. */
  invalidate?(files: string[]): boolean;
  close?(): Promise<void>;
}

export interface Group {
  files: string[];
  tester: Tester;
  context: unknown;
  /** Answers what a worker may ask of the main process. `file` is the absolute path of a module that it serves. */
  answer?(method: string, args: unknown[]): Promise<{ result: unknown; file?: string }>;
  /** Starts to compile what its files import. */
  prewarm?(): void;
}

export interface Tester {
  /** Groups with the same key share their testers. */
  key: string;
  entry: URL;
  env: NodeJS.ProcessEnv;
  execArgv: string[];
  stdin: 'pipe' | 'ignore';
  start: unknown;
}
