/** Tells which symbols a README advertises: those that it shows as code. A word of its prose is not enough. */

import { join } from 'node:path';
import { entriesOf } from '../../core/look.ts';
import type { Project } from '../../core/project.ts';
import type { PublicSymbol } from '../../languages/claims/symbols.ts';
import { upwards } from '../../project/folders.ts';
import { textOf } from '../../project/source.ts';

const WORD = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
const FENCE = /^[ \t>]*(`{3,}|~{3,})[ \t]*(\S*).*\n([^]*?)(?:^[ \t>]*\1|$(?![^]))/gm;
const INDENTED = /(?<=^[ \t]*\n)(?:(?: {4}|\t)(?![ \t]*(?:[-*+]|\d+\.) ).*\n|[ \t]*\n)+/gm;
const LITERAL_BLOCK =
  /(?:^\.\. (?:code|code-block|sourcecode|doctest|testcode)::[ \t]*(\S*)|^(?!\.\. ).*::)[ \t]*\n((?:[ \t]+.*\n|\n)+)/gm;
const INLINE = /`([^`\n]+)`|<code>(.*?)<\/code>|^[ \t]*(?:>>>|\.\.\.) (.*)/gm;
const NOT_CODE = /^(?:sh|bash|zsh|shell|console|te?xt|ya?ml|toml|ini|json[c5]?|diff)$/i;
const COMMAND = /^\s*(?:\$ |(?:npm|npx|pnpm|yarn|bun|pip3?|uv|poetry|conda|git|cd) ).*/gm;
const STRING_OR_COMMENT = /(["'])(?:\\.|(?!\1).)*\1|(?:^|\s)(?:\/\/|# ).*|\/\*[^]*?\*\//gm;

/** The package's own README, or else the nearest one above it. */
export function advertisedIn({ root }: Project, dir: string): (symbol: PublicSymbol) => boolean {
  const readmes = upwards(join(root, dir), root)
    .map((folder) =>
      entriesOf(folder)
        .filter(({ name }) => /^readme(?:\.(?:md|mdx|markdown|rst|txt))?$/i.test(name))
        .map(({ name }) => textOf(join(folder, name))),
    )
    .find((texts) => texts.length > 0);
  const { words, members } = shownIn((readmes ?? []).join('\n'));
  return (symbol) =>
    symbol.words.free.some((word) => words.has(word)) || symbol.words.members.some((word) => members.has(word));
}

/** `members` are the words that could be a method. */
function shownIn(readme: string): { words: Set<string>; members: Set<string> } {
  const blocks: string[] = [];
  const take = (language: string | undefined, code: string): string => {
    if (!NOT_CODE.test(language ?? '')) blocks.push(code);
    return '\n';
  };
  const rest = `${readme.replaceAll('\r\n', '\n')}\n`
    .replace(FENCE, (_, __, language: string, code: string) => take(language, code))
    .replace(LITERAL_BLOCK, (_, language: string | undefined, code: string) => take(language, code))
    .replace(INDENTED, (code) => take('', code));
  const spans = [...rest.matchAll(INLINE)].map((match) => match.slice(1).join(''));
  const prose = rest.replace(INLINE, ' ').replace(/\]\([^)]*\)|https?:\S+|<[^>]*>/g, ' ');
  const code = [...blocks, ...spans].join('\n').replace(COMMAND, '').replace(STRING_OR_COMMENT, ' ');
  const matches = (text: string, pattern: string): string[] => text.match(new RegExp(pattern, 'gmu')) ?? [];
  // No English word is called, or spelled in camel or snake case.
  const plain = [
    ...matches(prose, String.raw`${WORD}(?=\((?!s\)))`),
    ...matches(prose, WORD).filter((word) => /[a-z](?:[A-Z]|_[a-z])/.test(word)),
  ];
  const alone = matches(spans.join('\n'), String.raw`^${WORD}(?=\(|$)`);
  return {
    words: new Set([...matches(code, WORD), ...plain]),
    members: new Set([...matches(code, `(?<=[.#])${WORD}`), ...alone, ...plain]),
  };
}
