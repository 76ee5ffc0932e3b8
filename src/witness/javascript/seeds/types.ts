/** Reads declared types: TypeScript annotations, JSDoc comments and default values. */

import { dottedName, keyName } from '../../../languages/javascript/syntax/nodes.ts';
import { type Node, type NodeOf, tryParse } from '../../../languages/javascript/syntax/parser.ts';
import { primitiveText } from '../../../runtime/probe/literals.cts';
import type { Declarations, Declared, Module } from './declarations.ts';
import type { Field, Shape } from './shapes.ts';

const DEEPEST = 6;
const MOST_OPTIONS = 12;
const OPAQUE: Shape = { kind: 'opaque' };
const exactly = (text: string): Shape => ({ kind: 'exactly', text });

const KEYWORDS: Record<string, Shape> = {
  TSStringKeyword: { kind: 'string' },
  TSNumberKeyword: { kind: 'number' },
  TSBooleanKeyword: { kind: 'boolean' },
  TSAnyKeyword: { kind: 'any' },
  TSUnknownKeyword: { kind: 'any' },
  TSNullKeyword: exactly('null'),
  TSUndefinedKeyword: exactly('undefined'),
  TSObjectKeyword: { kind: 'record', item: { kind: 'any' } },
  TSBigIntKeyword: { kind: 'union', options: ['1n', '0n', '2n', '-1n'].map(exactly) },
};
/** One for each day of the week, with the ends of a month and of a year among them. */
const DAYS = ['2020-01-15', '2020-02-29', '2020-03-01', '2021-12-31', '2024-01-01', '2020-06-30', '2020-12-24'];
const DATES = DAYS.map((day) => exactly(`new Date('${day}T12:00:00Z')`));

interface Place {
  module: Module;
  declarations: Declarations;
  /** The names of the types that lead here. */
  above: string[];
}

/** Those of a function or a signature. One that gathers the rest is left out. */
export function parametersOf({ module, node }: Declared, declarations: Declarations): Field[] {
  const place = { module, declarations, above: [] };
  const documented = documentedTypes(module, node);
  return (node as NodeOf<'FunctionDeclaration'>).params.flatMap((given: Node, at): Field[] => {
    const whole = given.type === 'TSParameterProperty' ? given.parameter : given;
    const param = whole.type === 'AssignmentPattern' ? whole.left : whole;
    const name = param.type === 'Identifier' ? param.name : '';
    if (name === 'this' || param.type === 'RestElement') return [];
    const { typeAnnotation, optional } = param as {
      typeAnnotation?: NodeOf<'TSTypeAnnotation'> | null;
      optional?: boolean;
    };
    const doc = documented.find((one) => one.name === name) ?? (name ? undefined : documented[at]);
    const type = typeAnnotation?.typeAnnotation ?? doc?.type;
    const shape = type ? shapeOf(type, place) : shapeOfUse(whole, module);
    return [{ name, shape, isOptional: whole !== param || optional === true || doc?.isOptional === true }];
  });
}

function shapeOfUse(param: Node, module: Module): Shape {
  if (param.type === 'AssignmentPattern') {
    const kind = param.right.type === 'Literal' ? typeof param.right.value : '';
    return kind === 'string' || kind === 'number' || kind === 'boolean' ? { kind } : shapeOfUse(param.left, module);
  }
  if (module.grammar.lang !== 'jsx') return OPAQUE;
  if (param.type !== 'ObjectPattern') return { kind: 'any' };
  const fields = param.properties.flatMap((part) => {
    if (part.type !== 'Property' || part.computed) return [];
    return {
      name: keyName(part.key),
      shape: shapeOfUse(part.value, module),
      isOptional: part.value.type === 'AssignmentPattern',
    };
  });
  return { kind: 'object', fields };
}

function shapeOf(type: Node, place: Place): Shape {
  const inner = (node: Node | null | undefined): Shape => (node ? shapeOf(node, place) : OPAQUE);
  switch (type.type) {
    case 'TSLiteralType': {
      const { literal } = type;
      if (literal.type === 'Literal') return exactly(primitiveText(literal.value));
      return literal.type === 'UnaryExpression' && 'value' in literal.argument
        ? exactly(`-${literal.argument.value as number}`)
        : OPAQUE;
    }
    case 'TSUnionType': {
      const options = type.types.map(inner).flatMap((shape) => (shape.kind === 'union' ? shape.options : shape));
      return { kind: 'union', options: options.slice(0, 2 * MOST_OPTIONS) };
    }
    case 'TSIntersectionType':
      return merged(type.types.map(inner));
    case 'TSArrayType':
      return { kind: 'array', item: inner(type.elementType) };
    case 'TSTupleType':
      return { kind: 'tuple', items: type.elementTypes.map(inner) };
    case 'TSNamedTupleMember':
      return inner(type.elementType);
    case 'TSParenthesizedType':
    case 'TSTypeAnnotation':
    case 'TSTypeAliasDeclaration':
      return inner(type.typeAnnotation);
    case 'TSTypeOperator':
      return type.operator === 'readonly' ? inner(type.typeAnnotation) : OPAQUE;
    case 'TSTypeLiteral':
      return shapeOfMembers(type.members, place);
    case 'TSInterfaceDeclaration': {
      const bases = type.extends.map(({ expression }) => shapeNamed(dottedName(expression) ?? '', [], place));
      return merged([...bases, shapeOfMembers(type.body.body, place)]);
    }
    case 'TSEnumDeclaration':
      return { kind: 'enum', name: type.id.name, members: type.body.members.map(({ id }) => keyName(id)) };
    case 'TSTypeReference': {
      const name =
        type.typeName.type === 'TSQualifiedName' ? type.typeName.right.name : (dottedName(type.typeName) ?? '');
      return shapeNamed(name, type.typeArguments?.params.map(inner) ?? [], place);
    }
    default:
      return KEYWORDS[type.type] ?? OPAQUE;
  }
}

function shapeNamed(name: string, [first = OPAQUE, second = OPAQUE]: Shape[], place: Place): Shape {
  if (/^(?:Array|ReadonlyArray|Iterable)$/.test(name)) return { kind: 'array', item: first };
  if (name === 'Record' && first.kind === 'string') return { kind: 'record', item: second };
  if (name === 'Readonly') return first;
  if (name === 'Date') return { kind: 'union', options: DATES };
  if (name === 'Partial' && first.kind === 'object') {
    return { kind: 'object', fields: first.fields.map((field) => ({ ...field, isOptional: true })) };
  }
  if (place.above.includes(name) || place.above.length >= DEEPEST) return OPAQUE;
  const [declared] = place.declarations.named('type', name, place.module);
  const above = [...place.above, name];
  if (declared) return shapeOf(declared.node, { ...place, module: declared.module, above });
  return typedefOf(name, { ...place, above });
}

function shapeOfMembers(members: Node[], place: Place): Shape {
  const [only] = members;
  if (only?.type === 'TSIndexSignature') return { kind: 'record', item: shapeOf(only.typeAnnotation, place) };
  const fields = members.flatMap((member) => {
    if (member.type !== 'TSPropertySignature' && member.type !== 'TSMethodSignature') return [];
    const shape = 'typeAnnotation' in member && member.typeAnnotation ? shapeOf(member.typeAnnotation, place) : OPAQUE;
    return { name: keyName(member.key), shape, isOptional: member.optional };
  });
  return { kind: 'object', fields };
}

function merged(shapes: Shape[]): Shape {
  if (shapes.length === 1) return shapes[0]!;
  if (!shapes.every((shape) => shape.kind === 'object')) return OPAQUE;
  const fields = shapes.flatMap((shape) => shape.fields);
  return { kind: 'object', fields: [...new Map(fields.map((field) => [field.name, field])).values()] };
}

interface Tag {
  name: string;
  type: Node | undefined;
  isOptional: boolean;
}

/** From the comment just above the function, or above the statement or member that holds it. */
function documentedTypes({ comments, text }: Module, node: Node): Tag[] {
  const comment = comments.findLast(({ end }) => end <= node.start);
  const isAbove = comment?.type === 'Block' && !/[{};]|\n[^]*\n/.test(text.slice(comment.end, node.start));
  return isAbove ? tagsIn(comment.value, 'param').filter(({ name }) => !name.includes('.')) : [];
}

function typedefOf(name: string, place: Place): Shape {
  for (const { value } of place.module.comments) {
    const own = value.includes('@typedef') && tagsIn(value, 'typedef').find((tag) => tag.name === name);
    if (!own) continue;
    const fields = tagsIn(value, 'prop(?:erty)?').map(({ type, ...tag }) => ({
      ...tag,
      shape: type ? shapeOf(type, place) : OPAQUE,
    }));
    return fields.length > 0 ? { kind: 'object', fields } : own.type ? shapeOf(own.type, place) : OPAQUE;
  }
  return OPAQUE;
}

function tagsIn(comment: string, tag: string): Tag[] {
  return [...comment.matchAll(new RegExp(`@${tag}\\s+\\{(.*?)(=?)\\}\\s+(\\[?)([\\w$.]+)`, 'g'))].map(
    ([, written, equals, bracket, name]) => {
      const type = written!
        .replace(/^\*$/, 'any')
        .replace(/\b(?:String|Number|Boolean|Object)\b/g, (word) => word.toLowerCase())
        .replaceAll('.<', '<');
      const [alias] = tryParse(`type T = ${type}`, { lang: 'ts', sourceType: 'module' })?.program.body ?? [];
      return { name: name!, type: alias, isOptional: Boolean(equals || bracket) };
    },
  );
}
