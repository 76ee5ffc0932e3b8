/** What the config's `ignore` means, in any language. */

import { usageError } from '../core/errors.ts';

/** Of all languages together, since one config serves them all. */
export const OPERATOR_NAMES = [
  'ArithmeticOperator',
  'ArrayDeclaration',
  'ArrowFunction',
  'AssignmentOperator',
  'AwaitExpression',
  'BlockStatement',
  'BooleanLiteral',
  'CallExpression',
  'ConditionalExpression',
  'EqualityOperator',
  'KeywordArgument',
  'LogicalOperator',
  'LoopControl',
  'MethodExpression',
  'NumberLiteral',
  'ObjectLiteral',
  'OptionalChaining',
  'Regex',
  'ReturnValue',
  'StringLiteral',
  'UnaryOperator',
  'UpdateOperator',
];

export const LOGGING_ONLY = 'logging only';
export const IGNORED_CALL = 'the config ignores this call';

/** Gives the reason, if any, not to run an operator's mutants. */
export function ignoredOperator(ignoreOperators: string[]): (operator: string) => string | undefined {
  const unknown = ignoreOperators.find((name) => !OPERATOR_NAMES.includes(name));
  if (unknown !== undefined) {
    throw usageError(
      `"ignore.operators" names "${unknown}", which is not an operator.`,
      `Use one of these: ${OPERATOR_NAMES.join(', ')}.`,
    );
  }
  return (operator) => (ignoreOperators.includes(operator) ? `the config ignores ${operator}` : undefined);
}

/** Matches the dotted names of ignored callees. Python's `re` reads it as JavaScript does. */
export function calleePattern(ignoreCallees: string[], receiver: 'this' | 'self'): string {
  const globs = ignoreCallees.map((glob) => glob.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*'));
  return `^(?:${receiver}\\.)?(?:${globs.join('|')})$`;
}
