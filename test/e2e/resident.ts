/** Runs the built program in a process that stays, since loading it anew is nearly half of a small `check`. */

import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** By what is fixed as a process starts: its Node.js, and the variables that Node.js reads itself. */
const idle = new Map<string, ChildProcess>();

export async function runResident(node: string, cwd: string, env: NodeJS.ProcessEnv, args: string[]): Promise<Ended> {
  const atStart = Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith('NODE_')));
  const key = JSON.stringify([node, atStart]);
  const options = { execPath: node, execArgv: [], env: atStart, silent: true };
  const child = idle.get(key) ?? fork(new URL('resident-main.mjs', import.meta.url), options);
  idle.delete(key);

  const mark = randomUUID();
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve));
  child.send({ cwd, env, args, mark });
  const [[stdout, code], [stderr]] = await Promise.all([readTo(mark, child.stdout!), readTo(mark, child.stderr!)]);
  if (code === undefined) return { code: await exited, stdout, stderr };

  child.removeAllListeners('exit');
  idle.get(key)?.disconnect();
  idle.set(key, child);
  return { code: Number(code), stdout, stderr };
}

/** What comes before the mark, and the rest of the mark's line. That is absent if the process ends first. */
function readTo(mark: string, stream: Readable): Promise<[text: string, code?: string]> {
  return new Promise((resolve) => {
    let text = '';
    const finish = (): void => {
      stream.off('data', add).off('end', finish);
      resolve(text.split(mark) as [string, string?]);
    };
    const add = (part: string): void => {
      text += part;
      if (text.endsWith('\n') && text.slice(-2 * mark.length).includes(mark)) finish();
    };
    stream.setEncoding('utf8').on('data', add).on('end', finish);
  });
}
