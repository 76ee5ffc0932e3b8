/** Rewrites code to stand on one line and mean the same. */

import type { Span } from '../../../core/source.ts';
import { parseFragment } from '../syntax/fragment.ts';
import { contains, lacksSemicolon } from '../syntax/nodes.ts';
import type { Grammar, Node } from '../syntax/parser.ts';

interface Patch extends Span {
  text: string;
}

const BREAK = /[\n\r\u2028\u2029]/;
const BREAKS = /[\n\r\u2028\u2029]\s*/g;

/** Without these there is no template, comment, statement, JSX or continued string in which a line break could matter. */
const DELICATE = /[`/{<\\\u2028\u2029]/;

/** `code` is a node of the same kind as `like`. `undefined` when it needs its line breaks. */
export function flatten(code: string, like: Node, grammar: Grammar): string | undefined {
  if (!BREAK.test(code)) return code;
  if (!DELICATE.test(code) && like.type.endsWith('Expression')) return code.replace(BREAKS, ' ');
  const fragment = parseFragment(code, like, grammar);
  if (!fragment) return undefined;
  const { text, root } = fragment;
  const patches: Patch[] = [];
  for (const comment of fragment.comments) if (contains(root, comment)) patches.push({ ...comment, text: ' ' });
  for (const node of fragment.nodes) {
    const { type, start, end } = node;
    if (lacksSemicolon(text, node)) patches.push({ start: end, end, text: ';' });
    if (type !== 'Literal' && type !== 'TemplateElement' && type !== 'JSXText') continue;
    const raw = text.slice(start, end);
    if (!BREAK.test(raw)) continue;
    const flat = flatText(node, raw);
    if (flat === undefined) return undefined;
    patches.push({ start, end, text: flat });
  }
  let flat = '';
  let done = root.start;
  for (const patch of patches.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    flat += text.slice(done, patch.start).replace(BREAKS, ' ') + patch.text;
    done = patch.end;
  }
  return flat + text.slice(done, root.end).replace(BREAKS, ' ');
}

function flatText(node: Node, raw: string): string | undefined {
  if (node.type === 'JSXText') return flatJsxText(raw);
  // A tag can read the raw text, in which an escape is not a line break.
  if (node.type === 'Literal' || node.parent!.parent?.type === 'TaggedTemplateExpression') return undefined;
  return /\\[\n\r]|[\u2028\u2029]/.test(raw) ? undefined : raw.replace(/\r\n?|\n/g, '\\n');
}

/** JSX drops the spaces around a line break, and joins what is left with one. Compilers differ on rarer spaces. */
function flatJsxText(raw: string): string | undefined {
  if (/[^\S \t\r\n]/.test(raw)) return undefined;
  return raw
    .split(/[ \t]*[\r\n]\s*/)
    .filter((line) => line !== '')
    .join(' ');
}
