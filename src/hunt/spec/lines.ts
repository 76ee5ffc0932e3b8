/** Numbers the lines of a text, and clears them of what is not its content: front matter, comments, quote marks, HTML. */

import { withoutCode } from './inline.ts';

export interface Line {
  text: string;
  line: number;
}

export interface CleanLine extends Line {
  /** `open` for the first mark of a fenced block, whose text is then its indentation and language. */
  fence?: 'open' | 'inside';
}

const QUOTE = /^ {0,8}(?:>(?!>>|=) ?)+/;
const FENCE = /^(\s{0,40}(?:[-*+] |\d{1,3}\. )?)(`{3,}(?=[^`]*$)|~{3,}(?!~))(.*)$/;
const TAG =
  /<\/?(?:a|b|br|code|d[dlt]|details|div|em|h\d|hr|i|img|li|[ou]l|p|picture|source|span|strong|su[bp]|summary|t[dhr]|table|tbody|thead)(?:[\s/][^<>]{0,600})?>/gi;
const BANNER = /^<(?:(?:div|p)\s[^<>]{0,100}align|picture|img\s|sup>)/i;

export function indentOf(text: string): number {
  return text.slice(0, text.length - text.trimStart().length).replaceAll('\t', '    ').length;
}

export function numbered(text: string, first = 1): Line[] {
  return text
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .map((row, index) => ({ text: row.trimEnd(), line: first + index }));
}

/** Less the indentation that they share. */
export function dedented(lines: Line[]): Line[] {
  const shared = lines.reduce(
    (least, { text }) => (text ? Math.min(least, text.length - text.trimStart().length) : least),
    Infinity,
  );
  return lines.map(({ text, line }) => ({ text: text.slice(shared), line }));
}

export function withoutFrontMatter(lines: Line[]): Line[] {
  const mark = lines[0]?.text;
  if ((mark !== '---' && mark !== '+++') || !/^[\w-]+ ?[:=]/.test(lines[1]?.text ?? '')) return lines;
  return lines.slice(lines.findIndex(({ text }, index) => index > 0 && text === mark) + 1);
}

export function cleaned(lines: Line[]): CleanLine[] {
  const kept: CleanLine[] = [];
  const lastCloser = lines.findLastIndex(({ text }) => text.includes('-->'));
  let fence: { mark: string; isQuoted: boolean } | undefined;
  let isInComment = false;
  let isInBanner = false;
  for (const [index, { text: raw, line }] of lines.entries()) {
    let text = fence && !fence.isQuoted ? raw : raw.replace(QUOTE, '');
    if (fence) {
      if (text.trim().startsWith(fence.mark) && /^[`~]+$/.test(text.trim())) fence = undefined;
      kept.push(fence ? { text, line, fence: 'inside' } : { text: '', line });
      continue;
    }
    const opening = isInComment ? null : FENCE.exec(text);
    if (opening && !underlines(text, kept.at(-1))) {
      fence = { mark: opening[2]!, isQuoted: text !== raw };
      kept.push({ text: ' '.repeat(opening[1]!.length) + opening[3]!.trim(), line, fence: 'open' });
      continue;
    }
    if (isInComment || (index <= lastCloser && text.includes('<!--'))) {
      [text, isInComment] = uncommented(text, isInComment);
      if (!text) continue;
    }
    isInBanner = text !== '' && !text.startsWith('#') && (isInBanner || BANNER.test(text.trimStart()));
    if (isInBanner) isInBanner = !/^<img|^<\/(?:div|p)>|^<(?:div|p)\b.*<\/(?:div|p)>$/i.test(text);
    else {
      kept.push({ text: withoutHtml(text), line });
      continue;
    }
    kept.push({ text: '', line });
  }
  return kept;
}

/** reStructuredText underlines headings with tildes and backticks too. */
function underlines(text: string, above: CleanLine | undefined): boolean {
  return (
    /^(?:~{4,}|`{4,})$/.test(text) && !!above?.text && !above.text.endsWith(':') && above.text.length <= text.length
  );
}

function uncommented(text: string, startsInside: boolean): [rest: string, endsInside: boolean] {
  const seen = startsInside ? text : withoutCode(text);
  let rest = '';
  let isInside = startsInside;
  let isAfterGap = true;
  for (let at = 0; ; isInside = !isInside) {
    const mark = isInside ? '-->' : '<!--';
    const found = seen.indexOf(mark, at);
    if (!isInside) rest += text.slice(at, found === -1 ? undefined : found);
    if (found === -1) return [rest.trimEnd(), isInside];
    if (!isInside) isAfterGap = found === 0 || text[found - 1] === ' ';
    at = found + mark.length;
    if (isInside && text[at] === ' ' && isAfterGap) at++;
  }
}

/** Tags within a sentence stay, since it may be about them. */
function withoutHtml(text: string): string {
  if (/^\s*\[!\w+\]$/.test(text)) return '';
  const start = text.trimStart();
  if (!start.startsWith('<') || start.search(TAG) !== 0) return text.replace(/(?:<br ?\/?>|(?<=[`.\w])\\)$/, '');
  const level = /^<h(\d)/i.exec(start)?.[1];
  const mark = level ? `${'#'.repeat(Number(level))} ` : /^<(?:li|tr|dt)\b/i.test(start) ? '- ' : '';
  const content = start.replaceAll(/<\/?code>/gi, '`').replaceAll(/<\/t[dh]>/gi, ' ');
  return (mark + content.replaceAll(TAG, '').trim()).trimEnd();
}
