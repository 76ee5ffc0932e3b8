/** Finds the top-level `<script>` elements of a Svelte file. One inside an element or a block is only markup. */

import { after, matchAt, RAW_TEXT, rawContentOf, tagAt } from './tags.ts';
import type { Block } from './tags.ts';

const MARKUP = /<!--|<(\/?)([a-zA-Z][^\s/>{]*)|\{\s*(?:([#/])(?:if|each|await|key|snippet)\b)?/g;
const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const BLOCK = '#';

/** A brace or a backtick, or what may hide one: a comment, a string, or a regular expression where a value can start. */
const IN_CODE =
  /[{}`]|\/\/.*|\/\*[^]*?\*\/|(["'])(?:\\[^]|(?!\1)[^\\\n])*\1|\/(?<=(?:[(,=:[!&|?;{>]|\breturn)\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//g;
const IN_BACKTICKS = /\\[^]|`|\$\{/g;

export function svelteBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  const unclosed: string[] = [];
  let at = 0;
  for (let found = matchAt(MARKUP, text, at); found; found = matchAt(MARKUP, text, at)) {
    const [token, slash, name = BLOCK, sigil] = found;
    at = found.index + token.length;
    if (token === '<!--') at = after(text, '-->', at);
    else if (slash || sigil === '/') {
      // This also closes the elements whose end tags were left out, such as `<li>`.
      if (unclosed.includes(name)) unclosed.length = unclosed.lastIndexOf(name);
    } else if (name === BLOCK) {
      if (sigil) unclosed.push(BLOCK);
      at = codeEnd(text, at);
    } else if (RAW_TEXT.has(name)) {
      const isStatic = name === 'script' && unclosed.length === 0;
      const tag = tagAt(text, found.index)!;
      const end = isStatic ? tag.end : tagEnd(text, at);
      const content = rawContentOf(text, { ...tag, end, isSelfClosing: text[end - 2] === '/' });
      if (isStatic) blocks.push({ ...content, tag });
      at = content.end;
    } else {
      at = tagEnd(text, at);
      if (text[at - 2] !== '/' && !VOID.test(name)) unclosed.push(name);
    }
  }
  return blocks;
}

/** Attributes hold code in braces, inside their quotes too. */
function tagEnd(text: string, from: number): number {
  let quote: string | undefined;
  for (let at = from; at < text.length;) {
    const character = text[at++]!;
    if (character === '{') at = codeEnd(text, at);
    else if (character === quote) quote = undefined;
    else if (character === '"' || character === "'") quote ??= character;
    else if (character === '>' && !quote) return at;
  }
  return text.length;
}

/** The offset after the brace that closes the one before `from`. */
function codeEnd(text: string, from: number): number {
  const unclosed = ['{'];
  let at = from;
  while (unclosed.length > 0) {
    const isInBackticks = unclosed.at(-1) === '`';
    const found = matchAt(isInBackticks ? IN_BACKTICKS : IN_CODE, text, at);
    if (!found) return text.length;
    const [token] = found;
    at = found.index + token.length;
    if (token === (isInBackticks ? '`' : '}')) unclosed.pop();
    else if (token === '{' || token === '${' || token === '`') unclosed.push(token);
  }
  return at;
}
