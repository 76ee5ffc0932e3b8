/** What Vue's compiler reads in a component's scripts. */

import { dottedName, isFunction, keyName, nearest, unwrapped, wrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { declaredNames } from '../syntax/scopes.ts';
import { nodesOfType, textOf } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { evaluatedWith, ownKey } from './compiler.ts';
import type { Compiler } from './compiler.ts';
import { makesConstant, statementsOf, variablesOf } from './top-level.ts';
import { hoistedConstants, isStatic } from './vue-constants.ts';

/** Their arguments become the component's options. */
const HOISTING_MACRO = /^(?:define(?:Props|Emits|Model|Options|Slots)|withDefaults)$/;

/** Vue refuses a destructured prop as the first argument of these. */
const TAKES_GETTER = /^(?:watch|toRef)$/;

export function vueCompiler(tree: Tree): Compiler {
  const setup = statementsOf(tree, 'instance');
  const calls = setup.length > 0 ? nodesOfType(tree, 'CallExpression') : [];
  const callsOf = (name: RegExp): NodeOf<'CallExpression'>[] =>
    calls.filter(({ callee }) => callee.type === 'Identifier' && name.test(callee.name));

  const hoisting = callsOf(HOISTING_MACRO).map(holderOf);
  const isHoisted = evaluatedWith(hoisting);
  const macros = new Set([...hoisting, ...callsOf(/^defineExpose$/).flatMap((call) => [call, holderOf(call)])]);
  const propsPattern = callsOf(/^defineProps$/).map(patternOf)[0];
  const props = new Set(declaredNames(propsPattern ?? null));
  const getters = new Set<Node | undefined>(callsOf(TAKES_GETTER).map((call) => call.arguments[0]));
  const isBareProp = (node: Node, code: string): boolean => getters.has(node) && props.has(code);

  const options = new Set(statementsOf(tree, 'module').flatMap(optionsSkeleton));
  const constants = variablesOf(setup.length > 0 ? tree.program.body : []).filter(
    ({ declaration }) => declaration.kind === 'const',
  );
  const becomesStatic = makesConstant(tree, constants, isStatic);
  const isInFunction = nearest((node) => isFunction(node.parent) || undefined);
  // Each `await` in the set-up is rewritten, in a way that depends on the others.
  const changesAwaits = (node: Node, copy: string): boolean =>
    !isInFunction(node) && copy.split(/\bawait\b/).length !== textOf(tree, node).split(/\bawait\b/).length;

  return {
    frozen: [...hoistedConstants(tree), ...constants.map(({ init }) => init).filter(isStatic)],
    isPinned: (node) => isHoisted(node) || macros.has(node) || options.has(node),
    isHoisted,
    changeBy: (node, copy) =>
      options.has(node) || becomesStatic(node, copy) || changesAwaits(node, copy) || isBareProp(node, copy)
        ? ownKey(node, copy)
        : undefined,
    refuses(node, replacement) {
      if (node.type === 'ExpressionStatement') return macros.has(node);
      // A default's type is checked against the prop's, and `a || b` need not be a boolean.
      const holder = wrapped(node).parent!;
      const isDefault = holder.type === 'AssignmentPattern' && holder.parent!.parent === propsPattern;
      const changesType = isDefault && node.type === 'LogicalExpression' && /^(?:true|false)$/.test(replacement);
      return changesType || isBareProp(node, replacement);
    },
  };
}

/** The statement or the declarator that a macro's call makes up. A declarator holds the defaults of props. */
function holderOf(call: Node): Node {
  const holder = wrapped(call).parent!;
  return holder.type === 'ExpressionStatement' || holder.type === 'VariableDeclarator' ? holder : call;
}

function patternOf(call: Node): Node | undefined {
  const holder = holderOf(call);
  return holder.type === 'VariableDeclarator' && holder.id.type === 'ObjectPattern' ? holder.id : undefined;
}

/** The parts of `export default { … }` from which Vue learns where the template's names come from. */
function optionsSkeleton(statement: Node): Node[] {
  if (statement.type !== 'ExportDefaultDeclaration') return [];
  const exported = statement.declaration;
  // Of options in a call it reads only whether there is a `name` or a `render`.
  if (exported.type === 'CallExpression' && dottedName(exported.callee)) return exported.arguments.slice(0, 1);
  const object = unwrapped(exported);
  if (object.type !== 'ObjectExpression') return [];
  const parts = object.properties.flatMap((property): Node[] => {
    if (property.type !== 'Property') return [];
    const { key, value } = property;
    if (/^(?:props|inject|computed|methods)$/.test(keyName(key))) {
      return [value, ...(value.type === 'ArrayExpression' ? value.elements.filter((name) => name !== null) : [])];
    }
    if (!/^(?:data|setup)$/.test(keyName(key)) || value.type !== 'FunctionExpression' || !value.body) return [];
    const results = value.body.body.flatMap((inner) => (inner.type === 'ReturnStatement' && inner.argument) || []);
    return [value.body, ...results];
  });
  return [object, ...parts];
}
