/** Notices when a process talks to a server that it did not start, whose state no run can vouch for. */

import childProcess from 'node:child_process';
import net, { type AddressInfo } from 'node:net';
import { observe, wrap } from './wrap.cts';

/** Programs and addons that reach a server from native code, where no socket shows. */
const CLIENT_PROGRAM =
  /(?:^|[\s/])(?:psql|pg_restore|(?:create|drop)db|mysql|mariadb|redis-cli|mongo(?:sh)?|docker|podman|curl)(?:\s|$)/;
const CLIENT_ADDON = /libpq|query_engine|oracledb|odbc|msnodesql|ibm_db|rdkafka|zeromq|couchbase/;

export function startsClient(command: string): boolean {
  return CLIENT_PROGRAM.test(command);
}

export function isNativeClient(addon: unknown): boolean {
  return CLIENT_ADDON.test(String(addon));
}

/** Calls `notice` with the command line of each such program that starts. */
export function watchClients(notice: (command: string) => void): void {
  const started = (words: unknown[]): unknown => startsClient(words.join(' ')) && notice(words.join(' '));
  observe(childProcess.ChildProcess.prototype, 'spawn', ([options]) => started((options as { args: string[] }).args));
  for (const name of ['spawnSync', 'execFileSync', 'execSync'])
    observe(childProcess, name, ([program, args]) =>
      started([program, ...(Array.isArray(args) ? (args as unknown[]) : [])]),
    );
}

/** Adds the port of a server that has just been told to listen. */
export function notePort(server: net.Server, ports: Set<number>): void {
  const note = (): unknown => ports.add((server.address() as AddressInfo | null)?.port ?? -1);
  // With no host the port is known at once, and supertest connects to it before the event.
  if (server.listening) note();
  else server.prependOnceListener('listening', note);
}

/** Sockets in the folder `own` belong to the tests. */
export function watchConnections(own: string, onOutside: () => void): void {
  const ownPorts = new Set<number>();
  observe(process, 'dlopen', ([, addon]) => isNativeClient(addon) && onOutside());
  watchClients(onOutside);
  wrap(net.Server.prototype, 'listen', (_args, call, self) => {
    const result = call();
    notePort(self as net.Server, ownPorts);
    return result;
  });
  wrap(net.Socket.prototype, 'connect', ([given], call) => {
    const target: unknown = Array.isArray(given) ? given[0] : given;
    const { port, path } = (typeof target === 'object' ? (target ?? {}) : { port: target, path: target }) as Record<
      string,
      unknown
    >;
    if (!ownPorts.has(Number(port)) && !String(path).startsWith(own)) onOutside();
    return call();
  });
}
