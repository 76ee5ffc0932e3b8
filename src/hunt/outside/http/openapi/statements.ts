/** Splits what a document says of some operations into statements, each with its file and line. */

import { isRecord } from '../../../../project/json.ts';
import { sentencesOf } from '../../../spec/sentences.ts';
import type { Statement } from '../../prose.ts';
import { nameOf } from '../routes.ts';
import { type Document, listOf, mappingOf, type Place, textOf } from './document.ts';
import { type Operation, schemesOf } from './operations.ts';
import type { Mapping } from './parse.ts';
import { LIMITS, limitsOf, Shapes } from './shapes.ts';

const MOST = { statements: 200, characters: 24_000, general: 4_000, each: 1_000, depth: 4 } as const;
/** A blank line, or the start of a list item, a heading or a table's row. */
const BLOCK = /^\s*(?:$|[-*+] |\d+[.)] |#+ |\|)/;

/** Those of the operations come first, then those of what is sent, and last those of what comes back. */
export function statementsOf(document: Document, own: Operation[]): { kept: Statement[]; cut: number } {
  const reader = new Reader(document);
  const tags = new Set(own.flatMap(({ node }) => listOf(node.tags)));
  const general = [
    ...reader.prose(document.resolve(document.top.info), 'the whole API'),
    ...[...schemesOf(document)].flatMap(([name, scheme]) => reader.prose(scheme, `the credentials ${name}`)),
    ...listOf(document.top.tags)
      .map(mappingOf)
      .flatMap((tag) => (tags.has(tag.name) ? reader.prose(tag, textOf(tag.name)) : [])),
  ];
  const all = [
    ...within(general, MOST.general),
    ...own.flatMap((operation) => reader.ofOperation(operation)),
    ...own.flatMap((one) => reader.ofSchema(one.body?.schema, `the body of ${nameOf(one)}`)),
    ...own.flatMap((one) => one.parameters.flatMap(({ name, schema }) => reader.ofNamed(schema, name))),
    ...own.flatMap((one) =>
      one.responses.flatMap(({ status, schema }) => reader.ofSchema(schema, `the ${status} answer of ${nameOf(one)}`)),
    ),
  ];
  // What is said alike of one operation after another gives way to what is said once.
  const claims = all.map(({ text, context }) => text.replace(context!, ''));
  const isRepeat = (at: number): boolean => claims.indexOf(claims[at]!) < at && !claims[at]!.includes(' needs ');
  const ranked = [...all.filter((_, at) => !isRepeat(at)), ...all.filter((_, at) => isRepeat(at))];
  const kept = new Set(within(ranked, MOST.characters).slice(0, MOST.statements));
  return { kept: all.filter((one) => kept.has(one)), cut: all.length - kept.size };
}

function within(statements: Statement[], room: number): Statement[] {
  let used = 0;
  return statements.filter(({ text }) => (used += text.length) <= room);
}

function statement(text: string, context: string, place: Place): Statement {
  const line = text.replaceAll(/\s*\n\s*/g, ' ').trim();
  return { text: line.length > MOST.each ? `${line.slice(0, MOST.each)}…` : line, context, origin: 'spec', ...place };
}

class Reader {
  readonly #document: Document;
  readonly #shapes: Shapes;
  readonly #seen = new Set<Mapping>();

  constructor(document: Document) {
    this.#document = document;
    this.#shapes = new Shapes(document);
  }

  /** A description, sentence by sentence. */
  prose(node: Mapping, context: string): Statement[] {
    if (!this.#isNew(node)) return [];
    const { file, line } = this.#document.placeOf(node, 'description');
    // A string in JSON is on one line, whatever it holds.
    const step = /\.ya?ml$/i.test(file) ? 1 : 0;
    const blocks: { text: string; line: number }[][] = [[]];
    for (const [at, text] of textOf(node.description).split(/\r?\n/).entries()) {
      if (BLOCK.test(text)) blocks.push([]);
      if (/[\p{L}\p{N}]/u.test(text))
        blocks.at(-1)!.push({ text: text.replace(/^\s*[-*+] /, ''), line: line + at * step });
    }
    const sentences = blocks.flatMap((block) => (block.length > 0 ? sentencesOf(block) : []));
    return sentences.map((one) => statement(one.text, context, { file, line: one.line }));
  }

  ofOperation(operation: Operation): Statement[] {
    const { node, item, security, parameters, body, responses } = operation;
    const name = nameOf(operation);
    const made = [...this.prose(item, operation.path)];
    const add = (text: string, place: Place): number => made.push(statement(text, name, place));
    if (textOf(node.summary)) add(`${name}: ${textOf(node.summary)}`, this.#document.placeOf(node, 'summary'));
    made.push(...this.prose(node, name));
    if (security?.ways.every(Boolean)) add(`${name} needs credentials: ${security.ways.join(' or ')}.`, security.place);
    else if (security && !responses.some(({ status }) => /^40[13]$/.test(status)))
      add(`${name} needs no credentials.`, security.place);
    for (const { name: field, where, isRequired, schema, node: parameter } of parameters) {
      const isNeeded = isRequired && where !== 'path';
      const said = textOf(parameter.description) || textOf(mappingOf(schema).description);
      if (!isNeeded && !said && !isNarrowed(mappingOf(schema))) continue;
      const claim = `${isNeeded ? 'requires' : 'takes'} the ${where} parameter \`${field}\``;
      add(`${name} ${claim}: ${this.#shapes.typeOf(schema)}. ${said}`, this.#document.placeOf(parameter, 'name'));
    }
    if (body && (body.isRequired || textOf(body.node.description))) {
      const claim = `${body.isRequired ? 'requires' : 'takes'} a body. ${textOf(body.node.description)}`;
      add(`${name} ${claim}`, this.#document.placeOf(body.node, 'required', 'description'));
    }
    for (const { status, node: answer, place } of responses) {
      const headers = Object.entries(mappingOf(answer.headers)).flatMap(([header, value]) => {
        const said = textOf(this.#document.resolve(value).description);
        return said ? [`Header ${header}: ${said}`] : [];
      });
      const said = [textOf(answer.description), ...headers].filter(Boolean).join(' ');
      add(`${name} answers ${status === 'default' ? 'otherwise' : status}${said ? `: ${said}` : '.'}`, place);
    }
    return made;
  }

  /** What is written in place has been said with its parameter. */
  ofNamed(schema: unknown, subject: string): Statement[] {
    return isRecord(schema) && (schema.$ref ?? schema.properties) ? this.ofSchema(schema, subject) : [];
  }

  ofSchema(value: unknown, holder: string, path = '', depth = 0): Statement[] {
    if (!isRecord(value) || depth > MOST.depth) return [];
    const schema = this.#document.resolve(value);
    if (schema !== value) {
      this.#shapes.typeOf(value);
      const name = this.#shapes.names.get(schema);
      const beside = path === '' ? [] : this.#ofValue(value, holder, path);
      return [...beside, ...(name === undefined ? [] : this.ofSchema(schema, name, '', depth))];
    }
    if (!this.#isNew(schema)) return [];
    const made = this.#ofValue(schema, holder, path);
    const add = (claim: string, key: string): number =>
      made.push(statement(`${subjectOf(holder, path)} ${claim}.`, holder, this.#document.placeOf(schema, key)));
    const required = listOf(schema.required).map((name) => `\`${textOf(name)}\``);
    if (required.length > 0) add(`must have ${required.join(', ')}`, 'required');
    if (schema.additionalProperties === false) add('has no fields but those listed', 'additionalProperties');
    const below = (one: unknown, at: string): Statement[] => this.ofSchema(one, holder, at, depth + 1);
    return [
      ...made,
      ...listOf(schema.allOf).flatMap((one) => below(one, path)),
      ...Object.entries(mappingOf(schema.properties)).flatMap(([key, one]) =>
        below(one, path ? `${path}.${key}` : key),
      ),
      ...below(schema.items, `${path}[]`),
      // What one choice demands is no demand of the whole, unless the only other choice is null.
      ...[schema.oneOf, schema.anyOf].flatMap((some) => {
        const choices = listOf(some).filter((one) => mappingOf(one).type !== 'null');
        return choices.flatMap((one) => (choices.length === 1 || mappingOf(one).$ref ? below(one, path) : []));
      }),
    ];
  }

  #ofValue(schema: Mapping, holder: string, path: string): Statement[] {
    const said = textOf(schema.description);
    if (!said && !isNarrowed(schema)) return [];
    const { properties: _, required: __, ...bare } = schema;
    const type = isNarrowed(schema) ? `${this.#shapes.typeOf(schema.$ref ? schema : bare)}. ` : '';
    const place = this.#document.placeOf(schema, ...LIMITS, 'enum', 'description');
    return [statement(`${subjectOf(holder, path)}: ${type}${said}`, holder, place)];
  }

  #isNew(node: Mapping): boolean {
    return !this.#seen.has(node) && this.#seen.add(node).size > 0;
  }
}

function isNarrowed(schema: Mapping): boolean {
  const choices = listOf(schema.anyOf ?? schema.oneOf).map(mappingOf);
  return [schema, ...choices].some((one) => limitsOf(one).length > 0 || 'enum' in one || 'const' in one);
}

function subjectOf(holder: string, path: string): string {
  return path === '' ? holder.replace(/^the /, 'The ') : `\`${path}\` of ${holder}`;
}
