/** Keeps one Chromium warm in the sandbox. Each test connects to it from a new `playwright test`, with new contexts. */

import { ChildProcess, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { observe } from '../guard/wrap.cts';
import type { Browser, BrowserServer, Playwright } from './playwright-api.ts';
import type { Order, Orders, Replies, Reply } from './protocol.ts';
import { Visitor } from './visitor.ts';

const START_MS = 90_000;
const OUTPUT_KEPT = 20_000;
/** For each context, Chromium would load its address bar and keep a spare process, which cost more than most pages. */
const NEEDLESS = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess';

const fromProject = createRequire(join(process.cwd(), 'package.json'));
const testsTmp = process.env.TMPDIR;
let playwright: Playwright;
let server: BrowserServer | undefined;
let browser: Browser | undefined;
let visitor: Visitor | undefined;

// Chromium heeds only one such switch, and Playwright has a list of its own.
observe(ChildProcess.prototype, 'spawn', ([options]) => {
  const { args } = options as { args: string[] };
  for (const [at, arg] of args.entries()) if (arg.startsWith('--disable-features=')) args[at] = `${arg},${NEEDLESS}`;
});

process.on('message', (order: Order) => {
  void obey(order)
    .then(
      (value): Reply => ({ value }),
      (error: unknown): Reply => ({ error: error instanceof Error ? error.message : String(error) }),
    )
    .then((reply) => process.send!(reply));
});

async function obey(order: Order): Promise<Replies[keyof Replies]> {
  switch (order.kind) {
    case 'start':
      return start(order);
    case 'forget':
      await visitor?.close();
      visitor = undefined;
      return {};
    case 'visit':
      return (await present()).visit(order.path);
    case 'logIn':
      return (await present()).logIn(order);
    case 'run':
      return run(order);
  }
}

async function start({ executable, args, tmp, home }: Orders['start']): Promise<object> {
  // The copy's own temporary folder is emptied after each test.
  process.env.TMPDIR = home;
  playwright = fromProject('@playwright/test') as Playwright;
  const { PATH, LD_LIBRARY_PATH, TZ } = process.env;
  // In the locale C, its storage crashes without end if the profile's path has an accent.
  const env = { PATH, LD_LIBRARY_PATH, TZ, LC_ALL: 'C.UTF-8', HOME: home, TMPDIR: tmp ?? home };
  server = await playwright.chromium.launchServer({
    executablePath: executable,
    args,
    env,
    host: '127.0.0.1',
    timeout: START_MS,
  });
  server.on('close', () => process.exit(1));
  return {};
}

async function present(): Promise<Visitor> {
  browser ??= await playwright.chromium.connect(server!.wsEndpoint());
  return (visitor ??= await Visitor.open(browser));
}

function run({ config, limitMs }: Orders['run']): Promise<Replies['run']> {
  const argv = [fromProject.resolve('@playwright/test/cli'), 'test', '--config', config];
  const env = { ...process.env, TMPDIR: testsTmp, PW_TEST_CONNECT_WS_ENDPOINT: server!.wsEndpoint() };
  const child = spawn(process.execPath, argv, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-OUTPUT_KEPT)));
  return new Promise((resolve, reject) => {
    // testbite then ends this whole process, with all that it has started.
    const timer = setTimeout(() => resolve({ output, isStopped: true }), limitMs);
    child.on('error', reject).on('exit', () => {
      clearTimeout(timer);
      resolve({ output, isStopped: false });
    });
  });
}
