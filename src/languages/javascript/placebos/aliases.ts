/** Follows a name back to the runner's own, as from `check` in `import { test as check }` or `check = test.extend(…)`. */

import { keyName, unwrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import type { Binding, Module } from './module.ts';

const RUNNER = /^(?:vitest|node:test|@jest\/globals|mocha)$/;
const MOST_STEPS = 16;

/** A dotted name. A runner's whole module reads as `test`, whose members it shares. */
export function unaliased(module: Module, expression: Node, steps = 0): string | undefined {
  if (steps > MOST_STEPS) return undefined;
  const follow = (inner: Node): string | undefined => unaliased(module, inner, steps + 1);
  const node = unwrapped(expression);
  switch (node.type) {
    case 'ConditionalExpression':
      return follow(node.consequent) ?? follow(node.alternate);
    case 'CallExpression':
      return follow(node.callee)?.replace(/\.(?:extend|bind)$/, '');
    case 'TaggedTemplateExpression':
      return follow(node.tag);
    case 'MemberExpression': {
      const owner = node.computed ? undefined : follow(node.object);
      return owner && `${owner}.${keyName(node.property)}`;
    }
    case 'Identifier': {
      const binding = module.bindingOf(node.name, node);
      return binding ? nameBehind(module, binding, steps + 1) : node.name;
    }
    default:
      return undefined;
  }
}

function nameBehind(module: Module, binding: Binding, steps: number): string | undefined {
  if (binding.kind === 'parameter' || steps > MOST_STEPS) return undefined;
  if (binding.kind === 'local') {
    const { node } = binding;
    const isAlias = node.type === 'VariableDeclarator' && node.id.type === 'Identifier';
    return isAlias && node.init ? unaliased(module, node.init, steps) : undefined;
  }
  if (RUNNER.test(binding.from)) return binding.name === '*' || binding.name === 'default' ? 'test' : binding.name;
  const helper = module.helperAt(binding.from);
  if (!helper || helper === 'unknown') return undefined;
  const there = helper.bindingOf(binding.name, helper.parsed.program);
  return there && nameBehind(helper, there, steps + 1);
}
