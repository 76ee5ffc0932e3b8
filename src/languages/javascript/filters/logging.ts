/** Ignores code that does nothing but log, or nothing but call what the config says to treat like logging. */

import { once } from '../../../core/once.ts';
import { calleePattern, IGNORED_CALL, LOGGING_ONLY } from '../../ignore.ts';
import { callIn, dottedName, nearest } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Filter } from './filter.ts';

const LOGGER =
  /^(?:(?:globalThis|window)\.)?console\.|(?:^|\.)[_#]?logger\.|^(?:this\.)?[_#]?(?:log\.|debug$)|^\$inspect\b|(?:^|\.)\w*Logger\.(?:log|trace|debug|verbose|info|warn|error|fatal)$/;

export const logging: Filter = () => onlyCalling(isLogger, LOGGING_ONLY);

/** Logging counts too, so that a block which holds one call of each kind is ignored. */
export const ignoredCallees: Filter = (_tree, { ignoreCallees }) => {
  if (ignoreCallees.length === 0) return () => undefined;
  const pattern = new RegExp(calleePattern(ignoreCallees, 'this'));
  const onlyLogs = onlyCalling(isLogger, LOGGING_ONLY);
  const reason = onlyCalling((name) => pattern.test(name) || isLogger(name), IGNORED_CALL);
  return (node) => (onlyLogs(node) ? undefined : reason(node));
};

function isLogger(name: string): boolean {
  if (!LOGGER.test(name)) return false;
  // A `log` that is pushed to or filtered is a list of records, and part of the program's work.
  const method = /log\.(\w+)/.exec(name)?.[1];
  return method === undefined || !(method in Array.prototype || method in Map.prototype || method in Set.prototype);
}

function onlyCalling(matches: (callee: string) => boolean, reason: string): (node: Node) => string | undefined {
  const known = new Map<Node, boolean>();
  const isQuiet = (node: Node): boolean =>
    once(known, node, () =>
      node.type === 'CallExpression' ? matches(dottedName(node.callee) ?? '') : holdsOnly(node, isQuiet),
    );
  return nearest((node) => (isQuiet(node) ? reason : undefined));
}

function holdsOnly(node: Node, isQuiet: (node: Node) => boolean): boolean {
  const callsQuietly = (expression: Node): boolean => {
    const call = callIn(expression);
    return call !== undefined && isQuiet(call);
  };
  switch (node.type) {
    case 'ExpressionStatement':
      return callsQuietly(node.expression.type === 'LogicalExpression' ? node.expression.right : node.expression);
    case 'ChainExpression':
      return callsQuietly(node);
    case 'ArrowFunctionExpression':
      return node.expression && callsQuietly(node.body);
    case 'BlockStatement':
      return node.body.length > 0 && node.body.every(isQuiet);
    case 'IfStatement':
      return isQuiet(node.consequent) && (!node.alternate || isQuiet(node.alternate));
    default:
      return false;
  }
}
