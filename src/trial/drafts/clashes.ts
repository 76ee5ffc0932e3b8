/** What two test files have in common, and where one would get in the other's way. */

import { abridged } from '../../core/one-line.ts';
import type { Span } from '../../core/source.ts';
import { type Change, type Name, numbered, type Part, type Read } from './reading.ts';

/** Wherever it stands, it chooses for the whole file. */
const ENVIRONMENT = /@(?:vitest|jest)-environment[^\r\n*]*/g;

/** Numbers what the addition declares under a name that means something else in the existing file. */
export function namesApart(existing: Read, addition: Read): Change[] {
  const changes = clashesOf(existing, addition).flatMap(({ name, suffix, numbering }) => {
    const isTaken = (number: number): boolean =>
      [existing, addition].some(({ text }) => text.includes(name + suffix.replace('#', String(number))));
    let number = 2;
    while (isTaken(number)) number++;
    return numbered(numbering, number);
  });
  // A name may be declared twice, as a type and a value.
  return [...new Map(changes.map((change) => [`${change.start} ${change.text}`, change])).values()];
}

/** Why the two cannot share a file. Ask once their names are apart. */
export function obstacleTo(existing: Read, addition: Read): string | undefined {
  const shared = sharedParts(existing, addition);
  const spreading = addition.parts.find(({ spreads }, at) => spreads && !shared.has(at));
  const environment = addition.text.match(ENVIRONMENT)?.find((one) => !existing.text.includes(one.trim()));
  const shown = spreading ? textOf(addition, spreading) : environment;
  if (shown !== undefined) return `\`${abridged(shown)}\` would also act on the tests that are there`;
  const own = existing.parts.flatMap(({ declares = [] }, at) => (isImport(existing.parts, at) ? [] : declares));
  const taken =
    own.find(({ name, isTitle }) => !isTitle && addition.outside.includes(name)) ?? clashesOf(existing, addition)[0];
  return taken && `\`${taken.name}\` means something else there`;
}

function clashesOf(existing: Read, addition: Read): Name[] {
  const shared = sharedParts(existing, addition);
  const theirs = existing.parts.flatMap(({ declares = [] }) => declares);
  const clashes = (own: Name): boolean =>
    theirs.some((other) => isSameName(own, other) && (own.loads === undefined || own.meaning !== other.meaning)) ||
    (!own.isTitle && existing.outside.includes(own.name));
  return addition.parts.flatMap(({ declares = [], spreads }, at) =>
    spreads || shared.has(at) ? [] : declares.filter(clashes),
  );
}

/** Those of the addition that the existing file has already, with all that they need. */
export function sharedParts(existing: Read, addition: Read): Set<number> {
  const theirs = existing.parts.flatMap(({ declares = [] }) => declares);
  const has = (own: Name): boolean =>
    (own.isAlsoGlobal === true && existing.outside.includes(own.name)) ||
    (own.meaning !== undefined &&
      theirs.some((other) => isSameName(own, other) && own.meaning === other.meaning && own.loads === other.loads));
  const isThere = (part: Part): boolean =>
    part.spreads
      ? existing.parts.some((other) => other.parent === undefined && textOf(existing, other) === textOf(addition, part))
      : part.declares !== undefined && part.declares.length > 0 && part.declares.every(has);
  const shared = new Set(addition.parts.flatMap((part, at) => (isThere(part) ? at : [])));
  for (let size = -1; size !== shared.size;) {
    size = shared.size;
    for (const at of shared) if (!addition.parts[at]!.needs.every((other) => shared.has(other))) shared.delete(at);
  }
  return shared;
}

export function isImport(parts: Part[], at: number | undefined): boolean {
  return at !== undefined && (parts[at]!.kind === 'import' || isImport(parts, parts[at]!.parent));
}

function isSameName(own: Name, other: Name): boolean {
  return own.name === other.name && own.isTitle === other.isTitle;
}

export function textOf({ text }: Read, { start, end }: Span): string {
  return text.slice(start, end).replaceAll('\r\n', '\n');
}
