/** A harmless rewrite of source: other spacing, on the same lines. A test that reads or hashes the code notices it. */

import type { Source, Span } from '../core/source.ts';
import { componentKind } from '../languages/javascript/files.ts';
import { owns as isPython } from '../languages/python/files.ts';

const PYTHON_TEXT = /#.*|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/g;
/** An f-string may hold its own kind of quote, so its line is left as it is. */
const LINE_WITH_FORMAT = /^.*\b(?:[ft]r?|r[ft])["'].*/gim;
const JAVASCRIPT_TEXT = new Set(['Literal', 'TemplateLiteral', 'JSXText']);

export async function rewriteHarmlessly(source: Source): Promise<string> {
  const { file, text } = source;
  if (componentKind(file)) return `${text}\n`;
  const isText = new Uint8Array(text.length);
  for (const { start, end } of isPython(file) ? textInPython(text) : await textInJavaScript(source)) {
    isText.fill(1, start, end);
  }
  return `${text.replaceAll(/(?<=\S) (?=\S)/g, (space, at: number) => (isText[at] ? space : '  '))}\n`;
}

function textInPython(text: string): Span[] {
  const matches = [...text.matchAll(PYTHON_TEXT), ...text.matchAll(LINE_WITH_FORMAT)];
  return matches.map(({ 0: found, index }) => ({ start: index, end: index + found.length }));
}

async function textInJavaScript(source: Source): Promise<Span[]> {
  const { descendants, parseSource } = await import('../languages/javascript/syntax/parser.ts');
  const { program, comments } = parseSource(source);
  return [...descendants(program).filter(({ type }) => JAVASCRIPT_TEXT.has(type)), ...comments];
}
