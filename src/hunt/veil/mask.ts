/**
 * Masks what a message has of the code. A word gets through only if the model has it already, if any runner might
 * say it, or if no piece of it stands in the project's code. So no list of the ways in which code is quoted has
 * to be complete, and a text that is cut short, joined or in capitals is hidden too.
 */

import type { Proposal } from '../../trial/proposal.ts';
import { withoutListings } from './listings.ts';
import { ORDINARY_WORDS, RUNNER_PHRASES } from './words.ts';

/** `shown` is what the model has been given already: the façade and the requirements. */
export type Veil = (message: string, test: Pick<Proposal, 'file' | 'text'>, shown: string) => string;

const MASK = '…';
/** A number, a word, or a sign beyond ASCII. */
const TOKEN = /\d+(?:\.\d+)?(?:e[+-]?\d+)?(?![\p{L}\p{N}_$])|[\p{L}\p{M}\p{N}_$]+|[^\p{ASCII}\s…]/gu;
const NUMBER = /(?<![\w$.])(?:0[box][\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?\d+)?)/g;
const IS_NUMBER = /^\d+(?:\.\d+)?(?:e[+-]?\d+)?$/;
const PARTS = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu;
/** What may be the whole of a literal: a quoted text, or all that an error says. */
const SAYINGS = /(?<!\w)(['"])(.+?)\1(?!\w)|(?<=(?:Error|Exception|Actual): )[^;\n]+/dg;
const TYPE_NAMES =
  /^(?:string|number|object|function|undefined|boolean|bigint|symbol|null|str|int|float|list|dict|bool)$/;
const CHECKER_CODE = /^TS\d{4,5}$/;
/** So many words in a row are a quotation, however plain each is. */
const PHRASE = 3;
/** So many letters in a row tie a word to the code. */
const PIECE = 4;

/** `sources` are the texts of the code that is to stay hidden. Unless they are all of it, no strange word gets through. */
export function veilOver(sources: string[], isWhole = true): Veil {
  const code = new Corpus(sources.join('\n'), isWhole);
  return (message, test, shown) => {
    const known = new Corpus(`${shown}\n${test.file}\n${test.text}`);
    // The test's own line is quoted as it stands.
    const pieces = message.split(/(?<=; at )(`.*`)(?=$|; |\n)/);
    const isOwn = (piece: string, at: number): boolean => at % 2 === 1 && test.text.includes(piece.slice(1, -1));
    return pieces
      .map((piece, at) => (isOwn(piece, at) ? piece : masked(withoutListings(piece, test.file), code, known)))
      .join('');
  };
}

/** A text in lower case, to be searched. */
class Corpus {
  readonly text: string;
  readonly numbers: Set<number>;
  readonly isWhole: boolean;
  readonly #tokens: string;
  #letters: string | undefined;

  constructor(text: string, isWhole = true) {
    this.isWhole = isWhole;
    this.text = text.toLowerCase();
    this.numbers = new Set(this.text.match(NUMBER)?.map((number) => Number(number.replaceAll('_', ''))));
    this.#tokens = ` ${this.text.match(TOKEN)?.join(' ')} `;
  }

  /** With its digits, and nothing between them. */
  get letters(): string {
    return (this.#letters ??= this.text.replaceAll(/[^\p{L}\p{N}]/gu, ''));
  }

  /** Whether these stand in a row, whatever signs are between them. */
  has(...tokens: string[]): boolean {
    return this.#tokens.includes(` ${tokens.join(' ').toLowerCase()} `);
  }
}

function masked(message: string, code: Corpus, known: Corpus): string {
  const tokens = [...message.matchAll(TOKEN)];
  const within = (start: number, end: number): RegExpExecArray[] =>
    tokens.filter(({ index }) => start <= index && index < end);
  const hidden = new Set(tokens.filter(([token]) => !isHarmless(token, code, known)));

  const quoted = tokens.slice(PHRASE - 1).flatMap((_, at) => {
    const run = tokens.slice(at, at + PHRASE);
    const words = run.map(([token]) => token);
    const isValue = words.every((word) => /^\d{1,2}$/.test(word));
    return !isValue && !known.has(...words) && code.has(...words) ? run : [];
  });
  for (const match of message.matchAll(SAYINGS)) {
    const saying = (match[2] ?? match[0]).trim().toLowerCase();
    const isLiteral = ["'", '"', '`'].some((quote) => code.text.includes(quote + saying + quote));
    if (isLiteral && !TYPE_NAMES.test(saying) && !known.has(...(saying.match(TOKEN) ?? [])))
      quoted.push(...within(...match.indices![0]!));
  }
  const phrases = [...message.matchAll(RUNNER_PHRASES)].flatMap((one) => within(one.index, one.index + one[0].length));
  const isKept = (token: RegExpExecArray): boolean => phrases.includes(token) || /.Error$|^Error$/.test(token[0]);
  for (const token of quoted) if (!isKept(token)) hidden.add(token);

  const hiddenAt = new Set([...hidden].map(({ index }) => index));
  return message
    .replaceAll(TOKEN, (token, at: number) => (hiddenAt.has(at) ? MASK : token))
    .replaceAll(/…(?:[ !%&*+,./<=>?^|~-]*…)+/g, MASK);
}

function isHarmless(token: string, code: Corpus, known: Corpus): boolean {
  const word = token.toLowerCase();
  if (known.has(word) || ORDINARY_WORDS.has(word)) return true;
  if (IS_NUMBER.test(word)) {
    const value = Number(word);
    const isHeld = code.numbers.has(value) || (word.length > 4 && code.text.includes(word));
    return word.length <= 2 || known.numbers.has(value) || !isHeld;
  }
  if (known.text.includes(word) && (word.length <= 2 || !code.has(word))) return true;
  if (code.text.includes(word) && (word.length > 2 || code.has(word) || /\P{ASCII}/u.test(word))) return false;
  // What the code has made of the test's input, such as `fooBar` of `foo-bar`.
  const isPlain = (part: string): boolean =>
    known.has(part) || ORDINARY_WORDS.has(part.toLowerCase()) || /^\d{1,2}$/.test(part);
  const parts = token.match(PARTS) ?? [token];
  if (parts.every(isPlain) || known.letters.includes(word) || CHECKER_CODE.test(token)) return true;
  const pieces = Array.from({ length: word.length - PIECE + 1 }, (_, at) => word.slice(at, at + PIECE));
  const isOfCode = (piece: string): boolean => !known.letters.includes(piece) && code.text.includes(piece);
  return (
    code.isWhole && !pieces.some(isOfCode) && !parts.some((part) => part.length > 2 && !isPlain(part) && code.has(part))
  );
}
