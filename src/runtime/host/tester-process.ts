/** The host's handle on one tester: it answers the tester's questions, and ends it when it stops making progress. */

import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Envelope, FromTester, Order, Report, ToTester } from '../protocol.ts';
import { HEAP_FLAGS } from '../warm/heap.ts';
import type { Group } from './session.ts';

/** A process that ends may have sent a last report, which can arrive after the news of its end. */
const LAST_WORDS_MS = 100;
/** Past its own timeout a test has failed, whatever it goes on to do. This allows for the news to arrive. */
const TIMEOUT_GRACE_MS = 500;

export interface Outcome {
  report: Report;
  leftProcesses: boolean;
  spent?: string;
}

export class TesterProcess {
  readonly id = randomUUID();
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

  constructor(group: Group, lane: number) {
    const { entry, env, execArgv, stdin, start } = group.tester;
    this.#group = group;
    this.#child = fork(entry, [], {
      cwd: process.cwd(),
      env: { ...env, TESTBITE_WORKER: String(lane) },
      execArgv: [...HEAP_FLAGS, ...execArgv],
      stdio: [stdin, 'inherit', 'inherit', 'ipc'],
      serialization: 'advanced',
    });
    this.#child.on('message', (envelope: Envelope<FromTester> | null) => {
      const message = envelope?.testbite;
      if (message?.kind === 'ask') void this.#answer(message);
      else if (message?.kind === 'spawned') this.#spawned = true;
      else if (message) this.#listener(message);
    });
    const ended = (): void => this.#listener(undefined);
    this.#child.on('close', ended).on('error', ended);
    this.#child.on('exit', () => {
      this.usable = false;
      setTimeout(ended, LAST_WORDS_MS);
    });
    this.#started = new Promise((resolve, reject) => {
      this.#listener = (message) => {
        if (message?.kind === 'started') resolve();
        else if (message?.kind !== 'alive')
          reject(new Error(message?.kind === 'unsure' ? message.reason : 'its worker ended as it started'));
      };
    });
    this.#send({ kind: 'start', start });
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
          resolve({
            report: { ...UNREPORTED, loaded: this.#served, setupInputs: [], ...report },
            leftProcesses: this.#spawned,
          });
        };
        const allow = (ms: number): void => {
          clearTimeout(watchdog);
          watchdog = setTimeout(() => cutShort({ end: 'timed-out', failures: [] }), Math.min(ms, 2 ** 31 - 1));
        };
        this.#listener = (message) => {
          if (message === undefined && order.readOnly) resolve(undefined);
          else if (message === undefined && this.#child.exitCode === 0) reject(new Error('a test ended its process'));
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
        this.#send({ kind: 'run', context: group.context, order, stale: this.stale });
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
      const { result, file } = await this.#group.answer!(method, args);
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
const UNREPORTED: Omit<Report, 'end' | 'failures' | 'loaded' | 'setupInputs'> = {
  testCount: 0,
  contact: 'variable',
  written: 'unknown',
  read: [],
  seen: 'unknown',
  ran: [],
  printed: [],
};
