/** A text in terms of an earlier one, of which it holds no line: the user's test file may have a secret in it. */

/** Each part is new text, or the start and the end of a stretch of the earlier one. */
export type Patch = (string | [start: number, end: number])[];

export function patchBetween(before: string, after: string): Patch {
  const starts = new Map<string, number>();
  let at = 0;
  for (const piece of piecesOf(before)) {
    if (!starts.has(piece)) starts.set(piece, at);
    at += piece.length;
  }

  const patch: Patch = [];
  for (const piece of piecesOf(after)) {
    const last = patch.at(-1);
    const start = piece.trim() === '' ? undefined : starts.get(piece);
    if (Array.isArray(last) && before.startsWith(piece, last[1])) last[1] += piece.length;
    else if (start !== undefined) patch.push([start, start + piece.length]);
    else if (typeof last === 'string') patch[patch.length - 1] = last + piece;
    else patch.push(piece);
  }
  return patch;
}

export function patched(before: string, patch: Patch): string {
  return patch.map((part) => (typeof part === 'string' ? part : before.slice(...part))).join('');
}

/** Lines, and apart from them what may change around a line: its end, and a byte-order mark. */
function piecesOf(text: string): string[] {
  return text.split(/(\r?\n|^\uFEFF)/).filter(Boolean);
}
