/** A test's text without its comments or strings, for checks that read both languages alike. */

import type { Source } from '../../core/source.ts';

const IMPORTS = /^(?:import\b[^"\n]*(?:\{[^}]*\}.*|.*)|from \S+ import .*|.*\brequire\(.*)/gm;
const JAVASCRIPT =
  /(\/\/.*|\/\*[^]*?\*\/)|`(?:\\[^]|[^\\`])*`|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'|(?<=[(,=:] *)\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^\\/[\n])+\//g;
const PYTHON = /(#.*)|"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/g;

export function withoutComments(text: string, isPython: boolean): string {
  const GONE = '\0';
  return text
    .replaceAll('\r\n', '\n')
    .replaceAll(isPython ? PYTHON : JAVASCRIPT, (part, comment?: string) => (comment === undefined ? part : GONE))
    .split('\n')
    .filter((line) => line.trim() !== GONE)
    .map((line) => (line.includes(GONE) ? line.replaceAll(GONE, '').trimEnd() : line))
    .join('\n');
}

/** Given a text with no comments. */
export function withoutStrings(code: string, isPython: boolean): string {
  return code.replaceAll(isPython ? PYTHON : JAVASCRIPT, '""');
}

/** The words of a test's code, less those that stand only in its imports. */
export function wordsUsedIn({ file, text }: Source): Set<string> {
  const isPython = file.endsWith('.py');
  const code = withoutStrings(withoutComments(text, isPython), isPython);
  return wordsIn(code.replaceAll(IMPORTS, ''));
}

export function namesAll(test: Source, name: string): boolean {
  const used = wordsUsedIn(test);
  return [...wordsIn(name)].every((word) => used.has(word));
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_$]+/gu));
}
