/** Reads a threshold, from a flag or from the config, as a percentage. */

import { usageError } from './errors.ts';

/** `90`, `90%` and `0.9` are all 90. `name` is the flag or key, for the error. */
export function parsePercent(value: string | number, name: string): number {
  const [, digits, sign] = /^(\d+(?:\.\d*)?|\.\d+)\s*(%?)$/.exec(String(value).trim()) ?? [];
  const amount = Number(digits);
  if (digits === undefined || amount > 100) {
    throw usageError(
      `${name} must be a percentage from 0 to 100, but is ${JSON.stringify(value)}.`,
      'Write it as 90, 90% or 0.9.',
    );
  }
  if (sign || amount > 1) return amount;
  if (amount === 1) throw usageError(`${name} is ${value}, which could mean 1% or 100%.`, 'Write 100% or 1%.');
  // Multiplying would turn 0.57 into 56.99999999999999.
  return Number(`${digits}e2`);
}
