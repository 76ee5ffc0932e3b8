/** Asks on a terminal which agents get the skill. */

import { isCancel, multiselect } from '@clack/prompts';
import { type Agent, AGENTS } from '../setup/agents.ts';

/** Nothing, after Ctrl-C or Ctrl-D. */
export async function pickAgents(detected: Agent[], message: string): Promise<Agent[] | undefined> {
  // A terminal that tells no size would get one letter to a line.
  process.stdout.columns ||= 80;
  process.stdout.rows ||= 24;
  // Ctrl-D closes the input, and would leave the question open.
  const closed = new AbortController();
  const cancel = (): void => closed.abort();
  process.once('beforeExit', cancel);
  const answer = await multiselect<string>({
    signal: closed.signal,
    message,
    options: AGENTS.map((agent) => ({
      value: agent.id,
      label: agent.name,
      hint: detected.includes(agent) ? 'detected' : undefined,
    })),
    initialValues: detected.map(({ id }) => id),
    required: true,
  });
  process.off('beforeExit', cancel);
  return isCancel(answer) ? undefined : AGENTS.filter(({ id }) => answer.includes(id));
}
