/** A set of secret values, which finds them again in any text: whole, escaped, in part, or cut short. */

import type { Span } from '../core/source.ts';
import { isOrderly, isUnlikeWords } from './looks.ts';
import { hasMask } from '../core/mask.ts';
import { SHORTEST_SECRET as WINDOW } from './names.ts';

const SHORTEST_FRAGMENT = 8;
/** A fragment of this length is masked even when it is made of words. */
const TELLING_FRAGMENT = 20;
/** Beside an ellipsis, this much of either end is masked. */
const SHORTEST_END = 4;
/** Of a longer value, which is data rather than a key, only the two ends are kept. */
const LONGEST = 512;
const HASH_BITS = 18;
const ELLIPSIS = /…|"?\.{3}/g;

export class KnownValues {
  readonly #values = new Set<string>();
  readonly #windows = new Set<string>();
  readonly #ends = new Set<string>();
  /** By the hash of a window, whether it is worth looking up. */
  #sieve: Uint8Array | undefined;

  add(value: string): void {
    if (value.length > LONGEST) {
      for (const end of [value.slice(0, LONGEST / 2), value.slice(-LONGEST / 2)]) this.add(end);
      return;
    }
    for (const form of formsOf(value)) {
      if (form.length < WINDOW || this.#values.has(form) || hasMask(form)) continue;
      this.#values.add(form);
      this.#sieve ??= new Uint8Array(1 << HASH_BITS);
      for (let at = 0, hash = 0; at < form.length; at++) {
        hash = rolled(hash, form.charCodeAt(at));
        if (at < WINDOW - 1) continue;
        this.#sieve[hash] = 1;
        this.#windows.add(form.slice(at + 1 - WINDOW, at + 1));
      }
      for (let n = SHORTEST_END; n < WINDOW; n++) this.#ends.add(`${form.slice(0, n)}…`).add(`…${form.slice(-n)}`);
    }
  }

  findIn(text: string): Span[] {
    if (!this.#sieve) return [];
    const runs = this.#runsIn(text, this.#sieve).filter((run) => this.#isTelling(text, run));
    return [...runs, ...this.#endsIn(text)].map((span) => withinQuotes(text, span));
  }

  /** The longest stretches of which every window is in some value. */
  #runsIn(text: string, sieve: Uint8Array): Span[] {
    const runs: Span[] = [];
    for (let end = 1, hash = 0; end <= text.length; end++) {
      hash = rolled(hash, text.charCodeAt(end - 1));
      if (sieve[hash] === 0 || end < WINDOW || !this.#windows.has(text.slice(end - WINDOW, end))) continue;
      const last = runs.at(-1);
      if (last?.end === end - 1) last.end = end;
      else runs.push({ start: end - WINDOW, end });
    }
    return runs;
  }

  /** The `Password` of `MyPassword77` is also a word of the code, and tells nothing. */
  #isTelling(text: string, { start, end }: Span): boolean {
    const run = text.slice(start, end);
    const [before, after] = [text.slice(Math.max(0, start - 3), start), text.slice(end, end + 4)];
    if (this.#values.has(run)) return !/^[A-Za-z]{1,11}$|^\d+$/.test(run) || standsAlone(run, before, after);
    if (isOrderly(run)) return false;
    // `JSON.parse` puts its ellipses outside the quotes.
    if (/^"?(?:…|\.{3})/.test(after) || /(?:…|['"\w]\.{3}|\.{3}")$/.test(text.slice(Math.max(0, start - 4), start)))
      return true;
    if (run.length >= TELLING_FRAGMENT) return true;
    return (
      run.length >= SHORTEST_FRAGMENT &&
      run.split(/[-_.\s]/).some((piece) => piece.length >= WINDOW && isUnlikeWords(piece))
    );
  }

  #endsIn(text: string): Span[] {
    const spans: Span[] = [];
    for (const { 0: mark, index } of text.matchAll(ELLIPSIS)) {
      const after = index + mark.length;
      for (let n = SHORTEST_END; n < WINDOW; n++) {
        const isHead = this.#ends.has(`${text.slice(index - n, index)}…`) && !/\w/.test(text[index - n - 1] ?? '');
        if (isHead) spans.push({ start: index - n, end: index });
        const isTail = this.#ends.has(`…${text.slice(after, after + n)}`) && /['"`]/.test(text[after + n] ?? '');
        if (isTail) spans.push({ start: after, end: after + n });
      }
    }
    return spans;
  }
}

/** Each character is shifted out again after one window. */
function rolled(hash: number, unit: number): number {
  return ((hash << (HASH_BITS / WINDOW)) ^ unit) & ((1 << HASH_BITS) - 1);
}

/** As it is written, as a program holds it, and as one prints it. */
function formsOf(value: string): string[] {
  if (/^[\w.-]*$/.test(value)) return [value];
  const held = value.replaceAll(/\\(['"`\\/])/g, '$1');
  const decoded = held.replaceAll(/%([2-7][\dA-F])/gi, (_, hex: string) => String.fromCodePoint(parseInt(hex, 16)));
  const encoded = held.replaceAll(/[ #$%&+,/:;=?@]/g, encodeURIComponent);
  return [value, held, decoded, encoded, JSON.stringify(held).slice(1, -1)];
}

/** A lone word may also be a name in the code, so it counts only as a whole string, or as a line of a diff. */
function standsAlone(run: string, before: string, after: string): boolean {
  if (/^\d/.test(run)) return !/\w$/.test(before) && !/^\w/.test(after);
  return /(?:['"`]|[+:-] )$/.test(before) && /^(?:['"`\r\n]|$)/.test(after);
}

/** A mask must not take the quote that ends a string, nor the backslash that keeps one from doing so. */
function withinQuotes(text: string, { start, end }: Span): Span {
  while (start < end && /['"`\\]/.test(text[start]!)) start++;
  while (start < end && /['"`\\]/.test(text[end - 1]!)) end--;
  return { start, end };
}
