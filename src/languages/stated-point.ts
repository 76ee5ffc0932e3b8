/** Tells apart the tests that say, by their name or in a comment, that they need no assertion. */

import { type Flaw, FLAWS, type Suspicion } from '../core/placebo.ts';

const MISHAP =
  'throw|rais|crash|exception|error|err\\b|blow|explod|panic|reject|hang|segfault|choke|overflow|infinite|deadlock|complain|warn';
const NOTHING_THROWS = [
  new RegExp(`(?:\\bnot|\\bnever|n'?t|\\bwithout|\\bno|\\bnothing) (?:(?!assert|check|expect)\\w+ ){0,3}(?:${MISHAP})`),
  /\b(?:(?:does|do|should|must|will) ?n[o']?t|without) (?:fail|break|die|leak|loop|block)/,
  /\b(?:would|used to|previously|otherwise) (?:\w+ )?(?:throw|rais|crash|fail|hang)/,
  /\b(?:can|may) be (?:loaded|imported|instantiated|constructed|initiali[sz]ed)\b/,
  /\b(?:smoke|nothrow|noraise|nocrash|(?:is|are|be) safe|safe to|safely|gracefully|harmless|no ?op)\b/,
];
const IS_REGRESSION = /\bregression\b|\b(?:issues?|bug|gh)[ /]?#?\d/;
const IS_ABOUT_TYPES = /\b(?:types?|typed|typings?|typecheck\w*|infer\w*|assignab\w*|generics?|overloads?)\b/;
const HOLDS_TYPE_TESTS = /(?:\w-types|\bgenerics|\btypings?|\binference)\.\w+\.tsx?$|-d\.tsx?$/;

/** These hold for a test's own title only: a suite is named for its subject, and a comment may be about anything. */
const IS_ACCEPTED = [
  /^(?:(?:test|it|should|also|still) )*(?:accept|allow|permit|tolerate|survive)s?\b/,
  /\b(?:is|are|be) (?:accepted|allowed|permitted|tolerated)\b|\b(?:importable|compiles|terminates)\b/,
  /^(?:test )?imports?$|\bignores? (?:invalid|unknown|missing|bad|no)\b/,
];
const SUCCEEDS = /\b(?:valid|ok|succe\w+)\b/;
/** "Takes the highest port" may speak of what is accepted, or of what is returned. A trial tells which. */
const TAKES = /^(?:(?:test|it|should|also|still) )*takes?\b/;
const IS_ABOUT_WRITES = /\b(?:(?:im)?muta|modif|alone|untouched|unchanged|intact|frozen|read ?only|in place)/;
const IS_ABOUT_SAMENESS =
  /\b(?:determinis|idempoten|stable|consisten|repeatab|reproducib|pure|cach|memo|singleton|intern|identi|reus|seed|eq\b|equality|hash|same (?:inst|obj|ref))/;

/** What a language has found out about a test that seems to check nothing. */
export interface Reading {
  flaws: Flaw[];
  /** Its comments and its docstring. */
  remarks: string;
  /** It calls the project's `validate` or the like. */
  validates: boolean;
  /** It spells out types, for a type checker to judge. */
  isTyped: boolean;
  /** Where it or its file freezes data, so that a write to it would throw. */
  frozen: 'own' | 'shared' | null;
}

export function suspicionFrom(file: string, name: string, reading: Reading): Suspicion | undefined {
  const { flaws, remarks, validates, isTyped, frozen } = reading;
  const flaw = (Object.keys(FLAWS) as Flaw[]).find((one) => flaws.includes(one)) ?? 'none';
  const plain = { flaw, mayRelyOnThrow: false };
  // What swallows or misses a failure does not even show that nothing throws.
  if (flaw === 'swallowed' || flaw === 'unawaited') return plain;
  const title = wordsOf(name.split(' > ').at(-1)!);
  const all = wordsOf(`${name} . ${remarks}`);
  if (NOTHING_THROWS.some((pattern) => pattern.test(all))) return undefined;
  if (flaw === 'itself') return /\b(?:reflexiv|eq\b)/.test(title) ? undefined : plain;
  if (flaw === 'repeated') return IS_ABOUT_SAMENESS.test(title) ? undefined : plain;
  if (isTyped && IS_ABOUT_TYPES.test(all)) return undefined;
  if (frozen && IS_ABOUT_WRITES.test(title)) return undefined;
  if (flaw !== 'none') return plain;
  if (frozen === 'own') return undefined;
  if (HOLDS_TYPE_TESTS.test(file) || IS_REGRESSION.test(all) || IS_ACCEPTED.some((pattern) => pattern.test(title)))
    return undefined;
  if (validates && (SUCCEEDS.test(title) || /\bpass/.test(title))) return undefined;
  return { flaw, mayRelyOnThrow: validates || SUCCEEDS.test(title) || TAKES.test(title) };
}

/** `doesNotThrow` and `does_not_throw` both read as `does not throw`. */
function wordsOf(text: string): string {
  return text
    .replaceAll(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('’', "'")
    .replaceAll(/[\s_-]+/g, ' ')
    .toLowerCase();
}
