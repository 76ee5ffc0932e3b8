/** The one way in which text gets into the page: a template that escapes every string put in it. */

import { homedir } from 'node:os';
import { stripVTControlCharacters } from 'node:util';

export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | undefined | Content[];

/** Control characters but tabs and line feeds, halves of a pair, and the marks that hide or reorder text. */
const UNSEEN = /[^\P{Cc}\t\n]|[\p{Cs}\p{Bidi_Control}\u200B\u2028\u2029\u2060\uFEFF]/gu;

/** Attributes are always in double quotes. A line break in the template itself is dropped, with its indent. */
export function markup(literals: TemplateStringsArray, ...values: Content[]): Markup {
  let source = '';
  for (const [at, literal] of literals.entries()) source += literal.replaceAll(/\n */g, '') + sourceOf(values[at]);
  return new Markup(source);
}

/** Source text, as it is written. A character that cannot be seen is boxed, unlike an escape that spells it. */
export function code(text: string): Markup {
  return new Markup(escaped(text).replace(UNSEEN, (odd) => `<span class="unseen">${spelled(odd)}</span>`));
}

/** For what a runner or a program has printed, where escape sequences are only its colours. */
export function message(text: string): string {
  return stripVTControlCharacters(text).trim();
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (content === false || content === undefined) return '';
  return escaped(portable(String(content))).replace(UNSEEN, spelled);
}

function escaped(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function spelled(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** The page gets passed around, so it names neither the folder of the run nor the user's home. */
function portable(text: string): string {
  return text.includes('/') ? shortened(shortened(text, process.cwd(), '.'), homedir(), '~') : text;
}

/** A folder such as `/app` tells nothing of the machine, and may well be a route in a message. */
function shortened(text: string, folder: string, short: string): string {
  if (folder.lastIndexOf('/') < 1 || !text.includes(folder)) return text;
  const literal = folder.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return text.replaceAll(new RegExp(`(?:file://|(?<![\\w.]))${literal}(?![\\w-]|\\.\\w)`, 'g'), short);
}
