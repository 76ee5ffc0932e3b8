/** The sections of the text report that show surviving mutants. */

import { type Mutant, shownText } from '../core/mutant.ts';
import type { Position } from '../core/source.ts';
import type { ShownWitness } from '../core/witness.ts';
import { editDiff } from './diff.ts';
import { onePerLine, type Located } from './located.ts';
import { visible } from './plain.ts';
import { capped, hiddenNote, indent, paint, section, spaced, type TextOptions } from './style.ts';
import { place } from './words.ts';

const MAX_VIA_TESTS = 5;
/** A longer sentence is broken into lines. */
const WITNESS_WIDTH = 110;

/**
 * The most telling first: a small edit points at the one case that no test has, while an emptied block says
 * only that something is missing. Operators that are not named stand at `*`.
 */
const TELLING = [
  'EqualityOperator',
  'ArithmeticOperator',
  'AssignmentOperator',
  'UpdateOperator',
  'LogicalOperator',
  'UnaryOperator',
  'BooleanLiteral',
  'ConditionalExpression',
  'NumberLiteral',
  'MethodExpression',
  '*',
  'ArrayDeclaration',
  'ObjectLiteral',
  'StringLiteral',
  'ReturnValue',
  'ArrowFunction',
  'BlockStatement',
];

export function survivorsSection(mutants: Located[], options: TextOptions): string[] {
  const survivors = mutants.filter(({ verdict, viaTests }) => verdict.status === 'Survived' && !viaTests);
  const shown = mostTelling(survivors, options);
  const hidden = hiddenNote(survivors.length - shown.length, options, ' on the same lines');
  return section('Survived: the tests still pass with each of these edits', list(shown, hidden, options), options);
}

export function viaTestsSection(mutants: Located[], options: TextOptions): string[] {
  const survivors = mutants.filter(({ verdict, viaTests }) => verdict.status === 'Survived' && viaTests);
  const shown = capped(mostTelling(survivors, options), MAX_VIA_TESTS, options);
  const hidden = hiddenNote(survivors.length - shown.length, options);
  const title = 'Survived in code that the changed tests run (outside the score)';
  return section(title, list(shown, hidden, options), options);
}

/** The id is what `testbite waive` takes. */
export function mutantLine(file: string, position: Position, { operator, id }: Mutant, options: TextOptions): string {
  return `${paint('cyan', place(file, position), options)}  ${paint('dim', visible(`${operator}  ${id}`), options)}`;
}

/** Those with a witness lead, since they are known to matter. */
export function mostTelling(survivors: Located[], { verbose }: TextOptions): Located[] {
  const rank = ({ mutant, witness }: Located): number =>
    TELLING.indexOf(TELLING.includes(mutant.operator) ? mutant.operator : '*') + (witness ? 0 : TELLING.length);
  const shown = verbose ? survivors : onePerLine(survivors, rank);
  return shown.toSorted((a, b) => Number(!a.witness) - Number(!b.witness));
}

function witnessLines({ call, original, mutated }: ShownWitness, options: TextOptions): string[] {
  const told = (outcome: string): string => visible(outcome.startsWith('throws ') ? outcome : `gives ${outcome}`);
  const [shown, now, edited] = [visible(call), told(original), told(mutated)];
  const after = now.startsWith('gives ') ? edited.replace(/^gives /, '') : edited;
  const sentence = `${now}, and with this edit ${after}`;
  if (shown.length + sentence.length < WITNESS_WIDTH) return [`${paint('yellow', shown, options)} ${sentence}`];
  return [paint('yellow', shown, options), ...indent([now, `and with this edit ${after}`])];
}

function list(survivors: Located[], footer: string[], options: TextOptions): string[] {
  const entries = survivors.map(({ file: { source }, position, mutant, witness }) => [
    mutantLine(source.file, position, mutant, options),
    ...indent(editDiff(source.text, mutant.span, shownText(mutant), options)),
    ...indent(witness ? witnessLines(witness, options) : []),
  ]);
  return spaced([...entries, footer]);
}
