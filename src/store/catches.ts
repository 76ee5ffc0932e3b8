/** `.testbite/catches.jsonl`: the log of bugs found. Each line stands alone, version and all, and none is ever rewritten. */

import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { appendTo, writeChanges } from './changes.ts';
import { fieldsOf, printLine, unionChanges } from './line-file.ts';
import { requirement, unit } from './proposals.ts';

export const CATCH_FILE = '.testbite/catches.jsonl';
const HEAD = { testbite: 'catch', formatVersion: 1 };
/** A torn line may run into the next entry. In a JSON string these quotes would be escaped. */
const ENTRY_START = /\r\n?|\n|(?=\{"testbite":"catch")/;

const entry = z.object({
  /** Its subject's key, and its place among the catches on that subject. Lines that share it are one catch. */
  key: z.string(),
  date: z.iso.datetime(),
  id: z.string(),
  unit,
  requirement: requirement.optional(),
  fingerprint: z.string(),
  name: z.string(),
  sentence: z.string(),
  failure: z.string(),
  expected: z.string().optional(),
  actual: z.string().optional(),
  counterexample: z.string().optional(),
  confidence: z.number(),
  mode: z.string(),
  model: z.string(),
  commit: z.string().nullable(),
});
export type Catch = z.infer<typeof entry>;

export interface CatchLog {
  /** Each once, the newest first. */
  catches: Catch[];
  /** How many lines could not be read, and how many are of a later format. */
  damaged: number;
  newer: number;
}

export function readCatches({ root, cwd }: Project): CatchLog {
  const path = join(root, CATCH_FILE);
  try {
    return parseCatches(existsSync(path) ? readFileSync(path, 'utf8') : '');
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw usageError(`Cannot read ${relative(cwd, path)}: ${error.message}`, 'Make it a readable file.');
  }
}

function parseCatches(text: string): CatchLog {
  const log: CatchLog = { catches: [], damaged: 0, newer: 0 };
  const known = new Map<string, Catch>();
  for (const line of text.split(ENTRY_START).filter((one) => one.trim() !== '')) {
    const fields = fieldsOf(line.trim()) ?? {};
    const { data } = entry.safeParse(fields);
    if (Number(fields.formatVersion) > HEAD.formatVersion) log.newer++;
    else if (!data) log.damaged++;
    // Two branches may each have logged it.
    else if (!known.has(data.key) || data.date < known.get(data.key)!.date) known.set(data.key, data);
  }
  return { ...log, catches: [...known.values()].toSorted((a, b) => Date.parse(b.date) - Date.parse(a.date)) };
}

/** `choose` is given the log as it is while no other run can add to it, and returns what is new. */
export async function addCatches(project: Project, choose: (known: Catch[]) => Catch[]): Promise<void> {
  await appendTo(project, CATCH_FILE, (text) => {
    const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    const lines = choose(parseCatches(text).catches).map((one) => printLine({ ...HEAD, ...one }) + lineEnd);
    return (lines.length > 0 && /[^\n]$/.test(text) ? lineEnd : '') + lines.join('');
  });
  await writeChanges(project, () => unionChanges(project, CATCH_FILE));
}
