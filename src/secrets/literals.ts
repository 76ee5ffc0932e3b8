/** Finds the edges of string literals in a text of any language, with no parser. */

const LONGEST_LITERAL = 4000;

/** Whether a quote of the kind that stands at `at` is open there, as far as its line shows. */
export function isInString(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 200), at);
  return before.slice(before.lastIndexOf('\n') + 1).split(text[at]!).length % 2 === 0;
}

/** Where the literal that starts there ends, if it does so on its line. */
export function closeOf(text: string, start: number, quote: string): number | undefined {
  for (let at = start; at < Math.min(text.length, start + LONGEST_LITERAL) && text[at] !== '\n'; at++) {
    if (text.startsWith(quote, at)) return at;
    if (text[at] === '\\') at++;
  }
  return undefined;
}
