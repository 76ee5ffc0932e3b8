/** A test's text without its comments or strings, for checks that read both languages alike. */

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

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_$]+/gu));
}
