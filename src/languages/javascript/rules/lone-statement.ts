/** Emptying a block of one statement is removing that statement. The inner edit stays, since it is on the code's line. */

import { returnsNothingBy } from '../syntax/locals.ts';
import { isFunctionBody, unbracketed } from '../syntax/nodes.ts';
import { editBy } from './rule.ts';
import type { Rule } from './rule.ts';

export const loneStatement: Rule = {
  name: 'lone-statement',
  operators: ['BlockStatement', 'ConditionalExpression'],
  sameAs({ node }, tree) {
    const statements = node.type === 'BlockStatement' ? node.body : node.type === 'SwitchCase' ? node.consequent : [];
    if (statements.length !== 1) return undefined;
    const only = statements[0]!;
    if (only.type === 'BlockStatement') return editBy(tree, only, 'BlockStatement');
    if (only.type !== 'ReturnStatement') return editBy(tree, only, 'CallExpression');
    if (!only.argument || !isFunctionBody(node) || !returnsNothingBy(tree, only.argument)) return undefined;
    return editBy(tree, unbracketed(only.argument), 'ReturnValue');
  },
};
