/** The command line of `testbite resume`. */

import { resolve } from 'node:path';
import type { Command } from 'commander';
import { addOutputFlags } from './flags.ts';
import type { Presentation } from './output.ts';
import { type OutputFlags, presentationOf } from './requests.ts';

export interface ResumeRequest {
  command: 'resume';
  /** The output flags that were given, to add to the job's own. */
  flags: string[];
  presentation: Presentation;
}

export function defineResume(program: Command, give: (request: ResumeRequest) => void): void {
  const resume = program
    .command('resume')
    .summary('go on once your agent has answered, or after a stop')
    .description(
      'List the requests that your coding agent has yet to answer, or else run the last unfinished job again. No stored answer is asked for twice.',
    );
  addOutputFlags(resume, 'shorten no list');
  resume.action(() => give(resumeRequest(resume)));
}

function resumeRequest(resume: Command): ResumeRequest {
  const given = presentationOf(resume.opts<OutputFlags>());
  // The job may run in another folder.
  const outputs = given.outputs.map((output) => ({ ...output, file: resolve(output.file) }));
  const flags = [
    ...(resume.getOptionValueSource('format') === 'cli' ? ['--format', given.format] : []),
    ...outputs.flatMap(({ file }) => ['--output', file]),
    ...(given.verbose ? ['--verbose'] : []),
    ...(given.color ? [] : ['--no-color']),
  ];
  return { command: 'resume', flags, presentation: { ...given, outputs } };
}
