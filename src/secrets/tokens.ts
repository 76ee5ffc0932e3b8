/** Finds what is a secret wherever it stands: a vendor's token, a JWT, or a run of random characters. */

import type { Span } from '../core/source.ts';
import { isInString } from './literals.ts';
import { isOrderly, isRandom, isUnlikeWords } from './looks.ts';
import { presetSecrets } from './preset.ts';

/** Every token lies in such a run, and the rules see nothing else, since most text has few. */
const RUN = /(?<![\w+/=.:-])[\w+/=.:-]{20,}/g;
/** No token is longer, and some patterns would take quadratic time on what is. */
const LONGEST = 2000;
const VENDORS = [
  /(?:[sr]k_(?:live|test)|whsec|gh[opsur]|github_pat|npm|hf|gsk|r8|do[opr]_v1|shp(?:at|ca|pa|ss)|sbp|sntry[su])_\w{16,}/,
  /(?:sk|xai|pplx|glpat|glrt|gldt|pypi|xox[a-z]|xapp|GOCSPX|sq0(?:atp|csp)|xkeysib|PMAK|NRAK)-[\w-]{16,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}|AGE-SECRET-KEY-\w{20,}/,
  /(?:SK|AC|key-)[\da-f]{32}\b|[\da-f]{32}-us\d{1,2}\b|\d{8,10}:AA[\w-]{30,}|dp\.(?:pt|st|sa)\.[\w.-]{30,}/,
  /eyJ[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]+){0,3}|[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}\b/,
  /(?<=hooks\.slack\.com\/\w{1,12}\/)[\w/]{20,}|(?<=discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/,
];
const VENDOR = new RegExp(`(?<![A-Za-z\\d])(?:${VENDORS.map(({ source }) => source).join('|')})`, 'g');
const ENCODED = /[\w+/-]{20,}={0,2}/g;
const HEX = /^(?:0x)?[\da-f]+$/i;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const QUOTE = /['"`]/;
/** What says, shortly before a random value, that it is public. */
const PUBLIC = /(?:integrity|alphabet|charset|base64,)[^\n]*$|sha\d+-[^\n]{0,3}$/i;
const DIGEST = /(?:hash|sha-?\d|md5|digest|checksum|commit|revision|fingerprint|etag|uuid)[^\n]*$/i;
/** Names and paths, which most runs are, have no digit, few capitals and no long word. */
const MAY_BE_TOKEN = /\d|[A-Z]{2}[a-z]+[A-Z]{2}|[A-Z][a-z]?[A-Z][a-z]?[A-Z]|[^\Waeiouy_]{6}|[-_][A-Za-z]{16}/;
/** A generated password. Brackets and backslashes would more likely make it a pattern. */
const WITH_SYMBOLS = /(['"])((?=[\w.()+=?-]{0,127}[!#$%&*@^~])[\w!#$%&*@^~()+=.?-]{20,128})\1/g;

export function tokenSecrets(text: string): Span[] {
  const runs = [...text.matchAll(RUN)].flatMap(({ 0: run, index }) => {
    if (!MAY_BE_TOKEN.test(run)) return [];
    // After a backslash, the first letter belongs to an escape.
    const start = text[index - 1] === '\\' && /^[nrt]/.test(run) ? index + 1 : index;
    return { start, end: index + run.length };
  });
  return [...vendorSecrets(text, runs), ...runs.flatMap((run) => randomParts(text, run)), ...generatedPasswords(text)];
}

function vendorSecrets(text: string, runs: Span[]): Span[] {
  const pieces = runs.flatMap(({ start, end }) =>
    Array.from({ length: Math.ceil((end - start) / LONGEST) }, (_, nth) => {
      const from = start + nth * LONGEST;
      return { from, text: text.slice(from, Math.min(end, from + 2 * LONGEST)) };
    }),
  );
  if (pieces.length === 0) return [];
  const joined = pieces.map((piece) => piece.text).join(' ');
  const own = [...joined.matchAll(VENDOR)].filter(
    ([token]) => /[A-Za-z\d]{16}/.test(token) || (isUnlikeWords(token) && /[A-Za-z\d]{8}/.test(token)),
  );
  const found = [
    ...presetSecrets(joined),
    ...own.map(({ 0: one, index }) => ({ start: index, end: index + one.length })),
  ];
  let [at, offset] = [0, 0];
  return found
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end }) => {
      while (start > offset + pieces[at]!.text.length) offset += pieces[at++]!.text.length + 1;
      const shift = pieces[at]!.from - offset;
      return { start: start + shift, end: end + shift };
    });
}

function randomParts(text: string, run: Span): Span[] {
  return [...text.slice(run.start, run.end).matchAll(ENCODED)].flatMap(({ 0: value, index }) => {
    const start = run.start + index;
    const end = start + value.length;
    const isLiteral = QUOTE.test(text[start - 1] ?? '') && QUOTE.test(text[end] ?? '');
    if (!hasEntropy(value, isLiteral)) return [];
    const before = text.slice(Math.max(0, start - 60), start + 7);
    if (PUBLIC.test(before) || (HEX.test(value) && DIGEST.test(before))) return [];
    // `https://` and the like keep their slashes.
    return { start: start + /^\/\/|^/.exec(value)![0].length, end };
  });
}

function generatedPasswords(text: string): Span[] {
  return [...text.matchAll(WITH_SYMBOLS)].flatMap(({ 2: value = '', index }) => {
    const isGenerated =
      /[A-Za-z]\d|\d[A-Za-z]/.test(value) && !/^\w+=.*&\w+=|%[23][\dA-F].*%[23]|@[\w-]+\.|^%/.test(value);
    const isBetweenStrings = /^\W/.test(value) && isInString(text, index);
    return isGenerated && !isBetweenStrings && isRandom(value)
      ? { start: index + 1, end: index + 1 + value.length }
      : [];
  });
}

function hasEntropy(value: string, isLiteral: boolean): boolean {
  if (HEX.test(value)) {
    return isLiteral && value.length >= 32 && /[a-f]/i.test(value) && new Set(value).size >= 10 && !isOrderly(value);
  }
  // The longer a key is, the less it differs from the mean by chance, and few names have digits inside.
  const isPlain = isLiteral && /\d[A-Za-z]/.test(value) && value.split(/[-_/]/).length <= 1 + value.length / 12;
  const least = isPlain ? (value.length >= 32 ? 0.33 : 0.4) : undefined;
  if (!/[A-Za-z\d]{8}/.test(value) || UUID.test(value) || !isRandom(value, least)) return false;
  // The data of a drawing has few letters, and many digits.
  if (new Set(value.match(/[A-Za-z]/g)).size < 8) return false;
  // Ids, and the folders of tools, are in one case. A key in one case is known only as a whole literal.
  if (/[a-z]/.test(value) && /[A-Z]/.test(value)) return isLiteral || value.length >= 24;
  return isLiteral && value.length >= 24 && /^[A-Za-z\d]+=*$/.test(value) && /\d/.test(value);
}
