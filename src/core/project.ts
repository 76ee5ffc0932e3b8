/** The user's project, and the part of it that a command is about. */

import type { Allowance } from './allowance.ts';
import type { Lines } from './source.ts';

export interface Project {
  /** All that the tests may need lies below it: the git work tree, else the workspace, else the package. A real path. */
  root: string;
  /** Where the command ran. A real path. */
  cwd: string;
  /** The nearest folder at or above `cwd`, up to `root`, with a package.json; else `cwd`. */
  packageDir: string;
  /** Absolute paths. They differ in a linked worktree. */
  git?: { dir: string; commonDir: string };
  config: Config;
}

/** `testbite.config.json`, with its defaults filled in. */
export interface Config {
  /** The folder of the file, against which its globs and paths are read. */
  dir: string;
  include: string[];
  exclude: string[];
  ignore: { operators: string[]; callees: string[] };
  base?: string;
  runner?: string;
  testCommand?: string;
  /** The interpreter: an absolute path, or a name on the `PATH`. */
  python?: string;
  workers?: number;
  /** Whether the tests keep what they use outside the project apart for each worker, and start it clean. */
  isolated: boolean;
  /** As percentages. */
  failUnder?: number;
  minCoverage?: number;
  /** `VENDOR/NAME` or `agent`. */
  model?: string;
  /** In dollars. */
  maxCost?: number;
  /** Absolute paths of modules with generators for property tests. */
  generators: string[];
  /** What `hunt` is aimed at by default. Its paths are absolute. */
  targets?: { path: string; unit?: string; specs: string[] }[];
  app?: AppConfig;
  sandbox: Allowance;
  /** In the order of the file. Of those that match a package, later ones win. */
  packages: { key: string; matches: (pkg: PackageRef) => boolean; settings: PackageSettings }[];
}

/** The running program that `hunt` tests from outside. */
export interface AppConfig {
  /** Shell lines, which run in the config's folder. */
  start?: string;
  reset?: string;
  url?: string;
  /** In seconds. */
  readyTimeout?: number;
  /** The absolute path of a file, or else a path or an address at which the app serves it. */
  openapi?: string;
  /** Absolute paths. */
  specs: string[];
  /** Paths of the app, such as `/login`. */
  pages: string[];
  /** The browser: a path from the config's folder, or a name on the `PATH`. */
  chromium?: string;
  bin?: string;
  identities: IdentityConfig[];
}

export interface IdentityConfig {
  name: string;
  about?: string;
  /** A test reads each from its `variable`. `from` is the value, or names the user's variable that holds it. */
  fields: { name: string; variable: string; from: string | { env: string } }[];
}

export interface PackageRef {
  /** From the project's root, for which it is empty. */
  dir: string;
  name?: string;
}

export interface PackageSettings extends Partial<
  Pick<Config, 'runner' | 'testCommand' | 'python' | 'isolated' | 'failUnder' | 'minCoverage'>
> {
  /** What makes the files through which other packages import it. With `false`, they are used as they are. */
  buildCommand?: string | false;
  /** Set by a `testCommand` of `false`: its tests judge nothing. */
  isUntested?: boolean;
}

export interface ScopedFile {
  /** Relative to the project's root, with forward slashes. */
  file: string;
  lines: Lines;
}

export interface Scope {
  /** As a phrase: "changes since main". */
  description: string;
  /** The code to mutate. */
  sources: ScopedFile[];
  /** Tests that the change touched. Where lines were only removed, the lines on both sides of the cut. */
  changedTests: ScopedFile[];
  skipped: { file: string; reason: string }[];
  /** Set when there are neither sources nor changed tests. */
  emptyBecause?: string;
}

/** One command of a test script. */
export interface ScriptStep {
  /** As the shell would get it. */
  command: string;
  /** The words of the program itself, less launchers such as `npx` and `cross-env`. Absent when only a shell can tell. */
  argv?: string[];
  env: Record<string, string>;
  /** With an `argv`: a command that reads more variables from files, and then runs the words put after it. */
  loader?: string[];
  /** Its words as written, when only wildcards need a shell. A build may add files that they match. */
  globs?: string;
}

/** A step that runs before the tests. */
export interface PreparingStep extends ScriptStep {
  /** Where it runs. An absolute path. */
  dir: string;
  /** `tsc` also checks types. A `chore` is any other known tool that builds or tidies. */
  kind: 'tsc' | 'chore' | 'other';
  /** Set for a package's build, which no test script asked for: the files that it stands for, from the project's root. */
  outputs?: string[];
}

/** A package's test script, with lint, format, type-check and install steps left out. */
export interface TestScript {
  /** The package's folder, where the steps run. An absolute path. */
  dir: string;
  /** What must run before the tests, such as a build. */
  before: PreparingStep[];
  /** Usually one. */
  tests: ScriptStep[];
  /** The command of a test step that comes ahead of all of `before`, and so needs none of it. */
  opening?: string;
  /** The commands that are not run. */
  leftOut?: string[];
  /** The text of the script, or of the one that calls it, when that does more than start the runner. */
  written?: string;
}
