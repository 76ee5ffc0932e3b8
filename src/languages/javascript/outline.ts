/** Where a file's named functions, tests and imports lie. */

import type { Outline } from '../../core/language.ts';
import type { Source } from '../../core/source.ts';
import { isRequire } from './syntax/loads.ts';
import { dottedName, wrapped } from './syntax/nodes.ts';
import type { Node, NodeOf } from './syntax/parser.ts';
import { namedFunctions } from './syntax/sections.ts';
import { nodesOfType, treeOf } from './syntax/tree.ts';

const TEST =
  /^(?:it|test|[fx]it|xtest|specify)(?:\.(?:only|skip|todo|fails|failing|concurrent|sequential|serial|each|for|skipIf|runIf|prop))*$/;

/** A call of these makes a function that declares tests, and is not yet a test. */
const CURRIED = new Set(['each', 'for', 'skipIf', 'runIf', 'prop']);

const DECLARERS = new Set(['VariableDeclarator', 'Property', 'MethodDefinition', 'PropertyDefinition']);

export function outline(source: Source): Outline {
  const tree = treeOf(source);
  const { program, lines } = tree;
  return {
    functions: [...namedFunctions(tree)].map(([node, name]) => ({ name, lines: lines.lines(declarationOf(node)) })),
    tests: nodesOfType(tree, 'CallExpression')
      .filter(isTest)
      .map((node) => lines.lines(node)),
    imports: program.body.filter(isImport).map((node) => lines.lines(node)),
  };
}

function declarationOf(node: Node): Node {
  const holder = wrapped(node).parent!;
  return DECLARERS.has(holder.type) ? holder : node;
}

function isTest(node: NodeOf<'CallExpression'>): boolean {
  const name = dottedName(node.callee) ?? '';
  const isCurrying = node.callee.type === 'MemberExpression' && CURRIED.has(name.slice(name.lastIndexOf('.') + 1));
  return TEST.test(name) && !isCurrying;
}

function isImport(statement: Node): boolean {
  if (statement.type !== 'VariableDeclaration') {
    return statement.type === 'ImportDeclaration' || statement.type === 'TSImportEqualsDeclaration';
  }
  return statement.declarations.every(({ init }) => isRequire(init));
}
