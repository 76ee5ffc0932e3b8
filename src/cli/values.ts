/** Parsers for the values of flags. Each takes the value as typed and the flag's name, for its message. */

import { isAbsolute, relative } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { ShardNumber } from '../core/result.ts';

/** Node's timers hold up to 2³¹ − 1 ms, and fire at once when given more. */
const MAX_SECONDS = 2_000_000;

export function parseCount(value: string, flag: string): number {
  const count = Number(value);
  if (/^\d+$/.test(value) && count >= 1 && Number.isSafeInteger(count)) return count;
  throw usageError(`${flag} got "${value}", which is not a whole number of 1 or more.`, `For example: ${flag} 4`);
}

export function parseSeconds(value: string, flag: string): number {
  const seconds = Number(value);
  if (/^\d*\.?\d+$/.test(value) && seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  throw usageError(
    `${flag} got "${value}", which is not a number of seconds above 0 and up to ${MAX_SECONDS}.`,
    `For two minutes: ${flag} 120`,
  );
}

export function parseShard(value: string, flag: string): ShardNumber {
  const [index, count] = /^(\d{1,9})\/(\d{1,9})$/.exec(value)?.slice(1).map(Number) ?? [];
  const got = `${flag} got "${value}"`;
  if (index === undefined || count === undefined) {
    throw usageError(`${got}, which is not two whole numbers, K/N.`, `For the second of three shards: ${flag} 2/3`);
  }
  if (count === 0) throw usageError(`${got}, but there must be at least one shard.`, `For example: ${flag} 1/3`);
  if (index >= 1 && index <= count) return { index, count };
  const range = `Give a shard from 1/${count} to ${count}/${count}.`;
  if (index > count) throw usageError(`${got}, but there is no shard ${index} of ${count}.`, range);
  throw usageError(
    `${got}, but shards count from 1.`,
    `${range} Add 1 to an index that starts at 0, as Kubernetes' does.`,
  );
}

/** An empty value is most often a shell variable that was not set, and a flag is a value that was forgotten. */
export function parseText(value: string, flag: string): string {
  if (value.trim() !== '' && !value.startsWith('--')) return value;
  throw usageError(`${flag} needs a value, and got "${value}".`, `Give it one, or leave ${flag} out.`);
}

/** Relative to the current folder, as the jobs and their reports want it. */
export function parsePath(value: string, flag: string): string {
  return isAbsolute(value) ? relative('.', value) || '.' : parseText(value, flag);
}

export function parseConfidence(value: string, flag: string): number {
  const [, digits, sign] = /^(\d*\.?\d+)(%?)$/.exec(value) ?? [];
  const confidence = Number(sign ? `${digits}e-2` : digits);
  if (confidence <= 1) return confidence;
  throw usageError(`${flag} got "${value}", which is not a number from 0 to 1.`, `For example: ${flag} 0.8`);
}
