/** A regular expression loses an anchor or a quantifier, or has a class or a lookaround negated. */

import { isString } from '../syntax/nodes.ts';
import type { NodeOf } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import { replaced } from './operator.ts';
import type { Change, Operator } from './operator.ts';

/** An escape, the opening of a group or class, a quantifier, or any one character. */
const TOKEN = /\\[pPu]\{[^}]*\}|\\k<[^>]*>|\\[^]|\(\?<?[=!]|\(\?|\[\^?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|[^]/gu;

/** What the token becomes, inside a class or out. */
function negatedEscape(token: string, flags: string): string | undefined {
  if (!/^\\[dsw]$/i.test(token) && !(/^\\p\{/i.test(token) && /[uv]/.test(flags))) return undefined;
  const letter = token[1]!;
  return `\\${letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase()}${token.slice(2)}`;
}

/** What the token becomes outside a class. */
function changedSyntax(token: string): string | undefined {
  if (/^(?:[$^*+?]|\{\d)/.test(token)) return '';
  if (token.startsWith('[')) return token === '[' ? '[^' : '[';
  if (/^\(.*[=!]$/.test(token)) return token.slice(0, -1) + (token.endsWith('=') ? '!' : '=');
  return undefined;
}

function variants(pattern: string, flags: string): string[] {
  if (!compiles(pattern, flags)) return [];
  const found: string[] = [];
  let classDepth = 0;
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    const change = negatedEscape(token, flags) ?? (classDepth === 0 ? changedSyntax(token) : undefined);
    if (change !== undefined) found.push(pattern.slice(0, index) + change + pattern.slice(index + token.length));
    if (token.startsWith('[') && (classDepth === 0 || flags.includes('v'))) classDepth++;
    else if (token === ']' && classDepth > 0) classDepth--;
  }
  return found.filter((variant) => compiles(variant, flags));
}

function compiles(pattern: string, flags: string): boolean {
  try {
    return Boolean(new RegExp(pattern, flags));
  } catch {
    return false;
  }
}

function quoted(value: string, quote: string): string {
  const json = JSON.stringify(value);
  return quote === '"' ? json : `'${json.slice(1, -1).replace(/\\.|'/g, (part) => SINGLE_QUOTED[part] ?? part)}'`;
}

const SINGLE_QUOTED: Partial<Record<string, string>> = { '\\"': '"', "'": "\\'" };

function constructed(node: NodeOf<'CallExpression' | 'NewExpression'>, tree: Tree): Change[] {
  const [pattern, flags] = node.arguments;
  if (node.callee.type !== 'Identifier' || node.callee.name !== 'RegExp' || !isString(pattern)) return [];
  const quote = tree.text.charAt(pattern.start);
  return variants(pattern.value, isString(flags) ? flags.value : '').map((variant) =>
    replaced(pattern, quoted(variant, quote)),
  );
}

export const regex: Operator = {
  name: 'Regex',
  visit: {
    Literal(node) {
      if (!('regex' in node)) return [];
      const { pattern, flags } = node.regex;
      return variants(pattern, flags).map((variant) => replaced(node, `/${variant || '(?:)'}/${flags}`));
    },
    CallExpression: constructed,
    NewExpression: constructed,
  },
};
