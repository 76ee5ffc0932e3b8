/** Finds the top-level `<script>` elements of a Vue file. */

import { after, matchAt, RAW_TEXT, rawContentOf, tagAt } from './tags.ts';
import type { Block } from './tags.ts';

/** Under `v-pre` a `{{` need not be closed, so the search for its end stops where the template does. */
const IN_TEMPLATE = /<!--|<\/template\s*>|<[a-zA-Z]|\{\{(?:(?!\n<\/template)[^])*?\}\}/g;

export function vueBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  for (let at = text.indexOf('<'); at !== -1; at = text.indexOf('<', at)) {
    const tag = tagAt(text, at);
    if (!tag) {
      at = text.startsWith('<!--', at) ? after(text, '-->', at) : at + 1;
    } else if (tag.name === 'template' && !tag.isSelfClosing && (tag.attributes.get('lang') || 'html') === 'html') {
      at = templateEnd(text, tag.end);
    } else {
      const content = rawContentOf(text, tag);
      const isEmpty = text.slice(content.start, content.end).trim() === '' && !tag.attributes.has('src');
      // Vue reads a file as if its empty blocks were not there.
      if (tag.name === 'script' && !isEmpty) blocks.push({ ...content, tag });
      at = content.end;
    }
  }
  return blocks;
}

function templateEnd(text: string, from: number): number {
  let at = from;
  for (let depth = 1; depth > 0;) {
    const found = matchAt(IN_TEMPLATE, text, at);
    if (!found) return text.length;
    const [token] = found;
    const tag = tagAt(text, found.index);
    if (tag) at = RAW_TEXT.has(tag.name) ? rawContentOf(text, tag).end : tag.end;
    else at = token === '<!--' ? after(text, '-->', found.index) : found.index + token.length;
    if (tag?.name === 'template' && !tag.isSelfClosing) depth++;
    else if (token.startsWith('</')) depth--;
  }
  return at;
}
