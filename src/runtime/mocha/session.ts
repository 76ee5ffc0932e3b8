/** Has Mocha's own command line work out the options and the test files, and stops it before it loads any. */

import { relative, resolve } from 'node:path';
import type { Group, Load, Session } from '../host/session.ts';
import { COMPILER_VARIABLES, filesNamedBy, splitPreloads } from '../native/preloads.ts';
import { mochaModule, type Options, type Start } from './mocha-api.ts';

const TESTER = new URL('tester.js', import.meta.url);

interface NodeFlags {
  isNodeFlag: (name: string) => boolean;
  unparseNodeFlags: (flags: Options) => string[];
}

/** The first argument holds, as JSON, the flags of the `node` that would start Mocha. */
export const load: Load = (mochaDir) => {
  const part = (name: string): unknown => mochaModule(mochaDir, `cli/${name}`);
  // The modules that load next take their own references to these.
  Object.assign(part('run-helpers') as object, { handleRequires: () => Promise.resolve({}) });
  const parsed = new Promise<Options>((handler) => Object.assign(part('run') as object, { handler }));
  const { loadOptions } = part('options') as { loadOptions: (argv: string[]) => Options };
  // In older versions, `main` takes no options but those that it loads itself.
  let given: Options = {};
  Object.assign(part('options') as object, { loadOptions: () => given });
  const { main } = part('cli') as { main: (argv: string[], options: Options) => void };
  const collectFiles = part('collect-files') as (
    options: Options,
  ) => string[] | { files: string[]; unmatchedFiles: unknown[] };

  return Promise.resolve(async ([ownFlags, ...args]) => {
    const { own, nodeFlags } = splitOptions(loadOptions(args), part('node-flags') as NodeFlags);
    given = { ...own, watch: false, reporter: 'dot' };
    main([], given);
    const options = await parsed;
    const found = collectFiles({ extension: [], ignore: [], file: [], spec: [], ...options });
    if (!Array.isArray(found) && found.unmatchedFiles.length > 0)
      throw new Error('a file that `--file` names is missing');
    return sessionOf(
      // With one job, Mocha runs the files in its own process after all.
      { mochaDir, args, options: { ...options, parallel: options.parallel && (options.jobs ?? 2) > 1 } },
      [...(JSON.parse(ownFlags!) as string[]), ...nodeFlags],
      Array.isArray(found) ? found : found.files,
    );
  });
};

function splitOptions(
  all: Options,
  { isNodeFlag, unparseNodeFlags }: NodeFlags,
): { own: Options; nodeFlags: string[] } {
  const { 'node-option': given, ...rest } = all;
  const having = (forNode: boolean): Options =>
    Object.fromEntries(Object.entries(rest).filter(([name]) => isNodeFlag(name) === forNode));
  const forNode = Object.entries(having(true)).map(([name, value]) => [name.replace(/^v8-/, ''), value] as const);
  const nodeFlags = (given as string[] | undefined)?.map((flag) => `--${flag}`);
  return { own: having(false), nodeFlags: nodeFlags ?? unparseNodeFlags(Object.fromEntries(forNode)) };
}

/** The files share one process, and so make one group, unless `--parallel` declares them independent. */
function sessionOf(given: Omit<Start, 'preloads'>, nodeFlags: string[], files: string[]): Session {
  const { execArgv, preloads } = splitPreloads(nodeFlags);
  const start: Start = { ...given, preloads };
  const env = { ...process.env, ...COMPILER_VARIABLES };
  const groupOf = (some: string[]): Group => ({
    files: some.map((file) => resolve(file)),
    tester: { key: 'mocha', entry: TESTER, env, execArgv, stdin: 'ignore', start },
    context: some,
  });
  const groups = new Map(
    start.options.parallel ? files.map((file) => [relative('.', file), groupOf([file])]) : [['all', groupOf(files)]],
  );
  return {
    hasGlobalSetup: false,
    setUp: () => Promise.resolve(groups),
    inputs: () => filesNamedBy(nodeFlags),
  };
}
