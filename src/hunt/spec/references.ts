/** Adds to a choice the sections that it refers to, and those that define its terms. */

import { type Choice, Rank, USAGE } from './choice.ts';
import { codeSpans, folded, identifiersOf, linksIn, unlinked, wordsOf } from './inline.ts';
import { calleeOf } from './names.ts';
import { isTop, lineageOf, plainTitle, type Section } from './outline.ts';

const DEFINING =
  /^(?:format|syntax|grammar|term|terminology|definition|glossary|concept|rule|convention|notation|semantic|error|caveat|limitation)$/;
const FILLER = /^(?:the|an?|of|and|or|in|on|for|to|about|supported|valid|advanced|handling|known|general|common)$/;
const TOO_COMMON = /^(?:function|method|class|type|note|feature|why|return|default|use|value|constant|util|utility)$/;
/** How often a section on one term must use another, for that one's section to come too. */
const OFTEN = 4;

function chosenTexts({ ranks }: Choice, worst: Rank): string[] {
  return [...ranks].filter(([, rank]) => rank <= worst).map(([{ text }]) => text);
}

/** Returns the addresses that lead to other files. */
export function takeReferred(choice: Choice): string[] {
  const { outline, topics, names } = choice;
  const texts = chosenTexts(choice, Rank.Own);
  const links = texts.flatMap(linksIn).map((link) => outline.addresses.get(folded(link)) ?? link);
  const anchors = new Set(
    links.filter((link) => /^(?:#|https?:\/\/github\.com\/[^/]+\/[^/]+#)/.test(link)).map(anchorOf),
  );
  const spans = texts.flatMap((text) => codeSpans(text).map(({ start, end }) => text.slice(start, end)));
  const terms = new Set([...names.vocabulary, ...spans.flatMap(identifiersOf)]);
  for (const section of outline.sections) {
    const topic = topics.get(section);
    const title = section.titles[0] ?? '';
    if (topic === 'noise' || isTop(section)) continue;
    // Of several headings with one anchor, a link leads to the first.
    const isLinked = anchors.delete(folded(title));
    const name = /^`?[.#]/.test(title) ? '' : (calleeOf(title)?.name ?? '');
    if (isLinked && topic === 'other') choice.takeTree(section, Rank.Background);
    else if (isLinked || (topic === 'open' && (terms.has(name) || (name === 'Options' && terms.has('options'))))) {
      choice.takeTree(section, Rank.Related);
    }
  }
  for (const { children } of outline.sections) takeSharedParameters(choice, children);

  return links.filter((link) => !/^(?:#|\/\/|\w+:)/.test(link));
}

export function anchorOf(link: string): string {
  return folded(link.split('#')[1] ?? '');
}

/** A list of functions may describe their parameters once, below the last of them. */
function takeSharedParameters(choice: Choice, siblings: Section[]): void {
  const last = siblings.at(-1);
  const own = siblings.find((section) => choice.topics.get(section) === 'unit');
  if (!last || !own || own.children.length > 0 || choice.topics.get(last) !== 'other') return;
  const parametersOf = ({ titles }: Section): string[] => titles.flatMap((title) => calleeOf(title)?.parameters ?? []);
  const nameOf = ({ titles }: Section): string => calleeOf(titles[0]!)?.name ?? '';
  const [ours, theirs] = [parametersOf(own), parametersOf(last)];
  const shared = last.children.filter((child) => ours.includes(nameOf(child)));
  const isCertain = shared.some((child) => !theirs.includes(nameOf(child))) || shared.length > 1;
  for (const child of shared) {
    choice.takeTree(child, Rank.Related);
    if (isCertain) choice.adopters.set(child, own);
  }
}

/** `said` is what other sources say of the unit. */
export function takeBackground(choice: Choice, said: string[]): void {
  const open = choice.outline.sections.filter((section) => choice.topics.get(section) === 'open' && !isTop(section));
  const homes = new Set(
    choice.outline.sections.filter(({ statements }) => statements.some((one) => choice.ranks.get(one) === Rank.Own)),
  );
  const around = new Set([...homes].flatMap((home) => lineageOf(home).slice(0, -1)));
  const terms = new Set([...chosenTexts(choice, Rank.Related), ...said].flatMap(stemsOf));
  if (terms.size === 0) return;
  for (const section of open) {
    // What opens a list of functions holds for each of them.
    if (around.has(section))
      choice.take(
        choice.general(section).filter(({ setup }) => !setup),
        Rank.Related,
      );
    if (homes.has(section) && !USAGE.test(plainTitle(section))) choice.take(choice.general(section), Rank.Background);
    if (choice.names.isInflectedIn(plainTitle(section)) || defines(section, (stem) => terms.has(stem), homes.size > 0))
      choice.takeTree(section, Rank.Background);
  }
  const counts = new Map<string, number>();
  for (const [{ text }, rank] of choice.ranks) {
    if (rank === Rank.Background) for (const stem of stemsOf(text)) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  }
  for (const section of open) {
    if (defines(section, (stem) => (counts.get(stem) ?? 0) >= OFTEN, false)) choice.takeTree(section, Rank.Remote);
  }
}

/** A bare "Grammar" or "Errors" counts only in a document that speaks of the unit. */
function defines(section: Section, isTerm: (stem: string) => boolean, takesBare: boolean): boolean {
  const title = plainTitle(section);
  const stems = stemsOf(title).filter((stem) => !FILLER.test(stem));
  const subjects = stems.filter((stem) => !DEFINING.test(stem));
  if (USAGE.test(title) || stems.length === 0) return false;
  if (subjects.length === 0) return takesBare || stems.every(isTerm);
  const telling = subjects.filter((stem) => !TOO_COMMON.test(stem));
  return subjects.length < stems.length ? telling.some(isTerm) : telling.length > 0 && telling.every(isTerm);
}

function stemsOf(text: string): string[] {
  const words = wordsOf(
    unlinked(text)
      .replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
      .toLowerCase(),
  );
  return words.map((word) => (FILLER.test(word) ? word : word.replace(/ies$/, 'y').replace(/(?<=..[^s])s$/, '')));
}
