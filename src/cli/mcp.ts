/** `testbite mcp`. */

import type { McpRequest } from './mcp-command.ts';

export function runMcp(_request: McpRequest): Promise<number> {
  throw new Error('not built');
}
