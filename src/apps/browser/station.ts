/** The sandboxed process that holds Chromium, as testbite sees it. One that has ended is started anew. */

import { mkdirSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cannotJudge } from '../../core/errors.ts';
import { realOf } from '../../core/look.ts';
import type { Project } from '../../core/project.ts';
import { PLAIN } from '../../core/run.ts';
import type { Child, Copy } from '../../core/runner.ts';
import { lastWords, withoutCopyPaths } from '../../runners/output.ts';
import type { Orders, Replies, Reply } from '../../runtime/browser/protocol.ts';
import { type Chromium, GET_CHROMIUM } from './chromium.ts';

const HOST = fileURLToPath(new URL('../../runtime/browser/host.js', import.meta.url));
/** Beyond the limits that the host keeps itself. It is reached when a page or the host hangs. */
const REPLY_MS = 300_000;
const MOST_MEMORY_MB = 4096;

export interface Setting {
  project: Project;
  chromium: Chromium;
  copy: Copy;
  /** The only names that resolve. */
  hosts: string[];
  signal: AbortSignal;
}

export class Station {
  readonly copy: Copy;
  readonly #setting: Setting;
  #child: Child | undefined;
  #onReply: ((reply: Reply) => void) | undefined;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.copy = setting.copy;
  }

  /** One at a time. Throws exit 3 if Chromium cannot start. */
  async ask<Kind extends keyof Orders>(kind: Kind, order: Orders[Kind]): Promise<Replies[Kind] | { error: string }> {
    await this.start();
    const reply = await this.#send({ kind, ...order });
    return 'error' in reply ? reply : (reply.value as Replies[Kind]);
  }

  async start(): Promise<void> {
    if (this.#child) return;
    const { project, chromium, copy, hosts } = this.#setting;
    const home = join(copy.cache, 'browser');
    mkdirSync(home, { recursive: true });
    copy.lay(PLAIN);
    // The sandbox shows the folders on the path, and a browser needs the files beside it.
    const folders = chromium.path ? [chromium.path, realOf(chromium.path) ?? chromium.path].map(dirname) : [];
    const child = copy.launch({
      argv: [process.execPath, HOST],
      dir: relative(project.root, project.packageDir),
      env: {
        PATH: [process.env.PATH, ...folders].join(delimiter),
        PWTEST_CACHE_DIR: join(home, 'compiled'),
        NODE_COMPILE_CACHE: join(home, 'bytecode'),
        // Plain JavaScript needs no loader, whose thread would load Playwright once more.
        PW_DISABLE_TS_ESM: '1',
      },
      channel: 'advanced',
    });
    this.#child = child;
    child.limitMemory(MOST_MEMORY_MB);
    child.onMessage((reply) => this.#onReply?.(reply as Reply));
    void child.ended.then(() => {
      if (this.#child !== child) return;
      this.#child = undefined;
      this.#onReply?.({ error: `the browser has ended\n${lastWords(child.output())}`.trim() });
    });
    // Chromium binds a socket there, whose path must be short. The sandbox has a /tmp of its own.
    const tmp = process.platform === 'linux' ? '/tmp' : undefined;
    const reply = await this.#send({ kind: 'start', executable: chromium.path, args: switchesFor(hosts), home, tmp });
    copy.readJournal();
    if (!('error' in reply)) return;
    await this.close();
    const name = chromium.path ?? "Playwright's own Chromium";
    throw cannotJudge(`${name} does not start:\n${whyNot(withoutCopyPaths(reply.error, copy))}`, GET_CHROMIUM);
  }

  async close(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    child?.kill();
    await child?.ended;
  }

  async #send(order: object): Promise<Reply> {
    const { signal } = this.#setting;
    signal.throwIfAborted();
    const child = this.#child!;
    const kill = (): void => child.kill();
    const timer = setTimeout(kill, REPLY_MS);
    signal.addEventListener('abort', kill);
    const reply = await new Promise<Reply>((resolve) => {
      this.#onReply = resolve;
      child.send(order);
    });
    clearTimeout(timer);
    signal.removeEventListener('abort', kill);
    signal.throwIfAborted();
    return reply;
  }
}

/** With these, a third party's asset fails at once, and fails too where there is no sandbox. */
function switchesFor(hosts: string[]): string[] {
  const spared = [...new Set(hosts)].map((host) => `, EXCLUDE ${host.replace(/^\[(.*)\]$/, '$1')}`).join('');
  return [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-domain-reliability',
    '--no-pings',
    '--no-proxy-server',
    `--host-resolver-rules=MAP * ~NOTFOUND${spared}`,
  ];
}

/** Playwright quotes the whole command line, and says everything twice. */
function whyNot(error: string): string {
  const lines = error.split('\n').map((line) => line.replace(/^\s*(?:- )?(?:\[pid=\d+\](?:\[err\])? ?)?/, ''));
  const telling = lines.filter(
    (line) =>
      !/^(?:<(?:launch|gracefully|kill|will force)|Call log:|Browser logs:)|temporary directories|trying to kill/.test(
        line,
      ),
  );
  return lastWords([...new Set(telling)].join('\n'));
}
