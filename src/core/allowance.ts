/** What `sandbox.allow` opens to the tests. */

export interface Endpoint {
  /** `localhost`, another address of the loopback, or a name in lower case. */
  host: string;
  port: number;
  /** Where a bridge leads it instead, such as to a proxy. */
  via?: Endpoint;
}

export interface Allowance {
  /** Absolute paths of files, folders and Unix sockets. */
  files: string[];
  ports: Endpoint[];
  /** Names, in which `*` stands for any characters. */
  variables: string[];
}

/** Gives the usual addresses of the loopback one name. */
export function hostOf(given: string): string {
  const host = given.toLowerCase().replace(/^\[(.*)\]$/, '$1');
  return /^(?:|::1?|0\.0\.0\.0|(?:::ffff:)?127\.0\.0\.1)$/.test(host) ? 'localhost' : host;
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || /^127(?:\.\d+){3}$/.test(host);
}
