/** The command line of `testbite mcp`. */

import type { Command } from 'commander';
import { repeatable, valued } from './flags.ts';
import { parseSeconds, parseText } from './values.ts';

export interface McpRequest {
  command: 'mcp';
  /** Folders that may hold projects, besides the one where it is started. */
  roots: string[];
  /** In seconds. */
  idleTime: number;
}

const IDLE_SECONDS = 300;

export function defineMcp(program: Command, give: (request: McpRequest) => void): void {
  program
    .command('mcp')
    .summary('serve your coding agent over MCP')
    .description('Serve the Model Context Protocol on stdin and stdout. `testbite init` tells your agent to start it.')
    .addOption(repeatable('--root <folder>', 'also allow the projects in this folder', parseText))
    .addOption(
      valued(
        '--idle-time <seconds>',
        `end a project's workers after this long without a call (default: ${IDLE_SECONDS})`,
        parseSeconds,
      ),
    )
    .action(({ root = [], idleTime = IDLE_SECONDS }: { root?: string[]; idleTime?: number }) =>
      give({ command: 'mcp', roots: root, idleTime }),
    );
}
