/** The source files of a run, with their mutants compiled in. */

import type { Instrumented, Language } from '../core/language.ts';
import { applyMutant, type Mutant } from '../core/mutant.ts';
import type { Overlay } from '../core/run.ts';
import { LineIndex, type Lines, type Source } from '../core/source.ts';

export interface Subject {
  source: Source;
  language: Language;
  mutants: Mutant[];
  /** The lines whose coverage is wanted. */
  lines: Lines;
}

export interface Target extends Subject {
  instrumented: Instrumented;
}

/** By file. */
export type Targets = ReadonlyMap<string, Target>;

export async function instrumentAll(subjects: Subject[], from = 0): Promise<Targets> {
  const targets = new Map<string, Target>();
  let firstSite = from;
  for (const subject of subjects) {
    const { source, language } = subject;
    const mutants = subject.mutants.filter(({ ignored }) => ignored === undefined);
    const instrumented = await language.instrument(source, { mutants, lines: probedLines(subject), firstSite });
    firstSite = instrumented.nextSite;
    targets.set(source.file, { ...subject, instrumented });
  }
  return targets;
}

/** An arrow function is replaced as its file loads, so only a probe inside it tells which tests call it. */
function probedLines({ source, mutants, lines }: Subject): Lines {
  const arrows = mutants.filter(({ operator }) => operator === 'ArrowFunction');
  if (lines === 'all' || arrows.length === 0) return lines;
  const index = new LineIndex(source.text);
  return [...lines, ...arrows.map(({ span }) => index.lines(span))];
}

export function overlayOf(targets: Targets): Overlay {
  return new Map([...targets].map(([file, { instrumented }]) => [file, instrumented.text]));
}

/** Makes as many of the edits at once as do not overlap, outer ones first. */
export function editTogether(targets: Targets, mutants: Mutant[]): Overlay {
  const overlay = new Map<string, string>();
  const editedFrom = new Map<string, number>();
  for (const mutant of mutants.toSorted((a, b) => b.span.end - a.span.end || a.span.start - b.span.start)) {
    const { file, span } = mutant;
    if (span.end > (editedFrom.get(file) ?? Infinity)) continue;
    overlay.set(file, applyMutant(overlay.get(file) ?? targets.get(file)!.source.text, mutant));
    editedFrom.set(file, span.start);
  }
  return overlay;
}

export function holdsCode({ instrumented }: Target): boolean {
  return instrumented.placements.size + instrumented.lineSites.size > 0;
}
