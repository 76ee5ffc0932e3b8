/** Splits the documents about a running program into numbered requirements. */

import { resolve } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { Requirement } from '../../core/finding.ts';
import { literally } from '../../core/pattern.ts';
import type { Project } from '../../core/project.ts';
import { pathFrom } from '../../project/folders.ts';
import { contextOf, titlesOf } from '../spec/candidates.ts';
import { Rank } from '../spec/choice.ts';
import { type Document, Library, MOST_LINKED_FILES } from '../spec/documents.ts';
import { linksIn } from '../spec/inline.ts';
import { numbered, withoutFrontMatter } from '../spec/lines.ts';
import { type Candidate, distinct, numberOf, withIds, withinLimits } from '../spec/numbering.ts';
import { isNoise, isTop, lineageOf, outlineOf } from '../spec/outline.ts';

export type Statement = Omit<Requirement, 'id'> & {
  id?: string;
  /** The highest number that the specs use, so that none of theirs is given to another statement. */
  highest?: number;
};

/** In characters of statements. */
const FEW = 6_000;
const REMEDY = 'Give --spec a Markdown or text file that says what the program does.';

/**
 * The statements of the spec files, or with none those of the README. An id that a spec gives itself is kept.
 * Throws a usage error for a file that is missing, empty, too large or code.
 */
export function proseOf(project: Project, specs: string[], notes: string[]): Statement[] {
  const files = new Set(specs.map((spec) => pathFrom(project.root, resolve(project.root, spec))));
  const sources = files.size > 0 ? [...files].map((file) => fromSpec(project, file)) : fromReadme(project, notes);
  const statements = distinct(sources.map((source) => source.map((one) => ({ ...one, rank: Rank.Own }))));
  const highest = statements.reduce((most, { id }) => Math.max(most, id ? numberOf(id) : 0), 0);
  return statements.map(({ rank: _rank, ...statement }) => (highest > 0 ? { ...statement, highest } : statement));
}

function fromSpec(project: Project, file: string): Statement[] {
  const library = new Library(project);
  const document = library.about({ specs: [file], dir: '' }).find(({ origin }) => origin === 'spec');
  if (!document) {
    const skipped = library.notes.find((note) => note.startsWith(`${file} `) && !note.includes('it is code'));
    throw usageError(skipped ?? `The spec ${file} is code, which says nothing of a program seen from outside.`, REMEDY);
  }
  const statements = statementsIn(document);
  if (statements.length === 0) throw usageError(`The spec ${file} is empty: it holds no statement.`, REMEDY);
  return statements;
}

/** With the pages of the project that it links to. */
function fromReadme(project: Project, notes: string[]): Statement[][] {
  const library = new Library(project);
  const readmes = library.about({ specs: [], dir: pathFrom(project.root, project.cwd) });
  const linked = readmes.flatMap((readme) => linksIn(readme.text).flatMap((link) => library.linkedFrom(readme, link)));
  notes.push(...library.notes);
  const left = linked.slice(MOST_LINKED_FILES).map(({ file }) => file);
  if (left.length > 0)
    notes.push(`Links are followed to at most ${MOST_LINKED_FILES} files. Left out: ${left.join(', ')}.`);
  return [...readmes, ...linked.slice(0, MOST_LINKED_FILES)].map(statementsIn);
}

function statementsIn({ file, text, origin, isReadme }: Document): Statement[] {
  return outlineOf(withoutFrontMatter(numbered(text)), () => false).sections.flatMap((section) => {
    const lineage = lineageOf(section);
    // In a spec, even "History" or "Licences" may be a part of the program.
    const isAside = (origin !== 'spec' || isReadme) && lineage.some((step) => !isTop(step) && isNoise(step, isReadme));
    return (isAside ? [] : section.statements).map((statement) => ({
      ...(origin === 'spec' && statement.id ? { id: statement.id } : {}),
      text: statement.text,
      context: contextOf(titlesOf(lineage), statement),
      origin,
      file,
      line: statement.line,
    }));
  });
}

/** All of them if they are few. Else those that mention one of the names, with the general ones, up to a limit. */
export function about(statements: Statement[], names: string[], others: string[], notes: string[]): Statement[] {
  const areFew = statements.reduce((sum, { text }) => sum + text.length, 0) <= FEW;
  const [own, foreign] = [mentionTest(names), mentionTest(others)];
  const candidates = statements.flatMap((statement): Candidate[] => {
    const said = `${statement.context ?? ''}\n${statement.text}`;
    if (areFew || others.length === 0 || own(said)) return [{ ...statement, rank: Rank.Own }];
    return foreign(said) ? [] : [{ ...statement, rank: Rank.Background }];
  });
  const cuts: string[] = [];
  const kept = withinLimits(candidates, cuts);
  notes.push(...cuts.filter((cut) => !notes.includes(cut)));
  return kept.map(({ rank: _rank, ...statement }) => statement);
}

/** As a whole word, in any case, and with or without the s of a plural. */
function mentionTest(names: string[]): (text: string) => boolean {
  const patterns = names.filter(Boolean).map((name) => {
    const stem = literally(name.replace(/(?<=\p{L}{3})s$/u, ''));
    return `${/^[\p{L}\p{N}]/u.test(name) ? String.raw`(?<![\p{L}\p{N}_-])` : ''}${stem}s?`;
  });
  const pattern = new RegExp(String.raw`(?:${patterns.join('|')})(?![\p{L}\p{N}_-])`, 'iu');
  return (text) => patterns.length > 0 && pattern.test(text);
}

/** Gives ids to those that have none. */
export function numberedAll(statements: Statement[], notes: string[]): Requirement[] {
  const last = statements.reduce((most, { id, highest = 0 }) => Math.max(most, highest, id ? numberOf(id) : 0), 0);
  return withIds(
    statements.map((statement) => ({ ...statement, rank: Rank.Own })),
    last,
    notes,
  );
}
