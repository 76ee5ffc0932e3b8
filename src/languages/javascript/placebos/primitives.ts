/** Tells, where the text shows it, that a function returns a promise, or a primitive, which has no identity to check. */

import { dottedName, type FunctionNode, isFunction, keyName, unwrapped } from '../syntax/nodes.ts';
import { descendants, type Node } from '../syntax/parser.ts';
import { lastNameOf } from './checks.ts';
import type { Module } from './module.ts';

const PRIMITIVE_TYPE = /^:\s*(?:Promise<)?(?:number|string|boolean|bigint)(?:\s*\|\s*(?:null|undefined))*>?$/;
const GIVES_PRIMITIVE =
  /^(?:Number|String|Boolean|BigInt|parseInt|parseFloat|JSON\.stringify|(?:Math|Number)\.\w+)$|\.(?:to(?:Fixed|\w*String|\w+Case)|join|trim\w*|pad\w+|replace(?:All)?|repeat|format|test|has|includes|some|every|(?:start|end)sWith|indexOf)$/;
const MOST_STEPS = 8;

/** A value that is `passed` is one of the function's arguments, or nothing. */
type Kind = 'primitive' | 'passed' | 'unknown';

interface Definition {
  module: Module;
  code: FunctionNode;
}

/** For a call, or for a member, which gives the same each time unless it is a getter. */
export function mayGiveNewObject(module: Module, value: Node): boolean {
  const node = unwrapped(value);
  if (node.type !== 'MemberExpression') return kindOf(module, node, 0) !== 'primitive';
  const getters = definitionsOf(module, node).filter(({ code }) => Reflect.get(code.parent!, 'kind') === 'get');
  return getters.some((getter) => resultOf(getter, 0) !== 'primitive');
}

export function callsAsyncFunction(module: Module, value: Node): boolean {
  const node = unwrapped(value);
  const definitions = node.type === 'CallExpression' ? definitionsOf(module, node.callee) : [];
  // What a wrapper or a decorator makes of it may return anything.
  const isBare = ({ parent }: FunctionNode): boolean =>
    parent!.type !== 'CallExpression' && !(parent!.type === 'MethodDefinition' && parent.decorators.length > 0);
  return definitions.length > 0 && definitions.every(({ code }) => code.async && isBare(code));
}

function kindOf(module: Module, value: Node, steps: number): Kind {
  const node = unwrapped(value);
  const among = (parts: Node[]): Kind => joined(parts.map((part) => kindOf(module, part, steps + 1)));
  if (steps > MOST_STEPS) return 'unknown';
  switch (node.type) {
    case 'Literal':
      return 'regex' in node ? 'unknown' : node.value === null ? 'passed' : 'primitive';
    case 'TemplateLiteral':
    case 'BinaryExpression':
    case 'UnaryExpression':
    case 'UpdateExpression':
      return 'primitive';
    case 'AwaitExpression':
      return among([node.argument]);
    case 'ConditionalExpression':
      return among([node.consequent, node.alternate]);
    case 'LogicalExpression':
      return among([node.left, node.right]);
    case 'MemberExpression':
      return /^\.(?:length|size)$/.test(lastNameOf(node)) ? 'primitive' : 'unknown';
    case 'Identifier': {
      const binding = module.bindingOf(node.name, node);
      if (node.name === 'undefined' || binding?.kind === 'parameter') return 'passed';
      const declarator = binding?.kind === 'local' ? binding.node : undefined;
      const isPlain = declarator?.type === 'VariableDeclarator' && declarator.id.type === 'Identifier';
      // A variable that starts as a number or a string is taken to stay one.
      const kind = isPlain && declarator.init ? among([declarator.init]) : 'unknown';
      return kind === 'primitive' ? kind : 'unknown';
    }
    case 'CallExpression': {
      const own = definitionsOf(module, node.callee).map((definition) => resultOf(definition, steps + 1));
      if (own.length > 0) return own.every((kind) => kind === 'primitive') ? 'primitive' : 'unknown';
      const [fold] = lastNameOf(node.callee) === '.reduce' ? node.arguments : [];
      if (isFunction(fold))
        return resultOf({ module, code: fold }, steps + 1) === 'primitive' ? 'primitive' : 'unknown';
      return GIVES_PRIMITIVE.test(dottedName(node) ?? lastNameOf(node.callee)) ? 'primitive' : 'unknown';
    }
    default:
      return 'unknown';
  }
}

function joined(kinds: Kind[]): Kind {
  return kinds.includes('unknown') ? 'unknown' : kinds.includes('primitive') ? 'primitive' : 'passed';
}

function resultOf({ module, code }: Definition, steps: number): Kind {
  const { body, returnType, generator } = code;
  if (returnType && PRIMITIVE_TYPE.test(module.textOf(returnType))) return 'primitive';
  if (!body || generator) return 'unknown';
  const returns = descendants(body, (node) => !isFunction(node)).filter((node) => node.type === 'ReturnStatement');
  const values = body.type === 'BlockStatement' ? returns.flatMap(({ argument }) => argument ?? []) : [body];
  return joined(values.map((value) => kindOf(module, value, steps)));
}

/** The functions of this name in the module that the chain starts from. */
function definitionsOf(module: Module, chain: Node): Definition[] {
  const node = unwrapped(chain);
  const binding = node.type === 'Identifier' ? module.bindingOf(node.name, node) : undefined;
  if (binding?.kind === 'local') {
    const code = module.functionNamedBy(node);
    return code ? [{ module, code }] : [];
  }
  const name = binding?.kind === 'import' && binding.name !== '*' ? binding.name : lastNameOf(node).replace('.', '');
  const home = homeOf(module, node, 0);
  return home && name !== '' ? definitionsIn(home, name, new Set()) : [];
}

function homeOf(module: Module, chain: Node, steps: number): Module | undefined {
  const node = unwrapped(chain);
  if (node.type === 'ThisExpression') return module;
  if (node.type === 'MemberExpression') return homeOf(module, node.object, steps);
  if (node.type === 'NewExpression' || node.type === 'CallExpression') return homeOf(module, node.callee, steps);
  const binding = node.type === 'Identifier' ? module.bindingOf(node.name, node) : undefined;
  if (binding?.kind === 'import') return module.moduleAt(binding.from);
  const init = binding?.kind === 'local' && binding.node.type === 'VariableDeclarator' && binding.node.init;
  return init && steps < MOST_STEPS ? homeOf(module, init, steps + 1) : undefined;
}

function definitionsIn(module: Module, name: string, seen: Set<Module>): Definition[] {
  if (seen.has(module)) return [];
  seen.add(module);
  const own = module.nodes.filter(isFunction).filter((code) => nameOf(code) === name);
  if (own.length > 0) return own.map((code) => ({ module, code }));
  return module.parsed.program.body.flatMap((statement) => {
    const passesOn = statement.type === 'ExportAllDeclaration' || statement.type === 'ExportNamedDeclaration';
    const next = passesOn && statement.source ? module.moduleAt(statement.source.value) : undefined;
    return next ? definitionsIn(next, name, seen) : [];
  });
}

function nameOf({ id, parent }: FunctionNode): string | undefined {
  if (parent?.type === 'VariableDeclarator') return dottedName(parent.id);
  if (parent?.type === 'AssignmentExpression') return lastNameOf(parent.left).replace('.', '');
  return parent && 'key' in parent ? keyName(parent.key) : id?.name;
}
