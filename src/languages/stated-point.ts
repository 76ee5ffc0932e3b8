/** Tells apart the tests that say, by their name or in a comment, that they need no assertion. */

import { type Flaw, FLAWS, type Suspicion } from '../core/placebo.ts';

const MISHAP = String.raw`(?:throw|thrown|rais|crash|exception|error|err\b|blow|explod|panic|reject|hang|segfault|choke|barf|bomb|overflow|deadlock|complain|warn)`;
const NOTHING_THROWS = [
  new RegExp(String.raw`(?:\bnot|\bnever|n'?t|\bwithout|\bno|\bnothing) (?:(?!assert|check|expect)\w+ ){0,3}${MISHAP}`),
  /\b(?:(?:does|do|should|must|will) ?n[o']?t|without) (?:fail|break|die|leak|loop|block)/,
  /\b(?:would|used to|previously|otherwise) (?:\w+ )?(?:throw|rais|crash|fail|hang)/,
  /\b(?:smoke|nothrow|noraise|nocrash|(?:is|are|be) safe|safe to|safely|gracefully|harmless|no ?op)\b/,
];
/** In a name only: a comment may use these words of anything. */
const IS_ACCEPTED =
  /\b(?:accept|allow|permit|tolerat|surviv|ignor|importable|imports?\b|compiles|terminates|benchmark)/;
const IS_ABOUT_TYPES = /\b(?:types?|typed|typings?|typecheck\w*|infer\w*|assignab\w*|generics?|overloads?)\b/;
const SUCCEEDS = /\b(?:valid|ok|pass(?:es|ing)|succe\w+|can|supports?|handles?|lets?)\b/;
const IS_ABOUT_SAMENESS =
  /\b(?:determinis|idempoten|reflexiv|stable|consisten|repeatab|reproducib|pure|cach|memo|singleton|intern|identi|reus|twice|seed|eq\b|equality|hash|same (?:inst|obj|ref|res|out|val))/;

/** What a language has found out about a test that seems to check nothing. */
export interface Reading {
  flaws: Flaw[];
  name: string;
  /** Its comments and its docstring. */
  remarks: string;
  /** It calls the project's `validate` or the like. */
  validates: boolean;
  /** It spells out types, for a type checker to judge. */
  isTyped: boolean;
}

export function suspicionFrom({ flaws, name, remarks, validates, isTyped }: Reading): Suspicion | undefined {
  const flaw = (Object.keys(FLAWS) as Flaw[]).find((one) => flaws.includes(one)) ?? 'none';
  const title = wordsOf(name);
  const all = `${title} . ${wordsOf(remarks)}`;
  // What swallows or misses a failure does not even show that nothing throws.
  if (flaw === 'swallowed' || flaw === 'unawaited') return { flaw, mayRelyOnThrow: false };
  if (NOTHING_THROWS.some((pattern) => pattern.test(all))) return undefined;
  if (flaw === 'itself') return IS_ABOUT_SAMENESS.test(all) ? undefined : { flaw, mayRelyOnThrow: false };
  if (flaw !== 'none' && flaw !== 'constant') return { flaw, mayRelyOnThrow: false };
  const succeeds = SUCCEEDS.test(title);
  if (flaw === 'none' && (IS_ACCEPTED.test(title) || (validates && succeeds))) return undefined;
  if (isTyped && IS_ABOUT_TYPES.test(all)) return undefined;
  return { flaw, mayRelyOnThrow: validates || (flaw === 'none' && succeeds) };
}

/** `doesNotThrow` and `does_not_throw` both read as `does not throw`. */
function wordsOf(text: string): string {
  return text
    .replaceAll(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('’', "'")
    .replaceAll(/[\s_-]+/g, ' ')
    .toLowerCase();
}
