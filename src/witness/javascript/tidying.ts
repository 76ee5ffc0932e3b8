/** Takes out of a call what its shrinking has left unused, and a name that stands for one use. */

import type { CallText } from '../../core/witness.ts';
import { descendants, type Node, tryParse } from '../../languages/javascript/syntax/parser.ts';
import { isFunction } from '../../languages/javascript/syntax/nodes.ts';

/** A value that can stand anywhere without brackets. */
const TIGHT = /^(?:Array|Call|New|Member)Expression$/;

export function tidied(call: CallText): CallText {
  const setup = [...call.setup];
  let { expression } = call;
  for (let at = setup.length - 1; at >= 0; at--) {
    const [statement] = parse(setup[at]!);
    const declarator = statement?.type === 'VariableDeclaration' ? statement.declarations[0] : undefined;
    if (declarator?.id.type !== 'Identifier' || !declarator.init) continue;
    const { id, init } = declarator;
    const isElsewhere = setup.some((other, place) => usesOf(id.name, other).length > Number(place === at));
    const [use, second] = usesOf(id.name, `(${expression})`);
    // A statement after it may act on what it reads.
    if (isElsewhere || second || (use && !(at === setup.length - 1 && mayReplace(use, init)))) continue;
    if (use)
      expression = expression.slice(0, use.start - 1) + setup[at]!.slice(init.start) + expression.slice(use.end - 1);
    setup.splice(at, 1);
  }
  const texts = [...setup, `(${expression})`];
  const imports = call.imports.filter(({ local }) =>
    texts.some((text) => parse(text).length === 0 || usesOf(local, text).length > 0),
  );
  return { ...call, imports, setup, expression };
}

function parse(text: string): Node[] {
  return tryParse(text, { lang: 'ts', sourceType: 'module' })?.program.body ?? [];
}

function usesOf(name: string, text: string): Node[] {
  const isCode = (_node: Node, key: string, parent: Node): boolean =>
    (key !== 'key' && key !== 'property') || ('computed' in parent && parent.computed);
  return parse(text)
    .flatMap((statement) => descendants(statement, isCode))
    .filter((node) => node.type === 'Identifier' && node.name === name);
}

function mayReplace(use: Node, value: Node): boolean {
  for (let node = use.parent; node; node = node.parent) if (isFunction(node)) return false;
  const parent = use.parent!;
  if (parent.type === 'Property') return !parent.shorthand;
  return parent.type === 'CallExpression' && parent.callee !== use
    ? true
    : TIGHT.test(value.type) && parent.type !== 'NewExpression';
}
