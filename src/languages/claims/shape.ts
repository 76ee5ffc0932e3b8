/** What a module defines and exports, in terms that fit every language. The linker joins modules up. */

import type { LineRange, Source, Span } from '../../core/source.ts';

/** The edit that makes a function do nothing, and how to see that the function runs. */
export interface Emptying {
  span: Span;
  /** As it goes on disk. */
  replacement: string;
  /** An edit whose site is the function's entry, where its own is not. With `isSame`, its switch does for this one. */
  standIn?: { span: Span; replacement: string; isSame: boolean };
  /** The line of its first statement, whose site serves where the edit would get only that of the file. */
  entryLine?: number;
}

export interface Body {
  /** Its offset, which tells it from every other of its file. */
  at: number;
  /** That of its name. */
  line: number;
  lines: LineRange;
  /** For what shares its name with a getter. */
  role?: 'setter' | 'deleter';
  /** Absent when it does nothing as it is. */
  emptying?: Emptying;
}

/** A function, a class, an object or a module's exports, or what one statement adds to one of those. */
export interface Thing {
  kind: 'function' | 'class' | 'object';
  name?: string;
  body?: Body;
  /** Its own members, and those of its instances. */
  slots?: Slot[];
  instanceSlots?: Slot[];
  bases?: Value[];
  /** Values whose members it has too, unless it has its own of that name. */
  spreads?: Pick<Slot, 'value' | 'lines'>[];
}

export type Value =
  | Thing
  /** A name at the top of the same module. */
  | { kind: 'local'; name: string }
  | { kind: 'module'; specifier: string }
  | { kind: 'member'; of: Value; name: string }
  /** What `new` makes of a class, and what a call makes of the function that it is given. */
  | { kind: 'instance' | 'wrapped'; of: Value }
  /** All of the values, or the first that stands for anything. */
  | { kind: 'each' | 'first'; of: Value[] };

/** A name may have several slots, as with a getter and a setter, or one definition in each branch of an `if`. */
export interface Slot {
  name: string;
  /** Absent for what holds no code. It still hides an inherited member. */
  value?: Value;
  /** Set where these lines only hand a value on, as a re-export does. */
  lines?: LineRange;
  isPrivate?: boolean;
  /** Imported for the module's own use: only another module's `import *` makes it public. */
  isBorrowed?: boolean;
}

export interface Shape {
  locals: Slot[];
  exports: Thing;
  /** CommonJS: `module.exports`, which may be any value. */
  whole?: Value;
  /** Set when every local can be imported, and then so can the exports of these modules. */
  wildcards?: Value[];
}

/** The names that a test file uses. */
export interface Mentions {
  identifiers: string[];
  members: string[];
  /** The modules whose default export it takes, under a name of its own choice. */
  defaults: string[];
}

/** The modules of a package that its users import. */
export interface Entries {
  files: string[];
  /** The package names no entry point, so these are all its modules that are not private. */
  isOpen: boolean;
  /** Why others may be missing, by the file that is to blame. */
  gaps: { file: string; reason: string }[];
  notes: string[];
}

/** What `claims` needs from a language. Files and folders are paths from the project's root. */
export interface Reader {
  owns(file: string): boolean;
  read(file: string): Promise<Source>;
  packageOf(file: string): Promise<string>;
  /** `sources` are the package's files that are in scope, or could be. */
  entriesOf(dir: string, sources: string[]): Promise<Entries>;
  resolve(specifier: string, from: string): Promise<string[]>;
  /** Both throw a `UserError` when the source does not parse. */
  shapeOf(source: Source): Promise<Shape>;
  mentionsIn(source: Source): Promise<Mentions>;
}
