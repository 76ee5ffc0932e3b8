/** A mutant, and what can be concluded about one. */

import type { Failure } from './run.ts';
import type { Span } from './source.ts';

export interface Edit {
  /** The report's `mutatorName`. */
  operator: string;
  /** The whole expression or statement. */
  span: Span;
  replacement: string;
}

export interface Mutant extends Edit {
  /** Unique in a project, and the same after lines move or a formatter runs. */
  id: string;
  file: string;
  /**
   * What takes the span's place on disk, where `replacement` alone would bind differently there, as another tool's
   * may, or would move the Python below it to other lines.
   */
  fitted?: string;
  /** Why the mutant is not to be run. */
  ignored?: string;
}

/** What takes the span's place, less the line ends, and the brackets around them, that only keep code on its lines. */
export function shownText({ replacement, fitted = replacement }: Mutant): string {
  if (fitted.split('\n').length <= replacement.split('\n').length) return fitted;
  const isPadded = (text: string): boolean => [squeezed(text), `(${squeezed(text)})`].includes(squeezed(fitted));
  return [replacement, `(${replacement})`].find(isPadded) ?? fitted;
}

function squeezed(code: string): string {
  return code.replaceAll(/\\?\s/g, '');
}

export function applyMutant(text: string, mutant: Mutant): string {
  return text.slice(0, mutant.span.start) + (mutant.fitted ?? mutant.replacement) + text.slice(mutant.span.end);
}

/** `judgedBy` names the runner that gave the verdict. */
export type Verdict =
  | { status: 'Killed'; judgedBy: string; failure: Failure }
  | { status: 'Timeout' | 'CompileError'; judgedBy: string; reason: string }
  | { status: 'Survived' | 'NoCoverage'; judgedBy: string }
  | { status: 'Ignored' | 'RuntimeError' | 'Pending'; reason: string };

export type Status = Verdict['status'];
