/** How calls are written. One text serves a TypeScript test and, less its types, the probe. */

import { keyText, primitiveText } from '../../runtime/probe/literals.cts';
import type { Notation } from '../terms.ts';

/** Stands on both sides of type syntax. To a parser it is white space, and a string literal holds it only escaped. */
export const TYPE_MARK = '\uFEFF';
const MARKED = /\uFEFF[^\uFEFF]*\uFEFF/g;

export const notation: Notation = (literal) =>
  literal.kind === 'string' && literal.isKey ? keyText(literal.value) : primitiveText(literal.value);

export function typeSyntax(text: string): string {
  return `${TYPE_MARK}${text}${TYPE_MARK}`;
}

export function withoutTypes(text: string): string {
  return text.replace(MARKED, '');
}

export function withTypes(text: string): string {
  return text.replaceAll(TYPE_MARK, '');
}
