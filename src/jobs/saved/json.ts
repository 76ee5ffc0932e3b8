/** Reads the JSON of a saved report, and says what is wrong with a file that will not do. */

import { readFile } from 'node:fs/promises';
import type { ZodType } from 'zod';
import { usageError } from '../../core/errors.ts';
import { REPORT_FORMAT_VERSION } from '../../core/version.ts';

export const WRITE_ONE = "Write one with `testbite check --output report.json`, or with StrykerJS's json reporter.";

/** `remedy` says how to get a report that would do. */
export async function readReportJson(path: string, remedy = WRITE_ONE): Promise<unknown> {
  const json = await readJson(path, remedy);
  refuseNewerFormat(path, json);
  return json;
}

async function readJson(path: string, remedy: string): Promise<unknown> {
  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ENOENT' ? `There is no report at ${path}.` : `Cannot read ${path}: ${error.message}`;
    throw usageError(cause, `Name the JSON file of a report. ${remedy}`);
  });
  try {
    return JSON.parse(text.replace(/^\uFEFF/, '')) as unknown;
  } catch (error) {
    throw usageError(`The report ${path} is not valid JSON: ${(error as Error).message}`, remedy);
  }
}

/** Comes before the check of the shape, which a newer format may have changed. */
function refuseNewerFormat(path: string, json: unknown): void {
  const version = (json as { testbite?: { formatVersion?: unknown } } | null)?.testbite?.formatVersion;
  if (typeof version !== 'number' || version <= REPORT_FORMAT_VERSION) return;
  throw usageError(
    `The report ${path} has format version ${version}, and this testbite reads up to ${REPORT_FORMAT_VERSION}.`,
    'Upgrade testbite, or write the report again with this version.',
  );
}

export function conform<T>(path: string, shape: ZodType<T>, value: unknown, keys: string[], remedy = WRITE_ONE): T {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  const where = [...keys, ...issue.path].join(' > ') || 'the top';
  throw usageError(`${path} is not a mutation report. At ${where}: ${issue.message}.`, remedy);
}
