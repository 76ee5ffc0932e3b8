/** Turns the syntax of a test into terms, on one line: literals may vary, and the rest stays as it was written. */

import {
  ENDS_IN_SEMICOLON,
  isFunction,
  isUndefined,
  keyName,
  lacksSemicolon,
  unbracketed,
  unwrapped,
} from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { keyText, quoted } from '../../../runtime/probe/literals.cts';
import { code, printTerm, type Term } from '../../terms.ts';
import { notation, TYPE_MARK, typeSyntax } from '../notation.ts';
import { applied, type Callee, calleeOf } from './callees.ts';
import type { Invocation } from './crossing.ts';
import { type Binding, fieldOf, type Scope, type Value } from './scope.ts';
import { arrayOf, entryOf, joined, objectOf, spreadInto } from './shapes.ts';
import { childrenOf, namesDeclaredBy, onOneLine, typeText } from './syntax.ts';

const GLOBALS =
  /^(?:undefined|NaN|Infinity|Object|Array|String|Number|Boolean|BigInt|Symbol|Math|JSON|Date|RegExp|Promise|(?:Weak)?(?:Map|Set)|\w*Error|\w+\d+Array|ArrayBuffer|Buffer|URL|URLSearchParams|Text(?:En|De)coder|Reflect|Proxy|parseInt|parseFloat|isNaN|isFinite|(?:en|de)codeURI(?:Component)?|structuredClone|arguments)$/;
const MOCK = /^(?:vi|jest|sinon|(?:\w+\.)?mock)\.(?:fn|spy|stub)$/;
const BINDS_TIGHTLY =
  /^(?:Identifier|Literal|TemplateLiteral|(?:Array|Object|Call|New|Member|Chain|TSNonNull)Expression)$/;
const TAKES_ANYTHING =
  /^(?:Property|ArrayExpression|SpreadElement|TemplateLiteral|ReturnStatement|VariableDeclarator|ParenthesizedExpression)$/;
const DEEPEST = 60;

/** Says that the code needs something that only the test has. There is just one, since it is thrown often. */
export const UNFIT = new Error('no call can be cut out here');

export interface Names {
  /** Gives a term for a name, or the value to write in its place. Throws `UNFIT`. */
  refer(binding: Binding, isInFunction: boolean): Term | Value;
  attempt(translate: (translator: Translator) => Term): Term | undefined;
}

export interface Source {
  /** Makes the text between the brackets of a call, as its callee's types allow it to vary. */
  argumentsOf(callee: Callee, given: Term[]): { args: Term; signature: string };
}

interface Place {
  scope: Scope;
  /** Inside a callback: the names that it declares. */
  locals?: Set<string>;
}

export class Translator {
  readonly #source: Source;
  readonly #names: Names;
  #depth = 0;

  constructor(source: Source, names: Names) {
    this.#source = source;
    this.#names = names;
  }

  term({ node: written, scope, access }: Value): Term {
    const node = unbracketed(written);
    try {
      if (++this.#depth > DEEPEST) throw UNFIT;
      const term = this.#node(node, { scope });
      if (access && access.startsWith('._')) throw UNFIT;
      return access ? code(BINDS_TIGHTLY.test(node.type) ? term : code('(', term, ')'), access) : term;
    } finally {
      this.#depth--;
    }
  }

  #node(node: Node, place: Place): Term {
    const { text } = place.scope;
    if (isFunction(node) || /^Class(?:Declaration|Expression)$/.test(node.type)) return this.#callback(node, place);
    if (
      /^JSX|^(?:Import|Yield|TaggedTemplate)Expression$|^MetaProperty$|^Decorator$|^TS(?:Enum|Parameter)/.test(
        node.type,
      )
    ) {
      throw UNFIT;
    }
    switch (node.type) {
      case 'Literal':
        return literalOf(node, text);
      case 'UnaryExpression': {
        const inner = node.operator === '-' && node.argument.type === 'Literal' && literalOf(node.argument, text);
        return inner && inner.kind === 'number' ? { ...inner, value: -inner.value } : this.#spliced(node, place);
      }
      case 'TemplateLiteral':
        return this.#template(node, place);
      case 'Identifier':
        return this.#name(node, place);
      case 'ThisExpression':
        if (!place.locals) throw UNFIT;
        return code('this');
      case 'ArrayExpression':
        return arrayOf(node.elements.map((item) => (item ? this.#node(item, place) : code('undefined'))));
      case 'ObjectExpression':
        return objectOf(
          node.properties.reduce<Term[]>((entries, part) => spreadInto(entries, this.#entry(part, place)), []),
        );
      case 'MemberExpression':
        return this.#member(node, place);
      case 'CallExpression':
      case 'NewExpression':
        return this.#call(node, place);
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSTypeAssertion': {
        const type = typeText(node.typeAnnotation, place.scope) ?? 'any';
        const inner = this.#node(node.expression, place);
        return node.type === 'TSAsExpression' ? code(inner, typeSyntax(` as ${type}`)) : inner;
      }
      case 'TSNonNullExpression':
        return code(this.#node(node.expression, place), typeSyntax('!'));
      case 'TSTypeAnnotation':
        return code(typeSyntax(`: ${typeText(node.typeAnnotation, place.scope) ?? 'any'}`));
      case 'TSTypeParameterInstantiation':
      case 'TSTypeParameterDeclaration':
        return code(typeSyntax(typeText(node, place.scope) ?? ''));
      default:
        return this.#spliced(node, place);
    }
  }

  /** One that asserts or spies is as good as one that does nothing. */
  #callback(node: Node, place: Place): Term {
    if (place.locals) return this.#spliced(node, place);
    const locals = new Set(descendants(node).flatMap(namesDeclaredBy));
    const translate = (translator: Translator): Term => translator.#spliced(node, { ...place, locals });
    const term = this.#names.attempt(translate);
    if (
      !term &&
      (!isFunction(node) || node.type === 'FunctionDeclaration' || node.parent?.type === 'VariableDeclarator')
    ) {
      throw UNFIT;
    }
    return code(term ? printTerm(term, notation) : '() => {}');
  }

  #name(node: NodeOf<'Identifier'> & { name: string }, place: Place): Term {
    if (place.locals?.has(node.name)) {
      const { typeAnnotation, optional } = node as { typeAnnotation?: Node | null; optional?: boolean };
      return code(node.name, optional ? typeSyntax('?') : '', typeAnnotation ? this.#node(typeAnnotation, place) : '');
    }
    const binding = place.scope.get(node.name);
    if (!binding && GLOBALS.test(node.name)) return code(node.name);
    if (!binding) throw UNFIT;
    const meaning = this.#names.refer(binding, place.locals !== undefined);
    return 'kind' in meaning ? meaning : this.#inPlace(meaning, node);
  }

  #inPlace(value: Value, at: Node): Term {
    const term = this.term(value);
    const parent = at.parent!;
    const isArgument = 'arguments' in parent && (parent.arguments as Node[]).includes(at);
    const isReceiver = parent.type === 'MemberExpression' && term.kind === 'number';
    const isTight = value.access !== undefined || BINDS_TIGHTLY.test(unbracketed(value.node).type);
    if (isFunction(parent) && term.kind === 'list' && term.isKeyed) return code('(', term, ')');
    return (isTight && !isReceiver) || isArgument || TAKES_ANYTHING.test(parent.type) ? term : code('(', term, ')');
  }

  #member(node: NodeOf<'MemberExpression'>, place: Place): Term {
    const isLocal =
      place.locals && descendants(node).some((one) => one.type === 'Identifier' && place.locals?.has(one.name));
    const isTarget = node.parent?.type === 'AssignmentExpression' && node.parent.left === node;
    const field = isLocal || isTarget ? undefined : fieldOf({ node, scope: place.scope });
    if (field) return this.#inPlace(field, node);
    const name = node.computed && node.property.type !== 'Literal' ? '' : keyName(node.property);
    if (/^[_#]/.test(name) && node.object.type !== 'ThisExpression') throw UNFIT;
    const object = this.#node(node.object, place);
    if (!node.computed) return code(object, node.optional ? '?.' : '.', name);
    return code(object, node.optional ? '?.[' : '[', printTerm(this.#node(node.property, place), notation), ']');
  }

  #call(node: NodeOf<'CallExpression' | 'NewExpression'>, place: Place): Term {
    const { text } = place.scope;
    const callee = unwrapped(node.callee);
    if (MOCK.test(text.slice(callee.start, callee.end))) {
      return node.arguments[0] ? this.#node(node.arguments[0], place) : code('() => {}');
    }
    const helper = place.locals ? undefined : applied(node, place.scope);
    if (helper) return this.#inPlace(helper, node);
    const target = this.#node(node.callee, place);
    const typeArguments = node.typeArguments ? this.#node(node.typeArguments, place) : '';
    const open = code('optional' in node && node.optional ? '?.' : '', typeArguments, '(');
    const given = node.arguments.map((argument) => this.#node(argument, place));
    // A helper passes on what it was not given.
    const isLeftOut = (at: number): boolean =>
      !isUndefined(node.arguments[at]!) && printTerm(given[at]!, notation) === 'undefined';
    while (given.length > 0 && isLeftOut(given.length - 1)) given.pop();
    const isFixed = place.locals !== undefined || node.arguments.some(({ type }) => type === 'SpreadElement');
    const known = isFixed ? undefined : calleeOf(node, place.scope);
    const start = node.type === 'NewExpression' ? code('new ', target) : target;
    // A text with a meaning of its own would mostly lose it, if it varied.
    const isWritten =
      /^(?:Date|RegExp|URL|Symbol|BigInt)$/.test(text.slice(callee.start, callee.end)) && given[0]?.kind === 'string';
    if (!known) return code(start, open, isWritten ? printTerm(joined(given), notation) : joined(given), ')');
    const { args, signature } = this.#source.argumentsOf(known, given);
    const isMethod = known.kind === 'method' && start.kind === 'code' && start.parts[2] === known.name;
    const parts = [...(isMethod ? start.parts : [start]), open, args, ')'];
    const invocation: Invocation = {
      ...code(...parts),
      callee: known.name,
      method: isMethod ? { signature } : undefined,
    };
    return invocation;
  }

  #entry(part: Node, place: Place): Term {
    if (part.type !== 'Property') {
      const spread = this.#node((part as NodeOf<'SpreadElement'>).argument, place);
      if (printTerm(spread, notation) === 'undefined') return objectOf([]);
      return spread.kind === 'list' && spread.isKeyed ? spread : code('...', spread);
    }
    const key = part.computed ? code('[', this.#node(part.key, place), ']') : undefined;
    const name = key
      ? printTerm(key, notation)
      : keyName(part.key) === '__proto__'
        ? '__proto__'
        : keyText(keyName(part.key));
    const value = this.#node(part.value, place);
    const printed = part.method || part.kind !== 'init' ? printTerm(value, notation) : undefined;
    if (printed === undefined || printed === '() => {}') return entryOf(name, value);
    const prefix =
      part.kind === 'init' ? (isFunction(part.value) && part.value.async ? 'async ' : '') : `${part.kind} `;
    return code(`${prefix}${isFunction(part.value) && part.value.generator ? '*' : ''}${name}${printed}`);
  }

  #template({ quasis, expressions }: NodeOf<'TemplateLiteral'>, place: Place): Term {
    const pieces = quasis.map((quasi) => (quasi as NodeOf<'TemplateElement'>).value.cooked ?? '');
    const terms = expressions.map((expression) => this.#node(expression, place));
    const values = terms.flatMap((term) => ('value' in term ? String(term.value) : []));
    if (values.length === terms.length) {
      return { kind: 'string', value: pieces.map((piece, at) => piece + (values[at] ?? '')).join('') };
    }
    const escaped = (piece: string): string =>
      quoted(piece)
        .slice(1, -1)
        .replace(/`|\$\{/g, '\\$&');
    return code(
      '`',
      ...pieces.flatMap((piece, at) => [escaped(piece), ...(terms[at] ? ['${', terms[at], '}'] : [])]),
      '`',
    );
  }

  /** Its own text around its children. */
  #spliced(node: Node, place: Place): Term {
    const { text } = place.scope;
    const parts: (string | Term)[] = [];
    let at = node.start;
    for (const child of childrenOf(node)) {
      if (child.start < at) continue;
      parts.push(onOneLine(text.slice(at, child.start)), this.#node(child, place));
      at = child.end;
    }
    const isOpen = ENDS_IN_SEMICOLON.has(node.type) && lacksSemicolon(text, node);
    return code(...parts, onOneLine(text.slice(at, node.end)), isOpen ? ';' : '');
  }
}

function literalOf(node: NodeOf<'Literal'>, text: string): Term {
  const { value } = node;
  if (typeof value === 'string') return { kind: 'string', value };
  if (typeof value === 'number') return { kind: 'number', value };
  if (typeof value === 'boolean') return { kind: 'boolean', value };
  if (text.slice(node.start, node.end).includes(TYPE_MARK)) throw UNFIT;
  return code(text.slice(node.start, node.end));
}
