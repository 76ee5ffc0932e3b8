/** Ignores the operators that the config names. */

import { usageError } from '../../../core/errors.ts';
import { operators } from '../operators/index.ts';
import type { Filter } from './filter.ts';

export const ignoredOperators: Filter = (_tree, { ignoreOperators }) => {
  const names = operators.map((operator) => operator.name);
  const unknown = ignoreOperators.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw usageError(
      `"ignore.operators" names "${unknown}", which is not an operator.`,
      `Use one of these: ${names.join(', ')}.`,
    );
  }
  return (_node, operator) => (ignoreOperators.includes(operator) ? `the config ignores ${operator}` : undefined);
};
