/** Adds the tests of one file to another: names kept apart, imports merged, and nothing that reaches the old tests. */

import { abridged } from '../../core/one-line.ts';
import type { Span } from '../../core/source.ts';
import { Comments, withComments } from './comments.ts';
import { cutsFor } from './pruning.ts';
import {
  type Change,
  changed,
  insertion,
  marginAt,
  type Name,
  numbered,
  type Part,
  type Read,
  startsLine,
} from './reading.ts';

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

/** `gap` is the number of empty lines between two statements at the top of a file. */
export function merged(existing: Read, addition: Read, gap: number): string {
  const lineEnd = existing.text.includes('\r\n') ? '\r\n' : '\n';
  const dropped = sharedParts(existing, addition);
  const changes: Change[] = [];
  for (const [at, part] of addition.parts.entries()) {
    if (part.kind === 'frame' || part.kind === 'main') dropped.add(at);
    const last =
      dropped.has(at) || part.list === undefined
        ? undefined
        : existing.parts.findLast(({ list }) => list === part.list);
    if (!last) continue;
    const space = startsLine(existing.text, last.start) ? `\n${marginAt(existing.text, last.start)}` : ' ';
    changes.push(insertion(last.end, `,${space}${textOf(addition, part)}`));
    dropped.add(at);
  }

  const parts = withComments(addition, new Comments(addition.text, addition.comments));
  const kept = keptOf(parts, dropped);
  const imports = importsIn(addition, new Set([...kept].filter((at) => isImport(parts, at))));
  const repeated = repeatedHead(existing, addition).map((span): Part => ({
    ...span,
    role: 'spare',
    shape: 'statement',
    needs: [],
  }));
  const rest = new Set([...kept].filter((at) => !isImport(parts, at)));
  const body = changed(addition.text, cutsFor(addition.text, [...parts, ...repeated], rest)).trim();

  const breaks = '\n'.repeat(gap + 1);
  const main = existing.parts.findLast(({ kind }) => kind === 'main');
  const comments = new Comments(existing.text, existing.comments);
  const head = existing.parts.findLast(
    (part) =>
      part.kind === 'import' &&
      part.start < (main?.start ?? Infinity) &&
      /^[ \t]*(?:\r?\n|$)/.test(existing.text.slice(comments.around(part).end)),
  );
  if (head && imports) changes.push(insertion(comments.around(head).end, `\n${imports}`));
  const block = head || !imports ? body : imports + breaks + body;
  const end = existing.text.trimEnd().length;
  const closing = existing.text.includes('\n', end) ? '' : '\n';
  changes.push(
    main
      ? insertion(comments.around(main).start, block + breaks)
      : insertion(end, (end > 0 ? breaks : '') + block + closing),
  );
  return changed(
    existing.text,
    changes.map((change) => ({ ...change, text: change.text.replaceAll(/\r?\n/g, lineEnd) })),
  );
}

/** Those of the addition that the existing file has already, with all that they need. */
function sharedParts(existing: Read, addition: Read): Set<number> {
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

/** Less those that lie in a dropped part, and the lists that have lost all their items. */
function keptOf(parts: Part[], dropped: Set<number>): Set<number> {
  const gone = new Set(dropped);
  for (const at of [...parts.keys()].toReversed()) {
    const items = [...parts.keys()].filter((one) => parts[one]!.parent === at && parts[one]!.shape === 'item');
    if (items.length > 0 && items.every((one) => gone.has(one))) gone.add(at);
  }
  for (const [at, { parent }] of parts.entries()) if (parent !== undefined && gone.has(parent)) gone.add(at);
  return new Set([...parts.keys()].filter((at) => !gone.has(at)));
}

/** The statements alone, with no comments or empty lines between them. */
function importsIn({ text, parts }: Read, kept: Set<number>): string {
  const cuts = cutsFor(text, parts, kept, [...kept]);
  const statements = parts.filter(({ parent }, at) => parent === undefined && kept.has(at));
  return statements
    .map(({ start, end }) =>
      changed(
        text.slice(0, end),
        cuts.filter((cut) => cut.start >= start && cut.end <= end),
      ).slice(start),
    )
    .join('\n');
}

/** The comments that open the addition, if the existing file has them too. */
function repeatedHead(existing: Read, addition: Read): Span[] {
  const head = addition.comments.filter(({ end }) => end <= addition.parts[0]!.start);
  const isRepeated =
    !addition.parts[0]!.test && head.every((comment) => existing.text.includes(textOf(addition, comment)));
  return isRepeated ? head : [];
}

function isImport(parts: Part[], at: number | undefined): boolean {
  return at !== undefined && (parts[at]!.kind === 'import' || isImport(parts, parts[at]!.parent));
}

function isSameName(own: Name, other: Name): boolean {
  return own.name === other.name && own.isTitle === other.isTitle;
}

function textOf({ text }: Read, { start, end }: Span): string {
  return text.slice(start, end).replaceAll('\r\n', '\n');
}
