/** What the probe says of a call. See _testbite/probe/calls.py. */

import type { Outcome } from '../../core/witness.ts';

/** The path starts with a variable, or with `''` for the result. Each further step has `{}` for what came before. */
export type Fact = [path: string[], outcome: string | [type: string, message: string, isDeliberate: boolean]];

/** An unfit call has none of these. */
export interface Answer {
  /** On the original. `lines` are those that ran, for each file with a survivor. */
  facts?: Fact[];
  lines?: number[][];
  /** Whether the expression needs no brackets before a dot. */
  isAtom?: boolean;
  /** On a mutant: the places of the facts that fail, each with what happens instead. */
  broken?: [number, Outcome][];
  usesSets?: boolean;
}

export function outcomeOf([, outcome]: Fact): Outcome {
  if (typeof outcome === 'string') return { kind: 'returns', text: outcome, isLiteral: true };
  return { kind: 'throws', type: outcome[0], message: outcome[1] };
}
