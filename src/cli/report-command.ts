/** The command line of `testbite report`. */

import type { Command } from 'commander';
import type { Gates } from '../core/result.ts';
import { addGateFlags, addOutputFlags, EVERY_SURVIVOR } from './flags.ts';
import type { Presentation } from './output.ts';
import { gatesOf, type OutputFlags, presentationOf } from './requests.ts';

export interface ReportRequest {
  command: 'report';
  /** None means the last report. */
  files: string[];
  gates: Gates;
  presentation: Presentation;
}

const EXAMPLES = `
Examples:
  testbite report --verbose
  testbite report report.json --fail-under 80
  testbite report shard-1.json shard-2.json shard-3.json --output report.json`;

export function defineReport(program: Command, give: (request: ReportRequest) => void): void {
  const report = program
    .command('report')
    .summary('show a saved report, or join shards')
    .description('Show a saved report, or join the shards of a run into one, and apply the gates. Runs no tests.')
    .argument('[files...]', 'one JSON report, or every shard of a run (default: the last report)')
    .addHelpText('after', EXAMPLES);
  addOutputFlags(addGateFlags(report), EVERY_SURVIVOR).action((files: string[], flags: Gates & OutputFlags) =>
    give({ command: 'report', files, gates: gatesOf(flags), presentation: presentationOf(flags) }),
  );
}
