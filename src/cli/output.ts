/** Sends a report to stdout, and to the files of `--output`. */

import { closeSync, existsSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Digest } from '../reports/digest.ts';
import type { Page } from '../reports/html/index.ts';
import type { TextOptions } from '../reports/style.ts';

/** Those that every job has. */
export const FORMATS = ['text', 'json', 'markdown', 'sarif', 'html', 'github'] as const;

export type Format = (typeof FORMATS)[number];

type Render = (options: TextOptions) => string;

export interface Renders {
  text: Render;
  json: Render;
  /** For every other format. It imports its builder when called, so that text and JSON do not load it. */
  digest: () => Digest | Promise<Digest>;
  /** What HTML shows beyond the digest. */
  page?: Page;
  /** In place of the digest's. */
  markdown?: (options: TextOptions) => string | Promise<string>;
  /** The absolute path of the folder from which the result's paths lead. Default: the current one. */
  folder?: string;
}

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

const ENDINGS: Record<string, Format> = {
  '.html': 'html',
  '.json': 'json',
  '.md': 'markdown',
  '.sarif': 'sarif',
  '.txt': 'text',
};

export function parseOutput(file: string, flag: string, formats: readonly Format[] = FORMATS): Output {
  const format = ENDINGS[extname(file.toLowerCase().replace(/\.sarif\.json$/, '.sarif'))];
  if (format && formats.includes(format)) return { file, format };
  throw usageError(`${flag} cannot tell a format from the name "${file}".`, `End the name in ${endingsOf(formats)}.`);
}

/** As a phrase: ".json or .txt". */
export function endingsOf(formats: readonly Format[]): string {
  const endings = Object.keys(ENDINGS).filter((ending) => formats.includes(ENDINGS[ending]!));
  return `${endings.slice(0, -1).join(', ')} or ${endings.at(-1)}`;
}

export function refuseOverwriting(inputs: string[], outputs: Output[]): void {
  const input = inputs.find((path) => outputs.some(({ file }) => isSameFile(file, path)));
  if (input === undefined) return;
  throw usageError(`--output would overwrite ${input}, which this command reads.`, 'Give --output another file.');
}

/** Also through a link, and by another spelling on a disk that ignores case. */
export function isSameFile(a: string, b: string): boolean {
  if (resolve(a) === resolve(b)) return true;
  if (!existsSync(a) || !existsSync(b)) return false;
  const [first, second] = [statSync(a, { bigint: true }), statSync(b, { bigint: true })];
  return first.dev === second.dev && first.ino === second.ino;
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

/** A command with no digest offers only text and JSON. */
export async function present(
  { format, outputs, verbose, color }: Presentation,
  renders: Renders | Pick<Renders, 'text' | 'json'>,
): Promise<void> {
  const render = async (wanted: Format, style: TextOptions): Promise<string> => {
    if (wanted === 'json') return renders.json(style);
    if (wanted === 'text' || !('digest' in renders)) return renders.text(style);
    return (await import('./digest-formats.ts')).renderDigest(wanted, renders, style);
  };
  try {
    for (const output of outputs) {
      const text = await render(output.format, { color: false, verbose });
      writing(output.file, () => writeFileSync(output.file, text));
    }
  } finally {
    await print(await render(format, stdoutStyle({ color, verbose })));
  }
}

export function stdoutStyle({ color, verbose }: TextOptions): TextOptions {
  return { color: color && wantsColor(process.stdout.isTTY, process.env), verbose };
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
