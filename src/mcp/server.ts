/** Serves the tools on stdio, to clients of the old protocol and the new. */

import { setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { VERSION } from '../core/version.ts';
import { Calls } from './calls.ts';
import type { Setting } from './tool.ts';
import { checkClaims } from './tools/check-claims.ts';
import { checkTests } from './tools/check-tests.ts';
import { hardenTool, huntTool } from './tools/harden-hunt.ts';
import { acceptTests, getTests } from './tools/proposed-tests.ts';
import { answerRequests, getRequests } from './tools/requests.ts';

export const TOOLS = [
  checkTests,
  checkClaims,
  hardenTool,
  huntTool,
  getRequests,
  answerRequests,
  getTests,
  acceptTests,
];
const GRACE_MS = 4000;

const INSTRUCTIONS = `testbite breaks code on purpose, in a private copy, to show what the tests would miss.
Call check_tests whenever you have written or changed code or tests, before you say that you are done.
Each result ends with \`next\`: follow it. No tool needs an API key.
A value that the code gives today may be the bug, so confirm it against your task before a test pins it.`;

/** Resolves once the client has left or the signal has aborted, and the workers have ended. */
export async function serve(setting: Setting, signal: AbortSignal): Promise<void> {
  const calls = new Calls(setting);
  const connection = serveStdio(() => {
    const server = new McpServer(
      { name: 'testbite', version: VERSION },
      { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
    );
    for (const tool of TOOLS) {
      const { title, description, input: inputSchema, output: outputSchema, annotations } = tool;
      server.registerTool(tool.name, { title, description, inputSchema, outputSchema, annotations }, (input, context) =>
        calls.take(tool, input, context),
      );
    }
    return server;
  });
  await new Promise((resolve) => {
    // The transport pauses its input when it gives up on the client.
    for (const event of ['end', 'close', 'pause']) process.stdin.once(event, resolve);
    signal.addEventListener('abort', resolve);
  });
  await connection.close();
  await Promise.race([calls.close(), sleep(GRACE_MS, undefined, { ref: false })]);
}
