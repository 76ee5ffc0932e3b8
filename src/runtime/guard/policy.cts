/** Decides whether a process in a private copy may write a path. */

import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export interface Policy {
  /** Anything here may be written. */
  copy: string;
  /** Where runners keep what they have compiled. It is never restored. */
  cache: string;
  /** The user's own tree, which never may. */
  project: string;
  /** The config's `sandbox.allow`. */
  allowed: string[];
  /** The unmutated tests may write below this folder, and mutants may do there what those did. */
  tolerated?: string;
  /** Whether the operating system confines the process too. */
  confined: boolean;
  journal: string;
  orders: string;
  preload: string;
  /** Under the strict policy, for tests: a file that lists the paths and variables that are withheld, between zero bytes. */
  withheld?: string;
}

export interface Orders {
  mutated: boolean;
  /** The paths outside the copy that the unmutated tests wrote. */
  habits: string[];
}

/** `change` needs something to be there already, as deleting does. */
export type Intent = 'create' | 'change' | 'make-folder';

/**
 * `denied` is what the system would say to the plain tests too, so it is no doing of testbite's. `absent` changes
 * nothing that the process can see, and `unseen` is for a guard that is shown another file system than the real one.
 */
export type Ruling = 'inside' | 'harmless' | 'outside' | 'blocked' | 'denied' | 'absent' | 'unseen';

// Tests replace these, and so does the guard.
const { accessSync, lstatSync, readFileSync, readlinkSync } = fs;
const realpath = fs.realpathSync.native;

const createdHere = new Set<string>();
const realRoot = rootIdentity();

export function rule(policy: Policy, path: string, intent: Intent): Ruling {
  if (isWithin(path, policy.copy)) return 'inside';
  // With no sandbox, /dev/shm is a folder that the whole machine shares.
  const isShared = !policy.confined && !policy.tolerated && isWithin(path, '/dev/shm');
  const places = ['/dev', '/proc', policy.cache, policy.journal];
  if (!isShared && places.some((place) => isWithin(path, place))) return 'harmless';
  const root = rootIdentity();
  if (root === undefined || realRoot === undefined) return 'blocked';
  if (root !== realRoot) return 'unseen';
  const present = exists(path);
  if (present && intent === 'make-folder') return 'harmless';
  if (!present && intent === 'change') return 'absent';
  if (policy.allowed.some((dir) => isWithin(path, dir))) return 'outside';
  if (isDenied(path)) return 'denied';
  if (isWithin(path, policy.project) || !policy.tolerated || !isWithin(path, policy.tolerated)) return 'blocked';

  const { mutated, habits } = readOrders(policy);
  // A new name beside one that the unmutated tests wrote is most likely a random one, and costs no file.
  const isHabit = habits.some((habit) => (present ? path === habit : dirname(path) === dirname(habit)));
  if (mutated && !isHabit && ![...createdHere].some((own) => isWithin(path, own))) return 'blocked';
  if (!present) createdHere.add(path);
  return 'outside';
}

/** For names that the system chose, as `mkdtemp` has it do. */
export function noteCreated(path: string): void {
  createdHere.add(path);
}

/** Where a write to `path` would land. `follow` says whether a link at its very end leads on. */
export function locate(path: string, follow: boolean, hops = 0): string {
  if (follow || /(?:^|\/)\.{0,2}$/.test(path)) {
    try {
      return realpath(path);
    } catch {
      // Nothing is there yet, or a link leads to nothing.
    }
  }
  const parent = dirname(path);
  if (parent === path) return resolve(path);
  const located = join(locate(parent, true, hops), basename(path));
  const target = follow && hops < 40 ? linkTarget(located) : undefined;
  return target === undefined ? located : locate(resolve(dirname(located), target), true, hops + 1);
}

/** Without orders, the strictest hold. */
function readOrders({ orders }: Policy): Orders {
  try {
    return JSON.parse(readFileSync(orders, 'utf8')) as Orders;
  } catch {
    return { mutated: true, habits: [] };
  }
}

/** Tells one file system from another. `undefined` when the guard cannot see any. */
function rootIdentity(): string | undefined {
  try {
    const { dev, ino } = lstatSync('/');
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

function isDenied(path: string): boolean {
  try {
    accessSync(path, fs.constants.W_OK);
    return false;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' ? isDenied(dirname(path)) : code === 'EACCES' && !exists(path);
  }
}

export function isWithin(path: string, dir: string): boolean {
  return path === dir || path.startsWith(dir === '/' ? dir : `${dir}/`);
}
