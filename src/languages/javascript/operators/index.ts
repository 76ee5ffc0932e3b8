/** Every operator. Those that StrykerJS also has carry its names. */

import { arithmeticOperator } from './arithmetic-operator.ts';
import { arrayDeclaration } from './array-declaration.ts';
import { arrowFunction } from './arrow-function.ts';
import { assignmentOperator } from './assignment-operator.ts';
import { awaitExpression } from './await-expression.ts';
import { blockStatement } from './block-statement.ts';
import { booleanLiteral } from './boolean-literal.ts';
import { callExpression } from './call-expression.ts';
import { conditionalExpression } from './conditional-expression.ts';
import { equalityOperator } from './equality-operator.ts';
import { logicalOperator } from './logical-operator.ts';
import { methodExpression } from './method-expression.ts';
import { numberLiteral } from './number-literal.ts';
import { objectLiteral } from './object-literal.ts';
import type { Operator } from './operator.ts';
import { optionalChaining } from './optional-chaining.ts';
import { regex } from './regex.ts';
import { returnValue } from './return-value.ts';
import { stringLiteral } from './string-literal.ts';
import { unaryOperator } from './unary-operator.ts';
import { updateOperator } from './update-operator.ts';

export const operators: Operator[] = [
  arithmeticOperator,
  arrayDeclaration,
  arrowFunction,
  assignmentOperator,
  awaitExpression,
  blockStatement,
  booleanLiteral,
  callExpression,
  conditionalExpression,
  equalityOperator,
  logicalOperator,
  methodExpression,
  numberLiteral,
  objectLiteral,
  optionalChaining,
  regex,
  returnValue,
  stringLiteral,
  unaryOperator,
  updateOperator,
];
