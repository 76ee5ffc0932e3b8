/** Remarks on survivors, and on code that no test runs. */

import { groupBy } from '../../core/group.ts';
import { shownText } from '../../core/mutant.ts';
import type { FileResult } from '../../core/result.ts';
import { LineIndex, overlaps } from '../../core/source.ts';
import { isUnsampled } from '../../jobs/sample.ts';
import { editDiff, editLine, excerpt } from '../diff.ts';
import type { Remark } from '../digest.ts';
import { editOf, type Located, onePerLine } from '../located.ts';
import { PLAIN } from '../style.ts';
import { mostTelling } from '../survivors.ts';
import { rangesOf } from '../uncovered.ts';
import { plural, witnessText } from '../words.ts';
import { detail, fingerprint } from './parts.ts';

/** The most telling of each line come first. */
export function survivorRemarks(survivors: Located[]): Remark[] {
  const telling = new Set(mostTelling(survivors, PLAIN));
  const placeOf = placer();
  return [...telling, ...survivors.filter((survivor) => !telling.has(survivor))].map((survivor) => {
    const { file, mutant, witness, viaTests } = survivor;
    const edit = editDiff(file.source.text, mutant.span, shownText(mutant), PLAIN);
    return {
      rule: viaTests ? 'survivor-via-tests' : 'survivor',
      level: viaTests ? 'note' : 'warning',
      fingerprint: mutant.id,
      title: `The tests still pass with ${editLine(editOf(survivor))}`,
      place: placeOf(survivor),
      details: [
        ...detail('Edit', edit.join('\n'), 'diff'),
        ...detail('Witness', witness && witnessText(witness), 'text'),
        ...detail('Mutant', `${mutant.id} (${mutant.operator})`),
      ],
      ...(!telling.has(survivor) && { isMinor: true }),
    };
  });
}

/** Runs of whole lines, then what the lines alone would not show, such as one branch of a ternary. */
export function uncoveredRemarks(files: FileResult[], mutants: Located[]): Remark[] {
  const byFile = groupBy(
    mutants.filter(({ viaTests }) => !viaTests),
    ({ file }) => file,
  );
  const placeOf = placer();
  return files.flatMap((file) => {
    const own = byFile.get(file) ?? [];
    const listed = (file.coverage?.uncovered ?? []).map(({ line }) => ({ first: line, last: line }));
    const unlisted = own.filter(({ verdict, lines }) => verdict.status === 'NoCoverage' && !overlaps(listed, lines));
    const parts = onePerLine(unlisted, ({ mutant: { span } }) => span.start - span.end).map((part): Remark => {
      const { span, id } = part.mutant;
      const details = detail('Code', excerpt(file.source.text.slice(span.start, span.end)), 'text');
      const title = 'No test runs this part of the line';
      return { rule: 'uncovered', level: 'warning', fingerprint: id, title, place: placeOf(part), details };
    });
    return [...lineRemarks(file, own), ...parts];
  });
}

function lineRemarks({ source, coverage }: FileResult, mutants: Located[]): Remark[] {
  const text = source.text.split('\n');
  const uncovered = (coverage?.uncovered ?? []).toSorted((a, b) => a.line - b.line);
  return [...groupBy(uncovered, ({ within }) => within)].flatMap(([name, lines]) =>
    rangesOf(
      lines.map(({ line }) => line),
      text,
    ).flatMap(({ first, last }): Remark[] => {
      const within = mutants.filter(({ position: { line } }) => first <= line && line <= last);
      if (within.length > 0 && within.every(isAccepted)) return [];
      const column = (text[first - 1] ?? '').search(/\S|$/) + 1;
      const endColumn = Math.max(first === last ? column : 1, (text[last - 1] ?? '').trimEnd().length + 1);
      const which = first === last ? 'this line' : `these ${last - first + 1} lines`;
      return [
        {
          rule: 'uncovered',
          level: 'warning',
          fingerprint: fingerprint(name, text[first - 1]),
          title: `No test runs ${which}${name ? ` of ${name}` : ''}`,
          place: { file: source.file, line: first, column, endLine: last, endColumn },
          details: [],
        },
      ];
    }),
  );
}

/** Waived or switched off, and not merely outside a sample. */
function isAccepted({ verdict }: Located): boolean {
  return verdict.status === 'Ignored' && !isUnsampled(verdict);
}

export function unjudgedNotes(mutants: Located[]): string[] {
  const reasons = mutants.flatMap(({ verdict }) =>
    verdict.status === 'Pending' || verdict.status === 'RuntimeError' ? [verdict.reason] : [],
  );
  return [...groupBy(reasons, (reason) => reason)].map(
    ([reason, { length }]) => `No verdict for ${plural(length, 'mutant')}: ${reason}`,
  );
}

/** Indexes each file's lines once. */
function placer(): (mutant: Located) => Remark['place'] {
  const indexes = new Map<FileResult, LineIndex>();
  return ({ file, position, mutant }) => {
    if (!indexes.has(file)) indexes.set(file, new LineIndex(file.source.text));
    const end = indexes.get(file)!.position(mutant.span.end);
    return { file: file.source.file, ...position, endLine: end.line, endColumn: end.column };
  };
}
