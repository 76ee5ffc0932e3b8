/** Ignores one more byte in a stream's buffer. */

import { isNumber } from '../syntax/nodes.ts';
import { optionName } from './arguments.ts';
import { noiseFilter } from './filter.ts';

/** A smaller mark counts objects, and is chosen for its exact effect on back-pressure. */
const SMALLEST_BUFFER = 1024;

export const capacityHint = noiseFilter(
  'capacity-hint',
  'NumberLiteral',
  (node) => isNumber(node) && node.value >= SMALLEST_BUFFER && optionName(node) === 'highWaterMark',
);
