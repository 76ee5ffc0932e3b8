/** Writes a request as one line for a POSIX shell, which sends it again and holds no secret. */

import type { Traffic } from '../../../apps/app.ts';
import { quote } from '../../../project/script/shell.ts';
import { formatOf, type Piece, piecesOf, UNSEEN, wordOf } from '../shell-words.ts';

/** What any client adds by itself. */
const ROUTINE =
  /^(?:(?:host|connection|keep-alive|content-length|transfer-encoding|sec-fetch-mode): .*|accept-encoding: (?:identity|(?:br, )?gzip, deflate)|accept: \*\/\*|accept-language: \*|user-agent: (?:node|undici|Python-urllib\/.*))$/i;
/** Of one character, as a test of a limit sends it. */
const LONG_RUN = /([^])\1{499,9999}/gu;
const LONGEST_BODY = 8_000;

interface Secrecy {
  /** Names with their values. */
  variables: [string, string][];
  mask: (text: string) => string;
}

export function ownHeadersOf({ headers }: Traffic): [string, string][] {
  return headers.filter(([name, value]) => !ROUTINE.test(`${name}: ${value}`));
}

/** `path` is what follows TESTBITE_URL. */
export function curlOf(request: Traffic, path: string, { variables, mask }: Secrecy): string {
  const { method, body } = request;
  const pieces = (text: string): Piece[] => piecesOf(text, variables, mask);
  const headers = ownHeadersOf(request);
  const words = ['curl', method === 'HEAD' ? '-I' : '-i'];
  if (method !== 'HEAD' && (method !== 'GET' || body !== '')) words.push('-X', quote(method));
  if (/[[\]{}]/.test(path)) words.push('--globoff');
  if (/\/\.\.?(?:[/?]|$)/.test(path)) words.push('--path-as-is');
  words.push(wordOf([{ expansion: '${TESTBITE_URL}' }, ...pieces(path)]));
  for (const [name, value] of headers) {
    const login = loginIn(name, value);
    if (login === undefined) words.push('-H', wordOf(pieces(value === '' ? `${name};` : `${name}: ${value}`)));
    else words.push('-u', wordOf(pieces(login)));
  }
  const length = request.headers.find(([name]) => /^content-length$/i.test(name))?.[1];
  if (body === '') return [...words, ...(length === '0' ? ['-H', "'content-length: 0'"] : [])].join(' ');

  // curl would call it a form.
  if (!headers.some(([name]) => /^content-type$/i.test(name))) words.push('-H', 'content-type:');
  const isWhole = length === undefined || Number(length) === Buffer.byteLength(body);
  const isPlain = !UNSEEN.test(body) && body.search(LONG_RUN) === -1;
  const data = isPlain ? wordOf(pieces(body)) : printing(pieces(body));
  if (!isWhole || data.length > LONGEST_BODY) return `${words.join(' ')} --data-binary @body-as-in-the-test.bin`;
  return isPlain ? `${words.join(' ')} --data-raw ${data}` : `${data} | ${words.join(' ')} --data-binary @-`;
}

/** The name and password of HTTP's Basic scheme. */
function loginIn(name: string, value: string): string | undefined {
  const encoded = /^authorization$/i.test(name) ? /^Basic (\S+)$/.exec(value)?.[1] : undefined;
  const login = Buffer.from(encoded ?? '', 'base64').toString();
  const isSound = login.includes(':') && !UNSEEN.test(login) && Buffer.from(login).toString('base64') === encoded;
  return isSound ? login : undefined;
}

/** Commands that print it byte for byte. An argument could hold no NUL, and `$(…)` would drop a last line break. */
function printing(pieces: Piece[]): string {
  const commands = pieces.flatMap((piece) => {
    if (typeof piece !== 'string') return [`printf %s ${wordOf([piece])}`];
    return runsOf(piece).map(({ text, count }) =>
      count === 1 ? `printf ${formatOf(text)}` : `printf ${formatOf(text)}%.0s $(seq ${count})`,
    );
  });
  return commands.length === 1 ? commands[0]! : `{ ${commands.join('; ')}; }`;
}

function runsOf(text: string): { text: string; count: number }[] {
  const runs: { text: string; count: number }[] = [];
  let end = 0;
  for (const { 0: run, 1: character, index } of text.matchAll(LONG_RUN)) {
    if (index > end) runs.push({ text: text.slice(end, index), count: 1 });
    const last = runs.at(-1);
    const count = run.length / character!.length;
    if (last && last.text === character) last.count += count;
    else runs.push({ text: character!, count });
    end = index + run.length;
  }
  return end < text.length ? [...runs, { text: text.slice(end), count: 1 }] : runs;
}
