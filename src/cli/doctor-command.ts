/** The command line of `testbite doctor`. */

import type { Command } from 'commander';

export interface DoctorRequest {
  command: 'doctor';
}

export function defineDoctor(program: Command, give: (request: DoctorRequest) => void): void {
  program
    .command('doctor')
    .summary('show what was detected, and what is missing')
    .action(() => give({ command: 'doctor' }));
}
