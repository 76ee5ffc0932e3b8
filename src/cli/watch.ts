/** `testbite check --watch`: prints a report for each save, until a signal ends it. */

import { UserError } from '../core/errors.ts';
import { fromCwd } from '../jobs/file-results.ts';
import { watch } from '../jobs/watch.ts';
import { openProject } from '../project/project.ts';
import { joinLines, visible } from '../reports/plain.ts';
import { plural } from '../reports/words.ts';
import type { CheckRequest } from './check-command.ts';
import { deliver } from './check.ts';
import { maskedFailure } from './masked-failure.ts';
import { type ProgressView, showProgress } from './progress.ts';
import { supervise } from './supervise.ts';

export async function runWatch(request: CheckRequest): Promise<number> {
  const first = await openProject(process.cwd());
  const say = (...lines: string[]): void => void process.stderr.write(joinLines(lines));
  let progress: ProgressView | undefined;
  return supervise({
    flagged: 'survived',
    job: ({ signal }) =>
      watch(
        first,
        { ...request.options, signal: signal! },
        {
          onRound([file, ...others]) {
            progress?.close();
            const more = others.length > 0 ? ` and ${plural(others.length, 'other file')}` : '';
            if (file !== undefined) say('', `Changed: ${visible(fromCwd(first, file))}${more}`);
            const view = (progress = showProgress(process.stderr, process.env, 'survived'));
            return (event) => view.update(event);
          },
          async onResult(result, project) {
            progress?.close();
            if (result instanceof UserError) process.stderr.write((await maskedFailure(result)).text);
            else await deliver(result, project, request);
            say('', 'Watching for changes. Press Ctrl-C to stop.');
          },
        },
      ),
    finish: () => Promise.resolve(0),
  });
}
