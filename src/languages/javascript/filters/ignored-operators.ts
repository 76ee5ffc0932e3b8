/** Ignores the operators that the config names. */

import { ignoredOperator } from '../../ignore.ts';
import type { Filter } from './filter.ts';

export const ignoredOperators: Filter = (_tree, { ignoreOperators }) => {
  const reason = ignoredOperator(ignoreOperators);
  return (_node, operator) => reason(operator);
};
