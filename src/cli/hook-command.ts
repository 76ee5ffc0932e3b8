/** The command line of `testbite hook`. */

import type { Command } from 'commander';

export interface HookRequest {
  command: 'hook';
}

export function defineHook(program: Command, give: (request: HookRequest) => void): void {
  program
    .command('hook')
    .summary("check an agent's change before it stops")
    .action(() => give({ command: 'hook' }));
}
