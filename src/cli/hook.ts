/** `testbite hook`. */

import type { HookRequest } from './hook-command.ts';

export function runHook(_request: HookRequest): Promise<number> {
  throw new Error('not built');
}
