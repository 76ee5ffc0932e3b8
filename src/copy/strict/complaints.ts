/** Finds what was wanted in the words of programs and native code, into which no guard sees. */

import type { Want } from './wants.ts';

const ENDPOINTS = [
  // libpq, curl, MySQL, Prisma and redis-cli.
  /connection to server at "(?<host>[^"]+)"(?: \([^)]*\))?, port (?<port>\d+) failed/g,
  /Failed to connect to (?<host>\S+) port (?<port>\d+)/g,
  /Can't connect to (?:MySQL )?server on '(?<host>[^':]+):(?<port>\d+)'/g,
  /Can't reach database server at `(?<host>[^`:]+)`?:`?(?<port>\d+)`/g,
  /Could not connect to \w+ at (?<host>\S+):(?<port>\d+)/g,
];
const OTHERS: [Want['kind'], RegExp][] = [
  ['lookup', /(?:translate host name|resolve host:?|Unknown (?:MySQL )?server host) ["']?([\w.-]+)/g],
  ['socket', /(?:server on|server through|server through local) socket ["']([^"']+)["']/g],
  ['socket', /Docker daemon at unix:\/\/(\S+\.sock)/g],
  ['read', /(?:^|: |')([^\s:']+)'?: No such file or directory/gm],
  ['read', /ENOENT: no such file or directory, \w+ '([^']+)'/g],
  ['read', /not a git repository \(or any [^)]*\): (\.git)/g],
];
const URLS = /\b([a-z]+):\/\/(?:[^\s/@]*@)?(\[[\da-f:]+\]|[\w.-]+)(?::(\d+))?/g;
const USUAL_PORTS: Record<string, number> = { http: 80, https: 443, postgres: 5432, postgresql: 5432, redis: 6379 };

export function wantsInOutput(output: string): Want[] {
  const endpoints = ENDPOINTS.flatMap((pattern) => [...output.matchAll(pattern)]);
  return [
    ...endpoints.map(({ groups }) => want('tcp', `${groups!.host}:${groups!.port}`)),
    ...OTHERS.flatMap(([kind, pattern]) => [...output.matchAll(pattern)].map(([, what]) => want(kind, what!))),
  ];
}

/** For the command line of a client such as `curl`. */
export function wantsInCommand(command: string): Want[] {
  return [...command.matchAll(URLS)].flatMap(([, scheme, host, port = USUAL_PORTS[scheme!]]) =>
    port === undefined ? [] : want('tcp', `${host}:${port}`),
  );
}

function want(kind: Want['kind'], what: string): Want {
  return { kind, what, caller: 'project' };
}
