/** Makes a call that tells a mutant apart into one that a person would write. */

import { areApart, type Call, type Change, changed, everywhere, type Term, termsOf } from './terms.ts';

/** Beside its length, what makes a call harder to read. */
export function oddnessOf(call: Call): number {
  let oddness = 0;
  for (const { term } of termsOf(call)) {
    if (term.kind === 'choice' && term.isRemote) oddness += 12;
    if (term.kind === 'string') oddness += 3 * (term.value.match(/[^ -~]/g)?.length ?? 0);
    // `0` and `''` are seldom the point, and hide which way the edit goes.
    if (term.kind === 'string' && term.value === '') oddness += 1.5;
    if (term.kind === 'number') oddness += oddnessOfNumber(term.value);
  }
  return oddness;
}

function oddnessOfNumber(value: number): number {
  if (value === 0) return 0.5;
  const digits = Math.abs(value)
    .toExponential()
    .replace(/\.|e.*/g, '').length;
  return (value < 0 ? 3 : 0) + 0.6 * (digits - 1) + Math.log10(Math.abs(value) + 1) / 10;
}

/** Each makes one term simpler. */
export function simplifications(call: Call): Change[] {
  return termsOf(call).flatMap(({ path, term }) => simpler(term).map((to) => ({ path, to })));
}

/** Each makes a literal simpler in all its places. */
export function sweeps(call: Call): Call[] {
  const terms = termsOf(call);
  const letters: Term[] = ['a', 'b', 'c'].map((value) => ({ kind: 'string', value }));
  return terms.flatMap(({ term }) => {
    const options = term.kind === 'string' ? letters : term.kind === 'number' ? simpler(term).slice(0, 2) : [];
    const changes = options.map((to) => everywhere(terms, term, to)).filter(({ length }) => length > 1);
    return changes.map((all) => changed(call, ...all));
  });
}

/** Changes that each kept the difference alone will mostly do so together. Give the best first. */
export function combinations(call: Call, kept: Change[]): Call[] {
  const apart: Change[] = [];
  for (const change of kept) if (apart.every(({ path }) => areApart(path, change.path))) apart.push(change);
  const sizes = new Set([apart.length, apart.length - 1, apart.length >> 1, 2]);
  return [...sizes].filter((size) => size > 1).map((size) => changed(call, ...apart.slice(0, size)));
}

function simpler(term: Term): Term[] {
  switch (term.kind) {
    case 'number': {
      const { value } = term;
      const rounded = [1, 2, 3].map((digits) => Number(value.toPrecision(digits)));
      const values = new Set([1, 2, 0, 10, -1, Math.abs(value), ...rounded, Math.trunc(value), Math.trunc(value / 2)]);
      return [...values].map((other) => ({ ...term, value: other + 0 }));
    }
    case 'string': {
      const words = term.value.split(/(?<=\W)/);
      const parts = [...shorter(words), ...shorter(Array.from(term.value))].map((pieces) => pieces.join(''));
      return [...new Set(['a', '', ...parts])].map((value) => ({ ...term, value }));
    }
    case 'choice':
      return [...term.among, ...(term.isRemote ? (term.remote ?? []).slice(0, 6) : [])].map((chosen) => ({
        ...term,
        chosen,
        isRemote: term.isRemote && !isEmpty(chosen),
      }));
    case 'list':
      return shorter(term.items).map((items) => ({ ...term, items }));
    case 'boolean':
    case 'code':
      return [];
  }
}

function isEmpty(term: Term): boolean {
  return term.kind === 'code' && term.parts.length === 0;
}

function shorter<T>(items: T[]): T[][] {
  if (items.length === 0) return [];
  const half = items.length >> 1;
  const step = Math.ceil(items.length / 8);
  const cuts = Array.from({ length: Math.ceil(items.length / step) }, (_, at) => items.toSpliced(at * step, step));
  return [[], items.slice(0, 1), items.slice(-1), items.slice(0, half), items.slice(half), ...cuts];
}
