/** Runs beside a test in Playwright's worker, and writes down the state of its pages if it fails. */

import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Motion } from './motion.ts';
import type { Context, Dialog, Locator, Page, Test } from './playwright-api.ts';
import type { Pending, Sight, Watched } from './protocol.ts';
import { noteReads, type Read } from './reads.ts';

const LOOK_MS = 10_000;
/** Lets what was under way at the failure show. */
const LINGER_MS = 200;
const SETTLE_MS = 2000;
/** Pages that are closed within this time of each other, or of the end, are closed on the way out. */
const WAY_OUT_MS = 1000;

export interface Watching {
  /** Where a `Watched` goes. */
  file: string;
  /** The variables whose values a screenshot must not show. */
  secrets: string[];
  /** Lets a page come to rest before and after each load, so that a test cannot fail by outrunning it. */
  settles: boolean;
}

export function watch(test: Test, { file, secrets, settles }: Watching): void {
  const motion = new Motion();
  const contexts: Context[] = [];
  const seen = new Map<Page, Sight & { changedAt: number }>();
  const pending: Pending[] = [];
  let [read, dismissed]: [Read?, string?] = [];
  let isNoting = false;
  let looking = 0;
  let [leftAt, lookedAt] = [0, 0];
  const leave = (): number => (leftAt = Date.now() - lookedAt > WAY_OUT_MS ? Date.now() : leftAt);

  /** A test may close a page on its way out, so each is looked at before it goes. */
  async function look(pages: Page[]): Promise<void> {
    const unseen = pages.filter((page) => !seen.has(page));
    if (unseen.length === 0) return;
    leave();
    looking++;
    await sleep(LINGER_MS);
    for (const page of unseen) seen.set(page, { changedAt: await motion.changedAt(page), url: page.url(), tree: '' });
    pending.push(...motion.pending);
    for (const page of unseen) Object.assign(seen.get(page)!, await sightOf(page, secrets));
    looking--;
    lookedAt = Date.now();
  }

  async function adopt(context: Context): Promise<Context> {
    contexts.push(context);
    beforeClosing(context, () => look(context.pages()));
    context.on('page', (page) => {
      beforeClosing(page, () => look([page]));
      if (settles) aroundLoads(page, () => motion.settle(page, LINGER_MS, SETTLE_MS));
      if (!isNoting) noteReads(page, (last) => (read = looking > 0 ? read : last));
      isNoting = true;
    });
    context.on('dialog', (dialog) => {
      if (context.listenerCount('dialog') > 1 || dialog.page()?.listenerCount('dialog')) return;
      if (/confirm|prompt/.test(dialog.type())) dismissed = dialog.message();
      answerAsPlaywrightWould(dialog);
    });
    await motion.follow(context);
    return context;
  }

  test.beforeAll(({ browser }) => {
    const newContext = browser.newContext.bind(browser);
    browser.newContext = async (options) => adopt(await newContext(options));
  });

  test.afterEach(async () => {
    const endedAt = leave();
    const pages = contexts.flatMap((context) => context.pages());
    if (test.info().errors.length === 0) {
      for (const page of pages) seen.set(page, { changedAt: 0, url: '', tree: '' });
      return;
    }
    await look(pages);
    const sights = [...seen.values()].toSorted((a, b) => b.changedAt - a.changedAt);
    const movedAt = Math.max(motion.movedAt, sights[0]?.changedAt ?? 0);
    const watched: Watched = {
      sights: sights.filter(({ url }) => url !== 'about:blank'),
      restMs: endedAt - movedAt,
      pending: pending.toSorted((a, b) => b.ms - a.ms),
      read: read && { locator: read.locator, isEmpty: read.isEmpty, isOutdated: movedAt > read.at },
      missed: motion.missed,
      errors: motion.errors,
      dismissed,
    };
    writeFileSync(file, JSON.stringify(watched));
  });
}

function beforeClosing(closable: Page | Context, first: () => Promise<void>): void {
  const close = closable.close.bind(closable);
  closable.close = async (options) => {
    await first();
    return close(options);
  };
}

function aroundLoads(page: Page, settle: () => Promise<void>): void {
  let hasLoaded = false;
  for (const name of ['goto', 'reload'] as const) {
    const load = page[name].bind(page) as (...args: unknown[]) => ReturnType<Page['reload']>;
    page[name] = async (...args: unknown[]) => {
      if (hasLoaded) await settle();
      hasLoaded = true;
      const response = await load(...args);
      await settle();
      return response;
    };
  }
}

function answerAsPlaywrightWould(dialog: Dialog): void {
  (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {});
}

async function sightOf(page: Page, secrets: string[]): Promise<Partial<Sight>> {
  const sight: Partial<Sight> = {};
  try {
    sight.tree = await page.locator('body').ariaSnapshot({ timeout: LOOK_MS });
    const mask = await showing(
      page,
      secrets.flatMap((name) => process.env[name] || []),
    );
    sight.screenshot = (await page.screenshot({ mask, fullPage: true, timeout: LOOK_MS })).toString('base64');
  } catch {
    // A page that has crashed or hangs shows nothing.
  }
  return sight;
}

async function showing(page: Page, values: string[]): Promise<Locator[]> {
  const found = values.map((value) => page.getByText(value));
  if (values.length === 0) return found;
  for (const field of await page.locator('input:not([type=password]):visible, textarea:visible').all()) {
    const text = await field.inputValue();
    if (values.some((value) => text.includes(value))) found.push(field);
  }
  return found;
}
