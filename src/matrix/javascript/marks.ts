/** Reads the comments above each test of a JavaScript file and above its suites, and whether it is skipped. */

import { once } from '../../core/once.ts';
import type { DeclaredTest } from '../../core/placebo.ts';
import { LineIndex, type Source } from '../../core/source.ts';
import { callbackOf, declaredBy, isTest, namesOf } from '../../languages/javascript/placebos/declared.ts';
import { Module } from '../../languages/javascript/placebos/module.ts';
import { callIn, dottedName, isString, keyName } from '../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../languages/javascript/syntax/parser.ts';
import type { Marked } from '../place.ts';

type Call = NodeOf<'CallExpression'>;

/** One for each test. `undefined` for one that only holds other tests, and so is their suite. */
export function marksOf(source: Source, tests: DeclaredTest[], root: string): (Marked | undefined)[] {
  const module = new Module(source, { root, modules: new Map() });
  const index = new LineIndex(source.text);
  const calls = new Map<number, Call[]>();
  for (const node of module.nodes) {
    if (node.type === 'CallExpression') once(calls, index.position(node.start).line, () => []).push(node);
  }
  const holders = new Set(module.nodes.filter((node) => isTest(module, node)).flatMap(({ parent }) => upFrom(parent)));
  const commentsAbove = commentReader(module);
  return tests.map(({ name, lines, isIndirect }) => {
    const onLine = calls.get(lines.first)!;
    const call = onLine.find((node) => isTest(module, node) && namesOf(module, node).name === name) ?? onLine[0]!;
    if (!isIndirect && holders.has(call)) return undefined;
    const around = upFrom(call);
    const starts = new Set(around.filter(({ type }) => type !== 'Program').map(({ start }) => start));
    return {
      marks: [...starts].map((start) => ({ comment: commentsAbove(start) })),
      isSkipped: around.some((node) => node.type === 'CallExpression' && isSkipped(module, node)),
    };
  });
}

function upFrom(node: Node | null | undefined): Node[] {
  return node ? [node, ...upFrom(node.parent)] : [];
}

/** Gives the comments that lead up to an offset. One at the end of a line of code belongs to that code. */
function commentReader({ parsed, source: { text } }: Module): (offset: number) => string {
  const endBefore = (offset: number): number => {
    while (offset > 0 && /\s/.test(text[offset - 1]!)) offset--;
    return offset;
  };
  const byEnd = new Map(parsed.comments.map((comment) => [endBefore(comment.end), comment]));
  const above = (offset: number): string => {
    const comment = byEnd.get(endBefore(offset));
    if (!comment) return '';
    const gap = endBefore(comment.start);
    const trails = gap > 0 && !text.slice(gap, comment.start).includes('\n');
    return trails ? '' : `${above(comment.start)}\n${comment.value}`;
  };
  return above;
}

function isSkipped(module: Module, call: Call): boolean {
  const declarer = declaredBy(module, call);
  if (declarer === undefined) return false;
  if (/^x|\.(?:skip|todo)\b/.test(declarer) || call.arguments.some(saysSkip)) return true;
  // Mocha and Vitest take a title alone for a test that is yet to be written.
  if (call.arguments.length === 1 && isString(call.arguments[0])) return true;
  const body = callbackOf(call)?.body;
  const first = body?.type === 'BlockStatement' ? body.body[0] : body;
  const opening = first && callIn(first.type === 'ExpressionStatement' ? first.expression : first);
  return (
    !!opening &&
    !declaredBy(module, opening) &&
    /^(?:this|t|ctx|context)\.(?:skip|todo)$/.test(dottedName(opening.callee) ?? '') &&
    opening.arguments.every(isString)
  );
}

/** As in `{ skip: true }` and `{ todo: 'why' }`. */
function saysSkip(options: Node): boolean {
  return (
    options.type === 'ObjectExpression' &&
    options.properties.some(
      (one) =>
        one.type === 'Property' &&
        /^(?:skip|todo)$/.test(keyName(one.key)) &&
        one.value.type === 'Literal' &&
        Boolean(one.value.value),
    )
  );
}
