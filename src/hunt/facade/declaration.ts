/** What a module declares, as it looks from outside, in terms that fit every language. */

import type { LineRange } from '../../core/source.ts';

/** The name of the export that `module.exports =` and `export =` make. */
export const WHOLE = '=';

/** A dotted name: among the exports of the module `from`, or else at the top of the same file. */
export interface Ref {
  from?: string;
  path: string[];
}

/** A doc comment less its marks. Its lines keep their distances. */
export interface Doc {
  file: string;
  line: number;
  text: string;
}

export interface Declaration {
  file: string;
  /** Overloads, accessors and additions share one. A type in a namespace has a dotted one. */
  name: string;
  kind: 'function' | 'class' | 'object' | 'type' | 'value';
  /** All that it takes up, its code included. */
  lines: LineRange;
  /** That of its signature. */
  line: number;
  /** Its signature, on each side of the name. Both are empty for what a doc comment alone declares. */
  before: string;
  after: string;
  doc?: Doc;
  /** Those that stand inside the signature, on the members of a type that is written in place. */
  innerDocs?: (Doc & { name: string })[];
  /** Only the public ones. */
  members?: Declaration[];
  /** Its doc comment says so, though it may be exported. */
  isPrivate?: boolean;
  isTyped?: boolean;
  isOverload?: boolean;
  /** Only its doc comment is shown, since overloads stand for it. */
  isImplementation?: boolean;
  /** Set when a statement adds the members to something declared before: what joins their names to its own. */
  joint?: '.' | '.prototype.';
  /** The types that its signature names. */
  refs: Ref[];
  bases?: Ref[];
  /** What it is another name for, or is made from by a wrapper. */
  same?: Ref;
  isWrapped?: boolean;
  /** The class or function whose call gives its value. */
  maker?: Ref;
  /** It holds a function with a body. */
  hasCode?: boolean;
  /** The dotted names in its code. They are never shown. */
  uses?: string[];
}

export interface Link {
  name: string;
  to: Ref;
  lines?: LineRange;
}

export interface Module {
  declarations: Declaration[];
  /** Names at its top that stand for others: imports and plain aliases. */
  links: Link[];
  exports: Link[];
  /** The modules whose exports it hands on, and those whose exports it can use unnamed. */
  stars: string[];
  wildcards?: string[];
  /** `opaque` is CommonJS whose names an ES module cannot import one by one. */
  format?: 'commonjs' | 'opaque';
  /** The docstring of a Python module. */
  doc?: Doc;
}

/** Everything that one name stands for in one file. */
export interface Definition {
  file: string;
  name: string;
  declarations: Declaration[];
}

export function keyOf({ file, name }: Pick<Definition, 'file' | 'name'>): string {
  return `${name} ${file}`;
}

export function isStub(file: string): boolean {
  return /\.(?:d\.[cm]?ts|pyi)$/.test(file);
}

export function isPython(file: string): boolean {
  return /\.pyi?$/.test(file);
}

export function isDefault(name: string | undefined): boolean {
  return name === 'default' || name === WHOLE;
}

export function isError(name: string): boolean {
  return /(?:Error|Exception|Warning)\b/.test(name);
}
