/** Ignores the name that developer tools show for a component: `Button.displayName = 'Button'`. */

import { dottedName } from '../syntax/nodes.ts';
import { noiseFilter } from './filter.ts';

export const metadata = noiseFilter(
  'metadata',
  'StringLiteral',
  ({ parent }) =>
    parent?.type === 'AssignmentExpression' && /^[A-Z]\w*\.displayName$/.test(dottedName(parent.left) ?? ''),
);
