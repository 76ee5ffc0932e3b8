/** What the engine needs from a programming language. */

import type { Fingerprint } from './fingerprint.ts';
import type { Edit, Mutant } from './mutant.ts';
import type { DeclaredTest, TestSetting } from './placebo.ts';
import type { LineRange, Lines, Source } from './source.ts';

export interface Language {
  owns(file: string): boolean;
  /** The report's `language` for a file that it owns. */
  dialect(file: string): string;
  /** By the path alone. `other` is what is left out by default: declarations, config, generated code. */
  role(file: string): 'source' | 'test' | 'other';
  /** For a language whose files need not be UTF-8. Written as UTF-8, the text means what the file did. */
  decode?(source: Omit<Source, 'text'>, bytes: Uint8Array): Promise<string>;
  /** In source order. Throws a `UserError` when the source does not parse. */
  mutants(source: Source, options: MutantOptions): Promise<Mutant[]>;
  /** Turns the edits of a saved report into mutants: one for each, in the same order. */
  adopt(source: Source, edits: Edit[]): Promise<Mutant[]>;
  /** One for each edit, in the same order, with the id that `adopt` gives it. */
  identify(source: Source, edits: Edit[]): Promise<Identity[]>;
  /** For each fingerprint, the id that its mutant has in this text, whatever the filters. None if its code has changed. */
  follow(source: Source, fingerprints: Fingerprint[]): Promise<(string | undefined)[]>;
  /** Those that a test file declares, each with what makes it seem a placebo. */
  tests(source: Source, setting: TestSetting): Promise<DeclaredTest[]>;
  instrument(source: Source, request: InstrumentRequest): Promise<Instrumented>;
  outline(source: Source): Promise<Outline>;
}

export interface Identity {
  id: string;
  /** The function or class that holds the mutant, as a reader would name it. Empty outside any. */
  within: string;
  /** As `printFingerprint` writes it. */
  fingerprint: string;
}

export interface MutantOptions {
  lines: Lines;
  /** Mutants of these operators are ignored. */
  ignoreOperators: string[];
  /** Calls that count as logging, beside the built-in ones: `track`, `metrics.*`. */
  ignoreCallees: string[];
}

/** A site is a numbered point in instrumented code that reports when it runs. Numbers are unique in a run. */
export type Site = number;

export interface InstrumentRequest {
  mutants: Mutant[];
  /** The lines whose coverage is wanted. */
  lines: Lines;
  firstSite: Site;
}

export interface Instrumented {
  /** Behaves as the source does while no site is switched on, and keeps every line on its number. */
  text: string;
  /** The file's sites run from the request's `firstSite` to just before this one. */
  nextSite: Site;
  /** Runs when the file loads. */
  loadSite: Site;
  /** By mutant id. */
  placements: Map<string, Placement>;
  /** A line is covered when any of its sites ran. Lines with nothing to run are absent. */
  lineSites: Map<number, Site[]>;
}

export interface Placement {
  /** Runs whenever the mutant could make a difference. */
  site: Site;
  /** Whether switching the site on is the same as making the edit. If not, the edit has to be made on disk. */
  switchable: boolean;
  /**
   * Set when the edit changes how other code of the file compiles, even if the site never runs: TypeScript drops an
   * import whose last use is gone, for one. `site` and `switchable` leave that out of account. Two mutants of a file
   * have the same key only when they change the same thing.
   */
  recompiles?: string;
}

export interface Outline {
  /** Named as a reader would: `parse`, `Cart.add`. Outer ones come before those inside them. */
  functions: { name: string; lines: LineRange }[];
  /** Each single test, from the line on which it is declared to its last. */
  tests: LineRange[];
  imports: LineRange[];
}
