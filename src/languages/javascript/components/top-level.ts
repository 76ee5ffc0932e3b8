/** The statements and variables at the top of a component's scripts. */

import { parseFragment } from '../syntax/fragment.ts';
import { contains } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { spliced } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { scriptFor } from './scripts.ts';
import type { Script } from './scripts.ts';

export interface Variable {
  name: string;
  init: Node;
  declaration: NodeOf<'VariableDeclaration'>;
}

/** What no compiler folds, and what may be long to parse. */
const NEVER_CONSTANT = /^(?:BlockStatement|ObjectExpression|ArrayExpression|ClassBody)$/;

export function statementsOf({ component, program }: Tree, runsFor: Script['runsFor']): Node[] {
  const script = component && scriptFor(component, runsFor);
  return script ? program.body.filter((statement) => contains(script, statement)) : [];
}

/** Those that have a plain name and an initialiser. */
export function variablesOf(statements: Node[]): Variable[] {
  return statements.flatMap((statement) => {
    const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (declaration?.type !== 'VariableDeclaration') return [];
    return declaration.declarations.flatMap(({ id, init }) =>
      id.type === 'Identifier' && init ? [{ name: id.name, init, declaration }] : [],
    );
  });
}

/** Makes a test of whether `copy` in a node's place turns one of the variables into a constant. */
export function makesConstant(
  tree: Tree,
  variables: Variable[],
  isConstant: (value: Node) => boolean,
): (node: Node, copy: string) => boolean {
  const inits = new Set(variables.map(({ init }) => init).filter((init) => !isConstant(init)));
  return (node, copy) => {
    let init = node;
    while (!inits.has(init)) {
      if (!init.parent || NEVER_CONSTANT.test(init.parent.type)) return false;
      init = init.parent;
    }
    const edited = parseFragment(spliced(tree, init, node, copy), init, tree.grammar);
    return !edited || isConstant(edited.root);
  };
}
