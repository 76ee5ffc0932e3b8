/** A test file read alone, with no project around it: where its names are mentioned, and what they import. */

import type { Source } from '../../../core/source.ts';
import { Module } from '../../../languages/javascript/placebos/module.ts';
import { dottedName } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../../../languages/javascript/syntax/parser.ts';

export type Mention = NodeOf<'Identifier' | 'JSXIdentifier'>;
export type Call = NodeOf<'CallExpression'>;

const NO_VARIABLE = new Set(['imported', 'exported', 'label', 'qualifier']);

export class TestFile extends Module {
  /** Parents first, with types and imports. */
  readonly all: Node[];
  /** Each use or declaration of a variable or a type. */
  readonly mentions: Mention[];

  constructor(source: Source) {
    super(source, { root: '', modules: new Map() });
    this.all = descendants(this.parsed.program, mayMention);
    this.mentions = this.all.filter((node) => node.type === 'Identifier' || node.type === 'JSXIdentifier');
  }

  override helperAt(): undefined {
    return undefined;
  }

  get calls(): Call[] {
    return this.nodes.filter((node) => node.type === 'CallExpression');
  }

  /** The module that an expression's first name comes from, and the path within that: `Cart.add` in `shop.Cart.add`. */
  importOf(expression: Node): { from: string; path: string[] } | undefined {
    const [first, ...rest] = dottedName(expression)?.split('.') ?? [];
    const binding = first === undefined ? undefined : this.bindingOf(first, expression);
    if (binding?.kind !== 'import') return undefined;
    return { from: binding.from, path: binding.name === '*' ? rest : [binding.name, ...rest] };
  }

  /** What a variable of the file is given, where it is declared or later. */
  valuesOf(name: Node): Node[] {
    const binding = name.type === 'Identifier' ? this.bindingOf(name.name, name) : undefined;
    if (binding?.kind !== 'local' || binding.node.type !== 'VariableDeclarator') return [];
    const { id, init } = binding.node;
    const later = this.nodes.flatMap((node) =>
      node.type === 'AssignmentExpression' &&
      node.left.type === 'Identifier' &&
      this.bindingOf(node.left.name, node) === binding
        ? node.right
        : [],
    );
    return init && id.type === 'Identifier' ? [init, ...later] : later;
  }
}

function mayMention(_: Node, key: string, parent: Node): boolean {
  if (key === 'key' || key === 'property') return 'computed' in parent && parent.computed;
  if (parent.type === 'TSQualifiedName') return key === 'left';
  if (parent.type === 'JSXAttribute') return key !== 'name';
  return !NO_VARIABLE.has(key) && parent.type !== 'MetaProperty' && !(key === 'id' && parent.type === 'TSEnumMember');
}
