/** Joins the flags and the config's `app`, and checks them. */

import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { readAddress } from './address.ts';
import type { AppOptions } from './app.ts';
import type { Line } from './stage.ts';
import { freePort } from './wire.ts';

const READY_SECONDS = 60;
/** A timer holds no more. */
const LONGEST_MS = 2 ** 31 - 1;

export interface Plan {
  url: URL;
  start?: Line;
  reset?: Line;
  readyMs: number;
  allowRemote: boolean;
}

export async function planOf({ cwd, config }: Project, options: AppOptions): Promise<Plan> {
  const { app } = config;
  const lineOf = (key: 'start' | 'reset'): Line | undefined => {
    const command = options[key] ?? app?.[key];
    if (command?.trim() === '') throw usageError(`The ${key} command is empty.`, `Give --${key} a shell command.`);
    return command === undefined ? undefined : { command, dir: options[key] === undefined ? config.dir : cwd };
  };
  const [start, reset] = [lineOf('start'), lineOf('reset')];
  const given = options.url ?? app?.url;
  if (given === undefined && !start) {
    throw usageError(
      'There is no app to test.',
      'Give --start CMD to have testbite start it, or --url ADDRESS for one that is running.',
    );
  }
  const allowRemote = options.allowRemote === true;
  const source = options.url === undefined ? '"app.url" in the config' : '--url';
  const url =
    given === undefined ? new URL(`http://localhost:${await freePort()}`) : readAddress(given, source, allowRemote);
  return { url, start, reset, allowRemote, readyMs: Math.min(LONGEST_MS, (app?.readyTimeout ?? READY_SECONDS) * 1000) };
}
