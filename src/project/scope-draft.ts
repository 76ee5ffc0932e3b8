/** Collects what was decided for each file, and turns it into a `Scope` that can say why it is empty. */

import { join } from 'node:path';
import type { Project, Scope, ScopedFile } from '../core/project.ts';
import type { LineRange, Lines } from '../core/source.ts';
import { pathFrom } from './folders.ts';
import type { Choice } from './selection.ts';

export interface Decision {
  file: string;
  choice: Choice;
  lines: Lines;
}

/** A file may have several decisions. `whyEmpty` gets the files that were not taken, listed with their reasons. */
export function toScope(
  project: Project,
  decisions: Decision[],
  wording: { description: string; whyEmpty: (passedOver: string) => string },
): Scope {
  const sorted = decisions.toSorted((a, b) => (a.file < b.file ? -1 : Number(a.file > b.file)));
  const skipped = new Map<string, string>();
  for (const { file, choice } of sorted) if (choice.kind === 'skipped') skipped.set(file, choice.reason);
  const scope: Scope = {
    description: wording.description,
    sources: taken(sorted, 'source'),
    changedTests: taken(sorted, 'test'),
    skipped: [...skipped].map(([file, reason]) => ({ file, reason })),
  };
  if (scope.sources.length + scope.changedTests.length > 0) return scope;
  return { ...scope, emptyBecause: wording.whyEmpty(listReasons(project, sorted)) };
}

/** The first few, as seen from the folder where the command ran. */
export function listFiles(project: Project, files: string[]): string {
  const shown = files.slice(0, 3).map((file) => pathFrom(project.cwd, join(project.root, file)));
  return shown.join(', ') + (files.length > shown.length ? ` and ${files.length - shown.length} more` : '');
}

function listReasons(project: Project, decisions: Decision[]): string {
  const groups = new Map<string, Set<string>>();
  for (const { file, choice } of decisions) {
    if ('reason' in choice) groups.set(choice.reason, (groups.get(choice.reason) ?? new Set<string>()).add(file));
  }
  return [...groups].map(([reason, files]) => `${listFiles(project, [...files])} (${reason})`).join('; ');
}

function taken(decisions: Decision[], kind: 'source' | 'test'): ScopedFile[] {
  const files = new Map<string, Lines>();
  for (const { file, choice, lines } of decisions) {
    if (choice.kind !== kind) continue;
    const known = files.get(file) ?? [];
    files.set(file, known === 'all' || lines === 'all' ? 'all' : merge([...known, ...lines]));
  }
  return [...files].map(([file, lines]) => ({ file, lines }));
}

function merge(ranges: LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const { first, last } of ranges.toSorted((a, b) => a.first - b.first)) {
    const previous = merged.at(-1);
    if (previous && first <= previous.last + 1) previous.last = Math.max(previous.last, last);
    else merged.push({ first, last });
  }
  return merged;
}
