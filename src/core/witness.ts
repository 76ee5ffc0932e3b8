/** A witness: a call on which a mutant and the original code differ. */

/** `import { name as local } from 'from'`, or `from from import name as local`. The name `*` is the module itself. */
export interface Import {
  from: string;
  name: string;
  local: string;
  /** JavaScript: it is loaded with `require`. */
  isRequired?: boolean;
}

/** Source text that needs nothing but its imports and the language's built-ins. */
export interface CallText {
  /** A test file, from the project's root. The imports resolve from its folder. */
  beside: string;
  imports: Import[];
  /** Statements that run first, such as those that build an object. */
  setup: string[];
  /** It may start with `await`. */
  expression: string;
}

export type Outcome =
  /** With `isLiteral`, the text is source for an equal value, and needs no import. */
  | { kind: 'returns'; text: string; isLiteral: boolean }
  /** `type` is the name of the error's class. */
  | { kind: 'throws'; type: string; message: string };

export interface Witness extends CallText {
  /** Always a literal or an error, so that a test can assert it. That assertion fails on `mutated`. */
  original: Outcome;
  mutated: Outcome;
}

/** As a report holds it. */
export interface ShownWitness {
  call: string;
  original: string;
  mutated: string;
}

export function showWitness({ setup, expression, original, mutated }: Witness): ShownWitness {
  return { call: [...setup, expression].join('; '), original: showOutcome(original), mutated: showOutcome(mutated) };
}

function showOutcome(outcome: Outcome): string {
  if (outcome.kind === 'returns') return outcome.text;
  return `throws ${outcome.type}${outcome.message && `: ${outcome.message}`}`;
}
