/** Follows a name back to an assertion library's own, as from `eq` in `const eq = assert.equal`. */

import { dottedName, keyName, unwrapped } from '../syntax/nodes.ts';
import { loadedBy } from '../syntax/loads.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import type { Module } from './module.ts';

const ASSERT_MODULE = /^(?:node:)?assert(?:\/strict)?$/;
const KNOWN_LIBRARY = /^(?:vitest|chai|@jest\/globals)$/;
const GLOBAL = /^(?:chai|assert|expect)$/;
const MOST_STEPS = 16;

/** Such as `['assert', 'equal']`, with the `members` that are read from the expression. */
export function libraryName(module: Module, expression: Node, members: string[] = [], steps = 0): string[] | undefined {
  const node = unwrapped(expression);
  const follow = (inner: Node, path = members): string[] | undefined => libraryName(module, inner, path, steps + 1);
  if (steps > MOST_STEPS) return undefined;
  if (node.type === 'Identifier') return nameBehind(module, node.name, node, members, steps + 1);
  if (node.type === 'AwaitExpression') return follow(node.argument);
  if (node.type === 'MemberExpression')
    return node.computed ? undefined : follow(node.object, [keyName(node.property), ...members]);
  const from = loadedBy(node);
  if (from !== undefined) return exportOf(module, from, members, steps + 1);
  // `chai.use(plugin)` gives chai again.
  return node.type === 'CallExpression' && follow(node.callee, [])?.join() === 'use' ? members : undefined;
}

function nameBehind(module: Module, name: string, at: Node, members: string[], steps: number): string[] | undefined {
  const binding = module.bindingOf(name, at);
  if (!binding) return !GLOBAL.test(name) ? undefined : name === 'chai' ? members : [name, ...members];
  if (binding.kind === 'parameter') return undefined;
  const { node } = binding;
  if (binding.kind === 'import' && node.type !== 'VariableDeclarator')
    return exportOf(module, binding.from, binding.name === '*' ? members : [binding.name, ...members], steps);
  if (node.type !== 'VariableDeclarator' || !node.init || isSetAgain(module, node, name)) return undefined;
  const keys = keysTo(name, node.id);
  return keys && libraryName(module, node.init, [...keys, ...members], steps);
}

function exportOf(module: Module, from: string, path: string[], steps: number): string[] | undefined {
  const members = path[0] === 'default' ? path.slice(1) : path;
  if (ASSERT_MODULE.test(from)) return ['assert', ...members];
  if (from === 'expect') return members[0] === 'expect' ? members : ['expect', ...members];
  if (KNOWN_LIBRARY.test(from)) return members[0] === 'chai' ? members.slice(1) : members;
  const [name = '', ...rest] = members;
  const helper = GLOBAL.test(name) && steps <= MOST_STEPS ? module.helperAt(from) : undefined;
  // A helper that passes on the library's name has it once, and defines nothing else by it.
  if (!helper || helper === 'unknown' || !helper.bindingOf(name, helper.parsed.program)) return undefined;
  const isReplaced = helper.nodes.some((node) => {
    const [key, value] =
      node.type === 'Property'
        ? [node.key, node.value]
        : node.type === 'AssignmentExpression'
          ? [node.left, node.right]
          : [];
    return key && dottedName(key)?.split('.').at(-1) === name && helper.textOf(value!) !== name;
  });
  return isReplaced ? undefined : nameBehind(helper, name, helper.parsed.program, rest, steps + 1);
}

function isSetAgain(module: Module, { parent }: NodeOf<'VariableDeclarator'>, name: string): boolean {
  if (parent?.type === 'VariableDeclaration' && parent.kind === 'const') return false;
  return module.assignedNames.has(name);
}

/** The keys that lead through a pattern to the name. */
function keysTo(name: string, pattern: Node): string[] | undefined {
  if (pattern.type === 'Identifier') return pattern.name === name ? [] : undefined;
  for (const property of pattern.type === 'ObjectPattern' ? pattern.properties : []) {
    if (property.type !== 'Property' || property.computed) continue;
    const keys = keysTo(name, property.value);
    if (keys) return [keyName(property.key), ...keys];
  }
  return undefined;
}
