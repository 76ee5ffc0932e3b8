/** Recognises code that a tool wrote. In doubt it says no: a wrong yes would hide a person's code. */

const OPENING_COMMENTS = /^(?:\s*(?:\/\/.*|#.*|\/\*[^]*?\*\/|<!--[^]*?-->|<script\b[^>]*>|['"]use \w+['"];?))*/;
const AUTO = String.raw`(?:auto-?\s?generated|automatically generated|generated automatically)`;
const NOTICES = [
  /@generated\b|\bDO NOT (?:EDIT|MODIFY)\b/,
  /\bdo not (?:edit|modify) (?:this file|manually|by hand)\b|^\W*do not edit\W*$/im,
  /\bthis file (?:is|was|has been) generated (?:by|from|via|with|using)\b/i,
  // Said of the file, unlike "Makes auto-generated ids".
  new RegExp(String.raw`\b(?:file|code|module|class) (?:(?:is|was|has been) (?:an? )?)?${AUTO}`, 'i'),
  new RegExp(
    String.raw`^\W*(?:this is (?:an? )?)?${AUTO}(?: (?:by|from|with|using|file|code)\b|\s*(?:[^\w\s]|$))`,
    'im',
  ),
];
const LONG_LINE = 500;

export function hasGeneratedNotice(text: string): boolean {
  const comments = OPENING_COMMENTS.exec(text.slice(0, 4096))![0];
  return NOTICES.some((notice) => notice.test(comments));
}

/** Mostly long lines of tightly packed statements. A long string or table of numbers is not enough. */
export function isMinified(text: string): boolean {
  const long = text.split('\n').filter((line) => line.length >= LONG_LINE);
  const packed = long.join('\n');
  if (packed.length * 2 <= text.length) return false;
  const sample = packed.slice(0, 20_000);
  const code = sample.replace(/(["'`])(?:\\.|(?!\1)[^\\\n])*\1?/g, '');
  return (code.match(/[;)][\w{]/g)?.length ?? 0) * 200 > sample.length;
}
