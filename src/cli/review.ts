/** `testbite review`: does what the flags say, or on a terminal asks about each test. */

import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { usageError } from '../core/errors.ts';
import { reviewExitCode } from '../jobs/exit-codes.ts';
import { review, type ReviewAction, type ReviewResult } from '../jobs/review.ts';
import { openProject } from '../project/project.ts';
import { deedsText } from '../reports/review-deeds.ts';
import { reviewJson } from '../reports/review-json.ts';
import { triedText, waitingText } from '../reports/review-text.ts';
import { present } from './output.ts';
import type { ReviewRequest } from './review-command.ts';
import { inEditor } from './review-editor.ts';
import { supervise } from './supervise.ts';

export async function runReview(request: ReviewRequest): Promise<number> {
  const { ids, list, accept, drop, edit, from, options, presentation } = request;
  const project = await openProject(process.cwd());
  const finish = async (result: ReviewResult): Promise<number> => {
    const text = request.try ? triedText : (accept ?? drop ?? edit) === undefined ? waitingText : deedsText;
    await present(presentation, {
      json: () => reviewJson(result),
      text: (style) => text(result, style),
      digest: async () => (await import('../reports/digests/review.ts')).reviewDigest(result),
    });
    return reviewExitCode(result);
  };
  const run = (action: ReviewAction): Promise<number> =>
    supervise({ flagged: 'survived', job: (hooks) => review(project, action, { ...options, ...hooks }), finish });

  if (request.try) return run({ kind: 'try', id: request.try });
  if (accept ?? drop) return run({ kind: 'decide', accept: accept ?? [], drop: drop ?? [] });
  const listing = await review(project, { kind: 'list', ids: edit === undefined ? ids : [edit] });
  if (edit !== undefined) {
    const tried = (text: string): Promise<number> => run({ kind: 'edit', id: edit, text });
    const hasEditor = from === undefined && process.stdin.isTTY;
    return hasEditor ? inEditor(listing.waiting[0]!, tried) : tried(await textFrom(from));
  }
  const isTerminal = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';
  const wantsReport = list || presentation.format !== 'text' || presentation.outputs.length > 0;
  if (!isTerminal || wantsReport || listing.waiting.every(({ settled }) => settled !== undefined))
    return finish(listing);
  return (await import('./review-walk.ts')).walk(project, listing.waiting, request);
}

async function textFrom(file = '-'): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(
      await (file === '-' ? buffer(process.stdin) : readFile(file)),
    );
  } catch (error) {
    const cause = `Cannot read ${file === '-' ? 'stdin' : file}: ${(error as Error).message}`;
    throw usageError(cause, 'Give --from a readable file, saved as UTF-8.');
  }
}
