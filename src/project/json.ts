/** Reads the JSON files that users write: package.json and the config. */

import { existsSync } from 'node:fs';
import { usageError } from '../core/errors.ts';
import { LineIndex } from '../core/source.ts';
import { readText } from './source.ts';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What lies under a path of keys, or `undefined`. */
export function valueAt(value: unknown, ...keys: PropertyKey[]): unknown {
  return keys.reduce<unknown>(
    (inner, key) => (typeof inner === 'object' && inner !== null ? Reflect.get(inner, key) : undefined),
    value,
  );
}

/** At any depth, as under every condition of a package's `exports`. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Empty when there is no such file. */
export function readJsonIfAny(path: string): Record<string, unknown> {
  return existsSync(path) ? readJsonObject(path) : {};
}

export function readJsonObject(path: string): Record<string, unknown> {
  let text = '';
  let value: unknown;
  try {
    text = readText(path);
    value = JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) {
      throw usageError(`${path} cannot be read (${String(error)}).`, 'Make it a file that you are allowed to read.');
    }
    throw usageError(
      `${path} is not valid JSON: ${explain(error, text)}.`,
      'Fix its syntax. JSON allows no comments, trailing commas or single quotes.',
    );
  }
  if (!isRecord(value)) throw usageError(`${path} does not hold a JSON object.`, 'Put its settings between { and }.');
  return value;
}

function explain(error: SyntaxError, text: string): string {
  return error.message.replace(/\s+/g, ' ').replace(/(?:in JSON )?at position (\d+).*/, (_, offset: string) => {
    const { line, column } = new LineIndex(text).position(Number(offset));
    return `at line ${line}, column ${column}`;
  });
}
