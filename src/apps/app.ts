/** The life of an app under test. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Project } from '../core/project.ts';
import type { Copies, Grant } from '../core/runner.ts';
import { baseOf, portOf } from './address.ts';
import type { Credentials } from './credentials.ts';
import { outOfTime } from './faults.ts';
import { DYING_MS, Life } from './life.ts';
import { AppLog } from './log.ts';
import { planOf } from './plan.ts';
import { Stage } from './stage.ts';
import { openPassage } from './traffic/grant.ts';
import { Recorder } from './traffic/recorder.ts';
import { fetchFrom, knock } from './visits.ts';

/** The flags, which outrank the config's `app`. */
export interface AppOptions {
  start?: string;
  url?: string;
  reset?: string;
  allowRemote?: boolean;
  python?: string;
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
  /** As the user gave it, or with the port that was picked. It is never put into a prompt. */
  url: string;
  /** What a test needs to reach it: its port, `TESTBITE_URL` and the credentials. */
  grant: Grant;
  /** False where it was running already, and no reset is configured. */
  canReset: boolean;
  /** Sentences for the reader, which it adds to as it goes. */
  notes: ReadonlySet<string>;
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
  /** Whether, once reset, it lives through so many harmless requests over so long a time. `path` is one that it has answered. */
  survives(requests: number, ms: number, path?: string): Promise<boolean>;
  /** The end of what it has printed since its last start, masked. */
  log(): string;
  close(): Promise<void>;
}

/** `copies` have been `read`. Resolves once the app answers, and throws exit 3 with the end of its log if it does not. */
export async function openApp(
  project: Project,
  options: AppOptions,
  given: { copies: Copies; credentials: Credentials; signal: AbortSignal },
): Promise<App> {
  const { copies, credentials, signal } = given;
  const plan = await planOf(project, options);
  const { url, start, reset, allowRemote } = plan;
  const env = { ...credentials.env, PORT: String(portOf(url)), TESTBITE_URL: baseOf(url) };
  const stage = (start ?? reset) && new Stage(project, copies.make(1), env, options.python);
  await stage?.prepare(signal);
  const log = new AppLog(project, credentials);
  const recorder = new Recorder((secret) => credentials.learn(secret));
  const commands = {
    start: start && (await stage?.starterOf(start, true)),
    reset: reset && (await stage?.starterOf(reset, false)),
  };
  const life = new Life({ plan, log, recorder, signal, stage, ...commands });
  const passage = await openPassage(url, recorder, given);

  let closing: Promise<unknown> | undefined;
  const close = async (): Promise<void> => {
    signal.removeEventListener('abort', onAbort);
    await (closing ??= Promise.all([passage.close(), life.stop()]));
  };
  const onAbort = (): void => void close();
  signal.addEventListener('abort', onAbort);
  try {
    await life.begin();
  } catch (error) {
    await close();
    throw signal.aborted ? log.fault(...outOfTime(plan), life.running) : error;
  }

  return {
    url: options.url ?? project.config.app?.url ?? baseOf(url),
    grant: passage.grant,
    canReset: stage !== undefined,
    canRestart: start !== undefined,
    notes: life.notes,
    takeTraffic: () => recorder.take(),
    async get(path) {
      life.isTouched = true;
      return fetchFrom(url, path, { allowRemote, signal });
    },
    reset: () => life.reset(),
    death: () => life.death(),
    async survives(requests, ms, path) {
      await life.reset();
      life.isTouched = true;
      // The time is spread around the requests, so that it passes even when there are none.
      for (let sent = 0; sent <= requests; sent++) {
        if (sent > 0 && !(await knock(url, signal)).isReady) return false;
        // What wears it out may not count a knock at its front door.
        if (sent > 0 && path?.startsWith('/') && !(await knock(new URL(url.origin + path), signal, 'OPTIONS')).isReady)
          await sleep(DYING_MS, undefined, { signal });
        await sleep(ms / (requests + 1), undefined, { signal });
      }
      return (await life.death()) === undefined;
    },
    log: () => log.endOf(life.running),
    close,
  };
}
