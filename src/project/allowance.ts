/** Reads the entries of `sandbox.allow`, each of which is a port, a variable or a path. */

import { type Allowance, type Endpoint, hostOf, isLoopback } from '../core/allowance.ts';
import { usageError } from '../core/errors.ts';

const PORT = /^(?:(\[[\da-f:.]+\]|[\w.-]*):)?(-?\d+(?:\.\d+)?)$/i;
const VARIABLE = /^(?:\$([A-Za-z_][\w*]*)|\$\{([A-Za-z_][\w*]*)\}|([A-Z][A-Z\d_*]*))$/;
const FORMS = 'Write a port as 5432 or "db:5432", a variable as "$DATABASE_URL" or "$PG*", and a path as "./data".';

/** What is plainly meant as something else than a path. The first two may hold a password, and are not repeated. */
const MISTAKES: [RegExp, (entry: string) => string][] = [
  [/^[\w+.:-]+:\/\/|^[^/]*:[^/]*@/, () => 'a URL'],
  [/^\$?\w+=/, (entry) => `a value for ${entry.split('=')[0]}, where only its name belongs`],
  [/^\$/, (entry) => `"${entry}", which is no name of a variable`],
  [/^\d+-\d+$|^[^/]*:[^/]*$|^localhost$|^\d+(?:\.\d+){3}$/, (entry) => `"${entry}", which does not name one port`],
  [/\*/, (entry) => `"${entry}", but a path cannot have wildcards`],
  [/^\s|\s$/, (entry) => `"${entry}", with a space at one end`],
];

/** `config` is the path of the file, and `absolute` resolves the paths in it. */
export function readAllowance(
  entries: (string | number)[],
  config: string,
  absolute: (path: string) => string,
): Allowance {
  const allowance: Allowance = { files: [], ports: [], variables: [] };
  const refuse = (found: string, remedy = FORMS): never => {
    throw usageError(`"sandbox.allow" in ${config} has ${found}.`, remedy);
  };
  const endpointOf = (entry: string, given: string, port: number): Endpoint => {
    const host = hostOf(given);
    if (!Number.isInteger(port) || port < 1 || port > 65_535) refuse(`"${entry}", but ports go from 1 to 65535`);
    if (/^[\d.]+$|:/.test(host) && !isLoopback(host)) {
      refuse(
        `"${entry}", but the sandbox can reach another machine only by its name`,
        `Use a host name here and in the tests, as in "db:${port}". A line in /etc/hosts makes one.`,
      );
    }
    return { host, port };
  };
  for (const entry of entries.map(String)) {
    const [, host = '', port] = PORT.exec(entry) ?? [];
    const variable = VARIABLE.exec(entry)?.slice(1).find(Boolean);
    const mistake = MISTAKES.find(([pattern]) => pattern.test(entry));
    if (port !== undefined) allowance.ports.push(endpointOf(entry, host, Number(port)));
    else if (variable !== undefined) allowance.variables.push(variable);
    else if (mistake) refuse(mistake[1](entry));
    else allowance.files.push(absolute(entry));
  }
  return allowance;
}
