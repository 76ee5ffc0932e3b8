/** What the call that declares a test says: its title, and how to give that a number. */

import { callbackOf, declaredBy, isSuite, isTest } from '../../../languages/javascript/placebos/declared.ts';
import { contains, isFunction, isString, isText, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../../languages/javascript/syntax/parser.ts';
import { type Change, type Declared, insertion } from '../reading.ts';
import type { Call, TestFile } from './file.ts';

const ASSERTS = /\b(?:assert|expect|should)\b/;

/** The calls that declare single tests. A test that only holds subtests is their suite. */
export function testCallsIn(file: TestFile): Call[] {
  const all = file.calls.filter((call) => declaresTest(file, call));
  const holdsOnlySubtests = (call: Call): boolean => {
    const body = callbackOf(call)?.body;
    const inner = all.filter((other) => other !== call && contains(call, other));
    if (inner.length === 0 || body?.type !== 'BlockStatement') return false;
    return body.body.every((one) => inner.some((other) => contains(one, other)) || !ASSERTS.test(file.textOf(one)));
  };
  const singles = all.filter((call) => !holdsOnlySubtests(call));
  return singles.filter((call, at) => !singles.slice(0, at).some((outer) => contains(outer, call)));
}

export function declaredAt(file: TestFile, call: Call): Declared {
  const suites: string[] = [];
  for (let node: Node | null | undefined = call.parent; node; node = node.parent)
    if (node.type === 'CallExpression' && (isSuite(file, node) || declaresTest(file, node)))
      suites.unshift(titleOf(file, node.arguments[0]!));
  const title = unwrapped(call.arguments[0]!);
  return { name: titleOf(file, title), suites, callAt: call.start, numbering: numberingOf(title) };
}

function declaresTest(file: TestFile, call: Call): boolean {
  const { callee } = call;
  if (
    callee.type === 'MemberExpression' &&
    callee.object.type === 'Identifier' &&
    file.textOf(callee.property) === 'test'
  ) {
    // The context of node:test goes by any name, and a pattern may be called `t`.
    const binding = file.bindingOf(callee.object.name, callee);
    const holder = binding?.kind === 'parameter' ? binding.owner.parent : undefined;
    if (binding && binding.kind !== 'import')
      return holder?.type === 'CallExpression' && declaresTest(file, holder) && callbackOf(call) !== undefined;
  }
  // `test` may also be the name of what is tested, and `test.each(cases)` alone declares nothing.
  const [title, second] = call.arguments;
  const isLikeTest = second !== undefined || isFunction(title) || (title !== undefined && isText(title));
  return isLikeTest && isTest(file, call) && !isOwnFunction(file, call);
}

function isOwnFunction(file: TestFile, call: Call): boolean {
  return file.functionNamedBy(call.callee) !== undefined && declaredBy(file, call) === file.textOf(call.callee);
}

/** What is computed reads as it would in a template. */
export function titleOf(file: TestFile, expression: Node): string {
  const title = unwrapped(expression);
  if (isString(title)) return title.value;
  if (isFunction(title)) return title.id?.name ?? '<anonymous>';
  if (title.type === 'BinaryExpression' && title.operator === '+')
    return titleOf(file, title.left) + titleOf(file, title.right);
  if (title.type !== 'TemplateLiteral') return `\${${file.textOf(title)}}`;
  const filled = title.expressions.map((one) => `\${${file.textOf(one)}}`);
  return title.quasis.map(({ value }, at) => (value.cooked ?? '') + (filled[at] ?? '')).join('');
}

export function numberingOf(title: Node): Change[] {
  if (isText(title)) return [insertion(title.end - 1, ' (#)')];
  if (isFunction(title)) return [insertion(title.start, `'${title.id?.name ?? '<anonymous>'} (#)', `)];
  if (title.type === 'BinaryExpression' && title.operator === '+') return [insertion(title.end, " + ' (#)'")];
  return [insertion(title.start, '`${'), insertion(title.end, '} (#)`')];
}
