/** Makes one numbered list of the statements of all sources: each once, and the most relevant within the limits. */

import type { Requirement } from '../../core/finding.ts';
import { Rank } from './choice.ts';
import { identifiersOf, unlinked, wordsOf } from './inline.ts';

export interface Candidate extends Omit<Requirement, 'id'> {
  /** The number that its document gives it. */
  id?: string;
  rank: Rank;
  /** The option or member that it is about, when that is not the unit as a whole. */
  subject?: string;
}

const LIMITS = { requirements: 250, characters: 30_000, background: 12_000, each: 2_000 } as const;

/** `sources` are in the order of their authority. */
export function distinct(sources: Candidate[][]): Candidate[] {
  const known = new Map<string, Candidate[]>();
  return sources.flatMap((source) => {
    const repeats = new Set<string>();
    const fresh = source.filter((candidate) => {
      const gist = gistOf(candidate.text);
      const whole = `${gist}\n${candidate.context}`;
      if (candidate.id) return true;
      if (repeats.has(whole)) return false;
      repeats.add(whole);
      const earlier = known.get(gist)?.find((other) => isSame(other, candidate));
      if (earlier && candidate.rank < earlier.rank) earlier.rank = candidate.rank;
      return !earlier;
    });
    for (const candidate of fresh) {
      const alike = known.get(gistOf(candidate.text)) ?? [];
      if (alike.length < 20) known.set(gistOf(candidate.text), [...alike, candidate]);
    }
    return fresh;
  });
}

/** Less markup and layout. Signs, quotes and case stay, since `a < b` is not `a > b`. */
function gistOf(text: string): string {
  const said = text
    .replace(/^import .*\n+/, '')
    .replace(/^@(?:param (?:\{[^{}]*\} )?\S+|returns?(?: \{[^{}]*\})?) (?:- )?/, '');
  return unlinked(said.replace(/^@default(?:Value)? /, 'Default: '))
    .replaceAll(/`|\*\*|[.;:]$/gm, '')
    .replaceAll(/\s+/g, ' ')
    .trim();
}

/** "Must be positive." may be said of two options. */
function isSame(earlier: Candidate, { subject, text }: Candidate): boolean {
  if (subject && identifiersOf(`${earlier.context} ${earlier.text}`).includes(subject)) return true;
  return subject ? !earlier.subject && wordsOf(text).length > 8 : !earlier.subject || wordsOf(text).length > 8;
}

export function withinLimits(candidates: Candidate[], notes: string[]): Candidate[] {
  const kept = new Set<Candidate>();
  const cut = new Map<string, { count: number; line: number }>();
  let characters = 0;
  let background = 0;
  // Sources take turns, so that a long spec does not push out the doc comment.
  const turns = new Map<string, number>();
  const queue = candidates.map((candidate) => {
    const source = `${candidate.origin} ${candidate.file} ${candidate.rank}`;
    turns.set(source, (turns.get(source) ?? 0) + 1);
    return { candidate, turn: turns.get(source)! };
  });
  for (const { candidate } of queue.toSorted((a, b) => a.candidate.rank - b.candidate.rank || a.turn - b.turn)) {
    const { text, file, line, rank } = candidate;
    const size = Math.min(text.length, LIMITS.each);
    const isBackground = rank >= Rank.Background;
    if (isBackground) background += size;
    characters += size;
    if (kept.size < LIMITS.requirements && characters <= LIMITS.characters && background <= LIMITS.background)
      kept.add(candidate);
    else cut.set(file, { count: (cut.get(file)?.count ?? 0) + 1, line: cut.get(file)?.line ?? line });
  }
  for (const [file, { count, line }] of cut) {
    notes.push(
      `Left out of ${file}: ${count === 1 ? 'the statement' : `the ${count} least relevant statements, such as that`} on line ${line}. ` +
        `A unit gets at most ${LIMITS.requirements} requirements and ${LIMITS.characters} characters, of which ${LIMITS.background} may be background.`,
    );
  }
  return candidates.filter((candidate) => kept.has(candidate)).map((candidate) => shortened(candidate, notes));
}

function shortened(candidate: Candidate, notes: string[]): Candidate {
  const { text, file, line } = candidate;
  if (text.length <= LIMITS.each) return candidate;
  notes.push(`The statement at ${file}:${line} was cut to its first ${LIMITS.each} characters.`);
  return { ...candidate, text: `${text.slice(0, LIMITS.each).replace(/[\uD800-\uDBFF]$/, '')}…` };
}

/** `highest` is the highest number that a spec uses, for this unit or another. */
export function withIds(candidates: Candidate[], highest: number, notes: string[]): Requirement[] {
  const taken = new Set<string>();
  let last = highest;
  const requirements = candidates.map(({ id: own, text, context, origin, file, line }) => {
    const id = own && !taken.has(own) ? own : `R${++last}`;
    if (own && id !== own) notes.push(`${own} is used twice, so the one at ${file}:${line} is ${id}.`);
    taken.add(id);
    return { id, text, ...(context ? { context } : {}), origin, file, line };
  });
  return requirements.toSorted((a, b) => numberOf(a.id) - numberOf(b.id));
}

export function numberOf(id: string): number {
  return Number(id.slice(1));
}
