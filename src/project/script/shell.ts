/** Reads as much of POSIX shell as it takes to split a script into steps, and a step into words. */

export interface Word {
  /** As written. */
  raw: string;
  /** Less its quotes. */
  text: string;
  /** Offset in the step. */
  start: number;
  /** Has a part that only a shell can fill in: `$X`, backticks, `~`. */
  expands: boolean;
  /** Has an unquoted wildcard. */
  globs: boolean;
}

export interface Step {
  text: string;
  /** The words of each command in it. Pipes, `||` and brackets make several. */
  commands: Word[][];
  /** One command with no operator or redirect. */
  isSingle: boolean;
}

interface Token {
  raw: string;
  start: number;
  isOperator: boolean;
}

const QUOTED = String.raw`'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]`;
const SUBSTITUTION = String.raw`\$\((?:[^()]|\([^()]*\))*\)|\$\{[^}]*\}|\x60[^\x60]*\x60`;
const WORD = String.raw`(?:${QUOTED}|${SUBSTITUTION}|[^\s;&|<>()'"\\\x60])+`;
/** A comment or joined line, a redirect, a word, or else an operator, which takes in an unclosed quote too. */
const TOKEN = new RegExp(String.raw`(#.*|\\\n)|\d*[<>]+&?|(${WORD})|&&|\|\||\n|\S`, 'g');
const KEYWORD = /^(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|function|[{}!])$/;
const SEPARATOR = /^(?:&&|;|\n)$/;

function tokenize(text: string): Token[] {
  return [...text.matchAll(TOKEN)]
    .filter((match) => match[1] === undefined)
    .map((match) => ({ raw: match[0], start: match.index, isOperator: match[2] === undefined }));
}

/** Splits at `&&` and `;`. A script whose steps depend on one shell, through a keyword or `&`, stays whole. */
export function splitScript(script: string): Step[] {
  const tokens = tokenize(script);
  const pieces: Token[][] = [[]];
  let depth = 0;
  for (const [n, token] of tokens.entries()) {
    const opensCommand = n === 0 || tokens[n - 1]!.isOperator;
    const binds = token.isOperator ? /^[&'"`]$/.test(token.raw) : opensCommand && KEYWORD.test(token.raw);
    if (binds) return [parseStep(script.trim())];
    if (token.raw === '(') depth++;
    if (token.raw === ')') depth--;
    if (depth === 0 && SEPARATOR.test(token.raw)) pieces.push([]);
    else pieces.at(-1)!.push(token);
  }
  return pieces
    .filter((piece) => piece.length > 0)
    .map((piece) => parseStep(script.slice(piece[0]!.start, piece.at(-1)!.start + piece.at(-1)!.raw.length)));
}

export function parseStep(text: string): Step {
  const commands: Word[][] = [[]];
  let isSingle = true;
  for (const token of tokenize(text)) {
    const words = commands.at(-1)!;
    if (token.isOperator || (words.length === 0 && KEYWORD.test(token.raw))) isSingle = false;
    if (!token.isOperator) {
      if (words.length > 0 || !KEYWORD.test(token.raw)) words.push(toWord(token));
    } else if (!/[<>]/.test(token.raw)) commands.push([]);
  }
  return { text, commands: commands.filter((words) => words.length > 0), isSingle };
}

export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function toWord({ raw, start }: Token): Word {
  const quoted = new RegExp(QUOTED, 'g');
  const bare = raw.replace(quoted, '_');
  const live = raw.replace(quoted, (part) => (part.startsWith('"') ? part.replace(/\\[^]/g, '') : '_'));
  return {
    raw,
    start,
    text: raw.replace(quoted, unquote),
    expands: /[$`]/.test(live) || /(?:^|[=:])~/.test(bare),
    globs: /[*?[]|\{.*(?:,|\.\.).*\}/.test(bare),
  };
}

function unquote(part: string): string {
  if (part.startsWith("'")) return part.slice(1, -1);
  if (part.startsWith('"')) return part.slice(1, -1).replace(/\\(?:\n|([$`"\\]))/g, '$1');
  return part === '\\\n' ? '' : part.slice(1);
}
