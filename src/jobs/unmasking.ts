/** Takes back from the real source what a saved report has masked, so that its mutants run exactly as they did. */

import { hasMask, MASKS, mayStandFor } from '../core/mask.ts';
import type { Edit } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Source } from '../core/source.ts';
import { languageOf } from '../languages/index.ts';

type SavedEdit = Edit & { id: string };

/** One for each edit: as it was made, or `undefined` when no edit of this source has its id. */
export async function unmaskedEdits<E extends SavedEdit>(source: Source, edits: E[]): Promise<(E | undefined)[]> {
  if (!edits.some(({ replacement }) => hasMask(replacement))) return edits;
  const language = languageOf(source.file)!;
  const mutants = await language.mutants(source, { lines: 'all', ignoreOperators: [], ignoreCallees: [] });
  const own = new Map(mutants.map((mutant) => [mutant.id, mutant]));
  const guesses = edits.map((edit) => {
    if (!hasMask(edit.replacement)) return edit;
    const { start, end } = edit.span;
    const twin = own.get(edit.id);
    const isTwin = twin?.span.start === start && twin.span.end === end;
    return {
      ...edit,
      replacement: isTwin ? twin.replacement : filled(edit.replacement, source.text.slice(start, end)),
    };
  });
  const identities = await language.identify(source, guesses);
  return guesses.map((guess, at) => (guess === edits[at] || identities[at]!.id === guess.id ? guess : undefined));
}

/** Another tool's edit quotes the code that it replaces. Each mask is found there by its length and its neighbours. */
function filled(replacement: string, original: string): string {
  let from = 0;
  return replacement.replaceAll(MASKS, (mask, at: number) => {
    const quoted = replacement.slice(at - 1, at + mask.length + 1).replaceAll('"', "'");
    for (let start = from; start + quoted.length <= original.length; start++) {
      if (!mayStandFor(quoted, original.slice(start, start + quoted.length).replaceAll('"', "'"))) continue;
      from = start + mask.length + 1;
      return original.slice(start + 1, from);
    }
    return mask;
  });
}

/** A report's source, with each masked line that is still in today's text as it stands there. */
export function unmaskedText(shown: string, today: string): string {
  if (!hasMask(shown)) return shown;
  const [lines, byLength] = [today.split(/\r?\n/), new Map<number, string[]>()];
  for (const line of lines) once(byLength, line.length, () => []).push(line);
  const taken = new Map<string, number>();
  const unmask = (line: string): string => {
    // Lines that look the same when masked, as those of a key do, keep their order.
    const nth = taken.get(line) ?? 0;
    taken.set(line, nth + 1);
    return byLength.get(line.length)?.filter((one) => mayStandFor(line, one))[nth] ?? line;
  };
  const parts = shown.split(/(\r?\n)/);
  const isInPlace = parts.every((part, at) => at % 2 === 1 || mayStandFor(part, lines[at / 2] ?? ''));
  return parts
    .map((part, at) => (hasMask(part) ? (isInPlace ? (lines[at / 2] ?? part) : unmask(part)) : part))
    .join('');
}
