/** `a += b` becomes `a -= b`. */

import { isText } from '../syntax/nodes.ts';
import { withOperator } from './operator.ts';
import type { Operator } from './operator.ts';

const LOGICAL: Partial<Record<string, string>> = { '&&=': '||=', '||=': '&&=', '??=': '&&=' };

const NUMERIC: Partial<Record<string, string>> = {
  '+=': '-=',
  '-=': '+=',
  '*=': '/=',
  '/=': '*=',
  '%=': '*=',
  '<<=': '>>=',
  '>>=': '<<=',
  '&=': '|=',
  '|=': '&=',
};

export const assignmentOperator: Operator = {
  name: 'AssignmentOperator',
  visit: {
    AssignmentExpression(node, tree) {
      const swap = LOGICAL[node.operator] ?? (isText(node.right) ? undefined : NUMERIC[node.operator]);
      return swap ? [withOperator(tree, node, swap)] : [];
    },
  },
};
