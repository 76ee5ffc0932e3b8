/** What the reader of a language tells of a test file: its parts, and which of them need which. */

import type { Source, Span } from '../../core/source.ts';
import type { AnswerPlacing } from './draft.ts';

export type Subject = AnswerPlacing['subject'];

export interface Change extends Span {
  text: string;
}

/** A statement of the file or of a suite, or a piece of one. Other parts are given by their index. */
export interface Part extends Span {
  /**
   * A `fixed` part stays as long as its parent. The others go when nothing needs them, but a `used` one that nothing
   * ever needed is there for its effect, and stays.
   */
  role: 'fixed' | 'used' | 'spare' | 'test';
  /** An `item` stands among commas. A `prefix` goes with nothing around it. */
  shape: 'statement' | 'item' | 'prefix';
  parent?: number;
  needs: number[];
  /** What stands for its body when all of that goes. */
  filler?: string;
  /** It holds for each test that needs the part. */
  objection?: string;
  test?: Declared;

  /** At the top of a file. A `frame` speaks of the whole file, as a docstring does, and `main` runs its tests. */
  kind?: 'import' | 'frame' | 'main';
  /** Whether it acts on tests that do not ask for it. */
  spreads?: boolean;
  /** At the top of a file, other than tests. */
  declares?: Name[];
  /** For an item of an import: the same for all that may stand in one list. */
  list?: string;
}

export interface Name {
  name: string;
  /** Set for the title of a suite, which cannot clash with a variable. */
  isTitle?: true;
  /** Where two files agree on it, one declaration serves both. Absent for what holds state. */
  meaning?: string;
  /** `a.b` in Python's `import a.b`, whose name means just `a`. */
  loads?: string;
  /** Whether the runner may give the same without an import. */
  isAlsoGlobal?: boolean;
  /** What follows it once it is numbered, as in `_#`, and the changes that do so. None if it cannot change. */
  suffix: string;
  numbering: Change[];
}

export interface Declared {
  name: string;
  /** The titles or names of the suites around it, the outermost first. */
  suites: string[];
  /** Where the call starts that declares it, when that is inside a loop. */
  callAt?: number;
  docstring?: string;
  /** What gives it a number, for which `#` stands. */
  numbering: Change[];
}

export interface Reading {
  /** Parents first, and otherwise as in the text. */
  parts: Part[];
  comments: Span[];
  /** The names that the file uses and no part declares: globals, and fixtures from elsewhere. */
  outside: string[];
  /** What an answer needs before it is tried: seeds for its properties, and no `.only`. */
  mends: Change[];
}

export interface Read extends Reading {
  text: string;
}

export interface Dialect {
  /** Throws a `UserError` when the text does not parse. */
  read(source: Source, subject?: Subject): Promise<Reading>;
  /** The same file with its hooks where they reach only its own tests, if the language has such a place. */
  scoped?(source: Source): string;
  /** How many empty lines part two statements at the top of a file. */
  gap: number;
  numbered(name: string, number: number): string;
  /** A test's name and those of its suites as a sentence. */
  inWords(test: Declared): string;
  /** The names that a fence may give the language. */
  fenceTag: RegExp;
  /** Each matches at the start of a line: one that is plainly code, one that imports, one that declares a test. */
  lines: Record<'code' | 'imports' | 'test', RegExp>;
  /** The starts of a cut-off file that may hold only whole tests, closed so as to parse. The longest comes first. */
  stumpsOf(code: string): string[];
  /** How a test is declared, for an answer that has none. */
  testForm: string;
}

/** Changes that do not overlap. Those at one place keep their order. */
export function changed(text: string, changes: Change[]): string {
  return changes
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((rest, { start, end, text: put }) => rest.slice(0, start) + put + rest.slice(end), text);
}

export function numbered(numbering: Change[], number: number): Change[] {
  return numbering.map((change) => ({ ...change, text: change.text.replace(/#(?=[^#]*$)/, String(number)) }));
}

export function insertion(at: number, text: string): Change {
  return { start: at, end: at, text };
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The indentation of the line that holds an offset. */
export function marginAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset + 1))![0];
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === '';
}

export function withLineEndsOf(sample: string, text: string): string {
  return text.replaceAll(/\r?\n/g, sample.includes('\r\n') ? '\r\n' : '\n');
}

/** What they put in takes the line endings of the text. */
export function changedInStyle(text: string, changes: Change[]): string {
  const styled = changes.map((change) => ({ ...change, text: withLineEndsOf(text, change.text) }));
  return changed(text, styled);
}
