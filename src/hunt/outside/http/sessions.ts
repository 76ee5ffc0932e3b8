/** Finds the sessions and tokens that an app has handed to a test. */

import type { Traffic } from '../../../apps/app.ts';

const SECRET_FIELD = /"[\w-]*(?:token|secret|session|session_?id|jwt|api_?key|access_?key|csrf)"\s*:\s*"([^"\\]+)"/gi;
const CARRIES_ONE = /authorization|token|api-?key|session|[cx]srf|^x-auth/i;
/** What is shorter is more likely a setting, such as the cookie `theme=dark`. */
const SHORTEST = 8;

export function sessionsIn(traffic: Traffic[]): string[] {
  const answers = traffic.flatMap(({ response }) => response ?? []);
  const handed = answers.flatMap(({ headers, body }) => [
    ...headers.flatMap(([name, value]) => {
      if (/^set-cookie$/i.test(name)) return /^[^=;]*="?([^;"]*)/.exec(value)?.[1] ?? [];
      return CARRIES_ONE.test(name) && !/^access-control/i.test(name) ? lastWordOf(value) : [];
    }),
    ...Array.from(body.matchAll(SECRET_FIELD), ([, value]) => value!),
  ]);
  // Whatever its field is called, what an answer gave and a request then shows as its credential is one.
  const shown = traffic
    .flatMap(({ headers }) => headers)
    .flatMap(([name, value]) => {
      if (/^cookie$/i.test(name)) return value.split(';').map((pair) => pair.replace(/^[^=]*=/, ''));
      return CARRIES_ONE.test(name) ? lastWordOf(value) : [];
    })
    .filter((value) => answers.some(({ body }) => body.includes(value)));
  return [...new Set([...handed, ...shown])].filter((value) => value.length >= SHORTEST);
}

function lastWordOf(value: string): string {
  return value.slice(value.lastIndexOf(' ') + 1);
}
