/** Spells one signature from its syntax tree. A node that is not known to be part of a type is never copied. */

import type { Span } from '../../../core/source.ts';
import { isFunction, unbracketed } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node } from '../../../languages/javascript/syntax/parser.ts';
import type { Tree } from '../../../languages/javascript/syntax/tree.ts';
import type { Declaration, Ref } from '../declaration.ts';
import { javaScriptLines } from '../print.ts';
import { docOf, isMarkedPrivate, refsInDoc } from './docs.ts';
import { keyText, pathOf, shortLiteral, WITHHELD } from './literals.ts';

export interface Callable {
  params: Node[];
  typeParameters?: Node | null;
  returnType?: Node | null;
}

type Own = Pick<Declaration, 'name' | 'kind' | 'before' | 'after'> & Partial<Declaration>;

const OF_TYPES =
  /^TS(?:\w+(?:Type|Keyword)|Type(?:Annotation|Reference|Operator|Query|Predicate|Parameter\w*)|QualifiedName|NamedTupleMember|InterfaceHeritage|ClassImplements)$/;

export class Signature {
  readonly #tree: Tree;
  readonly #membersOf: (nodes: Node[]) => Declaration[];
  readonly #refs: Ref[] = [];
  readonly #innerDocs: NonNullable<Declaration['innerDocs']> = [];
  #isTyped = false;

  constructor(tree: Tree, membersOf: (nodes: Node[]) => Declaration[]) {
    this.#membersOf = membersOf;
    this.#tree = tree;
  }

  /** `holder` is the statement or member, above which its doc comment stands. */
  declare(holder: Node, own: Own): Declaration {
    const tree = this.#tree;
    const inner = 'declaration' in holder && holder.declaration ? holder.declaration : holder;
    const decorators: Node[] = ('decorators' in inner && inner.decorators) || [];
    const span = { start: Math.min(holder.start, decorators[0]?.start ?? Infinity), end: holder.end };
    const doc = docOf(tree, span, /(?:Statement|Declaration|DeclareFunction|Assignment)$/.test(holder.type));
    const label = 'key' in inner ? inner.key : ('id' in inner && inner.id) || holder;
    return {
      file: tree.file,
      lines: tree.lines.lines(span),
      line: tree.lines.position(label.start).line,
      doc,
      isPrivate: isMarkedPrivate(tree, span),
      innerDocs: this.#innerDocs,
      isTyped: this.#isTyped,
      refs: [...this.#refs, ...refsInDoc(doc)],
      ...own,
      before: decorators.flatMap(decoratorText).join('') + own.before,
    };
  }

  /** `<T>(a: T): T`. An arrow that is only another function shows that one as its result. */
  call(node: Callable, arrow = ': '): string {
    const head = `${this.type(node.typeParameters)}(${node.params.map((one) => this.#parameter(one)).join(', ')})`;
    if (node.returnType) return head + arrow + this.annotation(node.returnType).slice(2);
    const body = 'body' in node && node.body ? unbracketed(node.body as Node) : undefined;
    if (!isFunction(body)) return arrow === ': ' ? head : `${head}${arrow}unknown`;
    return head + arrow + (body.async ? 'async ' : '') + this.call(body, ' => ');
  }

  /** With its colon, or empty. */
  annotation(node: Node | null | undefined): string {
    if (!node) return '';
    const text = this.type(node.type === 'TSTypeAnnotation' ? node.typeAnnotation : node);
    this.#isTyped ||= !/^(?:any|unknown)(?:\[\])?$/.test(text);
    return `: ${text}`;
  }

  type(node: Node | null | undefined): string {
    if (!node) return '';
    switch (node.type) {
      case 'Identifier':
      case 'MemberExpression':
      case 'TSQualifiedName': {
        const path = pathOf(node);
        if (path) this.#refs.push({ path });
        return path?.join('.') ?? WITHHELD;
      }
      case 'TSLiteralType':
        return shortLiteral(node.literal, Infinity) ?? 'string';
      case 'TSTemplateLiteralType': {
        const holes = node.types.map((type) => `\${${this.type(type)}}`);
        return `\`${node.quasis.map(({ value }, at) => value.raw + (holes[at] ?? '')).join('')}\``;
      }
      case 'TSImportType': {
        const path = pathOf(node.qualifier) ?? [];
        this.#refs.push({ from: node.source.value, path });
        return [`import(${node.source.raw})`, ...path].join('.') + this.type(node.typeArguments);
      }
      case 'TSFunctionType':
        return this.call(node, ' => ');
      case 'TSConstructorType':
        return `new ${this.call(node, ' => ')}`;
      case 'TSTypeLiteral':
        return this.#inPlace(this.#membersOf(node.members));
      default:
        return OF_TYPES.test(node.type) ? this.#joined(node) : WITHHELD;
    }
  }

  #inPlace(members: Declaration[]): string {
    for (const { name, doc, innerDocs = [], refs } of members) {
      this.#refs.push(...refs);
      this.#innerDocs.push(...(doc ? [{ ...doc, name }] : []), ...innerDocs);
    }
    const lines = members.flatMap((member) => javaScriptLines(member));
    if (lines.length > members.length) return ['{', ...lines.map((line) => `  ${line}`), '}'].join('\n');
    return members.length === 0 ? '{}' : `{ ${lines.join(' ').replace(/;$/, '')} }`;
  }

  /** Between the parts of a type there are only keywords, punctuation and comments. */
  #joined(node: Node): string {
    const parts = descendants(node, (_child, _key, parent) => parent === node).slice(1);
    const between = ({ start, end }: Span): string =>
      this.#tree.text
        .slice(start, end)
        .replace(/\/\/.*|\/\*[^]*?\*\//g, ' ')
        .replace(/\s+/g, ' ');
    let [text, start] = ['', node.start];
    for (const part of parts.toSorted((a, b) => a.start - b.start)) {
      text += between({ start, end: part.start }) + this.type(part);
      start = part.end;
    }
    return (text + between({ start, end: node.end })).replace(/^[|&] |(?<=^[<[(]) |,? (?=[>\])]$)/g, '');
  }

  #parameter(node: Node | null): string {
    if (!node) return '';
    const type = (): string =>
      ('optional' in node && node.optional ? '?' : '') +
      this.annotation('typeAnnotation' in node ? node.typeAnnotation : undefined);
    switch (node.type) {
      case 'Identifier':
        return node.name + type();
      case 'TSParameterProperty': {
        const isField = (node.accessibility ?? 'public') === 'public';
        return (isField ? (node.readonly ? 'readonly ' : 'public ') : '') + this.#parameter(node.parameter);
      }
      case 'AssignmentPattern':
        return `${this.#parameter(node.left)} = ${shortLiteral(node.right) ?? WITHHELD}`;
      case 'RestElement':
        return `...${this.#parameter(node.argument)}${type()}`;
      case 'ArrayPattern':
        return `[${node.elements.map((one) => this.#parameter(one)).join(', ')}]${type()}`;
      case 'ObjectPattern':
        return `{ ${node.properties.map((one) => this.#parameter(one)).join(', ')} }${type()}`;
      case 'Property': {
        const value = this.#parameter(node.value);
        return node.shorthand ? value : `${keyText(node) ?? `[${WITHHELD}]`}: ${value}`;
      }
      default:
        return WITHHELD;
    }
  }
}

function decoratorText(node: Node): string[] {
  if (node.type !== 'Decorator') return [];
  const call = node.expression.type === 'CallExpression' ? node.expression : undefined;
  const name = pathOf(call?.callee ?? node.expression)?.join('.');
  if (name === undefined || name.startsWith('_')) return [];
  return [call ? `@${name}(${call.arguments.map((one) => shortLiteral(one) ?? WITHHELD).join(', ')}) ` : `@${name} `];
}
