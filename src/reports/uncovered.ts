/** The section of the text report on code that no test runs. */

import { groupBy } from '../core/group.ts';
import type { FileResult } from '../core/result.ts';
import { overlaps, type LineRange } from '../core/source.ts';
import { editLine, excerpt } from './diff.ts';
import { editOf, type Located, onePerLine } from './located.ts';
import { visible } from './plain.ts';
import { indent, paint, section, type TextOptions } from './style.ts';
import { mutantLine } from './survivors.ts';
import { place } from './words.ts';

export function uncoveredSection(files: FileResult[], mutants: Located[], options: TextOptions): string[] {
  const unreached = groupBy(
    mutants.filter(({ verdict, viaTests }) => verdict.status === 'NoCoverage' && !viaTests),
    ({ file }) => file,
  );
  const body = files.flatMap((file) => [
    ...wholeLines(file, options),
    ...partsOfLines(file, unreached.get(file) ?? [], options),
    ...(options.verbose ? indent((unreached.get(file) ?? []).map((mutant) => withId(mutant, options))) : []),
  ]);
  return section('Not covered: no test runs this code', body, options);
}

function withId(located: Located, options: TextOptions): string {
  const { file, position, mutant } = located;
  return `${mutantLine(file.source.file, position, mutant, options)}  ${editLine(editOf(located))}`;
}

function wholeLines({ source, coverage }: FileResult, options: TextOptions): string[] {
  if (!coverage?.uncovered.length) return [];
  const text = source.text.split('\n');
  const functions = groupBy(
    coverage.uncovered.toSorted((a, b) => a.line - b.line),
    ({ within }) => within,
  );
  return [...functions].map(([name, uncovered]) => {
    const lines = uncovered.map(({ line }) => line);
    const ranges = rangesOf(lines, text).map(({ first, last }) => (first === last ? first : `${first}-${last}`));
    const where = paint('cyan', `${visible(source.file)}:${lines[0]}`, options);
    const within = name === undefined ? '' : ` of ${visible(name)}`;
    return `${where}  ${lines.length === 1 ? 'line' : 'lines'} ${ranges.join(', ')}${within}`;
  });
}

/** A range runs on over blank lines and closing brackets. Any other line between may have run. */
export function rangesOf(lines: number[], text: string[]): LineRange[] {
  const ranges: LineRange[] = [];
  for (const line of lines) {
    const range = ranges.at(-1);
    if (range && text.slice(range.last, line - 1).every((gap) => /^[\s)\]};,]*$/.test(gap))) range.last = line;
    else ranges.push({ first: line, last: line });
  }
  return ranges;
}

/** What the lines alone would not show, such as one branch of a ternary. */
function partsOfLines({ source, coverage }: FileResult, unreached: Located[], options: TextOptions): string[] {
  const listed = (coverage?.uncovered ?? []).map(({ line }) => ({ first: line, last: line }));
  const unlisted = unreached.filter(({ lines }) => !overlaps(listed, lines));
  const widest = onePerLine(unlisted, ({ mutant: { span } }) => span.start - span.end);
  return widest.map(({ position, mutant: { span } }) => {
    const code = excerpt(source.text.slice(span.start, span.end));
    return `${paint('cyan', place(source.file, position), options)}  the part \`${code}\``;
  });
}
