/**
 * Loaded first into every Node.js process in a private copy. It refuses writes that the policy forbids, and
 * records them, so that a refused write is never taken for a kill. With no sandbox it is all that protects files.
 */

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { guardChildren } from './children.cts';
import { watchConnections } from './connections.cts';
import { opensForReading, opensForWriting, type Target, WRITING_CALLS } from './file-calls.cts';
import { locate, noteCreated, type Policy, rule } from './policy.cts';
import { adaptTsJest } from './ts-jest.cts';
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
    const refusal = (args: unknown[]): Error | undefined => {
      if (name === 'open') {
        if (opensForReading(args[1])) noteOpened(args[0]);
        if (!opensForWriting(args[1])) return undefined;
      }
      for (const target of targets) {
        const path = pathOf(args[target.argument]);
        const error = path && check(policy, name === 'mkdtemp' ? `${path}XXXXXX` : path, target);
        if (error) return error;
      }
      return undefined;
    };
    const made = <T,>(result: T): T => {
      if (name === 'mkdtemp' && typeof result === 'string') noteTemporary(result);
      return result;
    };
    wrap(fs, `${name}Sync`, (args, call) => {
      const error = refusal(args);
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

function check(policy: Policy, given: string, { intent, follow }: Omit<Target, 'argument'>): Error | undefined {
  const path = locate(given, follow);
  const ruling = rule(policy, path, intent);
  if (ruling !== 'harmless' && ruling !== 'denied') watcher.beforeWrite?.();
  switch (ruling) {
    case 'inside':
      watcher.onWrite?.(path);
      return undefined;
    case 'harmless':
      return undefined;
    case 'outside':
      record(policy, 'wrote', path);
      return undefined;
    case 'denied':
      return refused('EACCES', 'permission denied', given);
    case 'blocked':
      record(policy, 'blocked', path);
      return refused('EROFS', 'testbite allows no writes outside its private copy', given);
  }
}

function refused(code: string, why: string, path: string): Error {
  return Object.assign(new Error(`${code}: ${why}, '${path}'`), { code, path });
}

function record(policy: Policy, event: string, path: string): void {
  const journal = openSync(policy.journal, 'a');
  writeSync(journal, `${event} ${JSON.stringify(path)}\n`);
  closeSync(journal);
}

/** Descriptors and handles have no path, and were checked when they were opened. */
export function pathOf(file: unknown): string | undefined {
  if (typeof file === 'string') return file;
  if (file instanceof Uint8Array) return Buffer.from(file).toString();
  const href = (file as { href?: unknown } | null | undefined)?.href;
  return typeof href === 'string' && href.startsWith('file:') ? fileURLToPath(href) : undefined;
}
