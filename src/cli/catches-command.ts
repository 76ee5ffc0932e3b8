/** The command line of `testbite catches`. */

import type { Command } from 'commander';
import { addOutputFlags } from './flags.ts';
import type { Presentation } from './output.ts';
import { type OutputFlags, presentationOf } from './requests.ts';

export interface CatchesRequest {
  command: 'catches';
  presentation: Presentation;
}

export function defineCatches(program: Command, give: (request: CatchesRequest) => void): void {
  const catches = program
    .command('catches')
    .summary('print the log of the bugs that hunts have found')
    .description('Print the log of the findings that reached a gate, the newest first. Runs no tests.')
    .addHelpText('after', "\nThe log is .testbite/catches.jsonl at the project's root. Commit that folder.");
  addOutputFlags(catches, 'shorten no failure');
  catches.action((flags: OutputFlags) => give({ command: 'catches', presentation: presentationOf(flags) }));
}
