/** The one source file of the simulated project, and its mutants. */

import type { Placement } from '../../../src/core/language.ts';
import type { Mutant } from '../../../src/core/mutant.ts';
import type { Targets } from '../../../src/engine/target.ts';
import { javascript } from '../../../src/languages/javascript/index.ts';

export const CART = `export const add = (a, b) => a + b;
export const isFree = (n) => n > 9;
export const tax = (n) => n * 2;
`;
export const PROBED = `/* probes */ ${CART}`;

const EDITS = {
  minus: ['add', 'a + b', 'a - b'],
  times: ['add', 'a + b', 'a * b'],
  atLeast: ['isFree', 'n > 9', 'n >= 9'],
  half: ['tax', 'n * 2', 'n / 2'],
} as const;

export type Id = keyof typeof EDITS;
export type Callee = (typeof EDITS)[Id][0];

/** A mutant's place here is its site. */
export const IDS = Object.keys(EDITS) as Id[];

export const MUTANTS = Object.fromEntries(
  IDS.map((id): [Id, Mutant] => {
    const [, original, replacement] = EDITS[id];
    const start = CART.indexOf(original);
    return [id, { id, file: 'cart.js', operator: 'Any', span: { start, end: start + original.length }, replacement }];
  }),
) as Record<Id, Mutant>;

export function calleeOf(id: Id): Callee {
  return EDITS[id][0];
}

/** The mutant whose edit is in the code of this text, and not just in a comment below it. */
export function editIn(text: string): Id | undefined {
  const [code = ''] = text.split('\n//');
  return IDS.find((id) => code.includes(MUTANTS[id].replacement));
}

export function targetsWith(placed: Partial<Record<Id, Partial<Placement>>> = {}): Targets {
  const placements = new Map(IDS.map((id, site) => [id, { site, switchable: true, ...placed[id] }]));
  const instrumented = { text: PROBED, loadSite: 8, nextSite: 9, placements, lineSites: new Map() };
  const source = { file: 'cart.js', text: CART };
  const mutants = Object.values(MUTANTS);
  return new Map([[source.file, { source, language: javascript, mutants, lines: 'all', instrumented }]]);
}
