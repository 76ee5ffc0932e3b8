/** The façade and the requirements of an API, from OpenAPI and from prose. */

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { App } from '../../../../src/apps/app.ts';
import { credentialsOf } from '../../../../src/apps/credentials.ts';
import type { Surface } from '../../../../src/hunt/outside/front.ts';
import { resourcesOf } from '../../../../src/hunt/outside/http/resources.ts';
import { routesIn, templateOf } from '../../../../src/hunt/outside/http/routes.ts';
import { apiOf } from '../../../../src/hunt/outside/http/surfaces.ts';
import type { Project } from '../../../../src/core/project.ts';
import { Folder, folder, refusal } from '../../../project/folder.ts';

interface Given {
  openapi?: string;
  url?: string;
  specs?: string[];
  served?: Record<string, string>;
}

async function open(
  files: Record<string, string | object> | Folder,
  { openapi, url, specs = [], served = {} }: Given = {},
) {
  const root = (files instanceof Folder ? files : folder(files)).path;
  const identities = [{ name: 'ann', fields: [{ name: 'token', variable: 'TESTBITE_ANN_TOKEN', from: 'ann-4711-k' }] }];
  const project = { root, cwd: root, packageDir: root, config: { app: { identities } } } as Project;
  const asked: string[] = [];
  const get: App['get'] = async (path) => {
    asked.push(path);
    return { status: path in served ? 200 : 404, body: served[path] ?? '' };
  };
  const notes: string[] = [];
  const options = { specs: specs.map((spec) => join(root, spec)), openapi, url };
  const app = async () => ({ get }) as App;
  const { surfaces } = await apiOf({ project, options, credentials: credentialsOf(project), app }, notes);
  return { surfaces, notes, asked };
}

const listed = ({ requirements }: Surface) => requirements.map((one) => `${one.file}:${one.line} ${one.text}`);
const posting = (schema: object) => ({
  openapi: '3.1.0',
  paths: { '/a': { post: { requestBody: { content: { 'application/json': { schema } } } } } },
});

const NOTES = `openapi: 3.0.3
servers: [{ url: 'https://example.com/live' }, { url: 'http://localhost:{port}/api/', variables: { port: { default: 80 } } }]
security: [{ bearer: [] }]
paths:
  /notes:
    get:
      parameters:
        - { name: limit, in: query, schema: { type: integer, maximum: 50 } }
      responses: {}
    post:
      description: |
        Makes a note. It is private.

        - Its owner is the caller.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: 'parts/né w.yaml#/Note' } } }
      responses:
        201: &made { description: Made }
  /notes/{id}:
    parameters: [{ name: id, in: path, schema: { type: string } }]
    delete:
      responses:
        404: { <<: *made, description: Not yours }
  /login:
    post: { summary: Log in, security: [] }
components:
  securitySchemes: { bearer: { type: http, scheme: bearer } }
`;
const NOTE = `Note:
  required: [title]
  properties:
    title: { type: string, maxLength: 80 }
    parent: { $ref: '#/Note' }
`;

test('writes a resource with its types, and makes requirements with their lines', async () => {
  const { surfaces, notes, asked } = await open({ 'docs/openapi.yaml': NOTES, 'docs/parts/né w.yaml': NOTE });
  expect(surfaces.map(({ name }) => name)).toEqual(['/api/notes', '/api/login']);
  expect(surfaces[0]!.text).toMatchInlineSnapshot(`
    "The paths below include the base path /api.

    GET /api/notes
      credentials: bearer
      query limit?: integer(maximum 50)

    POST /api/notes
      credentials: bearer
      body: Note
      → 201

    DELETE /api/notes/{id}
      credentials: bearer
      path id: string
      → 404

    # Other operations, for set-up and to read back
    POST /api/login; credentials: none // Log in

    # Credentials
    bearer: the header \`Authorization: Bearer TOKEN\`

    # Types
    Note = { title: string(maxLength 80), parent?: Note }"
  `);
  expect(listed(surfaces[0]!)).toMatchInlineSnapshot(`
    [
      "docs/openapi.yaml:3 GET /api/notes needs credentials: bearer.",
      "docs/openapi.yaml:8 GET /api/notes takes the query parameter \`limit\`: integer(maximum 50).",
      "docs/openapi.yaml:12 Makes a note.",
      "docs/openapi.yaml:12 It is private.",
      "docs/openapi.yaml:14 Its owner is the caller.",
      "docs/openapi.yaml:3 POST /api/notes needs credentials: bearer.",
      "docs/openapi.yaml:16 POST /api/notes requires a body.",
      "docs/openapi.yaml:19 POST /api/notes answers 201: Made",
      "docs/openapi.yaml:3 DELETE /api/notes/{id} needs credentials: bearer.",
      "docs/openapi.yaml:24 DELETE /api/notes/{id} answers 404: Not yours",
      "docs/parts/né w.yaml:2 Note must have \`title\`.",
      "docs/parts/né w.yaml:4 \`title\` of Note: string(maxLength 80).",
    ]
  `);
  expect(notes).toEqual(['The OpenAPI document is docs/openapi.yaml. Name another with --openapi.']);
  expect(asked).toEqual([]);
});

test('a BOM and CRLF change nothing', async () => {
  const json = JSON.stringify(posting({ required: ['a"{'], properties: { b: { minimum: 1 } } }), null, 1);
  const projects: Record<string, string>[] = [
    { 'openapi.yml': NOTES, 'parts/né w.yaml': NOTE },
    { 'swagger.json': json },
  ];
  for (const files of projects) {
    const soiled = Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
    expect(await open(Object.fromEntries(soiled))).toEqual(await open(files));
  }
  expect(listed((await open({ 'swagger.json': json })).surfaces[0]!)).toEqual([
    'swagger.json:10 The body of POST /a must have `a"{`.',
    'swagger.json:15 `b` of the body of POST /a: any(minimum 1).',
  ]);
});

test('reads Swagger 2', async () => {
  const parameters = [
    { name: 'pet', in: 'body', required: true, schema: { $ref: '#/definitions/Pet' } },
    { name: 'n', in: 'query', type: 'integer', minimum: 0 },
  ];
  const { surfaces } = await open({
    'swagger.json': {
      swagger: '2.0',
      host: 'pets.example.com:8080',
      basePath: '/v1',
      securityDefinitions: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
      paths: {
        '/pets': { put: { parameters, security: [{ key: [] }], responses: { 200: { schema: { type: 'string' } } } } },
      },
      definitions: { Pet: { properties: { kind: { enum: ['cat', 'dog'], default: 'cat' } } } },
    },
  });
  expect(surfaces[0]!.text).toMatchInlineSnapshot(`
    "The paths below include the base path /v1.

    PUT /v1/pets
      credentials: key
      query n?: integer(minimum 0)
      body: Pet
      → 200 string

    # Credentials
    key: the header \`X-Key\`

    # Types
    Pet = { kind?: ("cat" | "dog")(default "cat") }"
  `);
});

test.for<[object, string]>([
  [{ type: ['string', 'null'] }, 'string | null'],
  [{ type: 'string', nullable: true, format: 'date' }, 'string(date) | null'],
  [{ type: 'array', items: { const: 0 }, uniqueItems: true }, 'Array<0>(uniqueItems)'],
  [{ allOf: [{ required: ['a'] }], oneOf: [{ type: 'number' }, { enum: [1] }] }, '{ a: any } & (number | 1)'],
  [{ properties: { 'a-b': false }, additionalProperties: false }, '{ "a-b"?: never, no others }'],
  [{ type: 'string', pattern: '^A\\d$', example: 'A1' }, 'string(pattern /^A\\d$/, as in "A1")'],
])('writes %j', async ([schema, written]) => {
  expect((await open({ 'openapi.json': posting(schema) })).surfaces[0]!.text).toBe(`POST /a\n  body?: ${written}`);
});

test.for([
  ['http://localhost:3000/', '/api/v1', '/api/v1/a'],
  ['http://localhost:3000/api/', '/api/v1', '/v1/a'],
  ['localhost:3000/api/v1', 'https://example.com/api/v1/', '/a'],
  ['http://localhost:3000/staging', '/api/v1', '/a'],
  ['http://localhost:3000/ap', '/api', '/a'],
])('with the app at %s and the server %s, a test asks for %s', async ([url, server, path]) => {
  const { surfaces } = await open({ 'openapi.json': { ...posting({}), servers: [{ url: server }] } }, { url });
  expect(surfaces[0]!.text.split('\n')).toContain(`POST ${path}`);
});

test('of a generated document, writes a repeated type once, and drops what only its generator says', async () => {
  const id = { type: 'integer', format: 'int64', minimum: 0, maximum: 2 ** 63 };
  const schema = { properties: { id, message: { type: 'string' }, details: { type: 'string' } } };
  const get = { security: [], responses: { 401: { schema }, 403: { schema } } };
  const { surfaces } = await open({ 'swagger.json': { swagger: '2.0', paths: { '/a': { get } } } });
  expect(surfaces[0]!.text).toBe(
    'GET /a\n  → 401 Shape1\n  → 403 Shape1\n\n# Types\nShape1 = { id?: integer(int64, minimum 0), message?: string, details?: string }',
  );
  expect(listed(surfaces[0]!).join()).not.toContain('credentials');
});

test('what one choice demands is no requirement', async () => {
  const schema = { oneOf: [{ required: ['card'] }, { required: ['iban'] }] };
  expect((await open({ 'openapi.json': posting(schema) })).surfaces[0]!.requirements).toEqual([]);
});

test.for([
  ['http://localhost/a.json', 'it is a URL'],
  ['../outside.json', 'it lies outside the project'],
  ['link.json', 'it lies outside the project'],
  ['.env', 'it is not JSON or YAML'],
  ['gone.yaml', 'there is no such file'],
  ['#/constructor', 'nothing is there'],
  ['loop.json', 'it leads only to itself'],
])('does not follow %s', async ([$ref, reason]) => {
  const around = folder({ 'outside.json': { description: 'private' } });
  const files = {
    'openapi.json': posting({ $ref }),
    '.env': 'description: private',
    'loop.json': { $ref: 'loop.json' },
  };
  const inside = around.at('app').write(files);
  symlinkSync('../outside.json', join(inside.path, 'link.json'));
  const { surfaces, notes, asked } = await open(inside);
  expect(notes[1]).toContain(`${$ref} (${reason})`);
  expect([surfaces[0]!.text, surfaces[0]!.requirements, asked]).toEqual(['POST /a\n  body?: any', [], []]);
});

const bomb = (nest: (alias: string) => string) =>
  ['a0: &a0 {x: 1}', ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} ${nest(`*a${n}`)}`)].join('\n');

test.for([
  ['a bomb of aliases', bomb((alias) => `[${alias}, ${alias}]`), 'its aliases expand to more than'],
  ['a bomb of merges', bomb((alias) => `{<<: [${alias}, ${alias}]}`), 'its aliases expand to more than'],
  ['an alias in its own anchor', 'a: &a [*a]', 'the alias on line 1 has no anchor'],
  ['a vast file', ' '.repeat(17 * 2 ** 20), 'is larger than 16 MB'],
  ['bad YAML', 'openapi: 3.0.0\na: b: c', 'it is not valid YAML, on line 2'],
  ['an empty file', '', 'is not an OpenAPI document'],
  ['another version', 'openapi: 4.0.0', 'a version of OpenAPI that testbite cannot read'],
  ['no paths', 'openapi: 3.0.0\npaths: [1]', 'describes no operation'],
])('refuses %s', async ([, text, cause]) => {
  expect((await refusal(() => open({ 'openapi.yaml': text! }))).cause).toContain(cause);
});

test('takes the document that the app serves, less its address and any credential', async () => {
  const body = JSON.stringify(posting({ description: 'See http://127.0.0.1:41234/docs, with ann-4711-k.' }));
  const { surfaces, notes } = await open({}, { served: { '/openapi.json': body } });
  expect(listed(surfaces[0]!)).toEqual([
    '/openapi.json:1 The body of POST /a: See $TESTBITE_URL/docs, with $TESTBITE_ANN_TOKEN.',
  ]);
  expect(notes[0]).toContain('the app serves at /openapi.json');
  expect((await open({}, { openapi: '/v3/docs', served: { '/v3/docs': body } })).notes).toEqual([]);
});

test('says why it has no document', async () => {
  const causes = [
    await refusal(() => open({}, { openapi: 'api.yaml' })),
    await refusal(() => open({}, { openapi: '/docs' })),
    await refusal(() => open({}, { openapi: '/docs', served: { '/docs': '<html>' } })),
    await refusal(() => open({ 'README.md': 'A fine program.' }, { served: { '/openapi.json': '<html>' } })),
  ];
  expect(causes.map(({ cause }) => cause.split(': ')[0])).toEqual([
    'The OpenAPI document api.yaml is not a file.',
    '/docs is not a file, and the app answers it with 404.',
    'The app answers /docs with a page, not an OpenAPI document.',
    'The mode http has nothing to go on',
  ]);
});

test('joins prose to the document, and keeps its numbers', async () => {
  const files = { 'openapi.json': posting({ required: ['b'] }), 'spec.md': 'R7. Only a member may post.' };
  const { surfaces } = await open(files, { specs: ['spec.md'] });
  expect(surfaces[0]!.requirements.map(({ id, file }) => `${id} ${file}`)).toEqual(['R7 spec.md', 'R8 openapi.json']);
});

test('finds resources in prose alone, and keeps a general rule for each', async () => {
  const filler = Array.from({ length: 200 }, (_, n) => `- GET /users/:id gives the field number ${n}.`);
  const spec = [
    '# Rules\n\nA user sees only what they own.\n\n# Routes\n',
    '- `POST /notes` makes one.\n- GET /notes/:id reads it.\n- DELETE /notes/<int:id> ends it.',
    ...filler,
  ];
  const { surfaces } = await open({ 'spec.md': spec.join('\n') }, { specs: ['spec.md'] });
  expect(surfaces.map(({ name }) => name)).toEqual(['/notes', '/users']);
  expect(surfaces[0]!.requirements.map(({ line }) => line)).toEqual([3, 7, 8, 9]);
  const plain = await open({ 'spec.md': 'The root says hello.' }, { specs: ['spec.md'] });
  expect(plain.surfaces.map(({ name }) => name)).toEqual(['/']);
});

test('reads routes as prose writes them', () => {
  const text = '| GET | `/a/{id}` |, curl -X PUT http://localhost:3000/b/12?x=1, **POST** /c. And/or GET it.';
  expect(routesIn(text).map(({ method, path }) => `${method} ${path}`)).toEqual([
    'GET /a/{id}',
    'PUT /b/{id}',
    'POST /c',
  ]);
});

test('tells the template of a path', () => {
  const routes = ['/notes/{id}', '/notes/search', '/files/{name}.txt'].map((path) => ({ method: 'GET', path }));
  const paths = ['/notes/search?q=1', '/notes/abc', '/files/a.txt', '/tags/17/all'];
  expect(paths.map((path) => templateOf(path, routes))).toEqual([
    '/notes/search',
    '/notes/{id}',
    '/files/{name}.txt',
    '/tags/{id}/all',
  ]);
});

test('splits a large resource, joins small ones, and loses no route', () => {
  const paths = ['/v1/shops', '/v1/shops/{id}', '/v1/shops/{id}/staff', '/v1/shops/{id}/stock'];
  const routes = [
    ...paths.flatMap((path) => ['GET', 'PUT', 'POST'].map((method) => ({ method, path }))),
    ...['/health', '/v1/login', '/'].map((path) => ({ method: 'GET', path })),
  ];
  expect(resourcesOf(routes).map(({ name, routes: own }) => [name, own.length])).toEqual([
    ['/v1/shops, /v1/shops/{id}/staff', 9],
    ['/v1/shops/{id}/stock', 3],
    ['/health, /v1/login, /', 3],
  ]);
});
