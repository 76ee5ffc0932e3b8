/** Sends a report to stdout, and to the files of `--output`. */

import { closeSync, existsSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { TextOptions } from '../reports/style.ts';

type Format = 'text' | 'json';

interface Output {
  file: string;
  format: Format;
}

export interface Presentation {
  /** That of stdout. */
  format: Format;
  outputs: Output[];
  verbose: boolean;
  /** False after `--no-color`. Otherwise the terminal and the environment decide. */
  color: boolean;
}

const ENDINGS: Partial<Record<string, Format>> = { '.json': 'json', '.txt': 'text' };

export function parseOutput(file: string, flag: string): Output {
  const format = ENDINGS[extname(file).toLowerCase()];
  if (format) return { file, format };
  throw usageError(`${flag} cannot tell a format from the name "${file}".`, 'End the name in .json or .txt.');
}

/** Tries each file before the run, so that no run is wasted, and leaves it as it was. */
export function checkOutputs(outputs: Output[]): void {
  for (const { file } of outputs) {
    writing(file, () => {
      const existed = existsSync(file);
      closeSync(openSync(file, existed ? 'a' : 'wx'));
      if (!existed) rmSync(file);
    });
  }
}

export async function present(
  { format, outputs, verbose, color }: Presentation,
  report: Record<Format, (options: TextOptions) => string>,
): Promise<void> {
  try {
    for (const output of outputs) {
      const text = report[output.format]({ color: false, verbose });
      writing(output.file, () => writeFileSync(output.file, text));
    }
  } finally {
    await print(report[format]({ color: color && wantsColor(process.stdout.isTTY, process.env), verbose }));
  }
}

function writing(file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? `there is no folder ${dirname(file)}.` : message;
    throw usageError(`Cannot write ${file}: ${cause}`, 'Give --output a writable file in a folder that exists.');
  }
}

/** `FORCE_COLOR` is read as Node reads it, and outranks the rest. */
export function wantsColor(isTerminal: boolean, env: NodeJS.ProcessEnv): boolean {
  if (env.FORCE_COLOR !== undefined) return ['', '1', '2', '3', 'true'].includes(env.FORCE_COLOR);
  return isTerminal && !env.NO_COLOR && env.TERM !== 'dumb';
}

/** A reader that has left is no error: `| head` gives EPIPE, and a closed terminal EIO. */
export async function print(text: string): Promise<void> {
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => process.stdout.write(text, done));
  if (!error || error.code === 'EPIPE' || (error.code === 'EIO' && process.stdout.isTTY)) return;
  throw usageError(`Cannot write to stdout: ${error.message}`, 'Send it somewhere that can be written.');
}
