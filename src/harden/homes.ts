/** Chooses the file in which each new test is to stand: one that the plain test command really runs. */

import { isUtf8 } from 'node:buffer';
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import { isUnsure, type Overlay, testOf } from '../core/run.ts';
import type { Source } from '../core/source.ts';
import { entryAt } from '../project/files.ts';
import { textOf } from '../project/source.ts';
import type { PlainCommand } from '../trial/plain-command.ts';
import type { Writer } from './pins.ts';

const BOM = '\uFEFF';

export interface Home {
  file: string;
  /** What it holds now, with any byte-order mark. Absent for a new file. */
  before?: string;
  writer: Writer;
}

export interface Grounds {
  root: string;
  runner: string | undefined;
  plain: Pick<PlainCommand, 'run'>;
  /** Whether a file is source that is being mutated, to which no test is ever added. */
  isSource(file: string): boolean;
  /** The files that have gained tests earlier in the job. */
  pending: Overlay;
}

/** A new file, and the test file whose style it follows. */
export interface Wish {
  file: string;
  beside: string;
}

/** One for each wish: its file if the command runs that, or else the one beside it. A text says why there is no home. */
export async function homesFor(wishes: Wish[], grounds: Grounds): Promise<(Home | string)[]> {
  const firsts = await Promise.all(wishes.map(({ file, beside }) => homeAt(file, beside, grounds)));
  const run = await thoseRun(
    firsts.flatMap((home) => (typeof home === 'string' ? [] : { file: home.file, canary: home.writer.canary })),
    grounds,
  );
  return Promise.all(
    wishes.map(async ({ beside }, at) => {
      const home = firsts[at]!;
      return typeof home !== 'string' && run.has(home.file) ? home : homeAt(beside, beside, grounds);
    }),
  );
}

export async function homeAt(file: string, beside: string, grounds: Grounds): Promise<Home | string> {
  const { root, runner } = grounds;
  const path = join(root, file);
  const { kind } = entryAt(path);
  const isLinked = realpathSync(join(path, '..')) !== join(path, '..');
  if (isLinked || (kind !== 'file' && kind !== 'missing')) return `${file} lies behind a link`;
  if (grounds.isSource(file)) return `the plain test command would run no new file beside ${file}`;
  const bytes = kind === 'file' ? readFileSync(path) : undefined;
  if (bytes && !isUtf8(bytes)) return `${file} is not saved as UTF-8`;
  const before = grounds.pending.get(file) ?? bytes?.toString();
  const mark = before?.startsWith(BOM) ? BOM : '';

  const sample: Source = { file: beside, text: textOf(join(root, beside)) };
  const existing = before === undefined ? undefined : { file, text: before.slice(mark.length) };
  const open = file.endsWith('.py')
    ? (await import('./python/writer.ts')).pythonWriter
    : (await import('./javascript/writer.ts')).javaScriptWriter;
  try {
    const writer = open(existing?.text.trim() ? existing : sample, existing, runner);
    return { file, before, writer: { ...writer, added: (pins) => mark + writer.added(pins) } };
  } catch (error) {
    if (error instanceof UserError) return error.problem.cause;
    throw error;
  }
}

interface Cage {
  file: string;
  /** A file with one test of this name, which fails. */
  canary: (name: string) => string;
}

/** No reading of a script or config is as sure as a test that fails when it runs. */
export async function thoseRun(homes: Cage[], { plain }: Pick<Grounds, 'plain'>): Promise<Set<string>> {
  const nameOf = (at: number): string => `test_canary_${at}_sings`;
  if (homes.length === 0) return new Set();
  const run = await plain.run(new Map(homes.map(({ file, canary }, at) => [file, canary(nameOf(at))])));
  if (isUnsure(run) || run.end !== 'failed') return new Set();
  const told = run.failures.map((failure) => `${testOf(failure)?.name} ${failure.message}`).join('\n');
  const named = homes.filter((_, at) => told.includes(nameOf(at)));
  const rest = homes.filter((home) => !named.includes(home));
  if (homes.length === 1) return new Set(named.length > 0 || run.failures[0]?.kind === 'exit' ? [homes[0]!.file] : []);
  // A command may stop at its first failure, or name none.
  const batches = named.length > 0 ? [rest] : rest.map((home) => [home]);
  const files = named.map(({ file }) => file);
  for (const batch of batches) files.push(...(await thoseRun(batch, { plain })));
  return new Set(files);
}
