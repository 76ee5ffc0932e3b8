/** With `NODE_DEBUG=testbite`, tells on stderr where a command's time goes. */

import { debuglog } from 'node:util';

const log = debuglog('testbite');

export function trace(event: string): void {
  log('%d ms: %s', Math.round(performance.now()), event);
}
