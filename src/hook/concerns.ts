/** What a `check` has for the agent, each with keys by which it is raised only once. */

import { digestOfAll } from '../core/digest.ts';
import type { Problem } from '../core/errors.ts';
import { groupBy } from '../core/group.ts';
import { shownText } from '../core/mutant.ts';
import type { CheckResult, FileResult } from '../core/result.ts';
import { editDiff, excerpt } from '../reports/diff.ts';
import { locate, type Located } from '../reports/located.ts';
import { messageLines, visible } from '../reports/plain.ts';
import { PLAIN } from '../reports/style.ts';
import { testTitle, witnessText } from '../reports/words.ts';

export interface Concern {
  kind: 'red' | 'placebo' | 'survivor' | 'uncovered';
  /** The same after lines have moved. */
  key: string;
  /** Of the concerns with one group, only the first is spelled out. */
  group: string;
  /** From the agent's folder. */
  file?: string;
  lines: string[];
  hasWitness?: boolean;
}

/** Gives the path by which the agent knows a file of the result. */
type PathOf = (file: string) => string;

export function concernsIn({ files, setAside, placebos }: CheckResult, pathOf: PathOf): Concern[] {
  const mutants = locate(files);
  const survivors = mutants.filter(({ verdict }) => verdict.status === 'Survived');
  const failing = setAside
    .filter(({ kind }) => kind === 'failing')
    .map(({ file, name, message }) => {
      const test = testTitle({ file: file && pathOf(file), name });
      return concern('red', [file, name], [`${visible(test)}: ${messageLines(message)[0]}`]);
    });
  return [
    ...failing,
    ...(placebos?.tests ?? []).map(({ file, line, name, reason }) => ({
      ...concern('placebo', [file, name], [visible(`${pathOf(file)}:${line}  ${name}: ${reason}`)]),
      file: pathOf(file),
    })),
    ...survivors.toSorted((a, b) => rankOf(a) - rankOf(b)).map((one) => survivor(one, pathOf)),
    ...files.flatMap((file) => uncoveredLines(file, pathOf)),
    ...mutants.flatMap((one) => uncoveredPart(one, pathOf)),
  ];
}

/** Nothing when the refusal is not about broken code or tests, as when only the sandbox fails them. */
export function refusalAsConcern({ cause, remedy, kind }: Problem): Concern | undefined {
  if (kind !== 'broken') return undefined;
  const command = /To see them fail: .*/.exec(remedy)?.[0] ?? '';
  // Messages hold times and temporary paths, so only what comes before them tells one failure from another.
  const names = cause.split('\n').map((line) => line.split(':')[0]!.replaceAll(/\d/g, ''));
  return concern('red', names.slice(0, 21), messageLines(`${cause}\n${command}`));
}

function concern(kind: Concern['kind'], identity: unknown[], lines: string[]): Concern {
  const key = `${kind} ${digestOfAll(...identity).slice(0, 12)}`;
  return { kind, key, group: key, lines };
}

/** One with a witness is known to matter, and a small edit points at the case that is missing. */
function rankOf({ witness, mutant: { span, operator } }: Located): number {
  return (witness ? 0 : 2e6) + (operator === 'EqualityOperator' ? 0 : span.end - span.start);
}

function survivor({ file: { source }, position, mutant, witness }: Located, pathOf: PathOf): Concern {
  const file = pathOf(source.file);
  const place = `${visible(file)}:${position.line}`;
  const details = [
    ...editDiff(source.text, mutant.span, shownText(mutant), PLAIN),
    ...(witness ? [visible(`witness: ${witnessText(witness)}`)] : []),
  ];
  const lines = [`${place}  ${mutant.operator}  ${mutant.id}`, ...details.map((line) => `  ${line}`)];
  return { ...concern('survivor', [mutant.id], lines), group: place, file, hasWitness: witness !== undefined };
}

function uncoveredLines({ source, coverage }: FileResult, pathOf: PathOf): Concern[] {
  const file = pathOf(source.file);
  const text = source.text.split('\n');
  return [...groupBy(coverage?.uncovered ?? [], ({ within }) => within)].flatMap(([within, uncovered]) => {
    const numbers = uncovered.map(({ line }) => line);
    const label = `${within ? `in ${within}, ` : ''}${numbers.length === 1 ? 'line' : 'lines'} ${numbers.join(', ')}`;
    const lines = [visible(`${file}:${numbers[0]}  ${label}`)];
    return numbers.map((line) => ({
      ...concern('uncovered', [source.file, within, text[line - 1]?.trim()], lines),
      group: lines[0]!,
      file,
    }));
  });
}

/** Such as one branch of a ternary. */
function uncoveredPart(
  { file: { source, coverage }, verdict, viaTests, mutant, position, lines }: Located,
  pathOf: PathOf,
): Concern[] {
  if (verdict.status !== 'NoCoverage' || viaTests) return [];
  if (coverage?.uncovered.some(({ line }) => lines.first <= line && line <= lines.last)) return [];
  const file = pathOf(source.file);
  const place = `${visible(file)}:${position.line}`;
  const part = excerpt(source.text.slice(mutant.span.start, mutant.span.end));
  return [{ ...concern('uncovered', [mutant.id], [`${place}  the part \`${part}\``]), group: place, file }];
}
