/** `hunt --mode browser` on a small web app, with real Playwright and real Chromium. */

import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { freePort, isListening, processesWith } from './leftovers.ts';
import { needChromium, project, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const PASSWORD = 'c0rrect horse&battery';

const SERVER = `
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const session = 'sess10n' + randomUUID();
const notes = ['Milk'];
createServer(async (request, response) => {
  const form = new URLSearchParams(await text(request));
  const show = (main) => response.setHeader('content-type', 'text/html').end(
    '<title>Notes</title><img alt="" src="http://assets.invalid/logo.png"><main>' + main + '</main>');
  const go = (location, headers) => response.writeHead(303, { location, ...headers }).end();
  const route = request.method + ' ' + request.url;
  if (/logout|delete/.test(route)) process.exit(1);
  if (route === 'GET /login') return show('<form method="post"><label>Name <input name="name"></label>' +
    '<label>Password <input name="password" type="password"></label><button>Log in</button></form>');
  if (route === 'POST /login') return form.get('password') === process.env.TESTBITE_ALICE_PASSWORD
    ? go('/', { 'set-cookie': 'sid=' + session }) : go('/login');
  if (!request.headers.cookie?.includes(session)) return go('/login');
  if (route === 'POST /') return notes.push(form.get('note')), go('/');
  show('<p role="status">' + Math.min(notes.length, 1) + ' in all</p><ul>' + notes.map((note) => '<li>' + note).join('') + '</ul>' +
    '<form method="post"><label>Note <input name="note"></label><button>Add</button></form>' +
    '<p>Run ' + process.hrtime.bigint() + ' on ' + request.headers.host + '</p><a href="/logout">Leave</a><a href="/n/1/delete">x</a>');
}).listen(process.argv[2], '127.0.0.1');
`;

const answer = (tests: string): string => `\`\`\`js
import { expect, test } from '@playwright/test';

test.describe('notes', () => {
  test.beforeEach(async ({ page }) => {
    await page.goto('/login');
    await page.getByLabel('Name').fill(process.env.TESTBITE_ALICE_USERNAME);
    await page.getByLabel('Password').fill(process.env.TESTBITE_ALICE_PASSWORD);
    await page.getByRole('button', { name: 'Log in' }).click();
  });
${tests}
});
\`\`\``;

const COUNTS = `
  // testbite: requirement R1, layer L1, direction D2
  test('counts a new note', async ({ page }) => {
    await test.step('add', async () => {
      await page.getByRole('textbox', { name: 'Note' }).fill('Eggs');
      await page.getByRole('button', { name: 'Add' }).click();
    });
    await expect(page.getByRole('status')).toHaveText('2 in all');
  });`;

const lists = (role: string): string => `
  // testbite: requirement R2, layer L1, direction D7
  test('lists the notes', async ({ page }) => {
    await expect(page.getByRole('${role}')).toContainText('Milk');
  });`;

/** Chromium has its profile on its command line, and the profile lies in testbite's temporary folder. */
const browsersIn = (path: string): string[] => processesWith(`--user-data-dir=${path}`);

async function notesApp() {
  const port = await freePort();
  const identities = { alice: { username: 'alice', password: PASSWORD } };
  const app = { start: `node server.js ${port}`, url: `http://127.0.0.1:${port}`, specs: 'spec.md', identities };
  const files = {
    'server.js': SERVER,
    'spec.md': '- The page says how many notes there are, as "2 in all".\n- It lists the notes.\n',
    'testbite.config.json': { app },
    'playwright.config.js': 'throw new Error("the project\'s own config was loaded");',
  };
  const notes = project(files, 'playwright');
  notes.env.TMPDIR = join(notes.tmp.path, 'é (2)');
  mkdirSync(notes.env.TMPDIR);
  return { port, notes };
}

test('finds a wrong text, has a wrong locator repaired, and leaves no credential or browser', async (context) => {
  needChromium(context);
  const { port, notes } = await notesApp();
  useSandbox(context, notes, 'with bubblewrap');
  const model = scriptedModel([
    ['Repair a test file', answer(lists('list'))],
    ['Find bugs in `/` of', answer(COUNTS + lists('table'))],
  ]);
  const { child, ended } = notes.start(
    'hunt',
    '--mode',
    'browser',
    '--page',
    '/',
    '--unit',
    '/',
    '--format',
    'json',
    ...model.flags,
  );
  let sawBrowser = false;
  const watcher = setInterval(
    () => (sawBrowser ||= browsersIn(notes.tmp.path).some((line) => line.includes('--type=renderer'))),
    500,
  );
  child.on('exit', () => clearInterval(watcher));
  const { code, stdout, stderr } = await ended;
  expect(code, stderr).toBe(0);
  expect(sawBrowser).toBe(true);
  expect(browsersIn(notes.tmp.path)).toEqual([]);

  const { findings, candidates } = JSON.parse(stdout);
  expect(candidates.map(({ name, outcome }: Record<string, string>) => `${name}: ${outcome}`).toSorted()).toEqual([
    'counts a new note: finding',
    'lists the notes: unproven',
  ]);
  expect(findings).toMatchObject([{ expected: 'to have text "2 in all"', actual: '"1 in all"', confidence: 1 }]);

  const [first, repair] = model.asked().map(({ prompt }) => prompt);
  expect(first).toContain('## / (seen by alice; title "Notes")\n- main:\n  - status: 1 in all');
  expect(first).toContain('- paragraph: Run … on …');
  expect(first).toContain('a visitor who is not logged in asked for /, and came to /login');
  expect(repair).toMatch(/getByRole\('table'\) matches nothing[^]*At that moment, \/ showed:[^]*listitem: Milk/);
  expect(first! + repair!).not.toContain(String(port));

  const { screenshot, trace } = findings[0].scene;
  expect(readFileSync(join(notes.path, screenshot)).toString('latin1', 1, 4)).toBe('PNG');
  const traced = Object.values(unzipSync(readFileSync(join(notes.path, trace)))).map((bytes) => strFromU8(bytes));
  expect(traced.join()).toContain('password=$TESTBITE_ALICE_PASSWORD');
  expect([first, repair, stdout, stderr, ...traced].filter((text) => /c0rrect|sess10n/.test(text!))).toEqual([]);
}, 300_000);

test('stops before any request when the browser does not start', async (context) => {
  const { notes } = await notesApp();
  useSandbox(context, notes, 'with bubblewrap');
  notes.env.TESTBITE_CHROMIUM = '/bin/false';
  const model = scriptedModel([]);
  const { code, stderr } = await notes.run('hunt', '--mode', 'browser', ...model.flags);
  expect(stderr).toMatch(/\/bin\/false does not start:[^]*apt-get install chromium/);
  expect(code).toBe(3);
  expect(model.asked()).toEqual([]);
});

test('Ctrl-C while a page is open leaves no browser, app or port', async (context) => {
  needChromium(context);
  const { port, notes } = await notesApp();
  useSandbox(context, notes, 'with bubblewrap');
  const { child, ended } = notes.start(
    'hunt',
    '--mode',
    'browser',
    ...scriptedModel([['Find bugs', answer(COUNTS)]]).flags,
  );
  const hasPage = () => browsersIn(notes.tmp.path).some((line) => line.includes('--type=renderer'));
  await expect.poll(hasPage, { timeout: 120_000, interval: 200 }).toBe(true);
  child.kill('SIGINT');
  expect((await ended).code).toBe(130);
  await expect.poll(() => processesWith(notes.tmp.path), { timeout: 30_000 }).toEqual([]);
  expect(await isListening(port)).toBe(false);
});
