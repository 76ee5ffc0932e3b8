/** The one way in which the user's code starts: confined, in a process group of its own, and watched from outside. */

import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Endpoint } from '../core/allowance.ts';
import type { Child, Command, Ending } from '../core/runner.ts';
import { killGroup, killStrays, largestProcessMb, OWNER_VARIABLE } from './processes.ts';
import type { Confinement, Sandbox } from './sandbox.ts';
import type { Scratch } from './scratch.ts';
import { findStrictSandbox, type StrictSandbox } from './strict-sandbox.ts';
import { layersOf, type View } from './view.ts';

/** Enough to hold the name of each test that failed, even where a runner does not list them at the end. */
const OUTPUT_KEPT = 4 * 1024 * 1024;
const MEMORY_POLL_MS = 100;
const DRAIN_MS = 200;

export interface Launch {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  channel?: Command['channel'];
  confinement: Confinement;
  /** Puts it under the strict policy. */
  view?: View;
  /** The servers that it may reach under that policy. */
  ports?: Endpoint[];
}

export class Launcher {
  readonly sandbox: Sandbox | undefined;
  readonly #scratch: Scratch;
  readonly #alive = new Set<Child>();
  #launched = 0;
  #strict: { sandbox: StrictSandbox | undefined } | undefined;

  constructor(scratch: Scratch, sandbox: Sandbox | undefined) {
    this.#scratch = scratch;
    this.sandbox = sandbox;
  }

  /** Sought on first use, which most commands never make. */
  get strictSandbox(): StrictSandbox | undefined {
    return (this.#strict ??= { sandbox: this.sandbox && findStrictSandbox() }).sandbox;
  }

  launch({ argv, cwd, env, channel, confinement, view, ports = [] }: Launch): Child {
    const owner = join(this.#scratch.dir, String(++this.#launched));
    const strictly = view && this.strictSandbox?.wrap(argv, layersOf(view), { ports, dir: `${owner}-bridge` });
    const [program, ...args] = strictly ?? this.sandbox?.wrap(argv, confinement) ?? argv;
    const started = spawn(program!, args, {
      cwd,
      env: { ...env, PWD: cwd, [OWNER_VARIABLE]: owner },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', ...(channel ? ['ipc' as const] : [])],
      serialization: channel,
    });
    const { pid } = started;

    let output = '';
    const print = (text: string): void => {
      output += text;
      if (output.length > 2 * OUTPUT_KEPT) output = output.slice(-OUTPUT_KEPT);
    };
    started.stdout?.setEncoding('utf8').on('data', print);
    started.stderr?.setEncoding('utf8').on('data', print);
    started.on('error', (error) => print(`${error.message}\n`));

    let running = pid !== undefined;
    const kill = (): void => {
      if (running) killGroup(pid!);
    };
    const unwatch = pid === undefined ? undefined : this.#scratch.watch(pid);

    let memoryLimit = Infinity;
    let outOfMemory = false;
    const checkMemory = async (): Promise<void> => {
      if (!running || memoryLimit === Infinity || (await largestProcessMb(pid!)) <= memoryLimit) return;
      outOfMemory = true;
      kill();
    };
    const poll = setInterval(() => void checkMemory(), MEMORY_POLL_MS);

    const ended = new Promise<Ending>((resolve) => {
      let drain: NodeJS.Timeout | undefined;
      const finish = (code: number | null): void => {
        clearInterval(poll);
        clearTimeout(drain);
        started.stdout?.destroy();
        started.stderr?.destroy();
        this.#alive.delete(child);
        resolve({ code: code ?? undefined, outOfMemory });
      };
      started.once('close', finish).once('exit', (code) => {
        kill();
        running = false;
        if (!this.sandbox?.endsStrays) killStrays(owner);
        unwatch?.();
        // A stray that got away may hold the pipes open for ever.
        drain = setTimeout(finish, DRAIN_MS, code);
      });
    });

    const child: Child = {
      // A message to a process that has just died is lost, and `ended` tells of that.
      send: (message) => void started.send(message, () => {}),
      onMessage: (listener) => void started.on('message', listener),
      ended,
      output: () => output,
      limitMemory: (megabytes) => void (memoryLimit = megabytes),
      kill,
    };
    this.#alive.add(child);
    return child;
  }

  async killAll(): Promise<void> {
    const children = [...this.#alive];
    for (const child of children) child.kill();
    await Promise.all(children.map((child) => child.ended));
  }
}
