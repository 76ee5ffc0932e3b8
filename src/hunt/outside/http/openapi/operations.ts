/** Reads the operations of a document into one form, whether it is OpenAPI 3 or Swagger 2. */

import { attempt } from '../../../../core/look.ts';
import { below, type Route } from '../routes.ts';
import { type Document, listOf, mappingOf, type Place, textOf } from './document.ts';
import type { Mapping } from './parse.ts';

const METHODS = new Set(['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query']);

/** Its `path` is what follows TESTBITE_URL, and so starts with `base`: what that lacks of the base path. */
export interface Operation extends Route {
  base: string;
  node: Mapping;
  /** What its path says of all its operations. */
  item: Mapping;
  parameters: Parameter[];
  body?: Content & { isRequired: boolean; node: Mapping };
  /** The media types of its `formData` parameters. */
  formTypes: string[];
  responses: (Content & { status: string; node: Mapping; place: Place })[];
  /** The ways to be let in, of which an empty one asks for nothing. Absent where the document does not say. */
  security?: { ways: string[]; place: Place };
}

export interface Parameter {
  name: string;
  /** `path`, `query`, `header`, `cookie` or `formData`. */
  where: string;
  isRequired: boolean;
  schema: unknown;
  node: Mapping;
}

export interface Content {
  /** The one that `schema` is for comes first. */
  types: string[];
  schema: unknown;
}

/** `prefix` is the path in the app's address. Where that and the base path disagree, it stands for the base path. */
export function operationsOf(document: Document, prefix: string): Operation[] {
  return Object.entries(document.resolve(document.top.paths)).flatMap(([path, value]) => {
    const item = path.startsWith('/') ? document.resolve(value) : {};
    const methods = Object.keys(item).filter((key) => METHODS.has(key));
    return methods.map((method) => {
      const operation = operationOf(document, method, path, item);
      const base = below(prefix, operation.base) ?? '';
      return { ...operation, base, path: (below(prefix, operation.path) ?? path) || '/' };
    });
  });
}

function operationOf(document: Document, method: string, path: string, item: Mapping): Operation {
  const { top } = document;
  const node = document.resolve(item[method]);
  const base = baseOf([node, item, top].map(({ servers }) => listOf(servers)).find(([one]) => one) ?? [], top);
  const declared = [...listOf(item.parameters), ...listOf(node.parameters)].map((one) => parameterOf(document, one));
  const parameters = [...new Map(declared.map((one) => [`${one.where} ${one.name}`, one])).values()];
  const typesOf = (key: string): string[] => jsonFirst(listOf(node[key] ?? top[key]).map(textOf));

  const inBody = parameters.find(({ where }) => where === 'body');
  const request = inBody?.node ?? document.resolve(node.requestBody);
  const content = contentOf(request, typesOf('consumes'));
  const answers = document.resolve(node.responses);
  const stated = [node, top].find(({ security }) => Array.isArray(security));
  // Generators write an empty list where they know of no scheme, even beside a 401.
  const isBlank = listOf(stated?.security).length === 0 && schemesOf(document).size === 0;
  const guarded = isBlank ? undefined : stated;
  return {
    method: method.toUpperCase(),
    path: base + path,
    base,
    node,
    item,
    parameters: parameters.filter((one) => one !== inBody && one.name !== ''),
    body: content.types.length > 0 ? { ...content, isRequired: request.required === true, node: request } : undefined,
    formTypes: parameters.some(({ where }) => where === 'formData') ? typesOf('consumes') : [],
    responses: Object.keys(answers)
      .filter((status) => !status.startsWith('x-'))
      .map((status) => {
        const answer = document.resolve(answers[status]);
        const place = document.placeOf(answers, status);
        return { status, node: answer, place, ...contentOf(answer, typesOf('produces')) };
      }),
    security: guarded && { ways: waysOf(listOf(guarded.security)), place: document.placeOf(guarded, 'security') },
  };
}

function parameterOf(document: Document, value: unknown): Parameter {
  const node = document.resolve(value);
  // Swagger 2 writes the schema into the parameter.
  const schema = node.schema ?? contentOf(node, []).schema ?? node;
  const where = textOf(node.in);
  return { name: textOf(node.name), where, isRequired: node.required === true || where === 'path', schema, node };
}

/** `usual` are the media types of a Swagger 2 operation. */
function contentOf({ content, schema }: Mapping, usual: string[]): Content {
  if (schema !== undefined) return { types: usual.length > 0 ? usual : ['application/json'], schema };
  const types = jsonFirst(Object.keys(mappingOf(content)));
  return { types, schema: mappingOf(mappingOf(content)[types[0] ?? '']).schema };
}

function jsonFirst(types: string[]): string[] {
  return types.toSorted((a, b) => Number(b.includes('json')) - Number(a.includes('json')));
}

function waysOf(security: unknown[]): string[] {
  const ways = security.map((way) =>
    Object.entries(mappingOf(way))
      .map(([name, scopes]) =>
        listOf(scopes).length > 0 ? `${name} (${listOf(scopes).map(textOf).join(', ')})` : name,
      )
      .join(' and '),
  );
  return ways.length > 0 ? ways : [''];
}

/** Of several servers, the one on this machine is the likeliest to be the app. */
function baseOf(servers: unknown[], { basePath }: Mapping): string {
  const addresses = servers.map(mappingOf).flatMap(({ url, variables }) => {
    const filled = textOf(url).replaceAll(/\{([^{}]*)\}/g, (_, name: string) => {
      const value = mappingOf(mappingOf(variables)[name]).default;
      return typeof value === 'number' ? String(value) : textOf(value);
    });
    const hasBareHost = /^[\w-]+(?:(?:\.[\w-]+)*:\d+|(?:\.[\w-]+)*\.[a-z]{2,})(?:\/|$)/i.test(filled);
    return attempt(() => new URL(hasBareHost ? `//${filled}` : filled, 'http://localhost')) ?? [];
  });
  const chosen = addresses.find(({ hostname }) => /^(?:localhost|127\.|0\.0\.0\.0|\[::1\])/.test(hostname));
  const path = (chosen ?? addresses[0])?.pathname ?? textOf(basePath);
  return `/${path}`.replace(/^\/+/, '/').replace(/\/$/, '');
}

/** How a client sends each kind of credential, by the name that operations use. */
export function schemesOf(document: Document): Map<string, Mapping> {
  const { components, securityDefinitions } = document.top;
  const schemes = document.resolve(document.resolve(components).securitySchemes ?? securityDefinitions);
  return new Map(Object.entries(schemes).map(([name, scheme]) => [name, document.resolve(scheme)]));
}
