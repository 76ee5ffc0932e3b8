/** What `hunt` is aimed at, and how that looks from outside. */

import type { LineRange } from '../core/source.ts';
import { owns as isJavaScript } from '../languages/javascript/files.ts';
import { isPython } from './facade/declaration.ts';

/** A public function, or a class or object with all its public members. Its paths are from the project's root. */
export interface Target {
  /** Where it is defined. */
  file: string;
  /** As its users write it. Unique in its file. */
  name: string;
  /** Other names by which documents may call it, those of its members included. */
  aliases: string[];
  /** Its code, which only white-box modes may see. */
  lines: LineRange[];
  /** The folder of its package. */
  dir: string;
  interpreter?: string;
  /** The spec files that the flags or the config name for it. See `isCodeSpec`. */
  specs: string[];
  /** The name of its declaration in `file`. Default: `name`. */
  local?: string;
  /** The ways to import it, the best first. Default: `name` from `file`. */
  routes?: Route[];
}

/** A module, and the names that lead from it to a unit. */
export interface Route {
  file: string;
  path: string[];
}

/** Text of one file, with the line on which it starts. Its lines keep their distances. */
export interface Passage {
  file: string;
  line: number;
  text: string;
  /** The declaration that it belongs to: `parse`, `Cart.add`, `Options.strict`. */
  about: string;
}

/** It holds no body, private member or inner comment. */
export interface Facade {
  /** Declarations with their doc comments: the unit's, and those of the types that it refers to. */
  text: string;
  /** Those doc comments, less their comment marks. */
  docs: Passage[];
  /** The signatures that say something by their types. */
  signatures: Passage[];
  /** The short signatures of other public things of its module, which a test may need to build inputs or read results. */
  neighbours: string;
  /** The statement by which a test at this path gets the unit, as the project's users or tests would. */
  importFrom(testFile: string, style: { isCommonJs: boolean; sample: string }): string;
}

/** A spec that is code must never be read as text: the façade holds all of it that may be shown. */
export function isCodeSpec(file: string): boolean {
  return isPython(file) || isJavaScript(file);
}
