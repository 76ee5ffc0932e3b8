/** Tells which lines of a file were written, and where lines were cut. */

/** The most cells of the table that aligns two files. */
const MOST_CELLS = 25_000_000;

export interface Difference {
  /** The numbers of the lines that were added or rewritten. */
  written: number[];
  /** Where lines are gone: the number of the line before each such place, 0 at the top. */
  cuts: number[];
}

export function differenceOf(before: string[], after: string[]): Difference {
  const difference: Difference = { written: [], cuts: [] };
  let [old, now] = [0, 0];
  for (const [nextOld, nextNow] of [...align(before, after), [before.length, after.length] as const]) {
    if (nextOld > old && nextNow === now) difference.cuts.push(now);
    while (now < nextNow) difference.written.push(++now);
    [old, now] = [nextOld + 1, nextNow + 1];
  }
  return difference;
}

/** The indexes of a longest common subsequence, in each list. Too large a middle is paired greedily. */
function* align(a: string[], b: string[]): Generator<[number, number]> {
  let [top, endA, endB] = [0, a.length, b.length];
  for (; top < endA && top < endB && a[top] === b[top]; top++) yield [top, top];
  while (endA > top && endB > top && a[endA - 1] === b[endB - 1]) [endA, endB] = [endA - 1, endB - 1];

  const width = endB - top + 1;
  const cells = (endA - top + 1) * width;
  const longest = new Uint16Array(cells <= MOST_CELLS ? cells : 0);
  const at = (i: number, j: number): number => (i - top) * width + j - top;
  for (let i = endA - 1; i >= top && longest.length > 0; i--) {
    for (let j = endB - 1; j >= top; j--) {
      longest[at(i, j)] =
        a[i] === b[j] ? longest[at(i + 1, j + 1)]! + 1 : Math.max(longest[at(i + 1, j)]!, longest[at(i, j + 1)]!);
    }
  }
  const known = new Set(a);
  for (let [i, j] = [top, top]; i < endA && j < endB;) {
    if (a[i] === b[j]) yield [i++, j++];
    else if (longest.length > 0 ? longest[at(i + 1, j)]! >= longest[at(i, j + 1)]! : known.has(b[j]!)) i++;
    else j++;
  }
  while (endA < a.length) yield [endA++, endB++];
}
