/** Ignores code that does nothing but log, or nothing but call what the config says to treat like logging. */

import { callIn, dottedName, nearest } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import type { Filter } from './filter.ts';

const LOGGER = /^(?:(?:globalThis|window)\.)?console\.|(?:^|\.)[_#]?logger\.|^(?:this\.)?[_#]?(?:log\.|debug$)/;

export const logging: Filter = (tree) => onlyCalling(tree, isLogger, 'logging only');

/** Logging counts too, so that a block which holds one call of each kind is ignored. */
export const ignoredCallees: Filter = (tree, { ignoreCallees }) => {
  if (ignoreCallees.length === 0) return () => undefined;
  const globs = ignoreCallees.map((glob) => glob.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*'));
  const pattern = new RegExp(`^(?:this\\.)?(?:${globs.join('|')})$`);
  const onlyLogs = onlyCalling(tree, isLogger, 'logging only');
  const reason = onlyCalling(tree, (name) => pattern.test(name) || isLogger(name), 'the config ignores this call');
  return (node) => (onlyLogs(node) ? undefined : reason(node));
};

function isLogger(name: string): boolean {
  if (!LOGGER.test(name)) return false;
  // A `log` that is pushed to or filtered is a list of records, and part of the program's work.
  const method = /log\.(\w+)/.exec(name)?.[1];
  return method === undefined || !(method in Array.prototype || method in Map.prototype || method in Set.prototype);
}

function onlyCalling(
  tree: Tree,
  matches: (callee: string) => boolean,
  reason: string,
): (node: Node) => string | undefined {
  const quiet = new Set<Node>();
  for (const node of tree.nodes.toReversed()) {
    const isQuiet = node.type === 'CallExpression' ? matches(dottedName(node.callee) ?? '') : holdsOnly(node, quiet);
    if (isQuiet) quiet.add(node);
  }
  return nearest((node) => (quiet.has(node) ? reason : undefined));
}

function holdsOnly(node: Node, quiet: Set<Node>): boolean {
  if (quiet.size === 0) return false;
  const isQuiet = (expression: Node): boolean => quiet.has(callIn(expression) ?? expression);
  switch (node.type) {
    case 'ExpressionStatement':
      return isQuiet(node.expression.type === 'LogicalExpression' ? node.expression.right : node.expression);
    case 'ChainExpression':
      return isQuiet(node);
    case 'ArrowFunctionExpression':
      return node.expression && isQuiet(node.body);
    case 'BlockStatement':
      return node.body.length > 0 && node.body.every((statement) => quiet.has(statement));
    case 'IfStatement':
      return quiet.has(node.consequent) && (!node.alternate || quiet.has(node.alternate));
    default:
      return false;
  }
}
