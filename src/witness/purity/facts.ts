/** What a language tells the proof: which names a piece of code uses, and what loading a module runs. */

import type { Span } from '../../core/source.ts';
import type { CallText } from '../../core/witness.ts';

/**
 * A name of the module's own or a built-in, then the members read from it: `['os', 'path', 'join']`.
 * With `from`, it starts at what that module exports, and an empty path is all of that.
 */
export interface Mention {
  from?: string;
  path: string[];
  /** The code may mean a name of its own by it, so it need not exist. */
  isOptional?: boolean;
}

/** All branches count, since a mutant may turn any of them on. */
export interface Code {
  mentions: Mention[];
  /** The modules that it imports as it runs, besides those that it mentions. */
  imports?: string[];
  /** It has a way to things that it does not name, as `eval` is. */
  escapes: boolean;
}

/** One of the things that a name may stand for. `bases` marks a class that runs nothing when another extends it. */
export type Binding = { alias: Mention } | { code: Code; bases?: Mention[] };

/** Something done on loading that runs no code if `via` is of a known kind, and that otherwise runs `code`. */
export interface Gate {
  use: 'read' | 'call' | 'extend';
  via: Mention;
  code: Code;
}

export interface Facts {
  bindings: [name: string, Binding][];
  /** In a language that keeps them apart from the bindings. `*` is what takes the place of them all. */
  exports?: [name: string, Binding][];
  /** The modules whose names it passes on. */
  stars: string[];
  /** What loading it imports and runs. Storing a function runs nothing. */
  imports: string[];
  runs: Code[];
  gates: Gate[];
}

export interface Resolved {
  /** The project's files that it may stand for, and all that importing it loads. Absolute paths. */
  files: string[];
  loads: string[];
  /** It is a folder of the project's, whose members may be modules. */
  holdsModules?: boolean;
  /** Its name, if it may be a standard module or an installed package. */
  external?: string;
  isStandard?: boolean;
}

/** Stands for the module in which it is written. */
export const SELF = '';

export interface Reader {
  /** The module that holds the built-ins. */
  builtins: string;
  /** `undefined` for a file that does not parse. `mutated` are the spans of its mutants. */
  read(file: string, mutated: Span[]): Promise<Facts | undefined>;
  /** The code of each call, less its imports. */
  readCalls(calls: CallText[]): Promise<Code[]>;
  /** `undefined` when it may lead to a file that cannot be found. */
  resolve(importer: string, specifier: string): Resolved | undefined;
  /** The specifier of the module that a name in a package may stand for. */
  submodule?(specifier: string, name: string): string;
  /** Whether a built-in has this name, for a language whose mentions may be optional. */
  isBuiltin?(name: string): boolean;
  /** Dotted names. Neither they nor their members can have an effect outside the process. */
  harmless: ReadonlySet<string>;
  /** Calling these stores the arguments or opens something, and does no more. What they return is not harmless. */
  passive: ReadonlySet<string>;
}

export const ESCAPING: Code = { mentions: [], escapes: true };
