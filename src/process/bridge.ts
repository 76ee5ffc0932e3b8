/**
 * Carries single TCP ports into a sandbox that has a network of its own. A relay inside listens on the port, and one
 * outside connects to the real server. A Unix socket joins them, so the sandbox never chooses where that one leads.
 */

import { mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Endpoint, isLoopback } from '../core/allowance.ts';
import type { Relay } from './relay.ts';

const RELAY = fileURLToPath(new URL('relay.js', import.meta.url));
/** The command takes the shell's place, so its exit code and its channel on descriptor 3 stay its own. */
const RELAY_THEN_COMMAND = `[ "$(NODE_OPTIONS= NODE_CHANNEL_FD= "$0" "$1" "$2" 3>&- &)" = ready ] || exit 70
shift 2; exec "$@"`;

export interface Bridge {
  /** The sandbox has to show this folder. */
  dir: string;
  /** To stand for /etc/hosts, where a port is another machine's. */
  hosts?: string;
  /** Whether a port is one that only root may listen on. */
  isPrivileged: boolean;
  /** The words to put before the command, and before the sandbox. */
  inside: string[];
  outside: string[];
}

/** For one launch. `dir` is made here. */
export function buildBridge(given: Endpoint[], dir: string): Bridge {
  const ports = [...new Map(given.map((one) => [`${one.host}:${one.port}`, one])).values()];
  const names = [...new Set(ports.map(({ host }) => host).filter((host) => !isLoopback(host)))];
  // Each name gets an address of its own, since two machines may use the same port.
  const addressesOf = (host: string): string[] =>
    host === 'localhost' ? ['127.0.0.1', '::1'] : [isLoopback(host) ? host : `127.77.0.${names.indexOf(host) + 1}`];
  const relay = (routes: Relay['routes']): string[] => {
    return ['/bin/sh', '-c', RELAY_THEN_COMMAND, process.execPath, RELAY, JSON.stringify({ dir, routes })];
  };
  const socket = (index: number): { path: string } => ({ path: `./port${index}` });

  mkdirSync(dir);
  const hosts = names.length > 0 ? join(dir, 'hosts') : undefined;
  const lines = [...names, 'localhost'].flatMap((name) => addressesOf(name).map((address) => `${address} ${name}\n`));
  if (hosts) writeFileSync(hosts, `${lines.join('')}127.0.0.1 ${hostname()}\n`);
  return {
    dir,
    hosts,
    isPrivileged: ports.some(({ port }) => port < 1024),
    inside: relay(
      ports.flatMap(({ host, port }, index) =>
        addressesOf(host).map((address) => ({ from: { host: address, port }, to: socket(index) })),
      ),
    ),
    outside: relay(ports.map((to, index) => ({ from: socket(index), to: to.via ?? to }))),
  };
}
