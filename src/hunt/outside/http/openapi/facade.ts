/** Writes the façade of some operations: what they take and give, and in short the others that a test may need. */

import { nameOf } from '../routes.ts';
import { type Document, mappingOf, textOf } from './document.ts';
import { type Content, type Operation, type Parameter, schemesOf } from './operations.ts';
import type { Mapping } from './parse.ts';
import { Shapes } from './shapes.ts';

/** In characters. */
const ROOM = { types: 14_000, others: 4_000, theirTypes: 5_000, summary: 160 } as const;
const LOGS_IN = /log-?in|sign-?(?:in|up)|session|token|register|\bo?auth(?:enticat\w*)?\b/i;

export function facadeOf(document: Document, own: Operation[], all: Operation[]): string {
  const shapes = new Shapes(document);
  const full = own.map((operation) => inFull(operation, shapes));
  const types = shapes.definitions(ROOM.types);
  const short: string[] = [];
  const shown = [...own];
  let left: number = ROOM.others;
  for (const operation of helpersOf(own, all)) {
    if (left <= 0) break;
    shown.push(operation);
    short.push(inShort(operation, shapes));
    left -= short.at(-1)!.length;
  }
  const used = shown.flatMap(({ security }) => security?.ways ?? []).join(' ');
  const schemes = [...schemesOf(document)].filter(([name]) => used.trim() === '' || used.includes(name));
  const bases = [...new Set(own.map(({ base }) => base))].filter(Boolean);
  return [
    bases.length > 0 ? `The paths below include the base path ${bases.join(' or ')}.` : '',
    ...full,
    section('Other operations, for set-up and to read back', short),
    section(
      'Credentials',
      schemes.map(([name, scheme]) => `${name}: ${howToSend(scheme)}`),
    ),
    section('Types', [...types, ...shapes.definitions(ROOM.theirTypes)]),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function section(title: string, lines: string[]): string {
  return lines.length > 0 ? [`# ${title}`, ...lines].join('\n') : '';
}

function inFull(operation: Operation, shapes: Shapes): string {
  const { parameters, responses, node } = operation;
  const answers = responses.map(({ status, node: answer, ...content }) => {
    const headers = Object.keys(mappingOf(answer.headers));
    const parts = [status, contentOf(content, shapes), headers.length > 0 && `with ${headers.join(', ')}`];
    return `→ ${parts.filter(Boolean).join(' ')}`;
  });
  const heading = `${nameOf(operation)}${node.deprecated === true ? ' (deprecated)' : ''}`;
  return [heading, ...inputsOf(operation, parameters, shapes), ...answers].join('\n  ');
}

function inShort(operation: Operation, shapes: Shapes): string {
  const { parameters, responses, node } = operation;
  const needed = parameters.filter(({ isRequired, where }) => isRequired && where !== 'path');
  const answers = responses
    .filter(({ status }) => /^[23]/.test(status))
    .map((answer) => `→ ${answer.status} ${contentOf(answer, shapes)}`.trim());
  const said = `${textOf(node.summary)}. ${textOf(node.description)}`.replace(/^\. |\. $|(?<=\.)\.(?= )/g, '');
  const gist = said.replaceAll(/\s+/g, ' ');
  const remark = gist.length > ROOM.summary ? `${gist.slice(0, ROOM.summary).replace(/ \S*$/, '')}…` : gist;
  const line = [nameOf(operation), ...inputsOf(operation, needed, shapes), ...answers].join('; ');
  return remark ? `${line} // ${remark}` : line;
}

function inputsOf({ security, body, formTypes }: Operation, parameters: Parameter[], shapes: Shapes): string[] {
  return [
    ...(security ? [`credentials: ${security.ways.map((way) => way || 'none').join(' or ')}`] : []),
    ...parameters.map(({ where, name, isRequired, schema, node }) => {
      const style = [node.style, node.collectionFormat, node.explode === false && 'not exploded'].map(textOf);
      const written = style.some(Boolean) ? `, ${style.filter(Boolean).join(', ')}` : '';
      return `${where} ${name}${isRequired ? '' : '?'}: ${shapes.typeOf(schema)}${written}`;
    }),
    ...(formTypes.length > 0 ? [`formData is sent as ${formTypes.join(' or ')}`] : []),
    ...(body ? [`body${body.isRequired ? '' : '?'}: ${contentOf(body, shapes)}`] : []),
  ];
}

/** JSON goes without saying. */
function contentOf({ types, schema }: Content, shapes: Shapes): string {
  if (types.length === 0) return '';
  const type = shapes.briefly(schema);
  return types.join() === 'application/json' ? type : `${type} as ${types.join(' or ')}`;
}

/** The likeliest to be needed come first: to make what a path or a body refers to, to log in, and to read back. */
function helpersOf(own: Operation[], all: Operation[]): Operation[] {
  const paths = own.map(({ path }) => `${path.replaceAll(/\{[^{}]*\}/g, '{}')}/`);
  const rankOf = ({ method, path, base }: Operation): number => {
    const stem = `${path.replaceAll(/\{[^{}]*\}/g, '{}').replace(/\/$/, '')}/`;
    const isAbove = paths.some((one) => one.startsWith(stem));
    const depth = path.slice(base.length).split('/').length;
    if (method === 'POST' && isAbove) return 0;
    if (method === 'POST' && !path.includes('{') && LOGS_IN.test(path.slice(base.length))) return 1;
    if (isAbove) return 2;
    return (method === 'POST' && !path.includes('{') ? 3 : 4) + depth / 10;
  };
  const ranked = all.filter((one) => !own.includes(one)).map((one) => ({ one, rank: rankOf(one) }));
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ one }) => one);
}

function howToSend(scheme: Mapping): string {
  const kind = textOf(scheme.type === 'http' ? scheme.scheme : scheme.type).toLowerCase();
  if (kind === 'apikey') return `the ${textOf(scheme.in)} \`${textOf(scheme.name)}\``;
  if (kind === 'basic') return 'the header `Authorization: Basic`, with a name and a password';
  if (scheme.type === 'http' && kind !== 'bearer') return `the header \`Authorization: ${textOf(scheme.scheme)} …\``;
  if (kind === 'mutualtls') return 'a client certificate';
  const flows = Object.entries(mappingOf(scheme.flows ?? { [textOf(scheme.flow)]: scheme }));
  const sources = flows.flatMap(([flow, value]) => {
    const address = textOf(mappingOf(value).tokenUrl);
    return address === '' || address.includes('//') ? [] : [`, from the ${flow} flow at ${address}`];
  });
  return `the header \`Authorization: Bearer TOKEN\`${sources.join('')}`;
}
