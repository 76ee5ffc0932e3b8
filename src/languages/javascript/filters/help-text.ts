/** Ignores the wording of a command line's help, as Commander and its like declare it. */

import { isString } from '../syntax/nodes.ts';
import { asArgument } from './arguments.ts';
import { noiseFilter } from './filter.ts';

const OPTION = /\.(?:option|requiredOption)$/;
const DESCRIPTION = /(?:^program|^Command|\.command)\b.*\.(?:description|summary)$/;

export const helpText = noiseFilter('help-text', 'StringLiteral', (node) => {
  const argument = asArgument(node);
  if (!argument) return false;
  const { callee, index, all } = argument;
  if (DESCRIPTION.test(callee)) return true;
  const [flags] = all;
  return index === 1 && OPTION.test(callee) && isString(flags) && flags.value.startsWith('-');
});
