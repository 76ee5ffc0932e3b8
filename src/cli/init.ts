/** `testbite init`. */

import type { InitRequest } from './init-command.ts';

export function runInit(_request: InitRequest): Promise<number> {
  throw new Error('not built');
}
