/** The command line of `testbite hook`. */

import type { Command } from 'commander';
import { valued } from './flags.ts';
import { parseSeconds } from './values.ts';

export interface HookRequest {
  command: 'hook';
  /** In seconds. */
  maxTime: number;
}

const NOTES = `
The agent runs it when a prompt starts and when it is about to stop, with the event as JSON on stdin.
It prints at most one JSON object, and always exits 0. \`testbite init\` sets it up.`;

export function defineHook(program: Command, give: (request: HookRequest) => void): void {
  program
    .command('hook')
    .summary("check an agent's change before it stops")
    .description(
      "A hook for Claude Code, Codex, Gemini CLI and Cursor: checks the agent's own change, and hands back what its tests miss.",
    )
    .addOption(valued('--max-time <seconds>', 'hand back what is known after this long', parseSeconds).default(45))
    .addHelpText('after', NOTES)
    .action(({ maxTime }: Pick<HookRequest, 'maxTime'>) => give({ command: 'hook', maxTime }));
}
