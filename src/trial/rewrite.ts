/** A harmless rewrite of source: other spacing, on the same lines. A test that reads or hashes the code notices it. */

import type { Mutant } from '../core/mutant.ts';
import type { Overlay } from '../core/run.ts';
import type { Source, Span } from '../core/source.ts';
import type { Targets } from '../engine/target.ts';
import { componentKind } from '../languages/javascript/files.ts';
import { owns as isPython } from '../languages/python/files.ts';

const PYTHON_TEXT = /#.*|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/g;
/** An f-string may hold its own kind of quote, so its line is left as it is. */
const LINE_WITH_FORMAT = /^.*\b(?:[ft]r?|r[ft])["'].*/gim;
const JAVASCRIPT_TEXT = new Set(['Literal', 'TemplateLiteral', 'JSXText']);

/** Each file also quotes the lines of its mutants, for a test that makes sure that some text is absent. */
export async function rewriteAll(targets: Targets, mutants: Mutant[]): Promise<Overlay> {
  const rewritten = new Map<string, string>();
  for (const [file, { source }] of targets) {
    const edits = mutants.filter((mutant) => mutant.file === file).map((mutant) => editedLines(source.text, mutant));
    rewritten.set(file, withQuoted({ ...source, text: await rewriteHarmlessly(source) }, edits));
  }
  return rewritten;
}

/** With these texts in comments at its end. */
export function withQuoted({ file, text }: Source, quoted: string[]): string {
  if (componentKind(file)) return text;
  const lines = quoted.flatMap((one) => one.split(/\r\n|[\n\r\u2028\u2029]/));
  return `${text}\n${lines.map((line) => `${isPython(file) ? '#' : '//'} | ${line}\n`).join('')}`;
}

function editedLines(text: string, { span, replacement }: Mutant): string {
  const before = text.slice(text.lastIndexOf('\n', span.start) + 1, span.start);
  return before + replacement + text.slice(span.end).split('\n', 1)[0];
}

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
