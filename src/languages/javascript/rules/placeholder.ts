/** The literal in `let a = 0`, when every path assigns `a` again before anything reads it. */

import { binds, functionAround, mentionsIn } from '../syntax/locals.ts';
import { contains, wrapped } from '../syntax/nodes.ts';
import type { Node } from '../syntax/parser.ts';
import { equivalence } from './rule.ts';

/** What a statement does with the value: `kept` unless all its paths lose it, or one of them may read it. */
type Fate = 'read' | 'lost' | 'kept';

const OPERATORS = ['ArrayDeclaration', 'BooleanLiteral', 'NumberLiteral', 'StringLiteral'];

export const placeholder = equivalence('placeholder', OPERATORS, ({ node }, tree) => {
  const isLiteral = node.type === 'Literal' || (node.type === 'ArrayExpression' && node.elements.length === 0);
  const declarator = wrapped(node).parent!;
  if (!isLiteral || declarator.type !== 'VariableDeclarator' || declarator.id.type !== 'Identifier') return false;
  const declaration = declarator.parent!;
  const block = declaration.parent!;
  const owner = functionAround(tree, node);
  if (declaration.type !== 'VariableDeclaration' || declaration.kind !== 'let') return false;
  if (!owner || block.type !== 'BlockStatement') return false;
  const uses = mentionsIn(owner, declarator.id.name)?.filter((mention) => mention !== declarator.id);
  const isPlain = (use: Node): boolean =>
    use.start >= declaration.end &&
    functionAround(tree, use) === owner &&
    (!binds(use) || /^(?:Assignment|Update)Expression$/.test(use.parent!.type));
  if (!uses?.length || !uses.every(isPlain)) return false;
  return fateInAll(block.body.slice(block.body.indexOf(declaration) + 1), uses) === 'lost';
});

function fateInAll(statements: Node[], uses: Node[]): Fate {
  for (const statement of statements) {
    const fate = fateIn(statement, uses);
    if (fate !== 'kept') return fate;
  }
  return 'kept';
}

function fateIn(statement: Node | null, uses: Node[]): Fate {
  const usesIn = (node: Node | null): Node[] => (node ? uses.filter((use) => contains(node, use)) : []);
  const eitherOf = (...paths: (Node | null)[]): Fate => {
    const fates = paths.map((path) => fateIn(path, uses));
    return fates.includes('read') ? 'read' : fates.includes('kept') ? 'kept' : 'lost';
  };
  switch (statement?.type) {
    case 'BlockStatement':
      return fateInAll(statement.body, uses);
    case 'IfStatement':
      return usesIn(statement.test).length > 0 ? 'read' : eitherOf(statement.consequent, statement.alternate);
    case 'TryStatement': {
      const { block, handler, finalizer } = statement;
      if (usesIn(finalizer).length > 0 || usesIn(handler?.param ?? null).length > 0) return 'read';
      return handler ? eitherOf(block, handler.body) : eitherOf(block);
    }
    default: {
      const [use, ...others] = usesIn(statement);
      if (!use) return statement?.type === 'ReturnStatement' || statement?.type === 'ThrowStatement' ? 'lost' : 'kept';
      const whole = statement?.type === 'ExpressionStatement' ? statement.expression : undefined;
      const assigns = whole?.type === 'AssignmentExpression' && whole.operator === '=' && whole.left === use;
      return assigns && others.length === 0 ? 'lost' : 'read';
    }
  }
}
