/** TypeScript compilers drop an import that no value uses, so an edit can change what a file loads without running. */

import type { Mutant } from '../../../core/mutant.ts';
import type { Span } from '../../../core/source.ts';
import { markupNames } from '../components/markup-names.ts';
import { firstIndexFrom } from '../lists.ts';
import { parseFragment } from '../syntax/fragment.ts';
import { isExpression } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { shadowsIn } from '../syntax/scopes.ts';
import { compiledNodes, perTree } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { targetOf } from '../target.ts';

type Name = NodeOf<'Identifier' | 'JSXIdentifier'>;

/** From the first value use of an import declaration to its last. */
interface Reach extends Span {
  /** The declaration's place among the file's statements. */
  declaration: number;
}

/** A key for the declarations that the edit leaves with no value use. `undefined` when there are none. */
export function droppedImports(tree: Tree, mutant: Mutant): string | undefined {
  if (tree.grammar.lang === 'jsx') return undefined;
  const { reaches, starts } = importsOf(tree);
  const { span } = mutant;
  const within = reaches
    .slice(firstIndexFrom(starts, span.start), firstIndexFrom(starts, span.end))
    .filter(({ end }) => end <= span.end);
  if (within.length === 0) return undefined;
  const kept = usedByReplacement(tree, mutant);
  const dropped = within.map(({ declaration }) => declaration).filter((declaration) => !kept.has(declaration));
  return dropped.length > 0 ? dropped.join() : undefined;
}

const importsOf = perTree((tree) => {
  const bindings = bindingsOf(tree.program.body);
  const nodes = tree.text.includes('vitest') ? compiledNodes(tree.program) : tree.nodes;
  const isShadowed = shadowsIn(nodes, bindings);
  const uses = namesIn(nodes, bindings).filter((use) => !isShadowed(use, use.name));
  // A name that is only ever passed on by `export { name }` may be a type, which would keep nothing.
  const values = new Set(uses.filter((use) => use.parent!.type !== 'ExportSpecifier').map(({ name }) => name));
  const byDeclaration = new Map<number, Reach>();
  for (const { name, start, end } of uses.toSorted((a, b) => a.start - b.start)) {
    if (!values.has(name)) continue;
    const declaration = bindings.get(name)!;
    byDeclaration.set(declaration, { declaration, start: byDeclaration.get(declaration)?.start ?? start, end });
  }
  for (const name of markupNames(tree)) byDeclaration.delete(bindings.get(name) ?? -1);
  const reaches = [...byDeclaration.values()];
  return { bindings, isShadowed, reaches, starts: reaches.map(({ start }) => start) };
});

/** For each imported name, its declaration. Loading a built-in module has no effect that a test could see. */
function bindingsOf(statements: Node[]): Map<string, number> {
  const bindings = new Map<string, number>();
  for (const [index, node] of statements.entries()) {
    if ('importKind' in node && node.importKind === 'type') continue;
    if (node.type === 'ImportDeclaration' && !node.source.value.startsWith('node:')) {
      for (const specifier of node.specifiers) {
        if (!('importKind' in specifier && specifier.importKind === 'type')) bindings.set(specifier.local.name, index);
      }
    } else if (node.type === 'TSImportEqualsDeclaration') {
      let from: Node = node.moduleReference;
      while (from.type === 'TSQualifiedName') from = from.left;
      const aliased = from.type === 'Identifier' ? bindings.get(from.name) : undefined;
      const loads = from.type === 'TSExternalModuleReference' && !from.expression.value.startsWith('node:');
      if (loads || aliased !== undefined) bindings.set(node.id.name, aliased ?? index);
    }
  }
  return bindings;
}

/** A replacement that cannot be read counts as using nothing. */
function usedByReplacement(tree: Tree, { span, replacement }: Mutant): Set<number> {
  const { bindings, isShadowed } = importsOf(tree);
  const target = /[^\s;{}[\]()]/.test(replacement) ? targetOf(tree, span, replacement) : undefined;
  if (!target) return new Set();
  const code = target.text.replace(isExpression(target.node) ? /^;|;$/g : /^;/, '');
  const fragment = target.foreign ?? parseFragment(code, target.node, tree.grammar);
  const nodes = fragment ? compiledNodes(fragment.root) : [];
  const isLocal = shadowsIn(nodes, bindings);
  return new Set(
    namesIn(nodes, bindings)
      .filter((use) => !isLocal(use, use.name) && !isShadowed(target.node.parent!, use.name))
      .map(({ name }) => bindings.get(name)!),
  );
}

function namesIn(nodes: Node[], bindings: Map<string, number>): Name[] {
  return nodes.filter(
    (node): node is Name =>
      (node.type === 'Identifier' || node.type === 'JSXIdentifier') && bindings.has(node.name) && isValue(node),
  );
}

function isValue({ type, name, parent }: Name): boolean {
  if (parent?.type === 'ExportSpecifier') {
    return [parent, parent.parent!].every((node) => !('exportKind' in node) || node.exportKind !== 'type');
  }
  if (type === 'Identifier' || parent?.type === 'JSXMemberExpression') return true;
  return parent?.type === 'JSXOpeningElement' && !/^[a-z]/.test(name);
}
