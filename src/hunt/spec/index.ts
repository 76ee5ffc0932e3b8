/** Splits what is written about a unit into numbered requirements. */

import type { Requirement } from '../../core/finding.ts';
import type { Project } from '../../core/project.ts';
import type { Facade, Target } from '../target.ts';
import { fromDoc, fromDocument, fromSignature } from './candidates.ts';
import { Choice, Rank } from './choice.ts';
import { type Document, Library, MOST_LINKED_FILES } from './documents.ts';
import { folded } from './inline.ts';
import { numbered, withoutFrontMatter } from './lines.ts';
import { Names } from './names.ts';
import { type Candidate, distinct, numberOf, withIds, withinLimits } from './numbering.ts';
import { outlineOf } from './outline.ts';
import { anchorOf, takeBackground, takeReferred } from './references.ts';
import { copyTest, packageOf, typesSuffice } from './unit.ts';

export interface Spec {
  /** In the order of their ids. Empty when there is nothing to go on. */
  requirements: Requirement[];
  /** Sentences for the reader, such as what a limit has cut. */
  notes: string[];
}

/** In characters of statements, so that line endings and comments make no difference. */
const SHORT = 6_000;

export function specOf(project: Project, target: Target, facade: Facade): Spec {
  const library = new Library(project);
  const { notes } = library;
  const isCopy = copyTest(project, target, facade);
  const pkg = packageOf(project, target, facade);
  const docs = facade.docs.flatMap((passage) => fromDoc(passage, target, isCopy));
  const said = docs.map(({ text }) => text);
  const open = ({ text, isReadme }: Document): Choice => {
    const choice = new Choice(
      outlineOf(withoutFrontMatter(numbered(text)), isCopy),
      new Names(target, facade, text, pkg),
      isReadme,
    );
    choice.takeOwn();
    return choice;
  };

  const sources: Candidate[][] = [];
  const linked: Candidate[][] = [];
  let highest = 0;
  for (const document of library.about(target)) {
    const choice = open(document);
    const isSpec = document.origin === 'spec';
    if (isSpec && isShort(choice)) choice.takeWhole(Rank.Own);
    else if (isSpec && choice.ranks.size === 0) choice.takeWhole(Rank.Related);
    if (pkg.isTheUnit && (isSpec || document.file.replace(/\/?[^/]+$/, '') === target.dir)) choice.takeUsage();
    const links = takeReferred(choice);
    takeBackground(choice, said);
    sources.push(fromDocument(document, choice));
    for (const { id } of isSpec ? choice.outline.sections.flatMap(({ statements }) => statements) : []) {
      if (id) highest = Math.max(highest, numberOf(id));
    }
    for (const link of new Set(links)) {
      for (const other of library.linkedFrom(document, link)) {
        if (linked.length < MOST_LINKED_FILES) linked.push(fromDocument(other, takeLinked(open(other), links)));
        else notes.push(`${other.file} was left out: links are followed to at most ${MOST_LINKED_FILES} files.`);
      }
    }
  }

  const prose = distinct([...sources, ...linked, docs]);
  if (prose.length === 0 && !typesSuffice(target, facade)) return { requirements: [], notes };
  const kept = withinLimits([...prose, ...facade.signatures.map(fromSignature)], notes);
  return { requirements: withIds(kept, highest, notes), notes };
}

function isShort({ outline }: Choice): boolean {
  const statements = outline.sections.flatMap((section) => section.statements);
  return statements.reduce((sum, { text }) => sum + text.length, 0) <= SHORT;
}

/** The sections that the links name, or else the whole file as background. */
function takeLinked(choice: Choice, links: string[]): Choice {
  const anchors = new Set(links.map(anchorOf).filter(Boolean));
  const named = choice.outline.sections.filter(({ titles }) => anchors.has(folded(titles[0] ?? '')));
  for (const section of named) choice.takeTree(section, Rank.Related);
  if (named.length === 0) choice.takeWhole(Rank.Background);
  return choice;
}
