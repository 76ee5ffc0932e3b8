/** Where a file's named functions, tests and imports lie. */

import type { Outline } from '../../core/language.ts';
import type { Source } from '../../core/source.ts';
import { functionName } from './syntax/names.ts';
import { dottedName, wrapped } from './syntax/nodes.ts';
import type { Node } from './syntax/parser.ts';
import { treeOf } from './syntax/tree.ts';

const TEST =
  /^(?:it|test|[fx]it|xtest|specify)(?:\.(?:only|skip|todo|fails|failing|concurrent|sequential|serial|each|for|skipIf|runIf|prop))*$/;

/** A call of these makes a function that declares tests, and is not yet a test. */
const CURRIED = new Set(['each', 'for', 'skipIf', 'runIf', 'prop']);

const DECLARERS = new Set(['VariableDeclarator', 'Property', 'MethodDefinition', 'PropertyDefinition']);

export function outline(source: Source): Outline {
  const { nodes, program, lines } = treeOf(source);
  return {
    functions: nodes.flatMap((node) => {
      const name = functionName(node);
      return name === undefined ? [] : [{ name, lines: lines.lines(declarationOf(node)) }];
    }),
    tests: nodes.filter(isTest).map((node) => lines.lines(node)),
    imports: program.body.filter(isImport).map((node) => lines.lines(node)),
  };
}

function declarationOf(node: Node): Node {
  const holder = wrapped(node).parent!;
  return DECLARERS.has(holder.type) ? holder : node;
}

function isTest(node: Node): boolean {
  if (node.type !== 'CallExpression') return false;
  const name = dottedName(node.callee) ?? '';
  const isCurrying = node.callee.type === 'MemberExpression' && CURRIED.has(name.slice(name.lastIndexOf('.') + 1));
  return TEST.test(name) && !isCurrying;
}

function isImport(statement: Node): boolean {
  if (statement.type !== 'VariableDeclaration') {
    return statement.type === 'ImportDeclaration' || statement.type === 'TSImportEqualsDeclaration';
  }
  return statement.declarations.every(
    ({ init }) =>
      init?.type === 'CallExpression' && init.callee.type === 'Identifier' && init.callee.name === 'require',
  );
}
