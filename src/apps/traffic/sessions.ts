/** Picks out the cookies and tokens in an exchange, so that they can be masked. */

import { attempt } from '../../core/look.ts';
import type { Traffic } from '../app.ts';

const TOKEN_NAME =
  /(?:token|secret|jwt|bearer|session(?:[-_]?(?:id|key))?|(?:api|access|auth)[-_]?key)$|^(?:sid|access|refresh|authorization)$/i;
/** Such a token only marks a place in a list. */
const OF_PAGING = /page|next|prev|cursor|continuation/i;
const OF_A_SESSION = /sess|sid|token|auth|jwt|login|remember|[cx]srf/i;
const JSON_FIELD = /"([\w-]{1,60})"\s*:\s*("(?:[^"\\]|\\.){1,8192}")/g;
const SHORTEST_RANDOM = 16;

export function sessionsIn({ headers, response }: Traffic): string[] {
  // A test may make one up, such as `not-a-token`, and the reader needs to see that.
  const sent = headers.flatMap(([name, value]) => (isToken(name) ? [withoutScheme(value)].filter(looksRandom) : []));
  if (!response) return sent;
  const inHeaders = response.headers.flatMap(([name, value]) => {
    if (isToken(name)) return [withoutScheme(value)];
    if (name.toLowerCase() === 'location') return tokensInAddress(value);
    return name.toLowerCase() === 'set-cookie' ? cookieIn(value) : [];
  });
  const inBody = [...response.body.matchAll(JSON_FIELD)].flatMap(([, name, quoted]) => {
    const value = isToken(name!) ? attempt(() => JSON.parse(quoted!) as string) : undefined;
    return value === undefined ? [] : [withoutScheme(value)].filter((one) => !/\s/.test(one));
  });
  return [...sent, ...inHeaders, ...inBody];
}

function isToken(name: string): boolean {
  return TOKEN_NAME.test(name) && !OF_PAGING.test(name);
}

/** A log-in may hand one over in the query or the fragment of a redirect. */
function tokensInAddress(address: string): string[] {
  return [...address.matchAll(/[?&#]([\w-]+)=([^&#]+)/g)].flatMap(([, name, value]) =>
    isToken(name!) ? withDecoded(value!) : [],
  );
}

function withDecoded(value: string): string[] {
  return [value, attempt(() => decodeURIComponent(value)) ?? value];
}

function cookieIn(line: string): string[] {
  const [, name = '', value = ''] = /^([^=;]*)="?([^;"]*)/.exec(line) ?? [];
  const isSession = OF_A_SESSION.test(name) || /;\s*httponly/i.test(line) || looksRandom(value);
  return isSession ? withDecoded(value) : [];
}

/** Basic credentials stay whole, for the mask to read. */
function withoutScheme(value: string): string {
  return /^Basic /i.test(value) ? '' : value.replace(/^(?:Bearer|Token|JWT) +/i, '');
}

function looksRandom(value: string): boolean {
  return value.length >= SHORTEST_RANDOM && /\d[A-Za-z]+\d|[a-z][A-Z]{2,}[a-z]/.test(value) && !/\s/.test(value);
}
