/** A trusted helper program that answers each line with a line. The user's code never starts here. */

import { spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { createInterface } from 'node:readline';

/** Rejects, with what the program printed, once the program has ended or failed to start. */
export interface Conversation {
  (line: string): Promise<string>;
  /** The program exits once it has given the answers that it owes. */
  close(): void;
}

/** The program keeps Node alive only while it owes an answer, and is to exit when its input closes. */
export function converse(program: string, args: string[]): Conversation {
  const child = spawn(program, args, { windowsHide: true });
  const waiting: { resolve: (line: string) => void; reject: (error: Error) => void }[] = [];
  let printed = '';
  let ended: Error | undefined;

  const holdWhileWaiting = (): void => {
    const pipes = [child.stdin, child.stdout, child.stderr].filter((pipe) => pipe instanceof Socket);
    for (const handle of [child, ...pipes]) handle[waiting.length > 0 ? 'ref' : 'unref']();
  };
  const end = (error: Error): void => {
    ended ??= error;
    for (const { reject } of waiting.splice(0)) reject(ended);
  };

  child.on('error', end);
  child.on('close', (code, signal) => end(new Error(printed.trim() || `it ended with ${signal ?? `code ${code}`}`)));
  // A write to a program that has died fails, and `close` tells of that.
  child.stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text: string) => (printed += text));
  createInterface({ input: child.stdout }).on('line', (line) => {
    waiting.shift()?.resolve(line);
    holdWhileWaiting();
  });

  const say = (line: string): Promise<string> =>
    new Promise((resolve, reject) => {
      if (ended) throw ended;
      waiting.push({ resolve, reject });
      holdWhileWaiting();
      child.stdin.write(`${line}\n`);
    });
  return Object.assign(say, { close: () => void child.stdin.end() });
}
