/** Writes text as words of a POSIX shell, with each secret as the variable that holds it. */

import { SHORTEST_UNBOUNDED } from '../../apps/mask.ts';
import { literally } from '../../core/pattern.ts';
import { quote } from '../../project/script/shell.ts';

/** Text, or something for the shell to expand. */
export type Piece = string | { expansion: string };

/** Each with the expression that has Node.js write its argument `v` so. */
const ENCODINGS: [(value: string) => string, string][] = [
  [(v) => JSON.stringify(v).slice(1, -1), 'JSON.stringify(v).slice(1,-1)'],
  [(v) => encodeURIComponent(Buffer.from(v).toString()), 'encodeURIComponent(v)'],
  [(v) => new URLSearchParams({ v }).toString().slice(2), 'String(new URLSearchParams({v})).slice(2)'],
];
const STAND_IN = /(\$\{TESTBITE_\w+\}|\$TESTBITE_\w+|<session>)/;
/** It cannot stand on one line, or would act on a terminal. */
export const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

/** `variables` are values by name. `mask` hides what is left, such as a secret in a rarer encoding. */
export function piecesOf(text: string, variables: [string, string][], mask: (text: string) => string): Piece[] {
  const forms = new Map<string, string>();
  for (const [name, value] of variables) {
    for (const [encode, code] of ENCODINGS.toReversed())
      forms.set(encode(value), `$(node -p 'v=process.argv[1];${code}' -- "$${name}")`);
    forms.set(value, `\${${name}}`);
  }
  const patterns = [...forms.keys()]
    .toSorted((a, b) => b.length - a.length)
    .map((form) =>
      form.length < SHORTEST_UNBOUNDED ? `(?<![A-Za-z\\d])${literally(form)}(?![A-Za-z\\d])` : literally(form),
    );
  const parts = forms.size > 0 ? text.split(new RegExp(`(${patterns.join('|')})`)) : [text];
  return parts
    .flatMap((part, at) => (at % 2 === 1 ? [{ expansion: forms.get(part)! }] : masked(part, mask)))
    .filter((piece) => piece !== '');
}

/** What only looks like a stand-in, since the test sent it so, stays text. */
function masked(text: string, mask: (text: string) => string): Piece[] {
  if (mask(text) === text) return [text];
  return text.split(STAND_IN).flatMap((part, at): Piece[] => {
    if (at % 2 === 1) return [part];
    return mask(part)
      .split(STAND_IN)
      .map((one, place) => (place % 2 === 0 ? one : { expansion: `\${${/\w+/.exec(one)![0].toUpperCase()}}` }));
  });
}

export function wordOf(pieces: Piece[]): string {
  if (pieces.every((piece) => typeof piece === 'string') && !UNSEEN.test(pieces.join('')))
    return quote(pieces.join(''));
  // What is plain shares the double quotes of the variables beside it.
  let word = '';
  let shared = '';
  const close = (): void => {
    if (shared) word += `"${shared.replaceAll(/\$\{(\w+)\}(?![\w[:])/g, '$$$1')}"`;
    shared = '';
  };
  for (const piece of pieces) {
    if (typeof piece !== 'string') shared += piece.expansion;
    else if (UNSEEN.test(piece)) shared += `$(printf ${formatOf(piece)})`;
    else if (!/["$`\\!]/.test(piece)) shared += piece;
    else {
      close();
      word += quote(piece);
    }
  }
  close();
  return word;
}

/** The argument with which `printf` prints this text. */
export function formatOf(text: string): string {
  const escaped = text.replaceAll(new RegExp(`^-|[\\\\%]|${UNSEEN.source}`, 'gu'), (mark) => {
    const plain = { '\\': '\\\\', '%': '%%', '\n': '\\n', '\r': '\\r', '\t': '\\t' }[mark];
    return plain ?? Array.from(Buffer.from(mark), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  });
  return `'${escaped.replaceAll("'", "'\\''")}'`;
}
