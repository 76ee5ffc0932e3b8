/** `testbite hook`. Whatever happens, it prints at most one JSON object and exits 0, since agents obey other codes. */

import { ExitCode } from '../core/errors.ts';
import { type HookEvent, readEvent } from '../hook/event.ts';
import { answer, GRACE_MS } from '../hook/index.ts';
import { printReply, type Reply } from '../hook/reply.ts';
import { outOfTime } from '../hook/wording.ts';
import type { HookRequest } from './hook-command.ts';

/** The longest that the wording of a fault, or a reader of stdout, may hold up the end. */
const LAST_WORDS_MS = 3000;

const reply: Reply = { toUser: [] };
let event: HookEvent | undefined;
let isEnding = false;

/** Runs all of the command, from the parsing of its flags on, and ends the process. */
export async function shielded(run: () => Promise<number>): Promise<number> {
  process.removeAllListeners('uncaughtException').on('uncaughtException', (error) => void endWith(error));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) {
    process.on(signal, () => end(`testbite: the hook got ${signal}, so the change is not fully checked.`));
  }
  await run().then(() => end(), endWith);
  return ExitCode.Ok;
}

export async function runHook({ maxTime }: HookRequest): Promise<number> {
  const deadline = performance.timeOrigin + maxTime * 1000;
  setTimeout(() => end(outOfTime(maxTime)), maxTime * 1000 + GRACE_MS);
  event = await readEvent(process.stdin);
  await answer({ event, reply, maxTime, deadline, tell });
  return ExitCode.Ok;
}

async function tell(fault: unknown, folder?: string): Promise<void> {
  const { text } = await (await import('./masked-failure.ts')).maskedFailure(fault, folder);
  reply.toUser.push(`testbite: the hook could not check the change. ${text.replace(/^testbite: /, '').trimEnd()}`);
}

async function endWith(fault: unknown): Promise<void> {
  const inBrief = (): void => end('testbite: the hook failed, so the change is not checked.');
  setTimeout(inBrief, LAST_WORDS_MS);
  await tell(fault, event?.folders[0]).then(() => end(), inBrief);
}

function end(...lastWords: string[]): void {
  if (isEnding) return;
  isEnding = true;
  reply.toUser.push(...lastWords);
  // Cursor has no use for `systemMessage`, and shows this in its Hooks channel.
  if (event?.isCursor && reply.toUser.length > 0) process.stderr.write(`${reply.toUser.join('\n')}\n`);
  const exit = (): never => process.exit(ExitCode.Ok);
  setTimeout(exit, LAST_WORDS_MS);
  process.stdout.write(printReply(reply, event), exit);
}
