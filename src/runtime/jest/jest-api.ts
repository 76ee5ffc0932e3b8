/** The parts of Jest that testbite uses, as they are in versions 27.5 to 30. */

import { createRequire } from 'node:module';
import { join } from 'node:path';

export interface GlobalConfig {
  globalSetup?: string;
  globalTeardown?: string;
  forceExit: boolean;
  updateSnapshot: string;
}

export interface ProjectConfig extends GlobalConfig {
  /** Jest 27 has `name` in its place. */
  id?: string;
  name?: string;
  rootDir: string;
  displayName?: { name: string };
  runner: string;
  testRunner: string;
  testEnvironment: string;
  resolver?: string;
  transform: [pattern: string, path: string, options: unknown][];
  testLocationInResults: boolean;
}

export interface Start {
  jestDir: string;
  globalConfig: GlobalConfig;
  config: ProjectConfig;
  moduleMap: unknown;
}

export interface CircusTest {
  name: string;
  parent: CircusTest | undefined;
  mode?: string;
  errors: unknown[];
  invocations: number;
}

export interface CircusEvent {
  name: string;
  test?: CircusTest;
}

export interface Environment {
  global: typeof globalThis;
  handleTestEvent?: (event: CircusEvent, state: unknown) => unknown;
}

export interface FileResult {
  testExecError?: unknown;
  snapshot: { unchecked: number; unmatched: number };
  testResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    location?: { line: number } | null;
    failureDetails: unknown[];
    failureMessages: string[];
  }[];
}

/** Gives a `require` that finds the packages that the last of `chain` depends on, however they are installed. */
export function requireFrom(jestDir: string, ...chain: string[]): NodeJS.Require {
  const own = createRequire(join(jestDir, 'package.json'));
  return chain.reduce((outer, name) => createRequire(outer.resolve(name)), own);
}
