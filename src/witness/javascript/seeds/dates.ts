/** Offers the dates that the code spells out wherever a seed has a date, since only the whole of one meets a boundary. */

import type { Mutant } from '../../../core/mutant.ts';
import { descendants, type Node } from '../../../languages/javascript/syntax/parser.ts';
import { type Call, code, printTerm, type Term } from '../../terms.ts';
import { notation } from '../notation.ts';
import type { Declarations } from './declarations.ts';

const MOST_DATES = 12;
const DATE = /^new Date\([^()]*\)$/;

/** In the files of the mutants, the nearest to one first. */
export function datesNear(mutants: Pick<Mutant, 'file' | 'span'>[], declarations: Declarations): Term[] {
  const placed = [...new Set(mutants.map(({ file }) => file))].flatMap((file) => {
    const module = declarations.moduleOf(file);
    if (!module?.text.includes('new Date(')) return [];
    const spans = mutants.flatMap((mutant) => (mutant.file === file ? mutant.span : []));
    return descendants(module.program)
      .filter(isSpelledDate)
      .map(({ start, end }) => ({
        text: module.text.slice(start, end),
        distance: Math.min(...spans.map((span) => Math.max(span.start - end, start - span.end, 0))),
      }));
  });
  const texts = new Set(placed.toSorted((a, b) => a.distance - b.distance).map(({ text }) => text));
  return [...texts].slice(0, MOST_DATES).map((text) => code(text));
}

function isSpelledDate(node: Node): boolean {
  if (node.type !== 'NewExpression' || node.callee.type !== 'Identifier' || node.callee.name !== 'Date') return false;
  return node.arguments.length > 0 && node.arguments.every(({ type }) => type === 'Literal');
}

export function withDates(seed: Call, dates: Term[]): Call {
  const offered = (term: Term): Term => {
    if (term.kind === 'choice') return { ...term, chosen: offered(term.chosen) };
    if (term.kind === 'list') return { ...term, items: term.items.map(offered) };
    if (term.kind !== 'code') return term;
    if (DATE.test(printTerm(term, notation))) return { kind: 'choice', chosen: term, among: [term, ...dates] };
    return { ...term, parts: term.parts.map((part) => (typeof part === 'string' ? part : offered(part))) };
  };
  return dates.length > 0 ? { ...seed, setup: seed.setup.map(offered), expression: offered(seed.expression) } : seed;
}
