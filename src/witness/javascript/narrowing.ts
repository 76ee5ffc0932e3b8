/** Extends a call to the smallest part of its result that tells a mutant apart, and that a test can assert. */

import type { Outcome } from '../../core/witness.ts';
import { quoted } from '../../runtime/probe/literals.cts';
import { type Seen, SPREAD, type View } from '../../runtime/probe/protocol.cts';

/** In characters. A result is shown whole up to the first, and no assertion is longer than the second. */
const [SHORT, LONGEST] = [60, 700];

const TYPEOF = 'typeof';
const KEYS = 'Object.keys';
const ABSENT: View = { kind: 'undefined', text: 'undefined', isLiteral: true };

export interface Narrowed {
  isAwaited: boolean;
  steps: string[];
  original: Outcome;
  mutated: Outcome;
}

type Found = Omit<Narrowed, 'isAwaited'>;

export function outcomeOf(seen: Seen): Outcome {
  return 'view' in seen ? returned(seen.view) : { kind: 'throws', type: seen.type, message: seen.message };
}

export function narrow(original: Seen, mutated: Seen): Narrowed | undefined {
  const found = (): Found | undefined => {
    if ('view' in original) {
      return 'view' in mutated ? difference(original.view, mutated.view) : anyPart(original.view, outcomeOf(mutated));
    }
    const isSame = !('view' in mutated) && mutated.message === original.message && mutated.type === original.type;
    if (isSame || original.message.length > LONGEST) return undefined;
    return { steps: [], original: outcomeOf(original), mutated: outcomeOf(mutated) };
  };
  const best = found();
  return best && { ...best, isAwaited: original.isAwaited };
}

/** About how many characters it adds for a reader, beside the call. */
export function costOf({ steps, original, mutated }: Found): number {
  const size = (outcome: Outcome): number => (outcome.kind === 'returns' ? outcome.text : outcome.message).length;
  const isSlight = steps.includes(TYPEOF) || [original, mutated].some((one) => 'text' in one && one.text === '-0');
  const isBlank = steps.length > 0 && 'text' in original && original.text === 'undefined';
  return steps.join('').length + (isBlank ? 12 : 0) + (size(original) + size(mutated)) / 8 + (isSlight ? 40 : 0);
}

export function extended(expression: string, { isAwaited, steps }: Pick<Narrowed, 'isAwaited' | 'steps'>): string {
  return steps.reduce(
    (text, step) => {
      if (step === SPREAD) return `[...${text}]`;
      if (step === KEYS) return `${KEYS}(${text})`;
      if (step === TYPEOF) return `${TYPEOF} ${text}`;
      return `${/^(?:await|typeof) |^new [^(]*$/.test(text) ? `(${text})` : text}${step}`;
    },
    isAwaited ? `await ${expression}` : expression,
  );
}

function difference(original: View, mutated: View): Found | undefined {
  if (!differ(original, mutated)) return undefined;
  const whole = { steps: [], original: returned(original), mutated: returned(mutated) };
  if (original.isLiteral && original.text.length <= SHORT) return whole;
  const options: Found[] = original.isLiteral && original.text.length <= LONGEST ? [whole] : [];
  if (original.parts && mutated.parts) {
    for (const [step, own, other] of pairsOf(original, mutated)) {
      const inner = difference(own, other);
      if (inner) options.push({ ...inner, steps: [step, ...inner.steps] });
    }
    const [own, other] = [original, mutated].map(keysOf);
    if (own && other && own.length !== other.length)
      options.push(asLiterals(KEYS, `[${own.join(', ')}]`, `[${other.join(', ')}]`));
  } else if (typeOf(original) !== typeOf(mutated)) {
    options.push(asLiterals(TYPEOF, quoted(typeOf(original)), quoted(typeOf(mutated))));
  }
  return cheapest(options);
}

/** The mutant throws, so any part will do. */
function anyPart(view: View, mutated: Outcome): Found | undefined {
  const options: Found[] = [];
  if (view.isLiteral && view.text.length <= LONGEST) options.push({ steps: [], original: returned(view), mutated });
  if (view.isLiteral && view.text.length <= SHORT) return options[0];
  for (const [step, part] of Object.entries(view.parts ?? {})) {
    const inner = part.kind === 'undefined' ? undefined : anyPart(part, mutated);
    if (inner) options.push({ ...inner, steps: [step, ...inner.steps] });
  }
  if (view.kind !== 'unseen') options.push({ ...asLiterals(TYPEOF, quoted(typeOf(view)), ''), mutated });
  return cheapest(options);
}

/** As strict equality sees it, to which the order of keys means nothing. */
function differ(a: View, b: View): boolean {
  if (a.kind === 'unseen' || b.kind === 'unseen') return false;
  if (!a.parts || !b.parts) return a.text !== b.text;
  const [own, other] = [a.parts, b.parts];
  const steps = Object.keys(own);
  if (a.kind !== b.kind || steps.length !== Object.keys(other).length) return true;
  return steps.some((step) => !other[step] || differ(own[step]!, other[step]));
}

/** A field that one side lacks reads as `undefined`, but a method that it lacks cannot be called. */
function pairsOf(a: View, b: View): [string, View, View][] {
  return Object.keys({ ...a.parts, ...b.parts }).flatMap((step): [string, View, View][] => {
    const [own, other] = [a.parts![step], b.parts![step]];
    const isField = a.kind === b.kind && !(SPREAD in a.parts! || SPREAD in b.parts!) && !step.endsWith(')');
    return (own && other) || isField ? [[step, own ?? ABSENT, other ?? ABSENT]] : [];
  });
}

function keysOf({ kind, parts }: View): string[] | undefined {
  if (kind !== 'plain') return undefined;
  return Object.keys(parts!).map((step) => (step.startsWith('.') ? quoted(step.slice(1)) : step.slice(1, -1)));
}

function typeOf({ kind }: View): string {
  return ['array', 'plain', 'null'].includes(kind) ? 'object' : kind;
}

function asLiterals(step: string, original: string, mutated: string): Found {
  const literal = (text: string): Outcome => ({ kind: 'returns', text, isLiteral: true });
  return { steps: [step], original: literal(original), mutated: literal(mutated) };
}

function returned({ text, isLiteral }: View): Outcome {
  const isCut = text.length > (isLiteral ? LONGEST : 2 * SHORT);
  return { kind: 'returns', text: isCut ? `${text.slice(0, 2 * SHORT)}…` : text, isLiteral: isLiteral && !isCut };
}

function cheapest(options: Found[]): Found | undefined {
  return options.toSorted((a, b) => costOf(a) - costOf(b))[0];
}
