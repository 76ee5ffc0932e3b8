/** Which paths of an app are worth a visit, and safe to visit. */

import type { Statement } from '../prose.ts';

const HARMFUL =
  /(?<![a-z])(?:(?:log|sign)[-_ ]?(?:out|off)|delete|destroy|remove|erase|purge|wipe|reset|clear|revoke|unsubscribe|cancel|deactivate|disable|shutdown|toggle)(?![a-z])/i;
const NO_PAGE = /^\/api(?:\/|$)|\.(?!html?$|php$|aspx?$|jsp$)[a-z\d]{1,5}$/i;
const MENTIONED = /(?<=^|[\s`("'])(?<!\b(?:POST|PUT|PATCH|DELETE) `?)\/[\w\-./~%:{}<>]*/g;
const IS_ID = /^(?:\d+|(?=.*\d)[\w-]{6,}|[\w-]{20,})$/;

/** Some apps log out or delete on a GET. `text` is that of the link. */
export function isSafe(path: string, text = ''): boolean {
  const words = `${path} ${text}`.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return !HARMFUL.test(words) && !NO_PAGE.test(path.replace(/[?#].*/, ''));
}

/** Less those with a placeholder, which only a link can fill. */
export function pathsIn(statements: Statement[]): string[] {
  const said = statements.flatMap(({ context = '', text }) => `${context}\n${text}`.match(MENTIONED) ?? []);
  const paths = said.map((path) => path.replace(/[.:]+$/, '')).filter((path) => !/[:{<]|^\/\//.test(path));
  return [...new Set(paths)].filter((path) => isSafe(path));
}

/** The path of an address on this origin. A fragment counts only if it is a route. */
export function pathOf(url: string, origin: string): string | undefined {
  const parsed = URL.canParse(url, origin) ? new URL(url, origin) : undefined;
  if (parsed?.origin !== origin) return undefined;
  return parsed.pathname + parsed.search + (/^#!?\/./.test(parsed.hash) ? parsed.hash : '');
}

/** What pages of one kind share: `/notes/{id}`. */
export function routeOf(path: string): string {
  const steps = path.replace(/\?[^#]*/, '').split('/');
  return steps
    .map((step) => (IS_ID.test(step) ? '{id}' : step))
    .join('/')
    .replace(/(?<=.)\/$/, '');
}
