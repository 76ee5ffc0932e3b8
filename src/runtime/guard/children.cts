/** With no sandbox, carries the guard into child processes, and checks what commands such as `rm` are aimed at. */

import childProcess from 'node:child_process';
import { resolve } from 'node:path';
import type { Policy } from './policy.cts';
import { wrap } from './wrap.cts';

const DESTROYS = /^(?:.*\/)?(?:rm|rmdir|unlink|shred|truncate|mv)$/;
const WORD = /"([^"]*)"|'([^']*)'|([;&|\n])|([^\s;&|"']+)/g;

interface Options {
  cwd?: unknown;
  env?: NodeJS.ProcessEnv;
  shell?: unknown;
}

export function guardChildren(policy: Policy, refusal: (path: string) => Error | undefined): void {
  const preload = `--require ${JSON.stringify(policy.preload)}`;
  const guarded = (nodeOptions = ''): string =>
    nodeOptions.includes(preload) ? nodeOptions : `${preload} ${nodeOptions}`;

  function checkCommand(argv: string[], cwd: unknown): void {
    for (const path of destroyedBy(argv)) {
      // What a pattern matches lies in the folder before its first wildcard.
      const error = refusal(resolve(typeof cwd === 'string' ? cwd : '.', path.replace(/[^/]*[*?].*$/, '')));
      if (error) throw error;
    }
  }

  // Every asynchronous form ends in this method.
  wrap(childProcess.ChildProcess.prototype, 'spawn', (args, call) => {
    const options = args[0] as { args: string[]; cwd?: string; envPairs: string[] };
    checkCommand(options.args, options.cwd);
    const given = options.envPairs.find((pair) => pair.startsWith('NODE_OPTIONS='));
    options.envPairs = options.envPairs.filter((pair) => pair !== given);
    options.envPairs.push(`NODE_OPTIONS=${guarded(given?.slice('NODE_OPTIONS='.length))}`);
    return call();
  });

  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    wrap(childProcess, name, (args, call) => {
      const at = args.findIndex((arg) => typeof arg === 'object' && arg !== null && !Array.isArray(arg));
      const options = (args[at] ?? {}) as Options;
      const argv = [args[0], ...(Array.isArray(args[1]) ? (args[1] as unknown[]) : [])].map(String);
      checkCommand(name === 'execSync' || options.shell ? ['sh', '-c', argv.join(' ')] : argv, options.cwd);
      if (options.env)
        args[at] = { ...options, env: { ...options.env, NODE_OPTIONS: guarded(options.env.NODE_OPTIONS) } };
      return call();
    });
  }
}

function destroyedBy(argv: string[]): string[] {
  const isShell = /(?:^|\/)(?:ba|da|z)?sh$/.test(argv[0] ?? '') && argv[1] === '-c';
  return (isShell ? commandsOf(argv[2] ?? '') : [argv]).flatMap(([program = '', ...words]) =>
    DESTROYS.test(program) || words.includes('-delete') ? words.filter((word) => /^[^-]/.test(word)) : [],
  );
}

function commandsOf(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [, doubled, single, separator, bare] of script.matchAll(WORD)) {
    if (separator) commands.push([]);
    else commands.at(-1)!.push(doubled ?? single ?? bare!);
  }
  return commands;
}
