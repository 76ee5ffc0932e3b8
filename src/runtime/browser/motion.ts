/** Follows what pages do, to tell one that is at rest from one that is slow. */

import { setTimeout as sleep } from 'node:timers/promises';
import type { Context, Page, Request } from './playwright-api.ts';
import type { Pending, Watched } from './protocol.ts';

const CHANGED_AT = `globalThis[Symbol.for('testbite.changedAt')]`;
/** It keeps the real clock, which a test may replace. */
const OBSERVER = `{
  const now = Date.now;
  new MutationObserver(() => (${CHANGED_AT} = now()))
    .observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}`;
const POLL_MS = 50;

export class Motion {
  readonly missed: Watched['missed'] = [];
  readonly errors: string[] = [];
  readonly #origin = new URL(process.env.TESTBITE_URL!).origin;
  readonly #pending = new Map<Request, number>();
  readonly #navigatedAt = new Map<Page, number>();
  #movedAt = 0;

  async follow(context: Context): Promise<void> {
    const end = (request: Request): void => {
      if (this.#pending.delete(request)) this.#movedAt = Date.now();
    };
    context.on('request', (request) => {
      if (this.#isOwn(request) && !/^(?:eventsource|media|ping)$/.test(request.resourceType()))
        this.#pending.set(request, Date.now());
    });
    context.on('response', (response) => {
      if (response.headers()['content-type']?.startsWith('text/event-stream')) end(response.request());
    });
    context.on('requestfinished', end);
    context.on('requestfailed', (request) => {
      end(request);
      if (!this.#isOwn(request)) this.missed.push({ url: request.url(), type: typeOf(request) });
    });
    context.on('page', (page) => {
      page.on('pageerror', (error) => this.errors.push(`${error.name}: ${error.message}`));
      page.on('framenavigated', () => this.#navigatedAt.set(page, Date.now()));
    });
    await context.addInitScript(OBSERVER);
  }

  get pending(): Pending[] {
    return [...this.#pending].map(([request, at]) => ({
      name: `${request.method()} ${new URL(request.url()).pathname}`,
      ms: Date.now() - at,
    }));
  }

  /** When a request last ended. */
  get movedAt(): number {
    return this.#movedAt;
  }

  /** The answer waits for the page's own thread, so a page that is busy or starved does not seem to rest. */
  async changedAt(page: Page): Promise<number> {
    const changed = await page.evaluate<number>(`${CHANGED_AT} ?? 0`).catch(() => Date.now());
    return Math.max(changed, this.#navigatedAt.get(page) ?? 0);
  }

  async settle(page: Page, restMs: number, limitMs: number): Promise<void> {
    const start = Date.now();
    while (Date.now() - start < limitMs) {
      await sleep(POLL_MS);
      const asked = Date.now();
      const last = Math.max(start, await this.changedAt(page), this.#movedAt);
      if (this.#pending.size === 0 && asked - last >= restMs) return;
    }
  }

  #isOwn(request: Request): boolean {
    return !/^https?:/.test(request.url()) || new URL(request.url()).origin === this.#origin;
  }
}

function typeOf(request: Request): string {
  try {
    return request.isNavigationRequest() && request.frame().parentFrame() ? 'frame' : request.resourceType();
  } catch {
    // The first request of a new window has no frame yet.
    return request.resourceType();
  }
}
