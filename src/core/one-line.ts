/** Puts code or a message on one line, without changing what it says. */

const STRING_OR_GAP =
  /"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|`(?:\\[^]|[^\\`])*`|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'|(\s+)/g;
/** Controls, and separators other than the space. */
const UNSEEN = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu;
const LONGEST_STORED = 100;
const ESCAPES: Partial<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Only a line break outside a string is layout. Spaces within a line stay, since they may be in a pattern or JSX. */
export function codeOnOneLine(code: string): string {
  return textOnOneLine(
    code.trim().replaceAll(STRING_OR_GAP, (part, gap?: string) => (gap?.includes('\n') ? ' ' : part)),
  );
}

/** What cannot be seen is written as its escape. */
export function textOnOneLine(text: string): string {
  return text.replaceAll(UNSEEN, (mark) => {
    const digits = mark.codePointAt(0)!.toString(16);
    return ESCAPES[mark] ?? (digits.length > 4 ? `\\u{${digits}}` : `\\u${digits.padStart(4, '0')}`);
  });
}

/** Code as a waiver or a receipt holds it, for people to read. */
export function abridged(code: string): string {
  const letters = Array.from(codeOnOneLine(code));
  return letters.slice(0, LONGEST_STORED).join('') + (letters.length > LONGEST_STORED ? '…' : '');
}
