/** What Svelte's compiler reads in a component's scripts, or in a `.svelte.js` module. */

import { dottedName, isFunction, nearest, unwrapped, wrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { nodesOfType } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { evaluatedWith, ownKey } from './compiler.ts';
import type { Compiler } from './compiler.ts';
import { foldingOf } from './svelte-constants.ts';
import { isReactiveStatement, usageOf } from './svelte-usage.ts';
import { makesConstant, statementsOf, variablesOf } from './top-level.ts';

/** The runes that are allowed only in certain places. The others, such as `$host`, are values like any call. */
const PLACED_RUNE =
  /^\$(?:state(?:\.raw|\.deep)?|derived(?:\.\w+)?|props(?:\.id)?|bindable|effect(?:\.pre)?|inspect(?:\.\w+)?)$/;

export function svelteCompiler(tree: Tree): Compiler {
  const runes = nodesOfType(tree, 'CallExpression').filter((call) => PLACED_RUNE.test(calleeOf(call)));
  const placed = new Set(runes.flatMap(withHolders));
  const pinned = new Set([...placed, ...tree.program.body.flatMap(reactiveHead), ...propertyStores(tree)]);

  // The shape of a default decides whether it is evaluated at once, or when it is first needed.
  const legacyProps = legacyPropDefaults(tree);
  const patterns = runes.filter((call) => calleeOf(call) === '$props').map((call) => wrapped(call).parent!);
  const isDefault = evaluatedWith([...patterns, ...legacyProps]);

  const usage = usageOf(tree);
  const unchanging = variablesOf(tree.component ? tree.program.body : []).filter(
    ({ name, init }) => !usage.isWritten(name) && !legacyProps.includes(init),
  );
  const mayFold = foldingOf(unchanging);
  const becomesConstant = makesConstant(tree, unchanging, mayFold);

  // `$inspect.trace()` has to be the first statement of its function.
  const traced = runes.filter((call) => calleeOf(call) === '$inspect.trace').map((call) => call.parent!.parent!);
  return {
    frozen: isAsync(tree) ? tree.program.body : [...traced, ...unchanging.map(({ init }) => init).filter(mayFold)],
    isPinned: (node) => pinned.has(node) || isDefault(node),
    isHoisted: () => false,
    changeBy: (node, copy) => (becomesConstant(node, copy) ? ownKey(node, copy) : usage.changeBy(node, copy)),
    refuses: (node) => node.type === 'ExpressionStatement' && placed.has(node),
  };
}

function calleeOf(node: Node): string {
  return (node.type === 'CallExpression' && dottedName(node.callee)) || '';
}

/** A rune's call, with the type syntax, the assignment and the statement that it makes up. */
function withHolders(call: Node): Node[] {
  const nodes = [call];
  for (let { parent } = call; parent && /^(?:TS|Parenthesized|AssignmentExpression)/.test(parent.type);) {
    nodes.push(parent);
    parent = parent.parent;
  }
  const holder = nodes.at(-1)!.parent!;
  return holder.type === 'ExpressionStatement' ? [...nodes, holder] : nodes;
}

/** `$:` works only at the top level, and declares a variable only by an assignment straight after it. */
function reactiveHead(statement: Node): Node[] {
  if (!isReactiveStatement(statement)) return [];
  const value = statement.body.type === 'ExpressionStatement' ? unwrapped(statement.body.expression) : undefined;
  return value?.type === 'AssignmentExpression' ? [statement, ...withHolders(value)] : [statement];
}

/** Svelte warns of `a.b ??= []` when its value is used, which a switch would seem to do. */
function propertyStores(tree: Tree): Node[] {
  return nodesOfType(tree, 'AssignmentExpression').filter(
    ({ left, operator, parent }) =>
      left.type === 'MemberExpression' &&
      /^(?:&&|\|\||\?\?)?=$/.test(operator) &&
      parent?.type === 'ExpressionStatement',
  );
}

/** The values of `export let a = 1`, and of `let a = 1; export { a }`. */
function legacyPropDefaults(tree: Tree): Node[] {
  const statements = statementsOf(tree, 'instance');
  const exported = statements
    .flatMap((statement) => (statement.type === 'ExportNamedDeclaration' ? statement.specifiers : []))
    .map(({ local }) => dottedName(local));
  return variablesOf(statements)
    .filter(({ declaration }) => declaration.kind !== 'const')
    .filter(({ name, declaration }) => declaration.parent!.type !== 'Program' || exported.includes(name))
    .map(({ init }) => init);
}

/** An `await` at the top or in a `$derived` has the statements scheduled by what each of them mentions. */
function isAsync(tree: Tree): boolean {
  const suspends = nearest((node) => (isFunction(node) ? false : calleeOf(node) === '$derived' || undefined));
  const isAtTop = tree.component !== undefined;
  return nodesOfType(tree, 'AwaitExpression').some((node) => suspends(node) ?? isAtTop);
}
