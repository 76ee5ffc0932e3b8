/** Numbers and places, as a reader wants them. */

import type { TestRef } from '../core/run.ts';
import type { Position } from '../core/source.ts';
import type { ShownWitness } from '../core/witness.ts';
import type { Ratio } from '../jobs/gates.ts';
import { visible } from './plain.ts';

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Rounded down, so that a figure never seems to reach a threshold that it missed. */
export function percent({ part, whole }: Ratio, decimals = 1): string {
  const scale = 10 ** decimals;
  return `${Number((BigInt(part) * BigInt(100 * scale)) / BigInt(whole)) / scale}%`;
}

export function duration(ms: number): string {
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function place(file: string, { line, column }: Position): string {
  return `${visible(file)}:${line}:${column}`;
}

export const STOPPED = {
  interrupted: 'Partial report: the run was interrupted.',
  'max-time': 'Partial report: the run reached --max-time.',
};

export function witnessText({ call, original, mutated }: ShownWitness): string {
  const told = (outcome: string): string => (outcome.startsWith('throws ') ? outcome : `gives ${outcome}`);
  return `${call} ${told(original)}, and with this edit ${told(mutated)}`;
}

/** With neither a file nor a name, it stands for the whole run. */
export function testTitle({ file, name }: TestRef): string {
  return [file, name].filter(Boolean).join(' > ') || 'the test command';
}

/** Never between the halves of an emoji. */
export function cutTo(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most).replace(/\p{Cs}$/u, '')}…`;
}
