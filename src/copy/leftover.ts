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

const FORMAT_VERSION = 2;
const BLOCK_BYTES = 4096;
/** These never outlast a command. A name too many costs only the time to copy that file. */
const SECRET_FOLDER = /^(?:\.(?:git|envs?|aws|ssh|secrets)|secrets)$/;
const SECRET_FILE =
  /^\.(?:env.*|\w+rc|yarnrc\.yml|dev\.vars.*)$|\.(?:env|pem|key|p12|pfx|tfvars)$|^id_[a-z\d]+$|secret|credential/i;

/** For each file or link: its path from the copy's top, what it was made from, and its own stamp. */
type Row = [name: string, origin: string, stamp: string];

export interface Ledger {
  rows: Map<string, Row>;
  bytes: number;
  /** It was built to its end. */
  isWhole: boolean;
}

type StoredLedger = Omit<Ledger, 'rows'> & { rows: Row[] };

export interface Plot {
  /** Names the project among kept copies. */
  original: string;
  /** The folder that is held to `description`. */
  dir: string;
  description: Folder;
  /** A path on the same file system that is free to use, and is deleted after the command. */
  aside: string;
}

/** Moves a leftover copy into place, if there is one. Nothing in it can be trusted before `weed`. */
export function takeLeftover({ original, dir, aside }: Plot): Ledger | undefined {
  if (![true, false].some((isWhole) => takeFromShelf(keyOf(original, isWhole), aside))) return undefined;
  const ledger = readLedger(aside);
  if (ledger.rows.size === 0) return undefined;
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
    const [row, before] = [ledger.rows.get(name), stampOf(lstatSync(top + name))];
    renameSync(top + name, dir + name);
    if (row?.[2] === before) row[2] = stampOf(lstatSync(dir + name));
  }

  mkdirSync(dir, { recursive: true });
  unlessRefused(() => lstatSync(top).isDirectory() && moveIn(''));
  return ledger;
}

/** Takes out all that the ledger does not prove right, and adds the rest to `stamps`. It yields after each folder. */
export function* weed({ dir, description, aside }: Plot, ledger: Ledger, stamps: Stamps): Generator<void, void> {
  const folderMode = lstatSync(dir).mode;
  let discarded = 0;

  // Freeing a file's blocks can take far longer than moving it, and no one need wait for the janitor.
  function discard(path: string): void {
    if (!unlessRefused(() => (renameSync(path, join(aside, String(discarded++))), true))) removeTree(path);
  }

  function* visit(name: string, { children }: Folder): Generator<void, void> {
    stamps.set(dir + name, 'folder');
    for (const found of readdirSync(dir + name)) {
      const [child, entry] = [`${name}/${found}`, children.get(found)];
      const [path, row] = [dir + child, ledger.rows.get(child)];
      if (entry?.kind === 'folder' && lstatSync(path).mode === folderMode) yield* visit(child, entry);
      else if (row && row[1] === originOf(entry) && row[2] === stampOf(lstatSync(path))) stamps.set(path, row[2]);
      else discard(path);
    }
    yield;
  }

  yield* visit('', description);
}

/** Call it once nothing runs in the copy. Only the user's own files stay in it, less those that may hold secrets. */
export function leaveForLater(plot: Plot, stamps: Stamps, isWhole: boolean): void {
  const { dir, description } = plot;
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
    shelve(plot, { rows, bytes, isWhole });
  });
}

/** For a leftover in which nothing has run since it was taken. */
export function putBack(plot: Plot, ledger: Ledger): void {
  unlessRefused(() => shelve(plot, { ...ledger, rows: [...ledger.rows.values()] }));
}

function shelve({ original, dir, aside }: Plot, ledger: StoredLedger): void {
  mkdirSync(aside);
  writeFileSync(join(aside, 'ledger.json'), JSON.stringify({ version: FORMAT_VERSION, ...ledger }));
  renameSync(dir, join(aside, 'top'));
  leaveOnShelf(keyOf(original, ledger.isWhole), aside, ledger.bytes);
}

function keyOf(original: string, isWhole: boolean): string {
  return `${isWhole ? 'copy' : 'partial copy'} of ${original}`;
}

function originOf(entry: Entry | undefined): string | undefined {
  return entry?.kind === 'link' ? entry.target : entry?.kind === 'file' ? entry.origin?.stamp : undefined;
}

/** One that is damaged or of another version vouches for nothing. */
function readLedger(dir: string): Ledger {
  const empty: Ledger = { rows: new Map(), bytes: 0, isWhole: false };
  try {
    const text = readFileSync(join(dir, 'ledger.json'), 'utf8');
    const { version, rows, bytes, isWhole } = JSON.parse(text) as StoredLedger & { version: unknown };
    return version === FORMAT_VERSION ? { rows: new Map(rows.map((row) => [row[0], row])), bytes, isWhole } : empty;
  } catch {
    return empty;
  }
}
