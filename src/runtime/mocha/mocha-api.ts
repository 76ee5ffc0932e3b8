/** The parts of Mocha that testbite uses, as they are in versions 8.4 to 12. */

import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Preload } from '../native/preloads.ts';

/** What its command line and `.mocharc` come to. */
export interface Options extends Record<string, unknown> {
  require?: string[];
  file?: string[];
  exit?: boolean;
  parallel?: boolean;
  jobs?: number;
  passOnFailingTestSuite?: boolean;
}

export interface Start {
  mochaDir: string;
  args: string[];
  options: Options;
  preloads: Preload[];
}

export interface Runnable {
  type: 'test' | 'hook';
  file?: string;
  parent?: Runnable;
  titlePath(): string[];
  timeout(): number;
  retries(): number;
}

export interface Suite extends Pick<Runnable, 'file' | 'titlePath'> {
  suites: Suite[];
  tests: Runnable[];
}

export interface Runner {
  on(event: string, listener: (runnable: Runnable, error: unknown) => void): void;
}

export interface MochaClass {
  new (options: Options): {
    files: string[];
    suite: Suite;
    loadFilesAsync(): Promise<void>;
    run(done: (failures: number) => void): void;
  };
  Runnable: { prototype: object };
  Suite: { prototype: object };
}

/** Loads one of Mocha's own modules, whose names end in `.cjs` from version 12. */
export function mochaModule(mochaDir: string, name: string): unknown {
  const path = join(mochaDir, 'lib', name);
  return createRequire(import.meta.url)(existsSync(`${path}.cjs`) ? `${path}.cjs` : `${path}.js`);
}

/** The `mocha` command, whose name ends in `.js` from version 10. */
export function mochaProgram(mochaDir: string): string {
  const path = join(mochaDir, 'bin/mocha');
  return existsSync(`${path}.js`) ? `${path}.js` : path;
}
