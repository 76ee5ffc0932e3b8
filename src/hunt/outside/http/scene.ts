/** Shows the request on which a test failed, its answer, and what led up to it. */

import { STATUS_CODES } from 'node:http';
import type { Traffic } from '../../../apps/app.ts';
import type { Credentials } from '../../../apps/credentials.ts';
import { textOnOneLine } from '../../../core/one-line.ts';
import type { Scene } from '../../../core/scene.ts';
import { curlOf, ownHeadersOf } from './curl.ts';
import { sessionsIn } from './sessions.ts';

const LONGEST = { body: 2_000, line: 300, brief: 100 } as const;
const MOST_BEFORE = 12;
const ROUTINE = /^(?:date|connection|keep-alive|transfer-encoding|content-length)$/i;

/** `url` is the tests' TESTBITE_URL. */
export function sceneOf(traffic: Traffic[], at: number, credentials: Credentials, url: string): Scene {
  const request = traffic[at]!;
  const { method, path, body, response } = request;
  const sessions = sessionsIn(traffic);
  // Text is cut only once it is masked, since half a secret would not be known.
  const mask = (text: string): string => credentials.mask(text).replaceAll(url, () => '$TESTBITE_URL');
  const message = (first: string, headers: [string, string][], content: string): string => {
    const head = [first, ...headers.map(([name, value]) => `${name}: ${value}`)];
    const shown = content === '' ? [] : ['', bodyOf(mask(content))];
    return [...head.map((line) => textOnOneLine(cut(mask(line), LONGEST.line))), ...shown].join('\n');
  };

  const sent = JSON.stringify([path, request.headers, body]);
  const variables: [string, string][] = [
    ...sessions
      .filter((session) => sent.includes(session) || sent.includes(encodeURIComponent(session)))
      .map((session, count): [string, string] => [count === 0 ? 'SESSION' : `SESSION_${count + 1}`, session]),
    ...Object.entries(credentials.env).filter(([, value]) => !mask(`token=${value}`).endsWith(`=${value}`)),
    ['TESTBITE_URL', url],
  ];
  const prefix = new URL(url).pathname.replace(/\/$/, '');
  const rest = path.startsWith(prefix) ? path.slice(prefix.length) : '/..'.repeat(prefix.split('/').length - 1) + path;
  const before = traffic.slice(0, at).map((one) => briefOf(one, credentials, mask));
  const over = before.length - MOST_BEFORE;
  if (over > 0) before.splice(MOST_BEFORE / 2, over + 1, `… ${over + 1} more`);
  return {
    request: message(`${method} ${path}`, ownHeadersOf(request), body),
    response:
      response &&
      message(
        `${response.status} ${STATUS_CODES[response.status] ?? ''}`.trim(),
        response.headers.filter(([name]) => !ROUTINE.test(name)),
        response.body,
      ),
    curl: curlOf(request, rest, { variables, mask: (text) => credentials.mask(text) }),
    ...(before.length > 0 && { before }),
  };
}

/** The identities whose secrets a request carries. */
export function sendersOf({ path, headers, body }: Traffic, credentials: Credentials): string[] {
  const shown = credentials.mask([path, ...headers.map((header) => header.join(': ')), body].join('\n'));
  const variables = new Set(shown.match(/(?<=\$\{?)TESTBITE_\w+/g));
  return credentials.identities
    .filter((identity) => Object.values(identity.variables).some((variable) => variables.has(variable)))
    .map(({ name }) => name);
}

function briefOf(request: Traffic, credentials: Credentials, mask: (text: string) => string): string {
  const { method, path, body, response } = request;
  const [sender] = sendersOf(request, credentials);
  const parts = [method, cut(mask(path), LONGEST.brief), cut(mask(body), LONGEST.brief), sender && `as ${sender}`];
  return textOnOneLine(`${parts.filter(Boolean).join(' ')} → ${response?.status ?? 'no answer'}`);
}

function bodyOf(text: string): string {
  if (/[\0\uFFFD]/.test(text.slice(0, LONGEST.body))) return '(not text)';
  const lines = cut(text, LONGEST.body).split(/\r?\n/);
  return lines.map((line) => line.split('\t').map(textOnOneLine).join('\t')).join('\n');
}

function cut(text: string, longest: number): string {
  if (text.length <= longest) return text;
  return `${text.slice(0, longest).replace(/[\uD800-\uDBFF]$/, '')}… (${text.length - longest} more characters)`;
}
