/** What an expression stands for, as far as it may hold functions. */

import type { Body, Slot, Thing, Value } from '../../claims/shape.ts';
import { withDecorators } from '../instrument/probes.ts';
import { dottedName, type FunctionNode, isString, keyName, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { perTree, textOf, type Tree } from '../syntax/tree.ts';
import { emptyingOf } from './emptying.ts';

/** What a definition is known by: its name, and the node that declares it. */
export interface Naming {
  name?: string;
  holder?: Node;
}

export const WHOLE = 'module.exports';

/** These call the function that they are given, and do not give back another that stands for it. */
const CALLS_BACK =
  /\.(?:map|flatMap|filter|reduce(?:Right)?|find\w*|some|every|forEach|sort|toSorted|then|catch|finally|refine|superRefine|transform)$|^(?:set(?:Timeout|Interval|Immediate)|lazy|computed|derived|effect|create|createStore)$|\.lazy$/;

const privateMarks = perTree(({ comments, text }) => {
  const marks = comments.filter(({ value }) => /^\*[^]*@(?:private|protected|internal)\b/.test(value));
  return new Set(marks.map(({ end }) => end + /^\s*/.exec(text.slice(end, end + 200))![0].length));
});

export function valueOf(tree: Tree, expression: Node | null | undefined, naming: Naming = {}): Value | undefined {
  const node = expression && unwrapped(expression);
  const each = (...options: Node[]): Value => ({
    kind: 'each',
    of: options.flatMap((option) => valueOf(tree, option, naming) ?? []),
  });
  switch (node?.type) {
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return {
        kind: 'function',
        name: naming.name ?? node.id?.name,
        body: bodyOf(tree, node as FunctionNode, naming.holder),
      };
    case 'ClassDeclaration':
    case 'ClassExpression':
      return classOf(tree, node, naming.name ?? node.id?.name);
    case 'ObjectExpression':
      return objectOf(tree, node, naming.name);
    case 'Identifier':
      return { kind: 'local', name: node.name === 'exports' ? WHOLE : node.name };
    case 'MemberExpression': {
      if (dottedName(node) === WHOLE) return { kind: 'local', name: WHOLE };
      const of = valueOf(tree, node.object);
      return of && { kind: 'member', of, name: nameOfKey(tree, node.property, node.computed) };
    }
    case 'NewExpression': {
      const of = valueOf(tree, node.callee);
      return of && { kind: 'instance', of };
    }
    case 'CallExpression':
      return resultOf(tree, node, naming);
    case 'ImportExpression':
      return isString(node.source) ? { kind: 'module', specifier: node.source.value } : undefined;
    case 'AwaitExpression':
      return valueOf(tree, node.argument, naming);
    case 'AssignmentExpression':
      return valueOf(tree, node.right, naming);
    case 'ConditionalExpression':
      return each(node.consequent, node.alternate);
    case 'LogicalExpression':
      return each(node.left, node.right);
    default:
      return undefined;
  }
}

/** A slot whose value is defined elsewhere has the lines that hand it on. */
export function slotOf(tree: Tree, name: string, value: Value | undefined, holder: Node): Slot {
  const handsOn = value?.kind === 'local' || value?.kind === 'member' || value?.kind === 'module';
  return { name, value, lines: handsOn ? tree.lines.lines(holder) : undefined };
}

export function nameOfKey(tree: Tree, key: Node, isComputed: boolean): string {
  return isComputed && key.type !== 'Literal' ? `[${textOf(tree, key)}]` : keyName(key);
}

/** By its name or by its doc comment. */
export function isPrivate(tree: Tree, name: string, member: Node): boolean {
  return /^[#_]/.test(name) || privateMarks(tree).has(member.start);
}

function bodyOf(tree: Tree, fn: FunctionNode, holder: Node = fn): Body {
  const label = 'key' in holder ? holder.key : ('id' in holder && holder.id) || holder;
  return {
    at: fn.start,
    line: tree.lines.position(label.start).line,
    lines: tree.lines.lines(withDecorators(holder)),
    role: 'kind' in holder && holder.kind === 'set' ? 'setter' : undefined,
    emptying: emptyingOf(tree, fn),
  };
}

function resultOf(tree: Tree, call: NodeOf<'CallExpression'>, naming: Naming): Value | undefined {
  const [callee, name] = [unwrapped(call.callee), dottedName(call.callee) ?? ''];
  const [first, ...rest] = call.arguments;
  if (name === 'require' && isString(first)) return { kind: 'module', specifier: first.value };
  if (/^Object\.(?:assign|freeze|seal)$/.test(name)) {
    return {
      kind: 'each',
      of: [valueOf(tree, first, naming), ...rest.map((part) => valueOf(tree, part))].flatMap((part) => part ?? []),
    };
  }
  const method = callee.type === 'MemberExpression' ? `.${keyName(callee.property)}` : '';
  if (CALLS_BACK.test(method || name)) return undefined;
  const of = valueOf(tree, callee.type === 'MemberExpression' && method === '.bind' ? callee.object : first, naming);
  return of && { kind: 'wrapped', of };
}

function classOf(tree: Tree, node: NodeOf<'ClassDeclaration' | 'ClassExpression'>, name?: string): Thing {
  const [slots, instanceSlots]: [Slot[], Slot[]] = [[], []];
  for (const member of node.body.body) {
    if (!('key' in member)) continue;
    const key = nameOfKey(tree, member.key, member.computed);
    const value = valueOf(tree, member.value, { holder: member });
    const isHidden = isPrivate(tree, key, member) || (member.accessibility ?? 'public') !== 'public';
    const isCode = value !== undefined && (member.static || /^(?:function|wrapped|local)$/.test(value.kind));
    (member.static ? slots : instanceSlots).push({ name: key, value: isCode ? value : undefined, isPrivate: isHidden });
  }
  return { kind: 'class', name, slots, instanceSlots, bases: basesOf(tree, node.superClass) };
}

/** A mixin is taken to extend the classes that it is given. */
function basesOf(tree: Tree, base: Node | null): Value[] {
  const node = base && unwrapped(base);
  if (node?.type === 'CallExpression' && dottedName(node) !== 'require') {
    return node.arguments.flatMap((argument) => basesOf(tree, argument));
  }
  return [valueOf(tree, node) ?? []].flat();
}

function objectOf(tree: Tree, node: NodeOf<'ObjectExpression'>, name?: string): Thing {
  const slots: Slot[] = [];
  const spreads: Thing['spreads'] = [];
  for (const entry of node.properties) {
    if (entry.type === 'SpreadElement') spreads.push(slotOf(tree, '', valueOf(tree, entry.argument), entry));
    else {
      const key = nameOfKey(tree, entry.key, entry.computed);
      const slot = slotOf(tree, key, valueOf(tree, entry.value, { holder: entry }), entry);
      slots.push({ ...slot, isPrivate: isPrivate(tree, key, entry) });
    }
  }
  return { kind: 'object', name, slots, spreads };
}
