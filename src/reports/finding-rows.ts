/** The facts of a stored finding, as labelled rows. */

import type { Finding, Requirement } from '../core/finding.ts';
import { messageLines } from './plain.ts';
import type { CitedRequirement } from './shapes/common.ts';
import { capped, hiddenNote, type TextOptions } from './style.ts';

export const MOST_LINES = 8;

export interface Shown {
  requirement?: Requirement;
  counterexample?: string;
  expected?: string;
  actual?: string;
  confidence?: number;
  doubts?: string[];
}

export function findingRows(facts: Shown, options: TextOptions): string[] {
  const { requirement, counterexample, expected, actual, confidence, doubts = [] } = facts;
  const share = confidence === undefined ? undefined : [figure(confidence), ...doubts];
  return [
    ...row('Violates', requirement && `${requirement.file}:${requirement.line}: "${requirement.text}"`, options),
    ...row('Input', counterexample, options),
    ...row('Expected', expected, options),
    ...row('Actual', actual, options),
    ...row('Confidence', share?.join('\n'), options),
  ];
}

/** A part of a running program may have no file. */
export function unitWords({ name, file }: Finding['unit']): string {
  return file === '' ? name : `${name} in ${file}`;
}

/** Rounded down, so that it never seems to reach a gate that it missed. */
export function figure(share: number): string {
  return String(Math.floor(share * 100 + 1e-9) / 100);
}

export function row(label: string, text: string | undefined, options: TextOptions): string[] {
  const lines = text === undefined ? [] : messageLines(text);
  const kept = capped(lines, MOST_LINES, options);
  return [...kept, ...hiddenNote(lines.length - kept.length, options)].map(
    (line, at) => (at === 0 ? label : '').padEnd(12) + line,
  );
}

/** As the JSON of `hunt` has it. */
export function requirementJson(requirement: Requirement | undefined): CitedRequirement | null {
  if (!requirement) return null;
  const { file, line, ...rest } = requirement;
  return { ...rest, source: `${file}:${line}` };
}

export function reproductionOf({ id }: Pick<Finding, 'id'>): string {
  return `testbite review --try ${id}`;
}
