/** What `scaffold` needs from a language. */

import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import type { Source } from '../../core/source.ts';
import type { Sketch } from '../../matrix/templates.ts';

/** Its files are paths from the project's root. */
export interface Site {
  project: Project;
  choice: TestChoice;
  source: Source;
  /** The folder of its package. */
  dir: string;
  /** The nearest file of tests, whose style and place are followed. */
  sample?: Source;
  /** The names that can be imported from the source. Any other stands for its default export. */
  exported: Set<string>;
}

export interface Writer {
  /** Where the first test file of a package goes, and the empty files that the runner needs to find it. */
  first: { file: string; companions: string[] };
  /** Whether a test file imports the source itself, as a file of skeletons does. */
  isImportedBy(test: Source): boolean;
  /** Always the same for one sketch, which is how a later run knows it. */
  nameOf(sketch: Sketch): string;
  textFor(file: string, sketches: Sketch[]): string;
}

/** `Cart` for `Cart.add`, `Cart[Symbol.iterator]` and `Cart.size (setter)`. */
export function rootOf({ symbol }: Sketch): string {
  return symbol.split(/[.[ ]/)[0]!;
}

export function bySymbol(sketches: Sketch[]): Sketch[][] {
  return [...new Set(sketches.map(({ symbol }) => symbol))].map((name) =>
    sketches.filter(({ symbol }) => symbol === name),
  );
}
