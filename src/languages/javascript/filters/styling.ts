/** Ignores code that only styles: the values of JSX's `className`, `class` and `style`. */

import { nearest } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Filter } from './filter.ts';

const STYLE_ATTRIBUTES = new Set(['className', 'class', 'style']);

function isStyleAttribute(node: Node): boolean {
  return node.type === 'JSXAttribute' && node.name.type === 'JSXIdentifier' && STYLE_ATTRIBUTES.has(node.name.name);
}

export const styling: Filter = () => nearest((node) => (isStyleAttribute(node) ? 'styling only' : undefined));
