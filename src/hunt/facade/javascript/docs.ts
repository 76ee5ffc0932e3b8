/** Tells the comments that document a declaration from all others. */

import type { Span } from '../../../core/source.ts';
import { tryParse } from '../../../languages/javascript/syntax/parser.ts';
import { perTree, type Tree } from '../../../languages/javascript/syntax/tree.ts';
import type { Doc, Ref } from '../declaration.ts';

type Comment = Tree['comments'][number];

const FOR_TOOLS =
  /^\s*(?:(?:es|ts|ox)lint|(?:prettier|biome|oxfmt|deno-lint)-|@ts-|(?:istanbul|c8|v8) ignore|Stryker |testbite[ :-]|[#@]__\w+__|#(?:end)?region|\/ <)/;
const PRIVATE = /(?:^|[\s*])@(?:private|protected|internal|(?:api|access) +private)\b/;
const ASIDE = /^\W*(?:TODO|FIXME|HACK|XXX)\b/;
const OF_THE_FILE = /^!|@(?:license|file|fileoverview|module|packageDocumentation)\b|^\W*(?:Copyright|SPDX-)/m;
const CODE_LINE =
  /^\s*(?:[})\]]+[;,]?|.*(?:\)|=>|else|try)\s*\{|(?:export |async )*(?:(?:const|let|var) [\w${[].*=.*|function\b[\s\w$*]*\(.*|class \w+.*\{)|(?:if|for|while|switch) ?\(.*|(?:return|throw)\b.*[;)]|return \S+(?: [-+*/%<>=&|?:]+ \S+)*|[\w$.[\]]+ [-+*/]?= .*;|[\w$.]+\(.*\);)\s*$/;

export const DECLARES_TYPE = /@(?:typedef|callback)\b/;

const commentsByNext = perTree(({ comments, text }) => {
  const space = /\s*/y;
  return new Map(
    comments.map((comment) => {
      space.lastIndex = comment.end;
      return [comment.end + space.exec(text)![0].length, comment];
    }),
  );
});

/** Plain comments count only with `isAtTop`: among members, they are notes on the implementation. */
export function docOf(tree: Tree, node: Span, isAtTop = false): Doc | undefined {
  const above = commentsAbove(tree, node);
  const block = above.findLast(isJsDoc);
  // It may belong to code that has since been commented out.
  const isOrphan =
    block &&
    above.slice(above.indexOf(block) + 1).some(({ value }) => value.split('\n').some((line) => CODE_LINE.test(line)));
  if (block && !isOrphan && !DECLARES_TYPE.test(block.value) && !isHeader(tree, block)) {
    const doc = unmarked(tree, block);
    if (doc.text !== '' && !parsesAsCode(doc.text) && !FOR_TOOLS.test(doc.text)) return doc;
  }
  return isAtTop ? plainDoc(tree, above, node) : undefined;
}

export function isMarkedPrivate(tree: Tree, node: Span): boolean {
  const above = commentsAbove(tree, node);
  return [above.findLast(isJsDoc), above.at(-1)].some(
    (comment) => comment && PRIVATE.test(comment.value) && !DECLARES_TYPE.test(comment.value),
  );
}

export function isJsDoc({ type, value }: Comment): boolean {
  return type === 'Block' && value.startsWith('*');
}

export function unmarked(tree: Tree, { value, start }: Comment): Doc {
  const [first = '', ...rest] = value.replace(/^\*+|\*+$/g, '').split('\n');
  const isStarred = rest.every((line) => /^\s*(?:\*|$)/.test(line));
  const lines = [first.trim(), ...(isStarred ? rest.map((line) => line.replace(/^\s*\* ?/, '')) : dedented(rest))];
  const blanks = Math.max(
    0,
    lines.findIndex((line) => line.trim() !== ''),
  );
  const text = lines.slice(blanks).map((line) => line.trimEnd());
  return { file: tree.file, line: tree.lines.position(start).line + blanks, text: text.join('\n').trimEnd() };
}

/** The types that JSDoc's tags name. */
export function refsInDoc(doc: Doc | undefined): Ref[] {
  const types = [...(doc?.text ?? '').matchAll(/(?<!\{)@\w+\s+\{((?:[^{}]|\{[^{}]*\})*)\}/g)].map(([, type]) => type);
  const names = types.join(' ').matchAll(/(?:import\(['"]([^'"]+)['"]\)\.)?([A-Za-z_$][\w$]*(?:\.[\w$]+)*)/g);
  return [...names].map(([, from, name]) => ({ from, path: name!.split('.') }));
}

/** Those with only space between them and the node, less any that trails the code before. */
function commentsAbove(tree: Tree, { start }: Span): Comment[] {
  const found: Comment[] = [];
  const byNext = commentsByNext(tree);
  for (let comment = byNext.get(start); comment; comment = byNext.get(comment.start)) found.unshift(comment);
  const lineOf = (offset: number): number => tree.lines.position(offset).line;
  const [first] = found;
  if (!first || lineOf(first.end) === lineOf(start)) return found;
  const lead = tree.text.slice(tree.text.lastIndexOf('\n', first.start) + 1, first.start);
  return lead.trim() === '' || (isJsDoc(first) && /\{\s*$/.test(lead)) ? found : found.slice(1);
}

function isHeader(tree: Tree, comment: Comment): boolean {
  if (/@(?:param|returns?)\b/.test(comment.value)) return false;
  const standsApart = /^[ \t]*\n\s*\n/.test(tree.text.slice(comment.end, comment.end + 80));
  return OF_THE_FILE.test(comment.value) || (standsApart && tree.text.slice(0, comment.start).trim() === '');
}

function plainDoc(tree: Tree, above: Comment[], node: Span): Doc | undefined {
  const run: string[] = [];
  let line = tree.lines.position(node.start).line;
  for (const comment of above.toReversed()) {
    const { first, last } = tree.lines.lines(comment);
    if (last < line - 1 || isJsDoc(comment) || comment.value.startsWith('!') || tree.text[comment.start] === '#') break;
    const own = comment.type === 'Line' ? [comment.value.replace(/^ /, '')] : comment.value.split('\n');
    run.unshift(...own.map((text) => (FOR_TOOLS.test(text) ? '' : text.replace(/^\s*\* ?/, '').trimEnd())));
    line = first;
  }
  const text = run.join('\n');
  const isProse = /\p{L}{2}/u.test(text) && !OF_THE_FILE.test(text) && !ASIDE.test(text);
  if (!isProse || run.some((one) => CODE_LINE.test(one)) || parsesAsCode(text)) return undefined;
  return { file: tree.file, line: line + run.findIndex((one) => one.trim() !== ''), text: text.trim() };
}

/** A word or two parse as well, and so does "Example: f(1)". */
function parsesAsCode(text: string): boolean {
  if (!/[;={(]/.test(text) || /^\s*@/.test(text)) return false;
  return [text, `class A {${text}\n}`].some((code) => {
    const [first] = tryParse(code, { lang: 'ts', sourceType: 'commonjs' })?.program.body ?? [];
    return first !== undefined && first.type !== 'LabeledStatement' && !/^[\w ]+(?:: .*| \([\w ,]+\))$/.test(text);
  });
}

function dedented(lines: string[]): string[] {
  const margins = lines.filter((line) => line.trim() !== '').map((line) => /^\s*/.exec(line)![0].length);
  const margin = Math.min(...margins);
  return lines.map((line) => line.slice(margin));
}
