/** What the hook remembers of each session, in `.testbite/local/hook/` at the project's root. */

import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../core/digest.ts';
import { statsOf } from '../core/look.ts';
import type { Layout } from '../project/project.ts';
import { textOf } from '../project/source.ts';
import { writeWhole } from '../store/local.ts';
import { type HookEvent, objectIn } from './event.ts';
import type { Mark } from './mark.ts';

export interface Session {
  mark: Mark;
  /** The keys of all that the agent has been handed. */
  raised: string[];
  /** Present from a prompt or a block until a stop is let through. */
  turn?: Turn;
  /** The last stop could not judge all of the change, and has left the mark for one more try. */
  isOverdue?: boolean;
}

export interface Turn {
  /** When it was last heard of. */
  at: number;
  blocks: number;
  /** The keys of the loopholes that the user has been shown. */
  shown: string[];
  /** The last stop that was blocked, by the digests of its event and of the files. */
  last?: { event: string; files: string; isRed: boolean };
}

/** A turn that is silent for longer has been given up. */
const LONGEST_TURN_MS = 3600_000;
/** No agent waits longer for a hook by default. */
const LONGEST_LOCK_MS = 600_000;
const VERSION = 1;
const MOST_SESSIONS = 30;
const MOST_KEYS = 5000;
const LONGEST_KEPT_MS = 14 * 24 * 3600_000;

export function isUnderWay(turn: Turn | undefined): turn is Turn {
  return turn !== undefined && Date.now() - turn.at < LONGEST_TURN_MS;
}

export class SessionFile {
  readonly #transcript: string | undefined;
  readonly #local: string;
  readonly #folder: string;
  readonly path: string;

  constructor({ root }: Layout, { session: id, transcript }: HookEvent) {
    this.#transcript = transcript;
    this.#local = join(root, '.testbite', 'local');
    this.#folder = join(this.#local, 'hook');
    this.path = join(this.#folder, `${digestOf(id).slice(0, 22)}.json`);
  }

  read(): Session | undefined {
    return sessionAt(this.path);
  }

  /** Returns whether it could. */
  write({ raised, ...rest }: Session): boolean {
    const session = { ...rest, raised: [...new Set(raised)].slice(-MOST_KEYS), transcript: this.#transcript };
    return succeeds(() => {
      this.#prepare();
      writeWhole(this.path, JSON.stringify({ version: VERSION, digest: digestOf(JSON.stringify(session)), session }));
      succeeds(() => this.#prune());
    });
  }

  /** Gives the way to unlock, or nothing while another process judges this session. */
  lock(deadline: number): (() => void) | undefined {
    const path = `${this.path}.lock`;
    const unlock = (): void => void succeeds(() => rmSync(path, { force: true }));
    const take = (): boolean =>
      succeeds(() => writeFileSync(path, JSON.stringify({ pid: process.pid, deadline }), { flag: 'wx' }));
    succeeds(() => this.#prepare());
    if (take() || !existsSync(path)) return unlock;
    const holder = objectIn(textOf(path));
    const isHeld = holder
      ? Date.now() < Math.min(Number(holder.deadline), modifiedAt(path) + LONGEST_LOCK_MS) &&
        succeeds(() => process.kill(Number(holder.pid), 0))
      : Date.now() - modifiedAt(path) < 1000;
    if (isHeld) return undefined;
    unlock();
    take();
    return unlock;
  }

  /** The transcripts of the other sessions that have been at work in these files since then, or still are. */
  company(since: number): string[] {
    return this.#entries().flatMap((path) => {
      const other = path !== this.path && modifiedAt(path) > since - LONGEST_TURN_MS ? sessionAt(path) : undefined;
      return other?.transcript && (modifiedAt(path) > since || isUnderWay(other.turn)) ? other.transcript : [];
    });
  }

  #prepare(): void {
    mkdirSync(this.#folder, { recursive: true });
    if (!existsSync(join(this.#local, '.gitignore'))) writeWhole(join(this.#local, '.gitignore'), '*\n');
  }

  #entries(): string[] {
    return statsOf(this.#folder)?.isDirectory()
      ? readdirSync(this.#folder).map((name) => join(this.#folder, name))
      : [];
  }

  #prune(): void {
    const newestFirst = this.#entries()
      .map((path) => ({ path, at: modifiedAt(path) }))
      .toSorted((a, b) => b.at - a.at);
    for (const [place, { path, at }] of newestFirst.entries()) {
      if (path !== this.path && (place >= MOST_SESSIONS || Date.now() - at > LONGEST_KEPT_MS))
        rmSync(path, { force: true });
    }
  }
}

/** One that is damaged, or of another version, is as good as none. */
function sessionAt(path: string): (Session & { transcript?: string }) | undefined {
  const { version, digest, session } = objectIn(textOf(path)) ?? {};
  return version === VERSION && digest === digestOf(JSON.stringify(session ?? '')) ? (session as Session) : undefined;
}

function modifiedAt(path: string): number {
  return statsOf(path)?.mtimeMs ?? 0;
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
