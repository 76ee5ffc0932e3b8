/** Writes the code that chooses between a node and its mutated copies. */

import type { Site } from '../../../core/language.ts';
import { LoopStep } from '../../../runtime/sites.ts';
import { wouldRunOn } from '../syntax/fit.ts';
import { isExpression, isFunctionBody, isInStatementList } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Tree } from '../syntax/tree.ts';
import { inferredName, isAnonymous } from './anchors.ts';
import type { Switch } from './plan.ts';
import { spinsWhenEmpty } from './loop-shapes.ts';
import { entryWrap } from './probes.ts';
import { siteCall } from './site-function.ts';
import { Layer, wrap } from './wraps.ts';
import type { Wrap } from './wraps.ts';

export interface Arm extends Switch {
  site: Site;
}

export function switchWraps(anchor: Node, arms: Arm[]): Wrap[] {
  if (isExpression(anchor)) return expressionWraps(anchor, arms);
  const any = arms.map(({ site }) => siteCall(site)).join(' || ');
  // Leaving early keeps the body's declarations, its directives and its `super()` at the root.
  if (anchor.type === 'BlockStatement' && isFunctionBody(anchor)) {
    return [entryWrap(anchor, Layer.Body, `if (${any}) return;`)];
  }
  if (anchor.type === 'SwitchCase') {
    return [wrap({ start: anchor.consequent[0]!.start, end: anchor.end }, Layer.Case, `if (${any}) {} else {`, '}')];
  }
  const branches = arms.map(({ site, copy }) => {
    const empty = spinsWhenEmpty(anchor) ? siteCall(site, LoopStep.Spin) : '';
    return `if (${siteCall(site)}) {${/\w/.test(copy) ? copy : empty}} else `;
  });
  const [open, close] = isInStatementList(anchor) ? ['', ''] : ['{', '}'];
  return [wrap(anchor, Layer.Statement, `${open}${branches.join('')}{`, `}${close}`)];
}

function expressionWraps(anchor: Node, arms: Arm[]): Wrap[] {
  const name = inferredName(anchor);
  const [open, close] = name === undefined ? [] : naming(name);
  const branches = arms.map(({ site, copy }) => {
    const mayNeedName = open !== undefined && /=>|function|class/.test(copy);
    return `${siteCall(site)} ? ${mayNeedName ? `${open}(${copy})${close}` : `(${copy})`} : `;
  });
  const isList = anchor.type === 'SequenceExpression';
  const wraps = [wrap(anchor, Layer.Expression, `(${branches.join('')}${isList ? '(' : ''}`, isList ? '))' : ')')];
  return open !== undefined && isAnonymous(anchor) ? [...wraps, wrap(anchor, Layer.Name, open, close)] : wraps;
}

/** A function in a branch of `?:` gets no name from its place, but it does from a property of its own. */
function naming(name: string): [open: string, close: string] {
  const key = JSON.stringify(name);
  return [`{${name === '__proto__' ? `[${key}]` : key}: `, `}[${key}]`];
}

/** The semicolons that keep a newly bracketed expression apart from the statements before and after it. */
export function semicolonWraps(tree: Tree, expressions: Node[]): Wrap[] {
  const starts = new Map<number, Node>();
  const ends = new Map<number, Node>();
  for (const node of expressions) {
    if (tree.afterOpenEnds.has(node.start) && node.end > (starts.get(node.start)?.end ?? 0))
      starts.set(node.start, node);
    if (wouldRunOn(tree, node.end) && node.start < (ends.get(node.end)?.start ?? Infinity)) ends.set(node.end, node);
  }
  return [
    ...[...starts.values()].map((node) => wrap(node, Layer.Semicolon, ';')),
    ...[...ends.values()].map((node) => wrap(node, Layer.Semicolon, '', ';')),
  ];
}
