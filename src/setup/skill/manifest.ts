/** The record of what testbite wrote: inside a copy of the skill, or beside a link to it. */

import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../core/look.ts';
import { isRecord } from '../../project/json.ts';
import { writeWhole } from '../../store/local.ts';

const VERSION = 1;
export const MANIFEST = '.testbite-manifest.json';

/** The fingerprint of each file as it was written, by its path in the skill's folder. */
export type Written = Map<string, string>;

export function readManifest(folder: string): Written | 'none' | 'damaged' | 'newer' {
  const record = readRecord(join(folder, MANIFEST));
  if (typeof record === 'string') return record;
  if (!isRecord(record.files)) return 'damaged';
  const entries = Object.entries(record.files);
  const isSound = entries.every(([name, fingerprint]) => staysInside(name) && typeof fingerprint === 'string');
  return isSound ? new Map(entries as [string, string][]) : 'damaged';
}

export function writeManifest(folder: string, files: Written): void {
  writeRecord(join(folder, MANIFEST), { files: Object.fromEntries(files) });
}

/** A link has no inside, and what it leads to belongs to the package. */
export function linkRecordOf(folder: string): string {
  return join(dirname(folder), '.testbite-link.json');
}

export function recordLink(folder: string, link: string): void {
  writeRecord(linkRecordOf(folder), { link });
}

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
}

/** Whether the folder is a link that testbite made, and not one of the user's. */
export function isOwnLink(folder: string): boolean {
  if (!isLink(folder)) return false;
  const record = readRecord(linkRecordOf(folder));
  return typeof record !== 'string' && record.link === readlinkSync(folder);
}

function readRecord(path: string): Record<string, unknown> | 'none' | 'damaged' | 'newer' {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return 'none';
  if (!stats.isFile()) return 'damaged';
  const text = readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  const record = attempt((): unknown => JSON.parse(text));
  if (!isRecord(record) || typeof record.version !== 'number') return 'damaged';
  if (record.version === VERSION) return record;
  return record.version > VERSION ? 'newer' : 'damaged';
}

function writeRecord(path: string, fields: object): void {
  writeWhole(path, `${JSON.stringify({ version: VERSION, ...fields }, undefined, 2)}\n`);
}

/** No part may be empty or start with a dot, which rules out `..`, an absolute path and the manifest itself. */
function staysInside(name: string): boolean {
  return name.split('/').every((part) => /^\w[\w.-]*$/.test(part));
}
