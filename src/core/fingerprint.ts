/** What a waiver keeps of a mutant, to find it again after the file has been edited. It names no file. */

/**
 * What a piece of code is, and what tells it from its twins: the pieces with the same `code`. A piece is a statement or
 * an entry, and its head is its syntax less the pieces inside it. All of these are digests.
 */
export interface Traits {
  /** Its head, the names of the definitions around it, and for an entry the heads of what it is part of. */
  code: string;
  /** The head that decides whether it runs, and all the heads around it together. */
  guard: string;
  guards: string;
  /** The first few heads that it guards, or for an entry, that stand beside it. */
  company: string[];
  /** The heads next to it. At the edge of a list, `EDGE` and the neighbour of what holds the list. */
  before: string;
  after: string;
}

export const EDGE = '-';

/** A piece's traits, and how it stood among its twins. */
export interface Standing extends Traits {
  /** Its place among the twins that only their neighbours tell apart, from 0, and their number. */
  nth: number;
  count: number;
  /** No twin resembled it. */
  isDistinct: boolean;
}

export interface Fingerprint extends Standing {
  /** Which edit of the piece it is. */
  edit: string;
  /** The piece's lists that the edit takes in, the end exclusive, and a digest of all that they hold. */
  firstList: number;
  endList: number;
  content: string;
}

const FORM = /^(?:[\da-f]{12}\.){2}(?:(?:[\da-f]{6})*\.){4}(?:-?(?:[\da-f]{6})?\.){2}(?:\d+\.){4}[01]$/;

export function printFingerprint(fingerprint: Fingerprint): string {
  const { code, edit, content, guard, guards, company, before, after, firstList, endList, nth, count } = fingerprint;
  const digests = [code, edit, content, guard, guards, company.join(''), before, after];
  return [...digests, firstList, endList, nth, count, Number(fingerprint.isDistinct)].join('.');
}

export function isFingerprint(text: string): boolean {
  return FORM.test(text);
}

export function parseFingerprint(text: string): Fingerprint {
  const fields = text.split('.');
  const [code = '', edit = '', content = '', guard = '', guards = '', heads = '', before = '', after = ''] = fields;
  const [firstList = 0, endList = 0, nth = 0, count = 0, distinct] = fields.slice(8).map(Number);
  const traits = { code, guard, guards, company: heads.match(/.{6}/g) ?? [], before, after };
  return { ...traits, edit, content, firstList, endList, nth, count, isDistinct: distinct === 1 };
}
