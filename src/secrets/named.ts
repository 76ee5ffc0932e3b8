/** Finds the values that code or settings give to a secret's name, or compare with it. */

import type { Span } from '../core/source.ts';
import { closeOf, isInString } from './literals.ts';
import { isRandom, isUnlikeWords } from './looks.ts';
import { isSecretUnder, type Suspicion, suspicionOf } from './names.ts';

const KEYWORD = /(?:pass|pw|secret|token|key|cred|auth|salt|pepper|sig\b|session|cookie)[\w-]{0,40}/gi;
const NAME_START = /[\w-]{0,40}$/;
const CLOSE = String.raw`(?:\\?['"\x60])?[\])]?`;
const TYPE = String.raw`(?:\??: ?[\w.[\]| ]{1,40}?(?= ?=[^=>]))?`;
const FALLBACK = String.raw`(?:[\w.]{1,60}(?:[[(][\w'" ]{0,60}[\])])? (?:\|\||\?\?|or)\s{1,40})?`;
const OPEN = String.raw`(?:[bBrRuUf]{1,2})?(\\?(?:"""|'''|['"\x60]))`;
/** From the end of a name to the start of a literal. */
const GIVEN = new RegExp(
  String.raw`${CLOSE}${TYPE}[ \t]{0,40}(?:[=!]==?|:=|=>|(?:\|\||\?\?)=?|[=:]|or\b)\s{0,40}(?:[({]\s{0,40})?${FALLBACK}${OPEN}`,
  'y',
);
/** The same through a call or a list, where the literal may well be something else. */
const PASSED = new RegExp(
  String.raw`${CLOSE}${TYPE}(?:, ?(?:default=)?|\)?\.(?:to[\w.]{2,20}|equals?)\(|\(| ?[=:] ?(?:new )?[\w.]{0,40}[([])\s{0,40}${OPEN}`,
  'y',
);
const COMPARED = /(['"])([^'"\n\\]{6,200})\1 ?[=!]==? ?[\w.?]{0,60}$/d;
const CONTINUED = new RegExp(String.raw`(?:\s{0,40}\+\s{0,40}| )${OPEN}`, 'y');
const NEXT_ITEM = new RegExp(String.raw`,\s{0,40}${OPEN}`, 'y');
const BARE = /(?:=| ?[=:] |>| (?=\w{20})|(?<=--[\w-]{1,40}) (?=\S{0,40}\d))([^\s'"`\\;&,()[\]{}<>]{6,400})(?=([^]?))/dy;
const SETTING = /['"]?[ \t]{0,40}[=:][ \t]{0,40}(?:[|>][+-]?\r?\n[ \t]{1,40})?([^\s'"][^\r\n\0]{0,2000})/dy;

interface Name extends Span {
  text: string;
  suspicion: Suspicion;
}

/** `isSettings` says that values need no quotes in this text, as in YAML or a `.env` file. */
export function namedSecrets(text: string, isSettings: boolean): Span[] {
  const spans: Span[] = [];
  for (const { 0: tail, index } of text.matchAll(KEYWORD)) {
    const end = index + tail.length;
    const [given, passed] = [matchAt(GIVEN, text, end), matchAt(PASSED, text, end)];
    const bare = given ? undefined : matchAt(isSettings ? SETTING : BARE, text, end);
    const mayBeCompared = /['"] ?[=!]=/.test(text.slice(Math.max(0, index - 64), index));
    if (!given && !passed && !bare && !mayBeCompared) continue;
    const start = index - NAME_START.exec(text.slice(Math.max(0, index - 40), index))![0].length;
    const suspicion = suspicionOf(text.slice(start, end));
    if (!suspicion) continue;
    const name = { start, end, text: text.slice(start, end), suspicion };
    // In `isNew ? password : 'none'` and in `'asks for a password': 'failed'`, the colon gives the name nothing.
    const before = text.slice(Math.max(0, start - 30), start);
    const isAside = /\? ['"]?[\w.]*$/.test(before) || (/\w $/.test(before) && /['"]/.test(text[end] ?? ''));
    if (given) spans.push(...literalSecrets(text, isAside ? doubted(name) : name, given));
    if (passed) spans.push(...itemSecrets(text, doubted(name), passed));
    if (bare) spans.push(...(isSettings ? settingSecret(name, bare) : bareSecret(text, name, bare)));
    if (mayBeCompared) spans.push(...comparedSecret(text, name));
  }
  return spans;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function doubted(name: Name): Name {
  return name.suspicion === 'sure' ? { ...name, suspicion: 'likely' } : name;
}

/** The literal that `opening` ends at, and those that are joined to it. */
function literalSecrets(text: string, name: Name, opening: RegExpExecArray): Span[] {
  const pieces: Span[] = [];
  for (let open: RegExpExecArray | null = opening; open && pieces.length < 8;) {
    const [start, quote] = [open.index + open[0].length, open[1]!];
    const end = closeOf(text, start, quote);
    if (end === undefined) break;
    pieces.push({ start, end });
    open = matchAt(CONTINUED, text, end + quote.length);
  }
  const value = pieces.map(({ start, end }) => text.slice(start, end)).join('');
  // A key's body, a header's credentials and an address's password have rules of their own.
  if (/\$\{|^\s*-----BEGIN|^(?:Bearer|Basic) /.test(value)) return [];
  // In `'password: ' + typed + ' and so on'`, the first quote closes a string.
  if (/^[\s,;)\]}+.]/.test(value) && isInString(text, pieces[0]!.start - 1)) return [];
  return isSecretUnder(name.text, name.suspicion, value) ? pieces.filter(({ start, end }) => end - start >= 4) : [];
}

/** The first few literals of a list, or of a call's arguments. */
function itemSecrets(text: string, name: Name, opening: RegExpExecArray): Span[] {
  const spans: Span[] = [];
  const most = /[([]/.test(opening[0]) ? 8 : 1;
  for (let open: RegExpExecArray | null = opening, nth = 0; open && nth < most; nth++) {
    spans.push(...literalSecrets(text, name, open));
    const end = closeOf(text, open.index + open[0].length, open[1]!);
    open = end === undefined ? null : matchAt(NEXT_ITEM, text, end + open[1]!.length);
  }
  return spans;
}

function comparedSecret(text: string, name: Name): Span[] {
  const from = Math.max(0, name.start - 270);
  const match = COMPARED.exec(text.slice(from, name.start));
  if (!match || !isSecretUnder(name.text, name.suspicion, match[2]!)) return [];
  const [start, end] = match.indices![2]!;
  return [{ start: from + start, end: from + end }];
}

function settingSecret(name: Name, { 1: rest, indices }: RegExpExecArray): Span[] {
  const value = rest!.split(/\s#/)[0]!.trimEnd();
  const [start] = indices![1]!;
  const isSecret = !/^[[{]/.test(value) && isSecretUnder(name.text, name.suspicion, value);
  return isSecret ? [{ start, end: start + value.length }] : [];
}

/** Without quotes a value may be code, so it takes more: the shape of a setting, in a string or a line of its own. */
function bareSecret(text: string, name: Name, match: RegExpExecArray): Span[] {
  const [value, next] = [match[1]!, match[2]!];
  const [start, end] = match.indices![1]!;
  const before = text.slice(Math.max(0, name.start - 40), name.start);
  if (/[([{]/.test(next) || /^[=/!+-]|[=:?.+*/-]$(?<!\w==?)/.test(value)) return [];
  if (/^[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_$][\w$]*)+!?$/.test(value) && !isRandom(value)) return [];
  const isTight = start === name.end + 1;
  const isSetting = isTight && (/[;?&'"`]$|\w=[\w.-]+ $/.test(before) || name.text.startsWith('--') || next === '<');
  const isVariable = isTight && name.text === name.text.toUpperCase() && !/[,)]/.test(next);
  const endsLine = /^[\r\n\0]?$/.test(next) || (isTight && /[\s'"`\\]/.test(next));
  const isOwnValue = endsLine && isUnlikeWords(value) && !/^[A-Za-z_]+\d$|^[A-Z\d]+_[A-Z\d_]+$/.test(value);
  const isSecret = (isSetting || isVariable || isOwnValue) && isSecretUnder(name.text, name.suspicion, value);
  return isSecret ? [{ start, end }] : [];
}
