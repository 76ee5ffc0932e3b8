/** Chooses the statements of a document that are about the unit. */

import { unlinked } from './inline.ts';
import { calleeOf, isCoined, type Names } from './names.ts';
import { isNoise, isTop, type Outline, plainTitle, type Section } from './outline.ts';
import type { Statement } from './statements.ts';

/** The lower, the later it is cut. */
export const Rank = { Own: 0, Related: 1, Background: 2, Remote: 3 } as const;
export type Rank = (typeof Rank)[keyof typeof Rank];

/** Whom a section is about. */
type Topic = 'unit' | 'other' | 'noise' | 'open';

export const USAGE = /\b(?:usage|api|examples?|options|quick ?start|getting started|how to use|reference|synopsis)\b/;

export class Choice {
  readonly outline: Outline;
  readonly names: Names;
  readonly ranks = new Map<Statement, Rank>();
  readonly topics = new Map<Section, Topic>();
  /** The section whose headings stand for those of the true parent. */
  readonly adopters = new Map<Section, Section>();

  readonly #isReadme: boolean;

  constructor(outline: Outline, names: Names, isReadme: boolean) {
    this.#isReadme = isReadme;
    this.outline = outline;
    this.names = names;
    const lists = new Set(
      outline.sections.filter((section) => this.#named(section) === 'unit').map(({ parent }) => parent),
    );
    for (const section of outline.sections) this.topics.set(section, this.#topicOf(section, lists.has(section.parent)));
  }

  takeOwn(): void {
    for (const section of this.outline.sections) {
      const topic = this.topics.get(section);
      if (topic === 'unit') this.take(section.statements, Rank.Own);
      else if (topic !== 'noise') this.#takeMentions(section, topic === 'other' ? Rank.Related : Rank.Own);
    }
  }

  takeWhole(rank: Rank): void {
    for (const section of this.outline.sections) {
      if (this.topics.get(section) === 'open') this.take(this.general(section), rank);
    }
  }

  /** For a package that is the unit. With no section of its own, all the others may be about it too. */
  takeUsage(): void {
    if (![...this.topics.values()].includes('unit')) this.takeWhole(Rank.Background);
    for (const section of this.outline.sections) {
      if (this.topics.get(section) !== 'open') continue;
      if (isTop(section)) this.take(this.general(section), Rank.Related);
      else if (USAGE.test(plainTitle(section))) this.takeTree(section, Rank.Own);
    }
  }

  /** With its subsections, less those that are about something else. */
  takeTree(section: Section, rank: Rank): void {
    this.take(this.general(section), rank);
    for (const child of section.children) {
      if (this.topics.get(child) === this.topics.get(section)) this.takeTree(child, rank);
    }
  }

  take(statements: Statement[], rank: Rank): void {
    for (const statement of statements) {
      if (rank < (this.ranks.get(statement) ?? Infinity)) this.ranks.set(statement, rank);
    }
  }

  /** Less the examples of and entries for other functions, as in "`valid(v)`: Returns …", with all that hangs from them. */
  general({ statements }: Section): Statement[] {
    const foreign = new Set<number>();
    for (const { text, line, blocks, setup } of statements) {
      const code =
        setup || line !== blocks.at(-1)
          ? undefined
          : /^[|* ]{0,4}(`[^`]{1,200}`)\*{0,2} ?[-:–—|]/.exec(unlinked(text))?.[1];
      const callee = code && calleeOf(code);
      if (callee && !this.names.isOurs(callee.name) && this.#isPublic(callee.name, callee.isCall)) foreign.add(line);
    }
    return statements.filter((one) => !one.blocks.some((block) => foreign.has(block)) && !this.names.areMissedBy(one));
  }

  #isPublic(name: string, looksSo: boolean): boolean {
    return !this.names.vocabulary.has(name) && (looksSo || this.names.isNeighbour(name));
  }

  /** A paragraph or an item comes whole, with what hangs from it. Of an example, only the cases that use the unit. */
  #takeMentions({ statements }: Section, rank: Rank): void {
    const mentions = new Set(statements.filter((statement) => this.names.areIn(statement)));
    const blocks = new Set([...mentions].filter(({ setup }) => !setup).map((statement) => statement.blocks.at(-1)));
    this.take(
      statements.filter((statement) => mentions.has(statement) || statement.blocks.some((block) => blocks.has(block))),
      rank,
    );
  }

  #named({ titles }: Section): 'unit' | 'member' | undefined {
    return titles.map((title) => this.names.inTitle(title)).find(Boolean);
  }

  #topicOf(section: Section, isBesideUnit: boolean): Topic {
    const above = section.parent ? this.topics.get(section.parent)! : 'open';
    const named = this.#named(section);
    if (above === 'noise' && !isTop(section.parent!)) return 'noise';
    if (named === 'unit' || (named === 'member' && above !== 'other')) return 'unit';
    // Below a function's heading, "history" or "author" is one of its parameters.
    const isParameter = above === 'unit' && this.names.vocabulary.has(section.titles[0]!);
    const isInside = above === 'unit' && !this.#isUnitByTitleAlone(section.parent!);
    if (isNoise(section, this.#isReadme && !isInside) && !isParameter) return 'noise';
    const title = section.titles[0] ?? '';
    const callee = calleeOf(title);
    if (!callee || above === 'other') return above;

    if (this.names.isForeign(callee.qualifier)) return 'other';
    const isLikeUnit = isBesideUnit && (isCoined(callee.name) || title.includes('`') || callee.qualifier !== undefined);
    return this.#isPublic(callee.name, !isInside && (callee.isCall || isLikeUnit || /^`?\./.test(title)))
      ? 'other'
      : above;
  }

  /** A package may bear the name of one of its functions. */
  #isUnitByTitleAlone(section: Section): boolean {
    return isTop(section) || (!this.#named(section) && this.#isUnitByTitleAlone(section.parent!));
  }
}
