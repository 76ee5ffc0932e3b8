/** The wording of the requests of `harden`. The same project gives the same text, on any machine and at any time. */

import type { Mutant } from '../core/mutant.ts';
import { LineIndex } from '../core/source.ts';
import { showWitness, type Witness } from '../core/witness.ts';
import { specifierTo } from '../languages/javascript/resolve.ts';
import { fenced, list, paragraphs, placeOf, propertyTool, repairOpening, RULES } from '../models/wording.ts';
import type { Faults } from '../trial/ledger.ts';
import type { Ruling } from '../trial/proposal.ts';
import type { Dossier, Quoted } from './dossier.ts';
import { TOP_LEVEL, type Unit } from './units.ts';

export type ModelMode = 'example' | 'property';

/** More would bury the code. The rest are shown in the next round, unless a test kills them first. */
const MOST_MUTANTS = 40;
const LONGEST_EDIT = 6;

export interface Brief {
  mode: ModelMode;
  unit: Unit;
  dossier: Dossier;
  runner: string | undefined;
  /** From the project's root. */
  testFile: string;
  /** The project's own generators, for properties. */
  generators: Quoted[];
}

export interface Gap {
  mutant: Mutant;
  isCovered: boolean;
  witness?: Witness;
}

export function testPrompt(brief: Brief, gaps: Gap[], earlier: Ruling[], mostTests: number): string {
  const { mode, unit } = brief;
  const name = unit.name === TOP_LEVEL ? 'the top-level code' : `\`${unit.name}\``;
  const kind = mode === 'property' ? 'property tests' : 'tests';
  return paragraphs([
    `Write ${kind} for ${name} in ${unit.file}.`,
    "The project's tests miss the mutants listed below. A mutant is a small edit that breaks the code on purpose. " +
      'Each test that you write is run alone, and is kept only if it passes on the code as it is and fails with one of these edits.',
    ...materials(brief),
    '## Mutants to kill',
    ...gaps.slice(0, MOST_MUTANTS).map((gap) => gapEntry(gap, brief.dossier.page.text)),
    ...history(earlier),
    '## Rules',
    list([
      `Write at most ${mostTests} ${mostTests === 1 ? 'test' : 'tests'}. One test may kill several mutants.`,
      ...(mode === 'property' ? propertyRules(brief) : EXAMPLE_RULES),
      'Expect what the code is meant to do, going by its names, comments and callers. If it does something else, keep the right expectation: a failing test is reported as a possible bug.',
      "With the edit, a test must fail in an assertion or by an error that the code throws. An error in the test's own line does not count, so assert that a value is there before you use it.",
      'Some mutants change nothing that a caller could see. Write no test for those. If that is all of them, say so in one sentence, with no code.',
      ...commonRules(brief),
    ]),
  ]);
}

export function repairPrompt(brief: Brief, { code, rulings: faults }: Faults): string {
  return paragraphs([
    ...repairOpening(
      brief.unit.file,
      code,
      faults.map(({ proposal, reason }) => ({ name: proposal.name, reason })),
    ),
    ...materials(brief),
    '## Rules',
    list([RULES.repair, ...commonRules(brief)]),
  ]);
}

const EXAMPLE_RULES = [
  'For each mutant, find an input on which the edit changes a result, an error or an effect. Work the expected value out step by step, and assert it exactly.',
  'Give each test one behaviour to check. A wrong expectation costs the whole test.',
];

function propertyRules({ testFile, generators }: Brief): string[] {
  return [
    'State what holds for every input: an invariant, idempotence, an ordering, a round trip, or how the result changes when the input does. Do not copy the code into the test.',
    propertyTool(testFile),
    'Generate only valid inputs, and see to it that the values at each limit come up.',
    ...(generators.length > 0 ? ["Import the project's own generators wherever they fit."] : []),
  ];
}

function commonRules({ testFile, unit, runner }: Brief): string[] {
  const isPython = testFile.endsWith('.py');
  const path = specifierTo(unit.file, testFile);
  return [
    `${placeOf(testFile, runner)}${isPython ? '' : ` From there the code is at ${path}.`} Import and write as the project's tests do, and use no package that is not shown.`,
    `${isPython ? 'Give each test a docstring' : 'Put a comment above each test,'} of one plain sentence on what it asserts. Name it for the behaviour. Mention no mutant or line number.`,
    'Reach the code as its callers can. Do not mock the code under test, and do not read its source.',
    ...RULES.always,
  ];
}

function materials({ dossier: { code, sample }, generators }: Brief): string[] {
  const quote = ({ file, text }: Quoted): string => `${file}:\n${fenced(text)}`;
  return [
    '## The code, and its direct callers',
    ...code.map(quote),
    ...(sample ? ["## Some of the project's tests", quote(sample)] : []),
    ...(generators.length > 0 ? ["## The project's generators", ...generators.map(quote)] : []),
  ];
}

/** As whole lines, since the same expression may stand twice in one. */
function gapEntry({ mutant: { span, replacement }, isCovered, witness }: Gap, text: string): string {
  const start = text.lastIndexOf('\n', span.start - 1) + 1;
  const rest = /.*/.exec(text.slice(span.end))![0];
  const head = text.slice(start, span.start).slice(-200);
  const side = (mark: string, middle: string): string[] => {
    const lines = (head + middle + rest.slice(0, 200)).trim().split(/\r?\n/);
    const kept = lines.length > LONGEST_EDIT ? [...lines.slice(0, LONGEST_EDIT - 2), '…', lines.at(-1)!] : lines;
    return kept.map((line) => `${mark} ${line.slice(0, 600)}`);
  };
  const { line } = new LineIndex(text).position(span.start);
  const shown = witness && showWitness(witness);
  return [
    `Line ${line}${isCovered ? '' : ', which no test runs'}:`,
    fenced([...side('-', text.slice(span.start, span.end)), ...side('+', replacement)].join('\n'), 'diff'),
    ...(shown
      ? [
          'This call shows the difference:',
          fenced(`${shown.call}\nnow: ${shown.original}\nwith the edit: ${shown.mutated}`),
        ]
      : []),
  ].join('\n');
}

function history(earlier: Ruling[]): string[] {
  const group = (heading: string, ...outcomes: Ruling['outcome'][]): string[] => {
    const entries = earlier
      .filter(({ outcome }) => outcomes.includes(outcome))
      .map(({ proposal, outcome, reason }) => `${proposal.sentence}${outcome === 'broken' ? ` (${reason})` : ''}`);
    return entries.length > 0 ? [`${heading}\n${fenced(list(entries))}`] : [];
  };
  const groups = [
    ...group('These pass, and kill none of the mutants above. Try other inputs:', 'delivered', 'trivial', 'redundant'),
    ...group(
      'These fail on the code as it is, and a person will look into them. Do not write them again, nor expect another result for their inputs:',
      'finding',
    ),
    ...group('These could not be used:', 'broken', 'flaky'),
  ];
  return groups.length > 0 ? ['## Tests that were tried already', ...groups] : [];
}
