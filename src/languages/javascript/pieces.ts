/** Cuts a file into pieces, leaving out all that Prettier and its like may change. */

import { visitorKeys } from 'oxc-parser';
import type { Piece, PieceList } from '../pieces.ts';
import { isString, keyName, unbracketed, wrapped } from './syntax/nodes.ts';
import type { Node } from './syntax/parser.ts';
import { namedFunctions } from './syntax/sections.ts';
import { perTree, runs, type Tree } from './syntax/tree.ts';

/** Where a node stands: in which piece, and how far into its head. */
interface Seat {
  piece: number;
  position: string;
}

type Children = Node | (Node | null)[] | null | undefined;

/** Those of a node's plain fields that say what it does. */
const FLAGS: Partial<Record<string, string[]>> = {
  Identifier: ['name'],
  PrivateIdentifier: ['name'],
  JSXIdentifier: ['name'],
  BinaryExpression: ['operator'],
  LogicalExpression: ['operator'],
  AssignmentExpression: ['operator'],
  UnaryExpression: ['operator'],
  UpdateExpression: ['operator', 'prefix'],
  MemberExpression: ['optional'],
  CallExpression: ['optional'],
  YieldExpression: ['delegate'],
  ForOfStatement: ['await'],
  Property: ['kind'],
  MethodDefinition: ['kind', 'static'],
  PropertyDefinition: ['static'],
};

const BRANCHES = /^(?:If|For|ForIn|ForOf|While|DoWhile|With)Statement (?:body|consequent|alternate)$/;
const STATEMENT_LISTS = new Set(['Program', 'BlockStatement', 'StaticBlock', 'TSModuleBlock', 'ClassBody']);

export const piecesOf = perTree((tree) => {
  const roots: Node[] = [tree.program];
  const seats = new Map<Node, Seat>();
  const pieces: Piece[] = [];
  // Each piece adds those inside it to the roots.
  for (const [at, root] of roots.entries()) pieces.push(new Cutter(tree, roots, seats, at).cut(root));
  return { pieces, seats };
});

class Cutter {
  readonly #tree: Tree;
  readonly #roots: Node[];
  readonly #seats: Map<Node, Seat>;
  readonly #piece: number;
  readonly #words: string[] = [];
  readonly #lists: PieceList[] = [];
  /** Not recursion, because a long `a + b + …` is as deep as it is long. */
  readonly #stack: (Node | string)[] = [];

  constructor(tree: Tree, roots: Node[], seats: Map<Node, Seat>, piece: number) {
    this.#tree = tree;
    this.#roots = roots;
    this.#seats = seats;
    this.#piece = piece;
  }

  cut(root: Node): Piece {
    for (let next: Node | string | undefined = root; next !== undefined; next = this.#stack.pop()) {
      if (typeof next === 'string') this.#words.push(next);
      else this.#visit(plain(next));
    }
    return { head: this.#words.join(' '), lists: this.#lists };
  }

  #visit(node: Node): void {
    this.#seats.set(node, { piece: this.#piece, position: String(this.#words.length) });
    this.#words.push(wordFor(node));
    this.#stack.push('end');
    for (const key of visitorKeys[node.type] ?? []) {
      const children: Children = Reflect.get(node, key);
      if (this.#cutsOff(node, key, children)) continue;
      for (const child of Array.isArray(children) ? children : children ? [children] : []) {
        if (!child) this.#stack.push('hole');
        else if (runs(child, key, node)) this.#stack.push(child, key);
        else if (/^(?:key|property|id|label)$/.test(key)) this.#words.push(JSON.stringify(keyName(child)));
      }
    }
  }

  /** Makes a list of the children, if they are pieces of their own. */
  #cutsOff(node: Node, key: string, children: Children): boolean {
    if (Array.isArray(children)) {
      const list = listOf(this.#tree, node, key);
      if (list) this.#addList(list, node, children);
      return list !== undefined;
    }
    if (!node.type.endsWith('Statement') || !BRANCHES.test(`${node.type} ${key}`)) return false;
    // With or without braces, and with or without an `else`, the head is the same.
    const isBlock = children?.type === 'BlockStatement';
    if (isBlock) this.#seats.set(children, { piece: this.#piece, position: key });
    const kind = key === 'alternate' && children?.type === 'IfStatement' ? 'plain' : 'branch';
    this.#addList({ kind }, children ?? undefined, isBlock ? children.body : [children ?? null]);
    return true;
  }

  #addList(list: Pick<PieceList, 'kind' | 'name'>, span: Node | undefined, members: (Node | null)[]): void {
    const pieces: number[] = [];
    for (const member of members) {
      if (!member || /^(?:EmptyStatement|JSXText)$/.test(member.type) || !runs(member, 'body', span!)) continue;
      const layout = jsxLayoutIn(member);
      if (!layout) pieces.push(this.#roots.push(member) - 1);
      else this.#seats.set(layout, { piece: pieces.at(-1) ?? this.#piece, position: `space ${pieces.length > 0}` });
    }
    this.#lists.push({ ...list, span, pieces });
  }
}

function listOf(tree: Tree, node: Node, key: string): Pick<PieceList, 'kind' | 'name'> | undefined {
  if (STATEMENT_LISTS.has(node.type)) {
    const { parent } = node;
    const name = parent && (parent.type === 'ClassDeclaration' ? parent.id?.name : namedFunctions(tree).get(parent));
    if (name) return { kind: 'definition', name };
    return { kind: parent && /Function|^Class|^CatchClause$/.test(parent.type) ? 'branch' : 'plain' };
  }
  if (key === 'cases' || key === 'consequent' || key === 'children') return { kind: 'branch' };
  if (node.type === 'TSEnumBody') return { kind: 'entries' };
  if (node.type !== 'ObjectExpression' && node.type !== 'ArrayExpression') return undefined;
  // A row of a table has no name but its content, so it stays whole.
  return wrapped(node).parent?.type === 'ArrayExpression' ? undefined : { kind: 'entries' };
}

function wordFor(node: Node): string {
  if (node.type === 'Literal') {
    if ('regex' in node) return `/${node.regex.pattern}/${node.regex.flags.split('').toSorted().join('')}`;
    if (!isString(node)) return `${typeof node.value}:${node.value}`;
    const isAttribute = node.parent?.type === 'JSXAttribute';
    return JSON.stringify(isAttribute ? node.value.replace(/&quot;|&apos;|"/g, "'") : node.value);
  }
  if (node.type === 'TemplateElement') {
    // Formatters lay out the CSS, HTML and GraphQL in tagged templates.
    const isTagged = node.parent?.parent?.type === 'TaggedTemplateExpression';
    const { raw, cooked } = node.value;
    return JSON.stringify(isTagged ? raw.replace(/[\s;,'"]/g, '').toLowerCase() : cooked);
  }
  if (node.type === 'JSXElement' || node.type === 'JSXFragment') {
    const texts = node.children.map((child) => (child.type === 'JSXText' ? child.value.replace(/\s/g, '') : ''));
    return node.type + JSON.stringify(texts.join(''));
  }
  let word: string = node.type;
  for (const flag of FLAGS[node.type] ?? []) word += `:${Reflect.get(node, flag)}`;
  return word;
}

/** A comment, or the `{' '}` that keeps a space at the end of a wrapped line. */
function jsxLayoutIn(node: Node): Node | undefined {
  if (node.type !== 'JSXExpressionContainer') return undefined;
  const value = unbracketed(node.expression);
  return value.type === 'JSXEmptyExpression' || (isString(value) && value.value === ' ') ? value : undefined;
}

/** Less its brackets. Those of `(a?.b)?.c` also make a chain of their own, which changes nothing. */
function plain(outer: Node): Node {
  const node = unbracketed(outer);
  const { parent } = outer;
  const isLink = parent && 'optional' in parent && parent.optional && parent.start === outer.start;
  return node.type === 'ChainExpression' && isLink ? node.expression : node;
}
