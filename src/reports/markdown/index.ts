/** A digest as Markdown, for a comment on a pull request or a job's summary. The outcome and the gates come first. */

import { groupBy } from '../../core/group.ts';
import type { Digest, Remark } from '../digest.ts';
import { messageLines } from '../plain.ts';
import { detailLines } from '../remark-text.ts';
import { type RuleId, RULES } from '../rules.ts';
import { capped, indent, page, spaced, type TextOptions } from '../style.ts';
import { fitting, WHOLE } from './room.ts';
import { clipped, code, fenced, prose, sentence } from './text.ts';

const MOST_OPEN = 5;
const MOST_LISTED = 50;

const STANDINGS = { failed: '❌ **Gate failed:**', undecided: '⚠️ **Gate undecided:**', passed: '✅ **Gate passed:**' };

/** The titles of these only repeat their edit. */
const MUTANTS: RuleId[] = ['survivor', 'survivor-via-tests', 'uncovered'];
/** The titles of these are a test's sentence, which has its code between backticks. */
const SENTENCES: RuleId[] = ['delivered-test', 'unproven-test', 'finding', 'catch', 'reviewed'];

interface Section {
  opening: string[];
  entries: string[][];
  /** With those that have no entry. */
  total: number;
  /** How many entries stand before the fold. */
  open: number;
}

export function markdownOf(digest: Digest, options: TextOptions): string {
  const { job, headline, gates, figures, remarks, notes, next = [], isPartial } = digest;
  const gateLines = Object.entries(STANDINGS).flatMap(([standing, words]) =>
    gates.filter((gate) => gate.standing === standing).map(({ text }) => `${words} ${told(text)}`),
  );
  const sections: Section[] = [
    listOf(
      [],
      [...gateLines, ...figures.map(({ label, text }) => `**${prose(`${label}:`)}** ${prose(text)}`)],
      3 * MOST_OPEN,
    ),
    ...[...groupBy(remarks, ({ rule }) => rule)].map(([rule, own]): Section => {
      const { heading } = RULES[rule];
      const telling = own.filter(({ isMinor }) => options.verbose || !isMinor);
      const entries = capped(telling, MOST_LISTED, options).map(entryOf);
      return { opening: [`### ${heading} (${own.length})`], entries, total: own.length, open: MOST_OPEN };
    }),
    listOf(['### Notes'], notes.map(told), MOST_OPEN),
    listOf(['### Next'], next.map(told), MOST_LISTED),
  ];
  const counts = fitting(sections.map(({ entries }) => entries));
  return page([
    [`## testbite ${job}`],
    [`**${told(headline)}**`],
    isPartial ? ['> This report is partial: what it does not list may not have been judged.'] : [],
    ...sections.map((section, at) => sectionLines(section, counts[at]!)),
  ]);
}

function told(text: string): string {
  return sentence(messageLines(text).join(' '));
}

function listOf(opening: string[], items: string[], open: number): Section {
  return { opening, entries: items.map((item) => [`- ${item}`]), total: items.length, open };
}

function sectionLines({ opening, entries, total, open }: Section, count: number): string[] {
  if (total === 0) return [];
  const laidOut = (some: string[][]): string[] =>
    some.every(({ length }) => length === 1) ? some.flat() : spaced(some);
  const folded = entries.slice(Math.min(open, count), count);
  const where = count < entries.length ? ` that did not fit. ${WHOLE}` : ', which `--verbose` shows.';
  return spaced([
    opening,
    laidOut(entries.slice(0, Math.min(open, count))),
    folded.length > 0
      ? [`<details><summary>${folded.length} more</summary>`, '', ...laidOut(folded), '', '</details>']
      : [],
    count < total ? [`… and ${total - count} more${where}`] : [],
  ]);
}

function entryOf({ rule, title, place, details }: Remark): string[] {
  const where = place && code(clipped([place.file, place.line, place.column].filter(Boolean).join(':')));
  const isRepeat = where && MUTANTS.includes(rule) && details[0]?.language === 'diff';
  const lead = [where, !isRepeat && (SENTENCES.includes(rule) ? sentence : prose)(title)].filter(Boolean).join(' ');
  const body = details.flatMap(({ label, text, language }) => {
    const lines = detailLines(text);
    if (language === 'diff') return fenced(lines, language);
    if (lines.length > 1) return [`- ${label}:`, ...indent(fenced(lines, language))];
    return [`- ${label}: ${language ? code(clipped(lines[0]!)) : prose(lines[0]!)}`];
  });
  return [`- ${lead}`, ...indent(body)];
}
