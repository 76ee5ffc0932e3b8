/** Ignores a branch that only has TypeScript prove it unreachable, as `default: assertNever(kind)` does. */

import { NOISE_REASONS } from '../../noise.ts';
import { callIn, dottedName, isFunctionBody, nearest, unbracketed } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Filter } from './filter.ts';

const ASSERTION = /(?:^|\.)assert(?:Never|Unreachable)$/;

export const exhaustivenessCheck: Filter = ({ text, grammar }) => {
  if (grammar.lang === 'jsx' || !/never|assertNever|assertUnreachable/.test(text)) return () => undefined;
  return nearest((node) => (isUnreachable(node) ? NOISE_REASONS['exhaustiveness-check'] : undefined));
};

function isUnreachable(node: Node | null | undefined): boolean {
  switch (node?.type) {
    case 'SwitchCase':
      return !node.test && onlyChecks(node.consequent);
    case 'BlockStatement':
      return !isFunctionBody(node) && onlyChecks(node.body);
    case 'VariableDeclaration': {
      const { id, init } = node.declarations[0]!;
      const type = id.type === 'Identifier' ? id.typeAnnotation?.typeAnnotation : undefined;
      return type?.type === 'TSNeverKeyword' && isProved(init);
    }
    case 'ExpressionStatement':
      return assertsNever(node.expression);
    case 'ReturnStatement':
    case 'ThrowStatement':
      return node.argument !== null && assertsNever(node.argument);
    default:
      return false;
  }
}

/** A branch that goes on to do more than give up expects values that the types do not know. */
function onlyChecks([first, ...rest]: Node[]): boolean {
  return isUnreachable(first) && rest.every(givesUp);
}

function givesUp(statement: Node): boolean {
  if (statement.type === 'ReturnStatement') return !statement.argument || statement.argument.type === 'Identifier';
  return statement.type === 'ThrowStatement' || statement.type === 'BreakStatement';
}

function assertsNever(expression: Node): boolean {
  const node = unbracketed(expression);
  if (node.type === 'TSSatisfiesExpression') {
    return node.typeAnnotation.type === 'TSNeverKeyword' && isProved(node.expression);
  }
  const call = callIn(node);
  return call !== undefined && isProved(call.arguments[0]) && ASSERTION.test(dottedName(call.callee) ?? '');
}

/** A cast to `never` proves nothing, and a call that returns `never` does run. */
function isProved(value: Node | null | undefined): boolean {
  return value?.type === 'Identifier' || value?.type === 'MemberExpression';
}
