/** Asks one question on a terminal. */

import { isCancel } from '@clack/prompts';

/** Nothing, after Ctrl-C or Ctrl-D. */
export async function prompted<Answer>(
  question: (signal: AbortSignal) => Promise<Answer>,
): Promise<Exclude<Answer, symbol> | undefined> {
  // A terminal that tells no size would get one letter to a line.
  process.stdout.columns ||= 80;
  process.stdout.rows ||= 24;
  // Ctrl-D closes the input, and would leave the question open.
  const closed = new AbortController();
  const cancel = (): void => closed.abort();
  process.once('beforeExit', cancel);
  const answer = await question(closed.signal);
  process.off('beforeExit', cancel);
  return isCancel(answer) ? undefined : (answer as Exclude<Answer, symbol>);
}
