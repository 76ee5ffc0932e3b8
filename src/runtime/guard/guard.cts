/**
 * Loaded first into every Node.js process in a private copy. It refuses writes that the policy forbids, and
 * records them, so that a refused write is never taken for a kill. With no sandbox it is all that protects files.
 */

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { guardChildren } from './children.cts';
import { watchConnections } from './connections.cts';
import { isMocked, opensForReading, opensForWriting, pathOf, type Target, WRITING_CALLS } from './file-calls.cts';
import { locate, noteCreated, type Policy, rule } from './policy.cts';
import { adaptTsJest } from './ts-jest.cts';
import { watchWants } from './wants.cts';
import { wrap } from './wrap.cts';

/** A warm worker listens here, to learn what a run wrote and read. */
export const watcher: {
  policy?: Policy;
  beforeWrite?: () => void;
  onWrite?: (path: string) => void;
  onOpen?: (path: string) => void;
} = {};

const { closeSync, openSync, writeSync } = fs;

export function install(policy: Policy): void {
  if (watcher.policy) return;
  watcher.policy = policy;
  for (const [name, targets] of Object.entries(WRITING_CALLS)) {
    const refusal = (args: unknown[], form = name): Error | undefined => {
      if (name === 'open') {
        if (opensForReading(args[1])) noteOpened(args[0]);
        if (!opensForWriting(args[1])) return undefined;
      }
      for (const target of targets) {
        const path = pathOf(args[target.argument]);
        const error = path && check(policy, name === 'mkdtemp' ? `${path}XXXXXX` : path, target, form);
        if (error) return error;
      }
      return undefined;
    };
    const made = <T,>(result: T): T => {
      if (name === 'mkdtemp' && typeof result === 'string') noteTemporary(result);
      return result;
    };
    wrap(fs, `${name}Sync`, (args, call) => {
      const error = refusal(args, `${name}Sync`);
      if (error) throw error;
      return made(call());
    });
    wrap(fs.promises, name, (args, call) => {
      const error = refusal(args);
      if (error) return Promise.reject(error);
      return name === 'mkdtemp' ? (call() as Promise<unknown>).then(made) : call();
    });
    wrap(fs, name, (args, call) => {
      const error = refusal(args);
      const done = args.at(-1) as (error: unknown, result?: unknown) => void;
      if (error) return process.nextTick(done, error);
      if (name === 'mkdtemp') args[args.length - 1] = (failed: unknown, path: unknown) => done(failed, made(path));
      return call();
    });
  }
  if (!policy.confined) guardChildren(policy, (path) => check(policy, path, { intent: 'change', follow: false }));
  watchConnections(policy.copy, () => record(policy, 'connected', ''));
  if (policy.withheld)
    watchWants(policy, policy.withheld, (kind, what, caller = 'project') => note(policy, `${kind} ${caller} ${what}`));
  if (process.argv[1]?.includes('jest')) adaptTsJest();
  syncBuiltinESMExports();
}

export function noteOpened(file: unknown): void {
  const path = watcher.onOpen && pathOf(file);
  if (path) watcher.onOpen?.(resolve(path));
}

function noteTemporary(path: string): void {
  const located = locate(path, false);
  noteCreated(located);
  watcher.onWrite?.(located);
}

/** `call` names the function of `node:fs`, unless another program is to write. */
function check(
  policy: Policy,
  given: string,
  { intent, follow }: Omit<Target, 'argument'>,
  call?: string,
): Error | undefined {
  const path = locate(given, follow);
  const ruling = rule(policy, path, intent);
  // A mock of the file system reaches no real file, but only in the calls that it has replaced.
  if (ruling === 'unseen' && (policy.confined || (call !== undefined && isMocked(call)))) return undefined;
  if (ruling !== 'harmless' && ruling !== 'denied' && ruling !== 'absent') watcher.beforeWrite?.();
  if (policy.withheld && (ruling === 'absent' || ruling === 'outside')) note(policy, `write project ${path}`);
  switch (ruling) {
    case 'inside':
      watcher.onWrite?.(path);
      return undefined;
    case 'harmless':
    case 'absent':
      return undefined;
    case 'outside':
      record(policy, 'wrote', path);
      return undefined;
    case 'denied':
      return refused('EACCES', 'permission denied', given);
    case 'unseen':
      // The mock hides the journal too, so only these words tell testbite of the refusal.
      return refused('EROFS', 'Read-only file system: this write would get past the mock of it', given);
    case 'blocked':
      record(policy, 'blocked', path);
      return refused('EROFS', 'testbite allows no writes outside its private copy', given);
  }
}

function refused(code: string, why: string, path: string): Error {
  return Object.assign(new Error(`${code}: ${why}, '${path}'`), { code, path });
}

/** The process goes on as it would, even where a mock hides the journal. */
function note(policy: Policy, want: string): void {
  try {
    record(policy, 'wanted', want);
  } catch {
    // Under a mock of the file system, nothing real was asked for.
  }
}

function record(policy: Policy, event: string, path: string): void {
  const journal = openSync(policy.journal, 'a');
  writeSync(journal, `${event} ${JSON.stringify(path)}\n`);
  closeSync(journal);
}
