/** Lists the test files of `node --test` by the running version's own rules. */

import { createRequire } from 'node:module';
import { relative, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import type { Group, Load, Session } from '../host/session.ts';
import { internal } from '../native/internals.ts';
import { COMPILER_VARIABLES, filesNamedBy, type Preload, splitPreloads } from '../native/preloads.ts';

const TESTER = new URL('tester.js', import.meta.url);

export interface Start {
  preloads: Preload[];
}

/** The first argument holds Node's flags as JSON, each with its value after `=`. The patterns follow. */
export const load: Load = () => Promise.resolve((args) => Promise.resolve(openSession(args)));

function openSession([flags, ...patterns]: string[]): Session {
  const { execArgv, preloads } = splitPreloads(JSON.parse(flags!) as string[]);
  const start: Start = { preloads };
  const env = { ...process.env, ...COMPILER_VARIABLES, NODE_TEST_CONTEXT: 'child-v8' };
  const groupOf = (file: string): [string, Group] => [
    relative('.', file),
    { files: [file], tester: { key: 'node', entry: TESTER, env, execArgv, stdin: 'pipe', start }, context: file },
  ];
  const files = listTests(patterns).map((file) => resolve(file));
  return {
    hasGlobalSetup: false,
    setUp: () => Promise.resolve(new Map(files.map(groupOf))),
    inputs: () => filesNamedBy(execArgv),
  };
}

/** Node.js does not export the function, so its module is evaluated again to get at it. */
function listTests(patterns: string[]): string[] {
  const require = createRequire(import.meta.url);
  const { internalBinding, primordials } = internal('test/binding') as {
    internalBinding: (name: string) => { natives: Record<string, string> };
    primordials: object;
  };
  const source = internalBinding('builtins').natives['internal/test_runner/runner'];
  const scope = { exports: {}, require, module: {}, process, internalBinding, primordials };
  const evaluate = compileFunction(`${source}\nreturn createTestFileList;`, Object.keys(scope));
  const list = Reflect.apply(evaluate, undefined, Object.values(scope)) as (
    patterns: string[],
    cwd: string,
  ) => string[];
  // Node.js 20 reads them from here.
  process.argv.splice(1, Infinity, ...patterns);
  return list(patterns, process.cwd());
}
