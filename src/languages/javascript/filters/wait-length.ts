/** Ignores one more millisecond in a call's `timeout`, or in a sleep. Timers are left in: tests fake those. */

import { isNumber } from '../syntax/nodes.ts';
import { asArgument, optionName } from './arguments.ts';
import { noiseFilter } from './filter.ts';

const OPTION = /^(?:timeout|(?:connect|connection|read|request|socket)Timeout)(?:Ms|Millis)?$/;
const CALLEE = /^(?:sleep|AbortSignal\.timeout)$/;

export const waitLength = noiseFilter('wait-length', 'NumberLiteral', (node) => {
  // Zero tends to mean "never" or "at once".
  if (!isNumber(node) || node.value === 0) return false;
  const argument = asArgument(node);
  return argument ? argument.index === 0 && CALLEE.test(argument.callee) : OPTION.test(optionName(node) ?? '');
});
