/** The declarations that one statement makes, and those that JSDoc makes alone. */

import { contains } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import type { Tree } from '../../../languages/javascript/syntax/tree.ts';
import type { Declaration } from '../declaration.ts';
import { DECLARES_TYPE, isJsDoc, isMarkedPrivate, refsInDoc, unmarked } from './docs.ts';
import type { Draft } from './draft.ts';
import { pathOf } from './literals.ts';
import { isPrivateName, withOverloads } from './members.ts';
import { membersOf, signatureIn, valueOf } from './values.ts';

/** Each comes with its code. `holder` is the node with any `export` around it. */
export function declarationsIn(tree: Tree, node: Node, holder: Node): [Declaration, Node][] {
  const signature = signatureIn(tree);
  const name = ('id' in node && pathOf(node.id)?.join('.')) || 'exports.default';
  const type = (before: string, after: string, more?: Partial<Declaration>): [Declaration, Node][] => [
    [signature.declare(holder, { name, kind: 'type', before, after, ...more }), node],
  ];
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return [[valueOf(tree, { name, holder, value: node }), node]];
    case 'TSDeclareFunction':
      return type('function ', signature.call(node), { kind: 'function', isOverload: true });
    case 'VariableDeclaration':
      return node.declarations.flatMap((one, at): [Declaration, Node][] => {
        if (one.id.type !== 'Identifier') {
          const taken = one.id.type === 'ObjectPattern' ? one.id.properties : [];
          const names = taken.flatMap((entry) => (entry.type === 'Property' ? (pathOf(entry.value) ?? []) : []));
          return names.map((own) => [valueOf(tree, { name: own, holder }), one]);
        }
        const binding = { name: one.id.name, value: one.init, type: one.id.typeAnnotation };
        const made = valueOf(tree, { ...binding, holder: at === 0 ? holder : one });
        return [[{ ...made, lines: { ...made.lines, last: tree.lines.lines(one).last } }, one]];
      });
    case 'TSInterfaceDeclaration': {
      const bases = node.extends.map((base) => signature.type(base)).join(', ');
      return type('interface ', signature.type(node.typeParameters) + (bases && ` extends ${bases}`), {
        members: membersOf(tree, node.body.body),
        bases: node.extends.map(({ expression }) => ({ path: pathOf(expression) ?? [] })),
      });
    }
    case 'TSTypeAliasDeclaration': {
      const [head, value] = [`${signature.type(node.typeParameters)} =`, node.typeAnnotation];
      if (value.type === 'TSTypeLiteral') return type('type ', head, { members: membersOf(tree, value.members) });
      return type('type ', head + signature.annotation(value).slice(1));
    }
    case 'TSEnumDeclaration':
      return type('enum ', '', { members: membersOf(tree, node.body.members) });
    case 'TSModuleDeclaration':
      return namespaceOf(tree, node, holder, name);
    default:
      return [];
  }
}

/** Its types stand alone under dotted names, so that a façade takes only those that it needs. */
function namespaceOf(
  tree: Tree,
  node: NodeOf<'TSModuleDeclaration'>,
  holder: Node,
  name: string,
): [Declaration, Node][] {
  const statements = node.body?.type === 'TSModuleBlock' ? node.body.body : [];
  const inner = statements.flatMap((statement) => {
    const isExported = statement.type === 'ExportNamedDeclaration';
    const own = isExported ? statement.declaration : statement;
    const isSeen = isExported || node.declare || /\.d\.[cm]?ts$/.test(tree.file);
    return own && isSeen && !isMarkedPrivate(tree, statement) ? declarationsIn(tree, own, statement) : [];
  });
  const values = inner.map(([one]) => one).filter((one) => one.kind !== 'type' && !isPrivateName(one.name));
  const members = withOverloads(values);
  const types = inner
    .filter(([{ kind }]) => kind === 'type')
    .map(([one, code]): [Declaration, Node] => [{ ...one, name: `${name}.${one.name}` }, code]);
  const hasCode = members.some((member) => member.hasCode);
  const own = { name, kind: 'object', before: 'namespace ', after: '', members, hasCode } as const;
  return members.length === 0 ? types : [[signatureIn(tree).declare(holder, own), node], ...types];
}

/** `@typedef`, `@callback` and `@import`, where they stand between the statements of the file. */
export function typedefsIn({ tree, module }: Draft): void {
  for (const comment of tree.comments) {
    if (!isJsDoc(comment) || !(DECLARES_TYPE.test(comment.value) || comment.value.includes('@import'))) continue;
    if (tree.program.body.some((statement) => contains(statement, comment))) continue;
    const doc = unmarked(tree, comment);
    for (const [, names, from] of doc.text.matchAll(/@import\s*\{([^}]*)\}\s*from\s*['"]([^'"]+)/g)) {
      for (const [, name, as = name] of names!.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g)) {
        module.links.push({ name: as!, to: { from, path: [name!] } });
      }
    }
    const declared = doc.text.matchAll(
      /@(?:typedef|callback)\s*(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})?\s*([\w$]+)/g,
    );
    const shared = { file: tree.file, kind: 'type', before: '', after: '', line: doc.line, doc } as const;
    for (const [, name] of declared) {
      module.declarations.push({ ...shared, name: name!, lines: tree.lines.lines(comment), refs: refsInDoc(doc) });
      module.exports.push({ name: name!, to: { path: [name!] } });
    }
  }
}
