/** Where a value stands in a call. */

import { dottedName, keyName, wrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';

export interface Argument {
  /** The dotted name, or `''`. */
  callee: string;
  index: number;
  all: Node[];
}

export function asArgument(node: Node): Argument | undefined {
  const whole = wrapped(node);
  const call = whole.parent!;
  if ((call.type !== 'CallExpression' && call.type !== 'NewExpression') || call.callee === whole) return undefined;
  const all: Node[] = call.arguments;
  return { callee: dottedName(call.callee) ?? '', index: all.indexOf(whole), all };
}

/** `name` for the value in `f({ name: value })`. */
export function optionName(node: Node): string | undefined {
  const property = wrapped(node).parent!;
  if (property.type !== 'Property' || property.computed || !asArgument(property.parent!)) return undefined;
  return keyName(property.key);
}
