/** Which tests a run is to pass over. */

import type { Order } from '../protocol.ts';

export type Selection = Pick<Order, 'skip' | 'only'>;

export function skipsAny({ skip, only }: Selection): boolean {
  return skip.length > 0 || only !== undefined;
}

/** `titles` are those of the test or suite, and of the suites around it. */
export function isSkipped({ skip, only }: Selection, file: string | undefined, titles: string[]): boolean {
  const own = titles.map((title) => `${title} > `).join('');
  const holds = (test: Order['skip'][number]): boolean =>
    test.file === file && (test.name === '' || own.startsWith(`${test.name} > `));
  const isNeededBy = (test: Order['skip'][number]): boolean =>
    holds(test) || (test.file === file && `${test.name} > `.startsWith(own));
  return skip.some(holds) || (only !== undefined && !only.some(isNeededBy));
}
