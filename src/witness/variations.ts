/** What else a term could be. Each variation keeps the term's type, and the likeliest to matter come first. */

import type { List, Literal, Term } from './terms.ts';

/** Longer inputs are none that a person would write. */
const LONGEST_STRING = 130;
const LONGEST_LIST = 12;
const LARGEST_NUMBER = 1e15;

const USUAL_NUMBERS = [0, 1, -1, 2, 3, 10, 100, -10, 1000];
const USUAL_STRINGS = ['', 'a', ' ', 'A', '0', '1', 'ab', 'a b', '-1', '1.5', 'é', '\n'];

/** `constants` are the literals near the mutant, and `peers` the other terms of the call. */
export function variationsOf(term: Term, constants: Literal[], peers: Term[]): Term[] {
  const numbers = [...constants, ...peers].flatMap((other) => (other.kind === 'number' ? other.value : []));
  const strings = [...constants, ...peers].flatMap((other) => (other.kind === 'string' ? other.value : []));
  const sizes = around(constants.flatMap((other) => (other.kind === 'number' ? other.value : []))).filter(
    (size) => Number.isInteger(size) && size >= 0,
  );
  switch (term.kind) {
    case 'number':
      return otherNumbers(term.value, numbers)
        .filter((value) => Math.abs(value) < LARGEST_NUMBER && (!term.isWhole || Number.isInteger(value)))
        .map((value) => ({ ...term, value }));
    case 'string':
      return otherStrings(term.value, strings, sizes)
        .filter((value) => value.length <= LONGEST_STRING)
        .map((value) => ({ ...term, value }));
    case 'boolean':
      return [{ ...term, value: !term.value }];
    case 'choice':
      return term.among.filter((other) => other !== term.chosen).map((chosen) => ({ ...term, chosen }));
    case 'list':
      return otherItems(term, sizes).map((items) => ({ ...term, items }));
    case 'code':
      return [];
  }
}

function around(values: number[]): number[] {
  return values.flatMap((value) => [value, value + 1, value - 1]);
}

function otherNumbers(own: number, known: number[]): number[] {
  const [nearest, others] = [known.slice(0, 2), known.slice(2)];
  const values = [
    ...around(nearest),
    ...USUAL_NUMBERS.slice(0, 3),
    ...around([own, ...others]),
    ...USUAL_NUMBERS,
    -own,
    own * 2,
    ...[own, ...nearest].flatMap((value) => [value + 0.5, value - 0.5]),
    ...nearest.flatMap((value) => [-value, value * 2, value + own]),
  ];
  // Adding zero turns -0 into 0.
  return distinct(
    values.map((value) => Number(value.toPrecision(12)) + 0),
    own,
  );
}

function otherStrings(own: string, known: string[], sizes: number[]): string[] {
  const letters = Array.from(own);
  const middle = letters.length >> 1;
  const spliced = (text: string): string[] => [
    own + text,
    text + own,
    letters.toSpliced(middle, 0, text).join(''),
    letters.toSpliced(middle, 1, text).join(''),
    letters.toSpliced(-1, 1, text).join(''),
  ];
  const values = [
    ...known.slice(0, 3),
    '',
    ...sizes.filter((size) => size <= LONGEST_STRING).map((size) => own.padEnd(size, own || 'a').slice(0, size)),
    ...[...known.slice(0, 3), ' ', 'a'].flatMap(spliced),
    own.toUpperCase(),
    own.toLowerCase(),
    letters.slice(1).join(''),
    letters.slice(0, -1).join(''),
    own + own,
    ...known.slice(3),
    ...USUAL_STRINGS,
    ...['0', '!', '\n', ...known.slice(3, 8)].flatMap(spliced),
    ...withOtherDigits(own, sizes),
    ...withOtherTokens(own, known),
  ];
  return distinct(values, own);
}

/** Text that a parser reads has numbers of its own. */
function withOtherDigits(text: string, sizes: number[]): string[] {
  return [...text.matchAll(/\d+/g)]
    .slice(0, 6)
    .flatMap(({ 0: digits, index }) =>
      [0, ...sizes.slice(0, 3), Number(digits) + 1, Number(digits) * 10].map(
        (value) => text.slice(0, index) + String(value) + text.slice(index + digits.length),
      ),
    );
}

/** And words of its own, which other such texts share. */
function withOtherTokens(text: string, known: string[]): string[] {
  const tokensOf = (whole: string): string[] => whole.split(/(?<=[\s,;/&])/);
  const tokens = tokensOf(text);
  if (tokens.length < 2) return [];
  const others = known.flatMap((other) => tokensOf(other).slice(1, 3)).slice(-3);
  const swapped = (token: string): string =>
    token === token.toLowerCase() ? token.toUpperCase() : token.toLowerCase();
  return tokens.slice(0, 8).flatMap((token, at) => {
    const edits = [[], [token, token], [swapped(token)], ...others.map((other) => [other, token])];
    return [tokens.slice(0, at + 1), ...edits.map((edit) => tokens.toSpliced(at, 1, ...edit))].map((all) =>
      all.join(''),
    );
  });
}

function otherItems({ items, spare, isKeyed, areStatements }: List, sizes: number[]): Term[][] {
  const without = items.map((_, at) => items.toSpliced(at, 1));
  if (areStatements) return [...otherStatements(items, sizes), ...spare.map((item) => [...items, item])];
  const keys = new Set(isKeyed ? items.map(keyOf) : []);
  const added = spare.filter((item) => !keys.has(keyOf(item))).map((item) => [...items, item]);
  const stock = [...items, ...spare];
  if (isKeyed || stock.length === 0) return [...added, ...without, ...(items.length > 1 ? [[]] : [])];
  const resized = distinct([...sizes.slice(0, 3), 0, 1, items.length + 1, ...sizes], items.length)
    .filter((size) => size <= LONGEST_LIST)
    .map((size) => Array.from({ length: size }, (_, at) => stock[at % stock.length]!));
  const doubled = items.map((item, at) => items.toSpliced(at, 0, item));
  return [...resized, ...added, items.toReversed(), ...without, ...doubled];
}

/** The first mostly declares what the rest use. A limit is met by repeating the last. */
function otherStatements(items: Term[], sizes: number[]): Term[][] {
  const later = [...items.keys()].slice(1).toReversed();
  if (later.length === 0) return [];
  const repeated = distinct([1, ...sizes, 2], 0)
    .filter((count) => items.length + count <= LONGEST_LIST)
    .slice(0, 4)
    .map((count) => [...items, ...Array.from({ length: count }, () => items.at(-1)!)]);
  return [...repeated, ...later.flatMap((at) => [items.toSpliced(at, 1), [...items, items[at]!]])];
}

function keyOf(entry: Term): unknown {
  const key = entry.kind === 'code' ? entry.parts[0] : entry;
  return typeof key === 'object' && 'value' in key ? key.value : key;
}

function distinct<T>(values: T[], own: T): T[] {
  return [...new Set(values)].filter((value) => value !== own);
}
