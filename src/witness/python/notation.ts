/** Writes literals and imports as Python. */

import type { Import } from '../../core/witness.ts';
import type { Literal } from '../terms.ts';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export function notation(literal: Literal): string {
  switch (literal.kind) {
    case 'boolean':
      return literal.value ? 'True' : 'False';
    case 'number':
      return String(literal.value).replace(/^-?\d+$/, literal.isFloat ? '$&.0' : '$&');
    case 'string':
      return literal.isBytes ? `b${quoted(asBytes(literal.value), /[^ -~]/gu)}` : quoted(literal.value, UNSEEN);
  }
}

/** Controls, and separators other than the space. */
const UNSEEN = /(?! )[\p{C}\p{Z}]/gu;

/** A bytes literal is held as Latin-1, but the search may have put any text in it. */
function asBytes(text: string): string {
  return text.replaceAll(/[^\0-\xff]/gu, (char) => Buffer.from(char).toString('latin1'));
}

/** With the quotes that `repr` would choose. */
function quoted(text: string, escaped: RegExp): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const inner = text
    .replaceAll(/[\\\n\r\t]/g, (char) => ESCAPES[char]!)
    .replaceAll(quote, `\\${quote}`)
    .replaceAll(escaped, (char) => {
      const point = char.codePointAt(0)!;
      const [mark, digits] = point < 0x100 ? ['x', 2] : point < 0x10000 ? ['u', 4] : ['U', 8];
      return `\\${mark}${point.toString(16).padStart(digits, '0')}`;
    });
  return quote + inner + quote;
}

export function importStatement({ from, name, local }: Import): string {
  if (name === '*') return local === from ? `import ${from}` : `import ${from} as ${local}`;
  return local === name ? `from ${from} import ${name}` : `from ${from} import ${name} as ${local}`;
}
