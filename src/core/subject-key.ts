/** Says what a finding is about, in a way that outlasts its test's name, line moves, renumbering and reflowing. */

import { createHash } from 'node:crypto';
import type { Finding, Requirement } from './finding.ts';

/** `2.`, `3.1`, `4 Refunds`, `R3:` */
const NUMBER = /^(?:\d+(?:\.\d+)+\.?|\d+[.)]|\d{1,2}(?= \p{Lu})|\W*R\d+\W*?) /u;

/** A test that cites no requirement is known only by its own name and failure. */
export function fingerprintOf({
  requirement,
  name,
  failure,
}: Pick<Finding, 'requirement' | 'name' | 'failure'>): string {
  return requirement ? requirementPrint(requirement) : hashOf([name, failure]);
}

export function requirementPrint({ text, context = '', origin }: Requirement): string {
  const flowed = (words: string): string => words.replaceAll(/\s+/g, ' ').trim();
  // A formatter wraps a signature anywhere, and adds a comma as it does.
  const said = origin === 'types' ? text.replaceAll(/[\s;]|,(?=\s*[)\]}>])/g, '').replaceAll('"', "'") : flowed(text);
  const steps = flowed(context)
    .replace(/^Background(?: › |$)/, '')
    .split(' › ')
    .map((step) => step.replace(NUMBER, ''));
  return hashOf([said, ...steps].map((part) => part.replaceAll(/\bR\d+\b/g, 'R')));
}

/** The same for all findings on one requirement of one unit. */
export function subjectKey({ file, name }: Finding['unit'], fingerprint: string): string {
  return hashOf([file, name, fingerprint]);
}

export function isFindingId(word: string): boolean {
  return /^[\da-f]{8}(?:-\d+)?$/i.test(word);
}

function hashOf(parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}
