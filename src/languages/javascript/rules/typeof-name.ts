/** No type is named `''`, so emptying the name in `typeof a === 'string'` is making the comparison false. */

import { isSettledLocal } from '../syntax/locals.ts';
import { isString, unwrapped } from '../syntax/nodes.ts';
import { editTo } from './rule.ts';
import type { Rule } from './rule.ts';

export const typeofName: Rule = {
  name: 'typeof-name',
  operators: ['StringLiteral'],
  sameAs({ node }, tree) {
    const test = node.parent!;
    if (!isString(node) || test.type !== 'BinaryExpression' || !/^[=!]==?$/.test(test.operator)) return undefined;
    const other = test.left === node ? test.right : test.left;
    if (other.type !== 'UnaryExpression' || other.operator !== 'typeof') return undefined;
    const isPlain = isSettledLocal(tree, unwrapped(other.argument));
    return isPlain ? editTo(tree, test, test.operator.startsWith('!')) : undefined;
  },
};
