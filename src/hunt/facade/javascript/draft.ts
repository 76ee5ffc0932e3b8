/** A module while its statements are being read. */

import { descendants, type Node } from '../../../languages/javascript/syntax/parser.ts';
import { runs, type Tree } from '../../../languages/javascript/syntax/tree.ts';
import type { Declaration, Module, Ref } from '../declaration.ts';
import { pathOf } from './literals.ts';
import { bare, refOf, valueOf } from './values.ts';

export class Draft {
  readonly tree: Tree;
  readonly module: Module = { declarations: [], links: [], exports: [], stars: [] };

  constructor(tree: Tree) {
    this.tree = tree;
  }

  /** `code` is all that belongs to it. */
  add(declaration: Declaration, code: Node): void {
    const names = descendants(code, runs).flatMap((node) =>
      node.type === 'JSXIdentifier' ? node.name : (pathOf(node)?.join('.') ?? []),
    );
    this.module.declarations.push({ ...declaration, uses: [...new Set(names)] });
  }

  declares(name: string): boolean {
    return this.module.declarations.some((one) => one.name === name);
  }

  export(name: string, to: Ref, node: Node): void {
    this.module.exports.push({ name, to, lines: this.tree.lines.lines(node) });
  }

  /** A value with no name at the top of the file is declared as `exports.NAME`, which no variable can be called. */
  exportValue(name: string, value: Node, holder: Node): void {
    const node = bare(value);
    const ref = refOf(node);
    if (ref) return this.export(name, ref, holder);
    const own = 'id' in node && node.id?.type === 'Identifier' ? node.id.name : undefined;
    const isFree = own !== undefined && /^(?:default|=)$/.test(name) && !this.declares(own);
    const local = isFree ? own : `exports.${name}`;
    this.add(valueOf(this.tree, { name: local, holder, value }), value);
    this.module.exports.push({ name, to: { path: [local] } });
  }
}
