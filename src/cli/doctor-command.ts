/** The command line of `testbite doctor`. */

import type { Command } from 'commander';
import type { DoctorOptions } from '../jobs/doctor.ts';
import { addOutputFlags, valued } from './flags.ts';
import { MODEL_HELP } from './model-flags.ts';
import type { Presentation } from './output.ts';
import { type OutputFlags, presentationOf } from './requests.ts';
import { parseSeconds, parseText } from './values.ts';

export interface DoctorRequest {
  command: 'doctor';
  options: DoctorOptions;
  presentation: Presentation;
}

export function defineDoctor(program: Command, give: (request: DoctorRequest) => void): void {
  const command = program
    .command('doctor')
    .summary('show what was detected, and what is missing')
    .description('Show what testbite detects here and what is missing. It runs the tests once, in a private copy.')
    .addOption(valued('--runner <name>', 'try this runner', parseText))
    .addOption(valued('--python <path>', 'try this Python interpreter', parseText))
    .addOption(valued('--test-command <cmd>', 'try this in place of the test script', parseText))
    .addOption(valued('--base <ref>', 'try this base', parseText))
    .addOption(valued('--model <name>', `try ${MODEL_HELP}, without calling it`, parseText))
    .addOption(valued('--max-time <seconds>', 'how long the tests may take in all (default: 30)', parseSeconds));
  addOutputFlags(command, 'show long failures whole', ['text', 'json']).action((flags: DoctorOptions & OutputFlags) => {
    const { runner, python, testCommand, base, model, maxTime } = flags;
    const options = { runner, python, testCommand, base, model, maxTime };
    give({ command: 'doctor', options, presentation: presentationOf(flags) });
  });
}
