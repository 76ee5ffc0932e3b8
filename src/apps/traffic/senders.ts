/** Tells who sent each request of a test, and which sessions the app has handed out, to whom. */

import { literally } from '../../core/pattern.ts';
import type { Traffic } from '../app.ts';
import type { Credentials, Identity } from '../credentials.ts';
import { sessionsIn } from './sessions.ts';

const CARRIES_ONE = /authorization|token|api-?key|session|[cx]srf|^x-auth/i;

export interface Senders {
  /** For each request, the identity whose secret or session it carries. */
  names: (string | undefined)[];
  /** Each with the identity that got it. */
  sessions: Map<string, string | undefined>;
}

/** Has `credentials` learn the sessions. */
export function sendersOf(traffic: Traffic[], credentials: Credentials): Senders {
  const shown = new Set(traffic.flatMap(({ headers }) => headers).flatMap(credentialsIn));
  const sessions: Senders['sessions'] = new Map();
  const names = traffic.map((request) => {
    const held = [...sessions].find(([session, owner]) => owner && carries(request, session));
    const name = identityIn(textOf(request), credentials) ?? held?.[1];
    // Whatever its field is called, what an answer gives and a request then shows as its credential is a session.
    const given = [...shown].filter((value) => request.response?.body.includes(value) && !carries(request, value));
    for (const value of [...sessionsIn(request), ...given].filter((one) => !sessions.has(one))) {
      credentials.learn(value);
      if (credentials.mask(value) === '<session>') sessions.set(value, name);
    }
    return name;
  });
  return { names, sessions };
}

export function carries(request: Traffic, secret: string): boolean {
  const text = textOf(request);
  return text.includes(secret) || text.includes(encodeURIComponent(Buffer.from(secret).toString()));
}

/** The identity whose secret the text holds. Of several with one password, it is the one whose name or address is there too. */
export function identityIn(text: string, credentials: Credentials): string | undefined {
  const { identities, env } = credentials;
  const masked = credentials.mask(text);
  const secrets = new Set(masked.match(/(?<=\$\{?)TESTBITE_\w+/g)?.map((variable) => env[variable]));
  const having = (some: Identity[], fits: (value: string) => boolean): Identity[] =>
    some.filter(({ variables }) => Object.values(variables).some((variable) => fits(env[variable]!)));
  const isThere = (value: string): boolean =>
    [value, encodeURIComponent(value)].some((form) => new RegExp(`(?<![\\w/])${literally(form)}(?!\\w)`).test(masked));
  const owners = having(identities, (value) => secrets.has(value));
  const fitting = owners.length > 1 ? having(owners, isThere) : owners;
  return fitting.length === 1 ? fitting[0]!.name : undefined;
}

function credentialsIn([name, value]: [string, string]): string[] {
  if (/^cookie$/i.test(name)) return value.split(';').map((pair) => pair.replace(/^[^=]*=/, ''));
  return CARRIES_ONE.test(name) ? [value.slice(value.lastIndexOf(' ') + 1)] : [];
}

function textOf({ path, headers, body }: Traffic): string {
  return [path, ...headers.map((header) => header.join(': ')), body].join('\n');
}
