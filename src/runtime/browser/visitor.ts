/** Looks at an app's pages as one person would, who may log in. */

import { Motion } from './motion.ts';
import type { Browser, Context, Locator, Page, Response } from './playwright-api.ts';
import type { Orders, Visit } from './protocol.ts';

/** A development server builds a page when it is first asked for. */
const LOAD_MS = 60_000;
const REST_MS = 250;
const RESTLESS_MS = 5000;
const PASSWORD = 'input[type=password]:visible';
const NAME = 'input:is(:not([type]), [type=text], [type=email], [type=tel]):visible';
const LINKS = `[...document.querySelectorAll('a[href]:not([download], [data-method], [data-turbo-method])')]
  .map((a) => ({ url: String(a.href), text: [a.textContent, a.ariaLabel, a.title].join(' ') }))`;

export class Visitor {
  readonly #context: Context;
  readonly #page: Page;
  readonly #motion: Motion;

  private constructor(context: Context, page: Page, motion: Motion) {
    this.#context = context;
    this.#page = page;
    this.#motion = motion;
  }

  static async open(browser: Browser): Promise<Visitor> {
    const context = await browser.newContext({ baseURL: process.env.TESTBITE_URL, acceptDownloads: false });
    const motion = new Motion();
    await motion.follow(context);
    return new Visitor(context, await context.newPage(), motion);
  }

  async visit(path: string): Promise<Visit> {
    return this.#look(await this.#page.goto(path, { timeout: LOAD_MS }));
  }

  async logIn({ path, user, password }: Orders['logIn']): Promise<Visit> {
    await this.visit(path);
    const field = this.#page.locator(PASSWORD).first();
    const forms = field.locator('xpath=ancestor::form');
    const isInForm = (await forms.count()) > 0;
    const form = isInForm ? forms.last() : this.#page.locator('body');
    const name = form.locator(NAME).first();
    if ((await name.count()) > 0) await name.fill(process.env[await variableFor(name, user)] ?? '');
    await field.fill(process.env[password] ?? '');
    const button = form.getByRole('button', { name: /^\s*(?:(?:log|sign) ?(?:in|on)|submit|continue)\s*$/i }).first();
    await ((await button.count()) > 0 ? button.click() : field.press('Enter'));
    return this.#look(null);
  }

  close(): Promise<void> {
    return this.#context.close();
  }

  async #look(response: Response | null): Promise<Visit> {
    const page = this.#page;
    const isHtml = /html/.test(response?.headers()['content-type'] ?? 'html');
    const status = response?.status();
    if (!isHtml)
      return { url: page.url(), status, isHtml, title: '', tree: '', links: [], asksPassword: false, missed: [] };
    await this.#motion.settle(page, REST_MS, RESTLESS_MS);
    const missed = this.#motion.missed.splice(0).filter(({ type }) => type === 'script');
    return {
      url: page.url(),
      status,
      isHtml,
      title: await page.title(),
      tree: await page.locator('body').ariaSnapshot({ timeout: LOAD_MS }),
      links: await page.evaluate<Visit['links']>(LINKS),
      asksPassword: await this.#asksPassword(),
      missed: missed.map(({ url }) => url),
    };
  }

  /** A form with two such fields is for signing up, or for changing one. */
  async #asksPassword(): Promise<boolean> {
    const fields = this.#page.locator(PASSWORD);
    if ((await fields.count()) === 0) return false;
    const inForm = fields.first().locator('xpath=ancestor::form').locator(PASSWORD);
    return ((await inForm.count()) || (await fields.count())) === 1;
  }
}

async function variableFor(field: Locator, { email, username }: Orders['logIn']['user']): Promise<string> {
  const wantsEmail = /e-?mail/i.test(await field.evaluate((element) => element.outerHTML));
  return (wantsEmail ? (email ?? username) : (username ?? email))!;
}
