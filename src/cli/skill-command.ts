/** The command line of `testbite skill`. */

import type { Command } from 'commander';

export interface SkillRequest {
  command: 'skill';
}

export function defineSkill(program: Command, give: (request: SkillRequest) => void): void {
  program
    .command('skill')
    .summary('install the skill for coding agents')
    .action(() => give({ command: 'skill' }));
}
