/** Turns witnesses into pins: calls whose present outcome a test is to assert, each with its sentence. */

import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import { codeOnOneLine, textOnOneLine } from '../core/one-line.ts';
import type { CallText, Outcome, Witness } from '../core/witness.ts';

const LONGEST_CALL = 60;
const LONGEST_RESULT = 40;
const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': ' }' };

export interface Pin extends CallText {
  outcome: Outcome;
  /** What the mutants that it aims at give. Its assertion has to fail on each. */
  others: Outcome[];
  aims: Mutant[];
}

export interface NamedPin extends Pin {
  name: string;
}

/** Writes tests into one file, in the style of the project. */
export interface Writer {
  /** A name for the test that is none of `taken`, nor in the file already. */
  nameFor(pin: Pin, taken: ReadonlySet<string>): string;
  /** A file with only these tests. */
  alone(pins: NamedPin[]): string;
  /** The file as it is, with these tests added. */
  added(pins: NamedPin[]): string;
  /** A file with one test, which fails. */
  canary: (name: string) => string;
}

/** The opening comment, line by line. */
export const NOTICE = [
  'Written by `testbite harden`. These tests pin present behaviour: what the',
  'code does now, which is not always what it should do. Check each value.',
];

/** Mutants with the same witness share a pin. */
export function pinsOf(witnesses: [Mutant, Witness][]): Pin[] {
  const pins = new Map<string, Pin>();
  for (const [mutant, { original, mutated, ...call }] of witnesses) {
    const pin = once(pins, JSON.stringify([call, original]), () => ({
      ...call,
      outcome: original,
      others: [],
      aims: [],
    }));
    pin.others.push(mutated);
    pin.aims.push(mutant);
  }
  return [...pins.values()];
}

/** It says that 1 is 2, in any language. */
export function failingPin(name: string): NamedPin {
  const outcome = { kind: 'returns', text: '2', isLiteral: true } as const;
  return { name, beside: '', imports: [], setup: [], expression: '1', outcome, others: [], aims: [] };
}

export function sentenceOf({ setup, expression, outcome }: Pin): string {
  const call = `\`${oneLine(expression)}\``;
  const after = setup.length > 0 ? `After \`${oneLine(setup.join('; '))}\`, ` : '';
  if (outcome.kind === 'returns') return `${after}${call} gives \`${oneLine(outcome.text, 200)}\`.`;
  return `${after}${call} throws ${outcome.type}${outcome.message && ` "${shortened(textOnOneLine(outcome.message), 200)}"`}.`;
}

/** The sentence, as short as a test's title should be. */
export function titleOf({ setup, expression, outcome }: Pin): string {
  const call = oneLine(expression.replace(/^await /, ''), LONGEST_CALL);
  const result =
    outcome.kind === 'returns' ? `gives ${oneLine(outcome.text, LONGEST_RESULT)}` : `throws ${outcome.type}`;
  const last = setup.at(-1)?.replace(/^(?:(?:const|let|var) )?[\w$]+ = /, '');
  return `${call} ${result}${last === undefined ? '' : ` after ${oneLine(last, LONGEST_RESULT)}`}`;
}

/** The first of `name`, and of `numbered(2)`, `numbered(3)`…, that is free. */
export function firstFree(
  name: string,
  numbered: (number: number) => string,
  isTaken: (name: string) => boolean,
): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = numbered(number);
  return free;
}

function oneLine(code: string, longest = Infinity): string {
  return shortened(codeOnOneLine(code), longest);
}

/** What is too long is cut after an item, and its brackets are closed. */
function shortened(text: string, longest: number): string {
  const letters = Array.from(text);
  if (letters.length <= longest) return letters.join('');
  const start = letters
    .slice(0, longest)
    .join('')
    .replace(/(?<=, |[([{])[^,([{]*$/, '');
  const closers: string[] = [];
  for (const letter of start) {
    if (letter === closers.at(-1)?.trim()) closers.pop();
    else if (CLOSERS[letter]) closers.push(CLOSERS[letter]);
  }
  return `${start}…${closers.toReversed().join('')}`;
}
