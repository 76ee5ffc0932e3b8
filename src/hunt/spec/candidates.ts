/** Gives the chosen statements of a source their place and their context. */

import type { Passage, Target } from '../target.ts';
import { type Choice, Rank } from './choice.ts';
import type { Document } from './documents.ts';
import { clipped } from './inline.ts';
import { dedented, type Line, numbered } from './lines.ts';
import { calleeOf } from './names.ts';
import type { Candidate } from './numbering.ts';
import { isNoise, lineageOf, outlineOf, type Section } from './outline.ts';
import type { Statement } from './statements.ts';

const LONGEST_LEAD = 300;

/** In the order of the text, with the background last. */
export function fromDocument({ file, origin }: Document, { outline, ranks, adopters, names }: Choice): Candidate[] {
  const candidates = outline.sections.flatMap((section) => {
    const lineage = lineageOf(section);
    const path = lineage.map((step, index) => adopters.get(lineage[index + 1]!) ?? step);
    const callee = calleeOf(section.titles[0] ?? '');
    const isPart = callee && !callee.isCall && !names.isOurs(callee.name) && names.vocabulary.has(callee.name);
    return section.statements.flatMap((statement) => {
      const rank = ranks.get(statement);
      if (rank === undefined) return [];
      const { text, line } = statement;
      const id = origin === 'spec' ? statement.id : undefined;
      return [
        {
          id,
          text,
          context: contextOf([rank >= Rank.Background ? 'Background' : '', ...titlesOf(path)], statement),
          origin,
          file,
          line,
          rank,
          subject: isPart ? callee.name : undefined,
        },
      ];
    });
  });
  return candidates.toSorted((a, b) => Number(a.rank >= Rank.Background) - Number(b.rank >= Rank.Background));
}

export function fromDoc(
  { file, line, text, about }: Passage,
  target: Target,
  isCopy: (block: Line[]) => boolean,
): Candidate[] {
  // A docstring's first line starts at its quotes, so only the others tell the indentation.
  const [first, ...rest] = numbered(text, line);
  const { sections } = outlineOf([{ text: first!.text.trim(), line }, ...dedented(rest)], isCopy);
  const owner = about === target.name ? undefined : about.split('.').at(-1);
  return sections.flatMap((section) =>
    (isNoise(section, false) ? [] : section.statements).map((statement) => ({
      text: statement.text,
      context: contextOf([about, ...titlesOf(lineageOf(section))], statement),
      origin: 'doc' as const,
      file,
      line: statement.line,
      rank: Rank.Own,
      subject: /^parameter `(?:.*\.)?(.+)`$/.exec(statement.leads[0] ?? '')?.[1] ?? owner,
    })),
  );
}

export function fromSignature({ file, line, text, about }: Passage): Candidate {
  return { text: text.replaceAll('\r\n', '\n').trim(), context: about, origin: 'types', file, line, rank: Rank.Own };
}

export function titlesOf(path: Section[]): string[] {
  return path.map(({ titles }) => titles.join(', '));
}

export function contextOf(titles: string[], { leads, setup = [], text }: Statement): string {
  const parts = [...new Set([...titles, ...leads])].filter((part) => part && part !== text);
  const path = parts.map((part) => clipped(part, LONGEST_LEAD)).join(' › ');
  return setup.length === 0 ? path : [`${path} › after:`, ...setup].join('\n');
}
