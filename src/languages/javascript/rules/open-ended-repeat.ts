/** `/\d+/.test(a)` is `/\d/.test(a)`: at either end of a pattern, one occurrence is as good as many. */

import { bracketed, keyName } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { equivalence } from './rule.ts';

const LEADING_REPEAT = /^(\\[dsw]|\[(?:[^\]\\]|\\.)*\]|[\w.])\+(?!\?)/i;

export const openEndedRepeat = equivalence('open-ended-repeat', ['Regex'], ({ node, replacement }) => {
  if (node.type !== 'Literal' || !('regex' in node) || !isOnlyTested(node)) return false;
  const { pattern, flags } = node.regex;
  // A sticky pattern is anchored at its start, and under `v` a class may hold strings.
  if (/[yv]/.test(flags)) return false;
  const alike = [pattern.replace(/\+$/, ''), pattern.replace(LEADING_REPEAT, '$1')];
  return alike.some((variant) => replacement === `/${variant}/${flags}`);
});

function isOnlyTested(regex: Node): boolean {
  const member = bracketed(regex).parent!;
  if (member.type !== 'MemberExpression' || member.computed || keyName(member.property) !== 'test') return false;
  return member.parent!.type === 'CallExpression' && member.parent.callee === member;
}
