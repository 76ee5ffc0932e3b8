/**
 * The cache file. A failure message can quote a secret, so each result is encrypted with the digest of all that it
 * depends on. Only a checkout that has those very contents can read it, which is also what makes it safe to reuse.
 */

import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Project } from '../core/project.ts';
import { localPath, writeLocal } from './local.ts';

const NAME = 'cache.json.gz';
const FORMAT_VERSION = 1;
/** Of the entries as text. Past it, those that were used longest ago go. */
const MOST_BYTES = 16 * 1024 * 1024;
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** A name, and a value as JSON. The most recently used comes last. */
type Entries = Map<string, string>;

export class Cache {
  hasNews = false;
  readonly #project: Project;
  readonly #mostBytes: number;
  readonly #stored: Entries;
  readonly #used: Entries = new Map();

  constructor(project: Project, mostBytes = MOST_BYTES) {
    this.#project = project;
    this.#mostBytes = mostBytes;
    this.#stored = load(project);
  }

  /** For what says nothing of any file's content. */
  get(name: string): unknown {
    const text = this.#used.get(name) ?? this.#stored.get(name);
    if (text === undefined) return undefined;
    this.#used.set(name, text);
    return JSON.parse(text);
  }

  set(name: string, value: unknown): void {
    const text = JSON.stringify(value);
    this.hasNews ||= text !== this.#stored.get(name);
    this.#used.set(name, text);
  }

  open(key: string): unknown {
    const sealed = this.get(nameOf(key));
    if (typeof sealed !== 'string') return undefined;
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const decipher = createDecipheriv('aes-256-gcm', secretOf(key), bytes.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      const text = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      return JSON.parse(text.toString());
    } catch {
      return undefined;
    }
  }

  seal(key: string, value: unknown): void {
    const text = JSON.stringify(value);
    if (JSON.stringify(this.open(key)) === text) return;
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', secretOf(key), nonce);
    this.set(
      nameOf(key),
      Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64'),
    );
  }

  /** Keeps what another run has saved meanwhile. */
  save(): void {
    const others = [...load(this.#project)].filter(([name]) => !this.#used.has(name));
    const entries: [string, string][] = [];
    let bytes = 0;
    for (const entry of [...others, ...this.#used].toReversed()) {
      bytes += entry[0].length + entry[1].length;
      if (bytes <= this.#mostBytes) entries.push(entry);
    }
    const text = JSON.stringify({ version: FORMAT_VERSION, entries: entries.toReversed() });
    writeLocal(this.#project, NAME, gzipSync(text, { level: 1 }));
  }
}

/** A file that is missing, damaged or of another version is an empty cache. */
function load(project: Project): Entries {
  try {
    const text = gunzipSync(readFileSync(localPath(project, NAME)), { maxOutputLength: 4 * MOST_BYTES }).toString();
    const { version, entries } = JSON.parse(text) as { version: unknown; entries: [string, string][] };
    return new Map(version === FORMAT_VERSION ? entries : []);
  } catch {
    return new Map();
  }
}

function nameOf(key: string): string {
  return createHash('sha256').update(`name ${key}`).digest('base64url').slice(0, 24);
}

function secretOf(key: string): Buffer {
  return createHash('sha256').update(`secret ${key}`).digest();
}
