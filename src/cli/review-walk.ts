/** `testbite review` on a terminal: shows each test, and carries out each answer at once. */

import { select } from '@clack/prompts';
import { ExitCode, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { type Listed, review, type ReviewAction, type ReviewResult } from '../jobs/review.ts';
import { joinLines } from '../reports/plain.ts';
import { closingLines, deedLines } from '../reports/review-deeds.ts';
import { itemLines } from '../reports/review-text.ts';
import { paint } from '../reports/style.ts';
import { describeFailure } from './failure.ts';
import { print, stdoutStyle } from './output.ts';
import { prompted } from './prompt.ts';
import type { ReviewRequest } from './review-command.ts';
import { inEditor } from './review-editor.ts';
import { supervise } from './supervise.ts';

type Answer = 'accept' | 'edit' | 'drop' | 'skip' | 'quit';

const TITLES = {
  delivered: 'Delivered test',
  unproven: 'Unproven test, which passes but has faced no mutant',
  finding: 'Finding',
};

export async function walk(project: Project, items: Listed[], request: ReviewRequest): Promise<number> {
  const style = stdoutStyle(request.presentation);
  const queue = items.map(({ id }) => id);
  const results: ReviewResult[] = [];
  const look = (): Promise<ReviewResult> => review(project, { kind: 'list', ids: [] });
  const run = (action: ReviewAction): Promise<number> =>
    supervise({
      flagged: 'survived',
      job: (hooks) => review(project, action, { ...request.options, ...hooks }),
      async finish(result) {
        results.push(result);
        queue.push(...result.deeds.flatMap(({ item, finding = item.id }) => (queue.includes(finding) ? [] : finding)));
        await print(joinLines(deedLines(result.deeds, style)));
        return ExitCode.Ok;
      },
    });

  let exitCode: number = ExitCode.Ok;
  // An item that still waits after an answer is asked about again.
  for (let at = 0; at < queue.length && exitCode === ExitCode.Ok;) {
    const item = (await look()).waiting.find(({ id }) => id === queue[at]);
    const title = `${item && TITLES[item.kind]}, ${at + 1} of ${queue.length}`;
    if (item) await print(joinLines(['', paint('dim', title, style), ...itemLines(item, style)]));
    const answer = item ? await ask(item) : 'skip';
    if (answer === 'quit') break;
    if (answer === undefined) exitCode = ExitCode.Interrupted;
    else if (answer === 'skip') at++;
    else exitCode = await carryOut(answer, item!, run);
  }

  const { receipts, notes = [] } = results.find((result) => result.receipts !== undefined) ?? {};
  await print(
    joinLines([
      '',
      ...closingLines({ ...(await look()), receipts, running: results.flatMap(({ running }) => running), notes }),
    ]),
  );
  return exitCode;
}

/** Nothing, after Ctrl-C or Ctrl-D. */
async function ask({ kind, outside }: Listed): Promise<Answer | undefined> {
  const isFinding = kind === 'finding';
  return prompted((signal) =>
    select<Answer>({
      signal,
      message: isFinding ? 'Is the code wrong, or the test?' : 'Is this what the code should do?',
      options: [
        {
          value: 'accept',
          label: 'Accept',
          hint: isFinding ? 'add it as an expected failure' : 'add it to the project',
        },
        { value: 'edit', label: 'Edit', hint: outside ? 'in your editor' : 'in your editor, and try it again' },
        { value: 'drop', label: 'Drop', hint: 'forget it' },
        { value: 'skip', label: 'Skip', hint: 'let it wait' },
        { value: 'quit', label: 'Quit', hint: 'let the rest wait' },
      ],
      // Enter, held down, must not declare a bug.
      initialValue: isFinding ? 'skip' : 'accept',
    }),
  );
}

async function carryOut(answer: Answer, item: Listed, run: (action: ReviewAction) => Promise<number>): Promise<number> {
  const { id } = item;
  try {
    if (answer === 'edit') return await inEditor(item, (text) => run({ kind: 'edit', id, text }));
    return await run({ kind: 'decide', accept: answer === 'accept' ? [id] : [], drop: answer === 'drop' ? [id] : [] });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    process.stderr.write(describeFailure(error).text);
    return ExitCode.Ok;
  }
}
