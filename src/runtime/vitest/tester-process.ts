/** The host's handle on one tester: it answers the tester's questions, and ends it when it stops making progress. */

import { type ChildProcess, fork } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Envelope, FromTester, Order, Report, ToTester } from './protocol.ts';
import { HEAP_FLAGS } from '../warm/heap.ts';
import type { Group, Session } from './session.ts';

const TESTER = fileURLToPath(new URL('tester.js', import.meta.url));

/** Past its own timeout a test has failed, whatever it goes on to do. This allows for the news to arrive. */
const TIMEOUT_GRACE_MS = 500;

export interface Outcome {
  report: Report;
  leftProcesses: boolean;
  spent?: string;
}

export class TesterProcess {
  usable = true;
  /** Set when what it has cached from the host may be out of date. */
  stale = false;
  readonly #child: ChildProcess;
  readonly #started: Promise<void>;
  #group: Group;
  #spawned = false;
  /** The files that this run has asked for. */
  #served: string[] = [];
  /** Handles all but questions. `undefined` says that the process has ended. */
  #listener: (message: FromTester | undefined) => void = () => {};

  constructor({ vitestDir, version, hooks }: Session, group: Group, lane: number) {
    const { task } = group;
    this.#group = group;
    this.#child = fork(TESTER, [], {
      cwd: process.cwd(),
      env: { ...task.env, ...(task.threaded && { TZ: process.env.TZ }), TESTBITE_WORKER: String(lane) },
      execArgv: [...HEAP_FLAGS, ...task.execArgv],
      stdio: ['pipe', 'inherit', 'inherit', 'ipc'],
      serialization: 'advanced',
    });
    this.#child.on('message', (envelope: Envelope<FromTester> | null) => {
      const message = envelope?.testbite;
      if (message?.kind === 'ask') void this.#answer(message);
      else if (message?.kind === 'spawned') this.#spawned = true;
      else if (message) this.#listener(message);
    });
    for (const event of ['exit', 'error']) {
      this.#child.on(event, () => {
        this.usable = false;
        this.#listener(undefined);
      });
    }
    this.#started = new Promise((resolve, reject) => {
      this.#listener = (message) => {
        if (message?.kind === 'started') resolve();
        else if (message?.kind !== 'alive')
          reject(new Error(message?.kind === 'unsure' ? message.reason : 'its worker ended as it started'));
      };
    });
    this.#send({ kind: 'start', vitestDir, version, task, hooks });
  }

  /** Resolves to `undefined` when a read-only run ended the process. */
  async run(group: Group, order: Order): Promise<Outcome | undefined> {
    this.#group = group;
    await this.#started;
    let watchdog: NodeJS.Timeout | undefined;
    try {
      return await new Promise<Outcome | undefined>((resolve, reject) => {
        const cutShort = (report: Pick<Report, 'end' | 'failures'>): void => {
          this.kill();
          resolve({ report: { ...UNREPORTED, loaded: this.#served, ...report }, leftProcesses: this.#spawned });
        };
        const allow = (ms: number): void => {
          clearTimeout(watchdog);
          watchdog = setTimeout(() => cutShort({ end: 'timed-out', failures: [] }), Math.min(ms, 2 ** 31 - 1));
        };
        this.#listener = (message) => {
          if (message === undefined && order.readOnly) resolve(undefined);
          else if (message === undefined)
            cutShort({ end: 'failed', failures: [{ kind: 'exit', message: this.#ending() }] });
          else if (message.kind === 'alive') {
            allow(message.timeoutMs === undefined ? order.limits.ms : message.timeoutMs + TIMEOUT_GRACE_MS);
          } else if (message.kind === 'done') {
            if (message.spent !== undefined) this.kill();
            resolve(message);
          } else if (message.kind === 'unsure') {
            this.kill();
            reject(new Error(message.reason));
          }
        };
        allow(order.limits.ms);
        this.#spawned = false;
        this.#served = [];
        this.#send({ kind: 'run', context: group.task.context, order, stale: this.stale });
        this.stale = false;
      });
    } finally {
      clearTimeout(watchdog);
      this.#listener = () => {};
    }
  }

  kill(): void {
    this.usable = false;
    this.#child.kill('SIGKILL');
  }

  async #answer({ id, method, args }: Extract<FromTester, { kind: 'ask' }>): Promise<void> {
    try {
      const result: unknown = await this.#group.methods[method]!(...args);
      const file = method === 'fetch' ? fetchedFile(String(args[0]), result, this.#group.root) : undefined;
      if (file?.startsWith('/')) this.#served.push(file);
      this.#send({ kind: 'answer', id, result, file });
    } catch (error) {
      const { name, message, code, stack } = error as NodeJS.ErrnoException;
      this.#send({ kind: 'answer', id, error: { name, message, code, stack } });
    }
  }

  #ending(): string {
    const { signalCode, exitCode } = this.#child;
    return `The test process ended with ${signalCode ?? `exit code ${exitCode}`}.`;
  }

  #send(message: ToTester): void {
    this.#child.send({ testbite: message } satisfies Envelope<ToTester>, () => {});
  }
}

/** A tester that is cut short tells nothing, so it may have written anything. Its coverage is never used. */
const UNREPORTED: Omit<Report, 'end' | 'failures' | 'loaded'> = {
  testCount: 0,
  contact: 'variable',
  written: 'unknown',
  read: [],
  ran: [],
  printed: [],
};

function fetchedFile(id: string, result: unknown, root: string): string | undefined {
  const { file, externalize } = result as { file?: string | null; externalize?: string };
  if (externalize) return externalize.startsWith('file:') ? fileURLToPath(externalize) : externalize;
  // Vitest 3 names no file, and its ids may start at the root.
  const path = id.replace(/^\/@fs\/+/, '/').replace(/\?.*$/, '');
  return file ?? [join(root, path), path].find((candidate) => existsSync(candidate));
}
