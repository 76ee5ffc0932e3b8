/** The life of an app under test. */

import type { Project } from '../core/project.ts';
import type { Copies, Grant } from '../core/runner.ts';
import type { Credentials } from './credentials.ts';

/** The flags, which outrank the config's `app`. */
export interface AppOptions {
  start?: string;
  url?: string;
  reset?: string;
  allowRemote?: boolean;
}

/** One request that a test has sent. Nothing in it is masked. */
export interface Traffic {
  method: string;
  /** With its query. */
  path: string;
  headers: [string, string][];
  body: string;
  /** Absent when the app gave no answer. */
  response?: { status: number; headers: [string, string][]; body: string };
}

export interface App {
  /** As the user gave it. It is never put into a prompt. */
  url: string;
  /** What a test needs to reach it: its port, `TESTBITE_URL` and the credentials. */
  grant: Grant;
  /** False where it was running already, and no reset is configured. */
  canReset: boolean;
  /** Whether testbite has started it. */
  canRestart: boolean;
  /** What has been sent through `grant` since the last call. */
  takeTraffic(): Traffic[];
  /** A plain GET from testbite itself, of a path or an address, under the same rules on redirects. */
  get(path: string): Promise<{ status: number; body: string }>;
  /** Brings it to its first state, unless nothing has been sent since. Starts it anew if it has died. Throws exit 3 if it cannot. */
  reset(): Promise<void>;
  /** How it has ended, as a phrase, if it has since the last reset. Waits a moment for one that is dying. */
  death(): Promise<string | undefined>;
  /** Whether, once reset, it lives through so many harmless requests over so long a time. */
  survives(requests: number, ms: number): Promise<boolean>;
  /** The end of what it has printed since its last start, masked. */
  log(): string;
  close(): Promise<void>;
}

/** `copies` have been `read`. Resolves once the app answers, and throws exit 3 with the end of its log if it does not. */
export function openApp(
  _project: Project,
  _options: AppOptions,
  _given: { copies: Copies; credentials: Credentials; signal: AbortSignal },
): Promise<App> {
  throw new Error('not built');
}
