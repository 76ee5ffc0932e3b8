/** Notes the reads of a page that do not wait. An assertion on their result cannot tell that nothing matched, or that it came too soon. */

import type { Locator, Page } from './playwright-api.ts';

export interface Read {
  at: number;
  locator?: string;
  isEmpty: boolean;
}

type Method = (this: object, ...args: unknown[]) => unknown;

/** These answer even when nothing matches. */
const LENIENT = ['count', 'all', 'allTextContents', 'allInnerTexts', 'isVisible', 'isHidden', 'evaluateAll'];
const OF_ONE = 'textContent innerText innerHTML inputValue getAttribute isChecked isEnabled isDisabled ariaSnapshot';
const OF_THE_PAGE = ['url', 'title', 'content'];

export function noteReads(page: Page, note: (read: Read) => void): void {
  const locators = Object.getPrototypeOf(page.locator('body')) as Record<string, Method>;
  const count = locators.count!;
  for (const name of LENIENT) {
    replace(locators, name, async (locator, call) => {
      const at = Date.now();
      const result = await call();
      note({ at, locator: (locator as Locator).toString(), isEmpty: (await count.call(locator)) === 0 });
      return result;
    });
  }
  const plainly = (_: object, call: () => unknown): unknown => {
    note({ at: Date.now(), isEmpty: false });
    return call();
  };
  for (const name of OF_ONE.split(' ')) replace(locators, name, plainly);
  for (const name of OF_THE_PAGE) replace(Object.getPrototypeOf(page) as Record<string, Method>, name, plainly);
}

function replace(
  methods: Record<string, Method>,
  name: string,
  around: (self: object, call: () => unknown) => unknown,
): void {
  const original = methods[name]!;
  // Playwright names a call in its errors by the function on the stack.
  methods[name] = {
    [name](this: object, ...args: unknown[]): unknown {
      return around(this, () => original.apply(this, args));
    },
  }[name]!;
}
