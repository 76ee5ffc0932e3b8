/** `testbite resume`: lists what is still open, or runs the kept job again. */

import { ExitCode, usageError } from '../core/errors.ts';
import { keptJob } from '../jobs/resume.ts';
import { openProject } from '../project/project.ts';
import { quote } from '../project/script/shell.ts';
import { waitingSection } from '../reports/model-text.ts';
import { joinLines, printJson, visible } from '../reports/plain.ts';
import { page } from '../reports/style.ts';
import { parseArguments } from './arguments.ts';
import { present } from './output.ts';
import type { ResumeRequest } from './resume-command.ts';

/** `run` takes a command line, and the words under which its job is kept. */
export async function runResume(
  { flags, presentation }: ResumeRequest,
  run: (argv: string[], words: string[]) => Promise<number>,
): Promise<number> {
  const project = await openProject(process.cwd());
  const { cwd, words, open } = await keptJob(project);
  process.chdir(cwd);
  if (cwd !== project.cwd) tell(`The job ran in ${cwd}, so its paths lead from there.`);

  if (open.length > 0) {
    const job = words && parseArguments(withFlags(words, flags));
    const { format } = job && 'presentation' in job ? job.presentation : presentation;
    await present(
      { ...presentation, format },
      {
        json: () => printJson({ requests: open }),
        text: (style) => page([waitingSection(open, style)]),
        digest: async () =>
          (await import('../reports/digests/requests.ts')).waitingDigest(job?.command ?? 'resume', open),
      },
    );
    return ExitCode.Waiting;
  }
  if (!words || words[0] === 'resume') {
    throw usageError(
      "The job's command line seemed to hold a secret, so it was not stored.",
      'Run that command again. The answers that are stored will be used.',
    );
  }
  tell(`Resuming: testbite ${words.map(quote).join(' ')}`);
  return run(withFlags(words, flags), words);
}

/** Last, so that they win, but before any `--`. */
function withFlags(words: string[], flags: string[]): string[] {
  return words.toSpliced(words.includes('--') ? words.indexOf('--') : words.length, 0, ...flags);
}

function tell(line: string): void {
  process.stderr.write(joinLines([visible(line)]));
}
