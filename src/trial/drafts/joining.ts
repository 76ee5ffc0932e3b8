/** Adds the tests of one file to another, with their imports merged, once their names are apart. */

import type { Span } from '../../core/source.ts';
import { isImport, sharedParts, textOf } from './clashes.ts';
import { Comments, withComments } from './comments.ts';
import { cutsFor } from './pruning.ts';
import {
  type Change,
  changed,
  changedInStyle,
  insertion,
  marginAt,
  type Part,
  type Read,
  startsLine,
} from './reading.ts';

/** `gap` is the number of empty lines between two statements at the top of a file. */
export function merged(existing: Read, addition: Read, gap: number): string {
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
  return changedInStyle(existing.text, changes);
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
