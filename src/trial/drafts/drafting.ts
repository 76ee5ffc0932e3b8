/** Makes a draft of what a reader found in a file. */

import { hasMask, redact } from '../../secrets/index.ts';
import { Comments, sentenceIn, trimmedLines, withComments } from './comments.ts';
import type { Draft, DraftTest } from './draft.ts';
import { distinctNames, testsIn } from './names.ts';
import { Pruner } from './pruning.ts';
import { type Dialect, marginAt, type Read } from './reading.ts';

/** `finish` gives an answer's text its last form. Without it the text is a project's file, which keeps all it can. */
export function draftOf(reading: Read, file: string, dialect: Dialect, finish?: (text: string) => string): Draft {
  const { text } = reading;
  const comments = new Comments(text, reading.comments);
  const parts = withComments(reading, comments);
  const pruner = new Pruner(text, parts, !finish);
  const names = distinctNames(testsIn(reading));
  const places = new Map<string, number>();
  const isClean = secrecyOf(text, file) === undefined;

  const tests: DraftTest[] = [];
  for (const [at, { test, start, end }] of reading.parts.entries()) {
    if (!test) continue;
    const name = names[tests.length]!;
    const call = { start: test.callAt ?? start, end };
    const notes = [
      test.docstring === undefined ? '' : trimmedLines(test.docstring),
      comments.wordsOf(comments.above(start)),
      call.start === start ? '' : comments.wordsOf(comments.above(call.start)),
    ];
    const said = [...notes, comments.wordsOf(comments.opening(call))].map(sentenceIn).find(Boolean);
    const objection =
      [...pruner.neededBy([at])].map((one) => parts[one]!.objection).find(Boolean) ??
      (isClean ? undefined : secrecyOf(pruner.textWith([at]), file));
    places.set(name, at);
    tests.push({
      name,
      sentence: said ?? sentenceIn(dialect.inWords(test)),
      notes: [...notes.slice(1), notes[0]].filter(Boolean).join('\n'),
      code: dedented(text.slice(parts[at]!.start, parts[at]!.end), marginAt(text, start)),
      ...(objection !== undefined && { objection }),
    });
  }
  return {
    tests,
    async textWith(kept) {
      const pruned = pruner.textWith(kept.flatMap(({ name }) => places.get(name) ?? []));
      return finish ? finish(pruned) : pruned;
    },
  };
}

export function secrecyOf(text: string, file: string): string | undefined {
  if (hasMask(text)) return 'it holds the mask of a redacted secret';
  return redact(text, file) === text ? undefined : 'it holds what looks like a secret';
}

function dedented(code: string, margin: string): string {
  return code.replaceAll('\r\n', '\n').replaceAll(`\n${margin}`, '\n');
}
