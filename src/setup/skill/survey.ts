/** Looks at a skill's folder, and changes nothing. */

import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Bundle, fingerprintOf } from './bundle.ts';
import { isLink, isOwnLink, readManifest, type Written } from './manifest.ts';

export interface FileState {
  name: string;
  /**
   * `outdated` and `dropped` are as testbite wrote them, and this version has another text or none. `edited` was written
   * by testbite and has changed since. `foreign` is somebody else's, where this version has a file.
   */
  state: 'current' | 'missing' | 'outdated' | 'dropped' | 'edited' | 'foreign';
  /** The file; or a link or file that stands where one of its folders should. */
  obstacle: string;
}

export type Survey =
  | { kind: 'link'; isCurrent: boolean }
  /** The package's own folder, or a link of the user's to it. */
  | { kind: 'source' }
  | { kind: 'blocked'; cause: string }
  /** A folder that is not there is a copy in which every file is missing. */
  | Copy;

export interface Copy {
  kind: 'copy';
  manifest: ReturnType<typeof readManifest>;
  written: Written;
  files: FileState[];
}

export function survey(folder: string, bundle: Bundle): Survey {
  const isSource = existsSync(folder) && realpathSync(folder) === bundle.folder;
  if (isOwnLink(folder)) return { kind: 'link', isCurrent: isSource };
  if (isSource) return { kind: 'source' };
  if (!existsSync(folder)) {
    return isLink(folder) ? { kind: 'blocked', cause: 'It is a link that leads nowhere.' } : absent(bundle);
  }
  if (!statSync(folder).isDirectory()) return { kind: 'blocked', cause: 'It is a file, not a folder.' };

  const manifest = readManifest(folder);
  const written: Written = typeof manifest === 'string' ? new Map() : manifest;
  const files = [...new Set([...bundle.files.keys(), ...written.keys()])].map((name): FileState => {
    const { obstacle, fingerprint } = look(folder, name);
    return { name, obstacle: obstacle ?? name, state: stateOf(name, obstacle !== undefined, fingerprint) };
  });
  return { kind: 'copy', manifest, written, files };

  function stateOf(name: string, isThere: boolean, fingerprint: string | undefined): FileState['state'] {
    const shipped = bundle.files.get(name);
    if (!isThere) return 'missing';
    if (shipped !== undefined && fingerprint === fingerprintOf(shipped)) return 'current';
    if (!written.has(name)) return 'foreign';
    if (fingerprint !== written.get(name)) return 'edited';
    return shipped === undefined ? 'dropped' : 'outdated';
  }
}

export function absent(bundle: Bundle): Copy {
  const files = [...bundle.files.keys()].map((name): FileState => ({ name, obstacle: name, state: 'missing' }));
  return { kind: 'copy', manifest: 'none', written: new Map(), files };
}

export function isAbsent(found: Survey): boolean {
  return found.kind === 'copy' && found.manifest === 'none' && found.files.every(({ state }) => state === 'missing');
}

/** The files that keep a copy from being this version's. An edited one that it no longer ships is the user's affair. */
export function driftOf({ files }: Copy, bundle: Bundle): FileState[] {
  return files.filter(({ name, state }) => (bundle.files.has(name) ? state !== 'current' : state === 'dropped'));
}

/** Follows no link inside the folder, so that nothing outside it is ever taken for testbite's own. */
function look(folder: string, name: string): { obstacle?: string; fingerprint?: string } {
  const parts = name.split('/');
  for (const depth of parts.keys()) {
    const obstacle = parts.slice(0, depth + 1).join('/');
    const stats = lstatSync(join(folder, obstacle), { throwIfNoEntry: false });
    if (!stats) return {};
    if (obstacle === name ? !stats.isFile() : !stats.isDirectory()) return { obstacle };
  }
  return { obstacle: name, fingerprint: fingerprintOf(readFileSync(join(folder, name), 'utf8')) };
}
