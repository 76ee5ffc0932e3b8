/** The questions of `testbite init` on a terminal. */

import { confirm, multiselect } from '@clack/prompts';
import { ExitCode, UserError } from '../core/errors.ts';
import type { Asker } from '../jobs/init.ts';
import { foundLines } from '../reports/init-text.ts';
import { joinLines, visible } from '../reports/plain.ts';
import type { TextOptions } from '../reports/style.ts';
import { AGENTS } from '../setup/agents.ts';
import { print } from './output.ts';
import { prompted } from './prompt.ts';

const QUESTIONS = {
  config: 'Write the config?',
  skill: 'Install the skill, which teaches an agent to use testbite?',
  hook: "Add the Stop hook, which checks an agent's change before it says that it is done?",
  mcp: 'Add the MCP server?',
  rules: 'Add four lines of rules for agents?',
  workflow: 'Check each pull request on GitHub?',
};

export function terminalAsker(style: TextOptions): Asker {
  return {
    show: (root, packages) => print(joinLines(foundLines(root, packages, style))),
    async agents(found) {
      const options = AGENTS.map(({ id, name }) => ({ value: id, label: name }));
      const message = 'Which coding agents work here? Space chooses, and Enter goes on.';
      const initialValues = found.map(({ id }) => id);
      const ids = await ask((signal) => multiselect({ message, options, initialValues, required: false, signal }));
      return AGENTS.filter(({ id }) => ids.includes(id));
    },
    confirm: (part, files) =>
      ask((signal) => confirm({ message: `${QUESTIONS[part]} (${visible(files.join(', '))})`, signal })),
  };
}

async function ask<Answer>(question: (signal: AbortSignal) => Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await prompted(question);
  if (answer !== undefined) return answer;
  const remedy = 'Run testbite init again, or pass -y to be asked nothing.';
  throw new UserError({ cause: 'Stopped, and nothing was written.', remedy, exitCode: ExitCode.Interrupted });
}
