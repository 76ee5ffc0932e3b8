/** Which tests a run is to pass over. */

import type { Order } from '../protocol.ts';

/** `titles` are those of the test or suite, and of the suites around it. */
export function isSkipped(skip: Order['skip'], file: string | undefined, titles: string[]): boolean {
  const own = `${titles.join(' > ')} > `;
  return skip.some((test) => test.file === file && (test.name === '' || own.startsWith(`${test.name} > `)));
}
