/** Shows the request on which a test failed, its answer, and what led up to it. */

import { STATUS_CODES } from 'node:http';
import type { Traffic } from '../../../apps/app.ts';
import type { Credentials } from '../../../apps/credentials.ts';
import { carries, type Senders } from '../../../apps/traffic/senders.ts';
import { textOnOneLine } from '../../../core/one-line.ts';
import { literally } from '../../../core/pattern.ts';
import type { Scene } from '../../../core/scene.ts';
import { curlOf, ownHeadersOf } from './curl.ts';
import { below, prefixOf } from './routes.ts';

const LONGEST = { body: 2_000, line: 300, brief: 100 } as const;
const MOST_BEFORE = 12;
/** Other headers of an answer are shown only if the test names them, since they would push the body out of sight. */
const TELLING = /^(?:content-type|location|set-cookie|www-authenticate|allow|retry-after)$/i;

interface Setting {
  senders: Senders;
  credentials: Credentials;
  /** The tests' TESTBITE_URL. */
  url: string;
  testText: string;
}

export function sceneOf(traffic: Traffic[], at: number, { senders, credentials, url, testText }: Setting): Scene {
  const request = traffic[at]!;
  const { method, path, body, response } = request;
  // Text is cut only once it is masked, since half a secret would not be known.
  const mask = (text: string): string => credentials.mask(text).replaceAll(url, () => '$TESTBITE_URL');
  const message = (first: string, headers: [string, string][], content: string): string => {
    const head = [first, ...headers.map(([name, value]) => `${name}: ${value}`)];
    const shown = content === '' ? [] : ['', bodyOf(mask(content))];
    return [...head.map((line) => textOnOneLine(cut(mask(line), LONGEST.line))), ...shown].join('\n');
  };

  const variables: [string, string][] = [
    ...sessionsOf(request, senders),
    ...Object.entries(credentials.env).filter(([, value]) => !mask(`token=${value}`).endsWith(`=${value}`)),
    ['TESTBITE_URL', url],
  ];
  const prefix = prefixOf(url);
  const rest = below(prefix, path) ?? '/..'.repeat(prefix.split('/').length - 1) + path;
  const before = traffic.slice(0, at).map((one, place) => briefOf(one, senders.names[place], mask));
  const over = before.length - MOST_BEFORE;
  if (over > 0) before.splice(MOST_BEFORE / 2, over + 1, `… ${over + 1} more`);
  return {
    request: message(`${method} ${path}`, ownHeadersOf(request), body),
    response:
      response &&
      message(
        `${response.status} ${STATUS_CODES[response.status] ?? ''}`.trim(),
        response.headers.filter(([name]) => TELLING.test(name) || isNamedIn(testText, name)),
        response.body,
      ),
    curl: curlOf(request, rest, { variables, mask: (text) => credentials.mask(text) }),
    ...(before.length > 0 && { before }),
  };
}

/** Each as the variable that stands for it in the curl line, such as `ALICE_SESSION`. */
function sessionsOf(request: Traffic, { sessions }: Senders): [string, string][] {
  const own = [...sessions].filter(([session]) => carries(request, session));
  return own.map(([session, owner], at) => {
    const stem = /^[a-z]\w*$/i.test(owner ?? '') ? `${owner!.toUpperCase()}_SESSION` : 'SESSION';
    return [at === 0 ? stem : `${stem}_${at + 1}`, session];
  });
}

function isNamedIn(text: string, header: string): boolean {
  return new RegExp(`['"\`]${literally(header)}['"\`]`, 'i').test(text);
}

function briefOf(request: Traffic, sender: string | undefined, mask: (text: string) => string): string {
  const { method, path, body, response } = request;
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
