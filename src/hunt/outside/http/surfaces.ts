/** Makes the surfaces of an API from its OpenAPI document, its prose, or both. */

import { usageError } from '../../../core/errors.ts';
import type { Premises, Surface } from '../front.ts';
import { about, numberedAll, proseOf, type Statement } from '../prose.ts';
import type { Document } from './openapi/document.ts';
import { facadeOf } from './openapi/facade.ts';
import { findDocument, SERVED_AT } from './openapi/find.ts';
import { operationsOf } from './openapi/operations.ts';
import { statementsOf } from './openapi/statements.ts';
import { resourcesOf } from './resources.ts';
import { below, nameOf, prefixOf, type Route, routesIn, segmentsOf } from './routes.ts';

/** A document that the app serves may name the port of this run. */
const OWN_ADDRESS = /(?:https?:\/\/)?\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d+|https?:\/\/\[::1?\]:\d+/g;
const SPEAKS_OF_HTTP = /\b(?:HTTP|REST|API|curl|endpoints?|routes?|requests?)\b/i;
const FOR_SET_UP = ['login', 'log in', 'sign in', 'session', 'token', 'Authorization', 'authentication'];
const MOST_LISTED = 3;
const MOST_OTHER_ROUTES = 60;

export interface Api {
  surfaces: Surface[];
  routes: Route[];
}

type Given = Pick<Premises, 'project' | 'options' | 'credentials' | 'app'>;
type Draft = Omit<Surface, 'requirements'> & { statements: Statement[] };
type Drafted = { drafts: Draft[]; routes: Route[] };

export async function apiOf(given: Given, notes: string[]): Promise<Api> {
  const { project, options, credentials } = given;
  const prose = proseOf(project, options.specs, notes);
  const document = await findDocument(given, notes);
  const prefix = prefixOf(options.url);
  const { drafts, routes } = document ? fromDocument(document, prose, prefix, notes) : fromProse(prose, prefix, notes);
  const opening = prefix && `TESTBITE_URL ends in ${prefix}, so leave that out where a path starts with it.\n\n`;
  const clean = (text: string): string => credentials.mask(text).replaceAll(OWN_ADDRESS, () => '$TESTBITE_URL');
  const remarks: string[] = [];
  const surfaces = drafts.map(({ name, file, text, statements }) => {
    const cleaned = statements.map((one) => ({ ...one, text: clean(one.text), context: clean(one.context ?? '') }));
    return { name, file, text: opening + clean(text), requirements: numberedAll(cleaned, remarks) };
  });
  notes.push(...new Set(remarks));
  return { surfaces, routes };
}

function fromDocument(document: Document, prose: Statement[], prefix: string, notes: string[]): Drafted {
  const { file, unfollowed } = document;
  const routes = operationsOf(document, prefix);
  if (routes.length === 0) {
    const [missed] = unfollowed;
    const why = missed ? ` The reference ${missed[0]} was not followed: ${missed[1]}.` : '';
    throw usageError(
      `${file} describes no operation.${why}`,
      'List them under `paths`, or name another with --openapi.',
    );
  }
  const resources = resourcesOf(routes);
  const proseAbout = proseChooser(routes, prose, notes);
  const shortened: string[] = [];
  const drafts = resources.map((resource) => {
    const { kept, cut } = statementsOf(document, resource.routes);
    if (cut > 0) shortened.push(resource.name);
    const text = facadeOf(document, resource.routes, routes);
    return { name: resource.name, file, text, statements: [...proseAbout(resource.routes), ...kept] };
  });
  if (shortened.length > 0)
    notes.push(
      `${file} says more than one request can hold of ${some(shortened)}. Repeats are cut first, and then the fields of answers.`,
    );
  if (unfollowed.size > 0) {
    const missed = [...unfollowed].map(([ref, reason]) => `${ref} (${reason})`);
    notes.push(`These references of ${file} were not followed, and stand for any value: ${some(missed)}.`);
  }
  return { drafts, routes };
}

function fromProse(prose: Statement[], prefix: string, notes: string[]): Drafted {
  const mentions = prose.flatMap(({ context, text, file }) =>
    routesIn(`${context ?? ''}\n${text}`).map(({ method, path }) => ({
      method,
      path: below(prefix, path) || path,
      file,
    })),
  );
  const routes = mentions.filter((one, at) => mentions.findIndex((other) => keyOf(other) === keyOf(one)) === at);
  if (routes.length === 0) {
    // Many a README is about something else.
    if (!prose.some(({ origin, text }) => origin === 'spec' || SPEAKS_OF_HTTP.test(text))) {
      throw usageError(
        `The mode http has nothing to go on: there is no OpenAPI document in the project or at ${SERVED_AT}, and no README that describes an API.`,
        'Name a document with --openapi FILE, or a description in prose with --spec FILE.',
      );
    }
    return { routes, drafts: [{ name: '/', file: prose[0]!.file, text: '', statements: about(prose, [], [], notes) }] };
  }
  const proseAbout = proseChooser(routes, prose, notes);
  const drafts = resourcesOf(routes).map((resource) => {
    const others = routes.filter((route) => !resource.routes.includes(route)).slice(0, MOST_OTHER_ROUTES);
    const lines = [
      '# Its routes, as the requirements name them',
      ...resource.routes.map(nameOf),
      ...(others.length > 0 ? ['', '# Other routes, for set-up and to read back', ...others.map(nameOf)] : []),
    ];
    const statements = proseAbout(resource.routes);
    return { name: resource.name, file: resource.routes[0]!.file, text: lines.join('\n'), statements };
  });
  return { drafts, routes };
}

/** Another resource takes a statement away only by its path, since "a user sees only…" is about this one too. */
function proseChooser(all: Route[], prose: Statement[], notes: string[]): (own: Route[]) => Statement[] {
  const said = prose.map(({ context, text }) => `${context} ${text}`).join('\n');
  const words = wordsOf(all);
  const everywhere = new Set(words.filter((word) => all.every(({ path }) => path.includes(`/${word}/`))));
  const mentioned = words.filter((word) => !everywhere.has(word) && said.includes(`/${word}`));
  return (own) => {
    const names = wordsOf(own).filter((word) => !everywhere.has(word));
    const others = mentioned.filter((word) => !names.includes(word)).map((word) => `/${word}`);
    return prose.length === 0 ? [] : about(prose, [...names, ...FOR_SET_UP], others, notes);
  };
}

function wordsOf(routes: Route[]): string[] {
  return [...new Set(routes.flatMap(({ path }) => segmentsOf(path)))].filter((word) => !word.includes('{'));
}

function keyOf(route: Route): string {
  return nameOf(route).replaceAll(/\{[^{}]*\}|(?<=.)\/$/g, (part) => (part === '/' ? '' : '{}'));
}

function some(names: string[]): string {
  const more = names.length - MOST_LISTED;
  return `${names.slice(0, MOST_LISTED).join('; ')}${more > 0 ? `; and ${more} more` : ''}`;
}
