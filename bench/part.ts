/** A part of the benchmark measures one thing, and holds it against its targets. */

import type { Options } from './options.ts';

export interface Part {
  /** Chooses it on the command line. */
  name: string;
  title: string;
  run(options: Options): Promise<Outcome>;
}

export interface Outcome {
  /** Markdown paragraphs, lists and tables. */
  blocks: string[];
  targets: Target[];
  /** The figures before rounding, for results.json. */
  data: unknown;
}

export interface Target {
  claim: string;
  measured: string;
  result: 'holds' | 'MISSED' | 'not assessed';
}

export function target(claim: string, measured: string, holds: boolean): Target {
  return { claim, measured, result: holds ? 'holds' : 'MISSED' };
}

export function notAssessed(claim: string, reason: string): Target {
  return { claim, measured: reason, result: 'not assessed' };
}
