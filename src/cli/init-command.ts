/** The command line of `testbite init`. */

import type { Command } from 'commander';

export interface InitRequest {
  command: 'init';
}

export function defineInit(program: Command, give: (request: InitRequest) => void): void {
  program
    .command('init')
    .summary('set up a project, its agents and its CI')
    .action(() => give({ command: 'init' }));
}
