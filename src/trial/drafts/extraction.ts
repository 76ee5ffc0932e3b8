/** Finds the one test file in a model's answer. No name or path in the answer has a say. */

import type { Dialect } from './reading.ts';

export interface Block {
  code: string;
  /** Whether the answer went on after it, so that it is whole even if the answer is not. */
  isClosed: boolean;
}

type Parses = (code: string) => Promise<boolean>;

const THOUGHT = /^\s*<(think|thinking|reasoning)>[^]*?(?:<\/\1>|$)/;
const THOUGHT_END = /^<\/think>/m;
const OPENING = /^(?:([ \t]*)|[^`]*[:.] *)(`{3,}|~{3,})[ \t]*([^`]*)$/;
const PROSE = /^(?:[*_>-]+ ?|\d+\. )?[\p{L}`][^\s=(]*(?: [^\s=]+){2,}|^\p{Lu}[\p{L} ]*[.:!]$|^<\/?\w+>$|^---+$/u;
const HEADING = /^#{2,6} \p{L}/u;
/** Bounds the parses of an answer that is full of fences. */
const MOST_CLOSINGS = 12;

/** `answer` has line feeds only. Nothing when it holds no code. */
export async function blockIn(answer: string, dialect: Dialect, parses: Parses): Promise<Block | undefined> {
  // A server may have put the opening tag into the prompt.
  const closing = THOUGHT_END.exec(answer);
  if (!closing || answer.slice(0, closing.index).includes('<think>'))
    return bestIn(answer.replace(THOUGHT, ''), dialect, parses);
  // The tag may also stand in a string of the code.
  const whole = await bestIn(answer, dialect, parses);
  if (whole && THOUGHT_END.test(whole.code) && (await parses(whole.code))) return whole;
  return bestIn(answer.slice(closing.index + closing[0].length), dialect, parses);
}

async function bestIn(text: string, dialect: Dialect, parses: Parses): Promise<Block | undefined> {
  const lines = text.split('\n');
  const count = (code: string, kind: keyof Dialect['lines']): number =>
    code.split('\n').filter((line) => dialect.lines[kind].test(line)).length;
  const firstCode = lines.findIndex((line) => dialect.lines.code.test(line));
  const fences = lines.slice(0, firstCode).flatMap((line, at) => (OPENING.test(line) ? at : []));
  const below = (fences.at(-1) ?? -1) + 1;

  // Fences that follow code may be inside its strings.
  const bare = firstCode !== -1 && fences.length % 2 === 0;
  const unfenced = bare ? await unfencedIn(lines.slice(below), firstCode - below, parses) : undefined;
  if (unfenced && count(unfenced.code, 'test') > 0 && (await parses(unfenced.code))) return unfenced;

  const blocks = (await fencedIn(lines, parses)).filter(
    ({ tag, code }) =>
      code.trim() !== '' &&
      (dialect.fenceTag.test(tag) ||
        (tag === '' && count(code, 'code') > 0) ||
        (tag !== 'diff' && count(code, 'test') > 0)),
  );
  // A quoted test has no imports, and a second attempt comes after the first.
  const rank = ({ code }: Block): number => {
    const tests = count(code, 'test');
    return tests === 0 ? 0 : tests + (count(code, 'imports') > 0 ? lines.length : 0);
  };
  const best = blocks.toSorted((a, b) => rank(a) - rank(b)).at(-1);
  return best && (!unfenced || rank(best) > 0 || rank(unfenced) === 0) ? best : unfenced;
}

async function fencedIn(lines: string[], parses: Parses): Promise<(Block & { tag: string })[]> {
  const blocks: (Block & { tag: string })[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, margin = '', fence, info = ''] = OPENING.exec(lines[at]!) ?? [];
    if (!fence) continue;
    const closing = new RegExp(`(?:^\\s*|(?<=[;)}]))${fence}${fence[0]}*\\s*$`);
    const body = lines.slice(at + 1).map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
    const closings = body.flatMap((line, nth) => (closing.test(line) ? nth : [])).slice(0, MOST_CLOSINGS);
    const upTo = (end: number): string => [...body.slice(0, end), body[end]?.replace(closing, '') ?? ''].join('\n');
    const tag = /^[\w+-]*/.exec(info)![0].toLowerCase();
    // The first closing fence may be inside a string of the code.
    let end = closings[0] ?? body.length;
    for (const later of mayEndInString(upTo(end)) ? [...closings, body.length] : []) {
      if (!(await parses(upTo(later)))) continue;
      end = later;
      break;
    }
    blocks.push({ tag, code: upTo(end), isClosed: end < body.length });
    at += end + 1;
  }
  return blocks;
}

/** Only such strings span lines. */
function mayEndInString(code: string): boolean {
  return /`|"""|'''|\/\*/.test(code);
}

/** From the first line of code, with the comments above it, to the prose after it. */
async function unfencedIn(lines: string[], firstCode: number, parses: Parses): Promise<Block> {
  const from = (start: number, end?: number): string => lines.slice(start, end).join('\n');
  const heads = lines
    .slice(0, firstCode)
    .flatMap((line, at) => (/^(?:\/[/*]|#(?!#)|"""|['"]use )/.test(line) ? at : []));
  let start = firstCode;
  const top = lines.findIndex((line) => line.trim() !== '');
  for (const head of [top, ...heads].slice(0, MOST_CLOSINGS)) {
    // A word such as "Sure" parses too, and so does a heading in Python.
    if (/^\s*\p{L}+[.!]?$/u.test(lines[head]!) || HEADING.test(lines[head]!)) continue;
    if (!(await parses(from(head, firstCode)))) continue;
    start = head;
    break;
  }
  const linesThat = (fits: (line: string) => boolean): number[] =>
    lines.flatMap((line, at) => (at > firstCode && fits(line) ? at : [])).slice(0, MOST_CLOSINGS);
  const isAfterword = (line: string): boolean =>
    (PROSE.test(line) || HEADING.test(line)) && !/^(?:[a-z]+ |.*[;{(]$)/.test(line);
  // A fenced block would parse as template literals, so fences are tried before the whole.
  for (const end of [...linesThat((line) => line.startsWith('```')), undefined, ...linesThat(isAfterword)])
    if (await parses(from(start, end))) return { code: from(start, end), isClosed: end !== undefined };
  return { code: from(start), isClosed: false };
}
