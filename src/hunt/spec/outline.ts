/** A document as a tree of sections, each with its statements. */

import { blocksOf, type Body } from './blocks.ts';
import { ownId } from './fields.ts';
import { folded, unlinked, wordsOf } from './inline.ts';
import type { Line } from './lines.ts';
import { type Statement, statementsOf } from './statements.ts';

export interface Section {
  /** Several when headings share one text, as overloads do. None for what comes before the first heading. */
  titles: string[];
  parent?: Section;
  children: Section[];
  statements: Statement[];
}

export interface Outline {
  /** In the order of the text, so a parent comes before its children. */
  sections: Section[];
  /** Where the labels of links lead. */
  addresses: Map<string, string>;
}

const LONGEST_TITLE = 300;
const DEEPEST = 12;
const NOISE =
  /^(?:(?:how to )?install(?:ation|ing)?|licen[cs](?:e|ing)|copyright.*|change ?log|release notes|(?:release|version|revision) history|what s new|benchmarks?(?: results)?|(?:table of )?contents|toc|badges|contribut(?:e|ing|ors)|(?:our )?sponsors|backers|maintainers?|acknowledge?ments|(?:special )?thanks|see also|code of conduct)$/;
/** In a spec, any of these may be its subject. */
const README_NOISE =
  /^(?:install\w* (?!.*usage).*|changes|history|contribut\w+.*|sponsor\w*|funding|donat\w+|authors?|credits|related(?: (?:projects|packages|work))?|links|development|(?:running )?(?:the )?tests|testing|support|community|(?:library )?comparisons?|roadmap|todo|references|.* for enterprise)$/;

export function outlineOf(lines: Line[], isImplementation: (lines: Line[]) => boolean): Outline {
  const addresses = new Map<string, string>();
  const top = {
    section: { titles: [], children: [], statements: [] } as Section,
    level: 0,
    line: 0,
    bodies: [] as Body[],
  };
  const drafts = [top];
  const open = [top];
  for (const block of blocksOf(lines)) {
    const current = drafts.at(-1)!;
    if (block.kind === 'address') addresses.set(folded(block.label), block.address);
    else if (block.kind !== 'heading') current.bodies.push(block);
    else {
      const title = unlinked(block.title.slice(0, 4 * LONGEST_TITLE))
        .trim()
        .slice(0, LONGEST_TITLE);
      const { titles } = current.section;
      const isTwin = current.level === block.level && current.bodies.length === 0 && block.line - current.line <= 2;
      if (isTwin && title.includes('(') && titles[0]!.includes('(') && titles.length < DEEPEST) {
        titles.push(title);
        current.line = block.line;
        continue;
      }
      while (open.at(-1)!.level >= block.level || open.length > DEEPEST) open.pop();
      const parent = open.at(-1)!.section;
      const section = { titles: [title], parent, children: [], statements: [] };
      parent.children.push(section);
      drafts.push({ section, level: block.level, line: block.line, bodies: [] });
      open.push(drafts.at(-1)!);
    }
  }
  for (const { section, bodies, line } of drafts) {
    section.statements = statementsOf(bodies, isImplementation);
    takeNumber(section, line);
  }
  return { sections: drafts.map(({ section }) => section), addresses };
}

/** A numbered heading is the requirement when it is a sentence or stands alone. Else the first statement below it is. */
function takeNumber({ titles, statements }: Section, line: number): void {
  const own = ownId(titles[0] ?? '');
  if (!own) return;
  if (own.rest && (statements.length === 0 || own.rest.endsWith('.'))) {
    statements.unshift({ text: own.rest, line, id: own.id, leads: [], blocks: [line] });
  } else if (statements[0]) statements[0].id ??= own.id;
}

/** From the outermost section down to this one. */
export function lineageOf(section: Section): Section[] {
  return section.parent ? [...lineageOf(section.parent), section] : [];
}

/** The document's title, or what comes before it. */
export function isTop({ parent }: Section): boolean {
  return !parent || (!parent.parent && parent.children.length === 1);
}

export function plainTitle({ titles }: Section): string {
  return wordsOf(titles[0] ?? '')
    .join(' ')
    .toLowerCase()
    .replace(/^(?:\d+ )+/, '');
}

/** About the package or its makers, not about what the code does. */
export function isNoise(section: Section, isInReadme: boolean): boolean {
  const title = plainTitle(section);
  return !/[`(]/.test(section.titles[0] ?? '') && (NOISE.test(title) || (isInReadme && README_NOISE.test(title)));
}
