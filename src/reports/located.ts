/** A result's mutants with their places worked out, as the sections of a text report use them. */

import { groupBy } from '../core/group.ts';
import type { FileResult, Judged } from '../core/result.ts';
import { LineIndex, type LineRange, type Position } from '../core/source.ts';

export interface Located extends Judged {
  file: FileResult;
  position: Position;
  lines: LineRange;
}

/** File by file, in source order. */
export function locate(files: FileResult[]): Located[] {
  return files.flatMap((file) => {
    const index = new LineIndex(file.source.text);
    return file.mutants
      .toSorted((a, b) => a.mutant.span.start - b.mutant.span.start)
      .map((judged) => {
        const { span } = judged.mutant;
        return { ...judged, file, position: index.position(span.start), lines: index.lines(span) };
      });
  });
}

/** Of the mutants that start on one line, keeps the first of those with the lowest rank. */
export function onePerLine(mutants: Located[], rank: (mutant: Located) => number): Located[] {
  const lines = groupBy(mutants, ({ file, position }) => `${position.line}:${file.source.file}`);
  return [...lines.values()].map((line) => line.reduce((best, next) => (rank(next) < rank(best) ? next : best)));
}

export function editOf({ file, mutant }: Located): { original: string; replacement: string } {
  return { original: file.source.text.slice(mutant.span.start, mutant.span.end), replacement: mutant.replacement };
}
