/** What a strict process sees of the machine's files: nothing, but for the system and what it is shown. */

import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../core/look.ts';
import { isWithin } from '../core/paths.ts';

export interface View {
  /** To read. The links on the way to each are shown too. */
  shown: string[];
  /** They win over the folders around them, and lose to those within. */
  hidden: string[];
  writable: string[];
  /** Shown even if they are also hidden, and with the sockets in them. */
  opened: string[];
  /** Links to make where nothing else is shown, by their paths. */
  redirected: Map<string, string>;
}

/** A real path, and what becomes of all below it. A `masked` one is no folder. */
export type Layer =
  | { kind: 'shown' | 'hidden' | 'masked' | 'writable'; path: string; isOpened?: boolean }
  | { kind: 'link'; path: string; target: string };

export const SYSTEM = [
  ...'usr bin sbin lib lib32 lib64 libx32 etc opt sys snap'.split(' ').map((name) => `/${name}`),
  '/nix/store',
  '/gnu/store',
  '/home/linuxbrew/.linuxbrew',
];
const MOST_LINKS = 40;

/** Outermost first, and without those that would change nothing. */
export function layersOf({ shown, hidden, writable, opened, redirected }: View): Layer[] {
  const links = new Map<string, string>();
  const wanted = new Map<string, Layer>();
  const open = opened.flatMap((path) => follow(path, links) ?? []);
  const want = (kind: 'shown' | 'hidden' | 'writable', given: string): void => {
    const path = follow(given, kind === 'hidden' ? new Map<string, string>() : links);
    if (path === undefined || path === '/') return;
    const stats = lstatSync(path);
    const isOpened = stats.isSocket() ? open.some((dir) => isWithin(path, dir)) : open.includes(path);
    if (kind === 'hidden' && isOpened) return;
    wanted.set(path, { kind: kind === 'hidden' && !stats.isDirectory() ? 'masked' : kind, path, isOpened });
  };
  for (const path of [...SYSTEM, ...shown, ...opened]) want('shown', path);
  for (const path of [...hidden, ...boundSockets()]) want('hidden', path);
  for (const path of writable) want('writable', path);
  for (const [path, target] of redirected) {
    if (![...wanted.keys(), ...links.keys()].some((other) => isWithin(other, path))) links.set(path, target);
  }
  for (const [path, target] of links) wanted.set(path, { kind: 'link', path, target });

  const kept = new Map<string, Layer>();
  const around = (path: string): Layer['kind'] =>
    path === '/' ? 'hidden' : (kept.get(dirname(path))?.kind ?? around(dirname(path)));
  for (const layer of [...wanted.values()].toSorted((a, b) => a.path.length - b.path.length)) {
    const outer = around(layer.path);
    const hides = layer.kind === 'hidden' || layer.kind === 'masked';
    // macOS shows what no rule hides.
    const isExplicit = layer.kind === 'hidden' && process.platform === 'darwin';
    const isNeeded =
      (outer === 'hidden') !== hides ||
      isExplicit ||
      layer.kind === 'writable' ||
      ('isOpened' in layer && layer.isOpened);
    if (isNeeded) kept.set(layer.path, layer);
  }
  return [...kept.values()];
}

/** The real path, if anything is there. The links on the way are added to `links`. */
function follow(path: string, links: Map<string, string>): string | undefined {
  const names = path.split('/').toReversed();
  let at = '/';
  for (let hops = 0; names.length > 0;) {
    const next = join(at, names.pop()!);
    try {
      if (!lstatSync(next).isSymbolicLink()) at = next;
      else if (++hops > MOST_LINKS) return undefined;
      else {
        const target = readlinkSync(next);
        links.set(next, target);
        if (target.startsWith('/')) at = '/';
        names.push(...target.split('/').toReversed());
      }
    } catch {
      return undefined;
    }
  }
  return at;
}

/** A socket answers through a read-only mount, and from any network. */
function boundSockets(): string[] {
  if (process.platform !== 'linux') return [];
  const paths = new Set(attempt(() => readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*/g)));
  return [...paths].filter((path) => attempt(() => lstatSync(path).isSocket()));
}
