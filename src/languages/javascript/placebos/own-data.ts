/** Tells whether the project's code can have had any part in a value. */

import { contains, dottedName, isFunction, keyName, unwrapped } from '../syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../syntax/parser.ts';
import { compiledNodes, runs } from '../syntax/tree.ts';
import { assertionAt } from './assertions.ts';
import { isStage } from './declared.ts';
import type { Binding, Module } from './module.ts';

const BUILT_INS = { Array, Boolean, Error, JSON, Map, Math, Number, Object, Promise, Set, String };
const CONSTANTS = /^(?:undefined|NaN|Infinity)$/;
const MAKES_MOCK = /^(?:(?:vi|jest|(?:t\.)?mock)\.fn|sinon\.(?:stub|spy|fake))$/;
const MOCK_MEMBER = /^(?:mock\w*|calls|results|value|called\w*|callCount|args|arguments|returns|resolves|lastCall)$/;
const FIXES_RESULT = /^(?:mock(?:Return|Resolved)Value|mockImplementation|returns|resolves)$/;

/** `undefined` when the project's code may have had a part. Otherwise, the most that the values are made of. */
export function ownOrigin(module: Module, test: Node, values: Node[]): 'constant' | 'own-data' | 'mock' | undefined {
  const stubs = stubsIn(test);
  const pending = new Set(values);
  const [keys, members] = [new Set<string>(), new Set<string>()];
  let origin: 'constant' | 'own-data' | 'mock' = 'constant';

  const isSettled = (node: Node): boolean => {
    if (node.type !== 'CallExpression') return false;
    const isMocked = stubs.has(module.textOf(node.callee));
    if (isMocked || MAKES_MOCK.test(module.textOf(node.callee))) {
      origin = 'mock';
      // A spy on something has that thing among its arguments.
      if (!isMocked) for (const argument of node.arguments) pending.add(argument);
      return true;
    }
    return false;
  };
  // Another assertion on a variable only reads it.
  const isReading = (node: Node): boolean => {
    const statement = node.type === 'ExpressionStatement' ? compiledNodes(node) : [];
    return statement.some((start) => {
      const assertion = assertionAt(module, start);
      if (assertion?.whole.parent !== node || assertion.claim === 'custom') return false;
      for (const operand of assertion.operands) pending.add(operand);
      return true;
    });
  };

  const followed = new Set<Binding>();
  const isOwn = (node: Node, code: Node): boolean => {
    if (/^(?:This|Import|JSX|Meta|Export|Super)/.test(node.type)) return false;
    if (node.type === 'Property' || node.type === 'MethodDefinition') keys.add(keyName(node.key));
    if (node.type === 'MemberExpression' && (!node.computed || node.property.type === 'Literal'))
      members.add(keyName(node.property));
    if (node.type !== 'Identifier') return true;
    const binding = module.bindingOf(node.name, node);
    if (!binding) return CONSTANTS.test(node.name) || callsBuiltIn(node);
    if (binding.kind !== 'local') return binding.kind === 'parameter' && contains(code, binding.owner);
    if (origin === 'constant') origin = 'own-data';
    if (isFixedPrimitive(binding.node) || followed.has(binding)) return true;
    followed.add(binding);
    const declaration = binding.node.type === 'VariableDeclarator' ? binding.node.parent! : binding.node;
    const mentions = compiledNodes(declaration.parent!).filter(
      (one) => one.type === 'Identifier' && one.name === node.name && module.bindingOf(one.name, one) === binding,
    );
    for (const mention of mentions) pending.add(stepAround(module, mention));
    return true;
  };

  for (const code of pending) {
    if (isSettled(code) || isReading(code)) continue;
    const nodes = descendants(code, (child, key, parent) => runs(child, key, parent) && !isSettled(child));
    if (!nodes.every((node) => isOwn(node, code))) return undefined;
  }
  // Any other may be one that the code has put on a built-in prototype.
  return [...members].every((name) => keys.has(name) || isStandard(name)) ? origin : undefined;
}

/** One that is only named may be spied on. */
function callsBuiltIn(name: NodeOf<'Identifier'>): boolean {
  const callee = name.parent!.type === 'MemberExpression' ? name.parent! : name;
  const call = callee.parent!;
  return Object.hasOwn(BUILT_INS, name.name) && 'callee' in call && call.callee === callee;
}

function isStandard(name: string): boolean {
  if (name === 'prototype' || name === '__proto__' || name === 'constructor') return false;
  const has = (builtIn: object): boolean => name in builtIn || name in Object(Reflect.get(builtIn, 'prototype'));
  return /^\d+$/.test(name) || MOCK_MEMBER.test(name) || Object.values(BUILT_INS).some(has);
}

function isFixedPrimitive(node: Node): boolean {
  if (node.type !== 'VariableDeclarator' || !node.init) return false;
  const init = unwrapped(node.init);
  return (
    (node.parent as NodeOf<'VariableDeclaration'>).kind === 'const' && init.type === 'Literal' && !('regex' in init)
  );
}

/** The whole statement, so that a condition or a callback around the mention counts too. */
function stepAround(module: Module, mention: Node): Node {
  let step = mention;
  while (!isStage(module, step.parent!) && !isStage(module, step)) step = step.parent!;
  return step;
}

/** The functions, as they are written in a call, that the test has told what to return. */
function stubsIn(test: Node): Set<string> {
  const stubs = new Set<string>();
  const calls = compiledNodes(test).filter((node) => node.type === 'CallExpression');
  if (calls.some((call) => /restore|reset/i.test(dottedName(call) ?? ''))) return stubs;
  for (const call of calls) {
    const { callee, arguments: given } = call;
    const isFixed = given.length === 1 && compiledNodes(given[0]!).every(({ type }) => type !== 'Identifier');
    if (!isFixed || callee.type !== 'MemberExpression') continue;
    const isMade = MAKES_MOCK.test(dottedName(callee) ?? '') && isFunction(given[0]);
    if (!isMade && !FIXES_RESULT.test(keyName(callee.property))) continue;
    for (const name of [holderOf(call), isMade ? undefined : stubbedBy(callee.object)]) if (name) stubs.add(name);
  }
  return stubs;
}

/** `send` in `const send = value`, and `api.send` in `const api = { send: value }`. */
function holderOf(value: Node): string | undefined {
  const holder = value.parent!;
  if (holder.type === 'VariableDeclarator') return dottedName(holder.id);
  const object = holder.type === 'Property' ? holderOf(holder.parent!) : undefined;
  return holder.type === 'Property' && object ? `${object}.${keyName(holder.key)}` : undefined;
}

function stubbedBy(mock: Node): string | undefined {
  const node = unwrapped(mock);
  if (node.type !== 'CallExpression') return dottedName(node);
  const [target, key] = node.arguments;
  if (!target || !/\.(?:mocked|spyOn|stub)$/.test(dottedName(node) ?? '')) return undefined;
  return [dottedName(target), ...(key ? [keyName(key)] : [])].join('.');
}
