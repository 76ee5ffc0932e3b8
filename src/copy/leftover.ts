/**
 * The copy that an earlier command left. A file of it is used again only if both it and the user's file still have
 * the stamps that they had when it was copied. All else goes, so what remains is a part of a fresh copy.
 */

import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stampOf } from '../core/look.ts';
import { removeTree } from '../process/remove-tree.ts';
import { leaveOnShelf, takeFromShelf, unlessRefused } from '../process/shelf.ts';
import type { Entry, Folder, Stamps } from './tree.ts';

const FORMAT_VERSION = 1;
const BLOCK_BYTES = 4096;
/** These never outlast a command. A name too many costs only the time to copy that file. */
const SECRET_FOLDER = /^(?:\.(?:git|envs?|aws|ssh|secrets)|secrets)$/;
const SECRET_FILE =
  /^\.(?:env.*|\w+rc|yarnrc\.yml|dev\.vars.*)$|\.(?:env|pem|key|p12|pfx|tfvars)$|^id_[a-z\d]+$|secret|credential/i;

/** For each file or link: its path from the copy's top, what it was made from, and its own stamp. */
type Row = [name: string, origin: string, stamp: string];
type Ledger = Map<string, Row>;

export interface Plot {
  /** The user's root. */
  original: string;
  /** The folder that is held to `description`. */
  dir: string;
  description: Folder;
  /** A path on the same file system that is free to use, and is deleted after the command. */
  aside: string;
}

/** Moves a leftover copy into place, if there is one. Nothing in it can be trusted before `weed`. */
export function takeLeftover({ original, dir, aside }: Plot): Ledger | undefined {
  if (!takeFromShelf(keyOf(original), aside)) return undefined;
  const ledger = readLedger(aside);
  const top = join(aside, 'top');

  // A runner may be starting in `dir` already, so the folders that are there have to stay.
  function moveIn(name: string): void {
    const there = new Set(readdirSync(dir + name));
    for (const entry of readdirSync(top + name, { withFileTypes: true })) {
      const child = `${name}/${entry.name}`;
      if (!there.has(entry.name)) move(child);
      else if (entry.isDirectory() && lstatSync(dir + child).isDirectory()) moveIn(child);
    }
  }

  // A rename changes the stamp.
  function move(name: string): void {
    const [row, before] = [ledger.get(name), stampOf(lstatSync(top + name))];
    renameSync(top + name, dir + name);
    if (row?.[2] === before) row[2] = stampOf(lstatSync(dir + name));
  }

  mkdirSync(dir, { recursive: true });
  unlessRefused(() => lstatSync(top).isDirectory() && moveIn(''));
  return ledger;
}

/** Deletes all that the ledger does not prove right, and returns the stamps of the rest. */
export function weed({ dir, description }: Plot, ledger: Ledger): Stamps {
  const stamps: Stamps = new Map();
  const folderMode = lstatSync(dir).mode;

  function visit(name: string, { children }: Folder): void {
    stamps.set(dir + name, 'folder');
    for (const found of readdirSync(dir + name)) {
      const [child, entry] = [`${name}/${found}`, children.get(found)];
      const [path, row] = [dir + child, ledger.get(child)];
      if (entry?.kind === 'folder' && lstatSync(path).mode === folderMode) visit(child, entry);
      else if (row && row[1] === originOf(entry) && row[2] === stampOf(lstatSync(path))) stamps.set(path, row[2]);
      else removeTree(path);
    }
  }

  visit('', description);
  return stamps;
}

/** Call it once nothing runs in the copy. Only the user's own files stay in it, less those that may hold secrets. */
export function leaveForLater({ original, dir, description, aside }: Plot, stamps: Stamps): void {
  const rows: Row[] = [];
  let bytes = 0;

  function sift(name: string, { children }: Folder): void {
    bytes += BLOCK_BYTES;
    for (const found of readdirSync(dir + name, { withFileTypes: true })) {
      const child = `${name}/${found.name}`;
      const isSecret = found.isDirectory() ? SECRET_FOLDER.test(found.name) : SECRET_FILE.test(found.name);
      const entry = isSecret ? undefined : children.get(found.name);
      const [origin, stamp] = [originOf(entry), stamps.get(dir + child)];
      if (entry?.kind === 'folder' && found.isDirectory()) sift(child, entry);
      else if (origin === undefined || stamp === undefined || found.isDirectory()) removeTree(dir + child);
      else {
        rows.push([child, origin, stamp]);
        bytes += BLOCK_BYTES + (entry?.kind === 'file' ? (entry.origin?.size ?? 0) : 0);
      }
    }
  }

  unlessRefused(() => {
    // A test may have put a link in its place.
    if (!lstatSync(dir).isDirectory()) return;
    sift('', description);
    mkdirSync(aside);
    writeFileSync(join(aside, 'ledger.json'), JSON.stringify({ version: FORMAT_VERSION, rows }));
    renameSync(dir, join(aside, 'top'));
    leaveOnShelf(keyOf(original), aside, bytes);
  });
}

function keyOf(original: string): string {
  return `copy of ${original}`;
}

function originOf(entry: Entry | undefined): string | undefined {
  return entry?.kind === 'link' ? entry.target : entry?.kind === 'file' ? entry.origin?.stamp : undefined;
}

/** One that is damaged or of another version vouches for nothing. */
function readLedger(dir: string): Ledger {
  try {
    const text = readFileSync(join(dir, 'ledger.json'), 'utf8');
    const { version, rows } = JSON.parse(text) as { version: unknown; rows: Row[] };
    return new Map(version === FORMAT_VERSION ? rows.map((row) => [row[0], row]) : []);
  } catch {
    return new Map();
  }
}
