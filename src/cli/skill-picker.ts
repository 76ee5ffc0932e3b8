/** Asks on a terminal which agents get the skill. */

import { multiselect } from '@clack/prompts';
import { type Agent, AGENTS } from '../setup/agents.ts';
import { prompted } from './prompt.ts';

/** Nothing, after Ctrl-C or Ctrl-D. */
export async function pickAgents(detected: Agent[], message: string): Promise<Agent[] | undefined> {
  const ids = await prompted((signal) =>
    multiselect<string>({
      signal,
      message,
      options: AGENTS.map((agent) => ({
        value: agent.id,
        label: agent.name,
        hint: detected.includes(agent) ? 'detected' : undefined,
      })),
      initialValues: detected.map(({ id }) => id),
      required: true,
    }),
  );
  return ids && AGENTS.filter(({ id }) => ids.includes(id));
}
