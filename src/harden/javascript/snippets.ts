/** Small pieces of source text: quoting, and fitting a witness's code into a file. */

import type { Span } from '../../core/source.ts';
import { isString } from '../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, tryParse } from '../../languages/javascript/syntax/parser.ts';

export type Quote = "'" | '"';

/** The other quote is used where that saves an escape. */
export function quoted(text: string, usual: Quote): string {
  const other = usual === '"' ? "'" : '"';
  const quote = text.split(usual).length > text.split(other).length ? other : usual;
  const body = JSON.stringify(text)
    .slice(1, -1)
    .replaceAll(/\\.|'/g, (part) =>
      part === '\\"' || part === "'" ? (part.endsWith(quote) ? `\\${quote}` : part.at(-1)!) : part,
    )
    .replaceAll(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (mark) => `\\u{${mark.codePointAt(0)!.toString(16)}}`);
  return quote + body + quote;
}

/** The variables that a statement uses or declares. */
export function namesIn(statement: string): string[] {
  return nodesIn(statement).flatMap((node) => (isVariable(node) ? node.name : []));
}

/** With the file's quotes, and its names for imports. */
export function fitted(statement: string, quote: Quote, renamed: ReadonlyMap<string, string>): string {
  const edits = nodesIn(statement).flatMap((node) => {
    if (isString(node) && node.parent?.type !== 'JSXAttribute') return { node, text: quoted(node.value, quote) };
    if (!isVariable(node) || !renamed.has(node.name)) return [];
    const key = node.parent?.type === 'Property' && node.parent.shorthand ? `${node.name}: ` : '';
    return { node: { start: node.start, end: node.start + node.name.length }, text: key + renamed.get(node.name)! };
  });
  return edits
    .toSorted((a, b) => b.node.start - a.node.start)
    .reduce((text, { node, text: part }) => text.slice(0, node.start) + part + text.slice(node.end), statement);
}

export function literalsIn(statement: string): Span[] {
  const nodes = nodesIn(statement);
  if (nodes.length === 0) return [{ start: 0, end: statement.length }];
  return nodes.filter(({ type }) => type === 'Literal' || type === 'TemplateLiteral' || type === 'JSXElement');
}

export function awaits(statement: string): boolean {
  return nodesIn(statement).some(({ type }) => type === 'AwaitExpression');
}

function nodesIn(statement: string): Node[] {
  const parse = (lang: 'ts' | 'tsx'): ReturnType<typeof tryParse> =>
    tryParse(statement, { lang, sourceType: 'module' });
  const parsed = parse('ts') ?? parse('tsx');
  return parsed ? descendants(parsed.program, isNoKey) : [];
}

/** A key in quotes is still a string. */
function isNoKey(child: Node, key: string, parent: Node): boolean {
  const isKey = (key === 'key' || key === 'property') && !('computed' in parent && parent.computed);
  return !isKey || child.type === 'Literal';
}

function isVariable(node: Node): node is Node & { name: string } {
  return node.type === 'Identifier' || node.type === 'JSXIdentifier';
}
