/** Reads the tags of a component's markup. */

import { literally } from '../../../core/pattern.ts';
import type { Span } from '../../../core/source.ts';

export interface Tag extends Span {
  name: string;
  /** An attribute with no value has `''`. */
  attributes: Map<string, string>;
  isSelfClosing: boolean;
}

/** An element at the top of a file. The span is that of its content. */
export interface Block extends Span {
  tag: Tag;
}

const NAME = /<([a-zA-Z][^\s/>]*)/y;
const ATTRIBUTE = /[\s/]*([^\s/>][^\s/>=]*)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/y;

/** The elements whose content is not markup. */
export const RAW_TEXT = new Set(['script', 'style', 'textarea']);

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The opening tag that starts here, if one does. A quoted value may hold `>`, as `generic="T extends A<B>"` does. */
export function tagAt(text: string, start: number): Tag | undefined {
  const name = matchAt(NAME, text, start)?.[1];
  if (name === undefined) return undefined;
  const attributes = new Map<string, string>();
  let at = NAME.lastIndex;
  for (let found = matchAt(ATTRIBUTE, text, at); found; found = matchAt(ATTRIBUTE, text, at)) {
    attributes.set(found[1]!, found[2] ?? found[3] ?? found[4] ?? '');
    at = ATTRIBUTE.lastIndex;
  }
  const end = after(text, '>', at);
  return { name, attributes, start, end, isSelfClosing: text[end - 2] === '/' };
}

/** Raw text ends at the first closing tag, even one inside a string. */
export function rawContentOf(text: string, { name, end: start, isSelfClosing }: Tag): Span {
  if (isSelfClosing) return { start, end: start };
  const closing = new RegExp(`</${literally(name)}[\\s>]`, 'g');
  return { start, end: matchAt(closing, text, start)?.index ?? text.length };
}

/** The offset after the next `token`, or the end of the text. */
export function after(text: string, token: string, from: number): number {
  const at = text.indexOf(token, from);
  return at === -1 ? text.length : at + token.length;
}
