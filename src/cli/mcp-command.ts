/** The command line of `testbite mcp`. */

import type { Command } from 'commander';

export interface McpRequest {
  command: 'mcp';
}

export function defineMcp(program: Command, give: (request: McpRequest) => void): void {
  program
    .command('mcp')
    .summary('serve MCP on stdio')
    .action(() => give({ command: 'mcp' }));
}
