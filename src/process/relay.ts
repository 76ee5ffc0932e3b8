/**
 * One end of a bridge: passes each connection on, unread. Its argument is a `Relay` as JSON. It prints `ready` and
 * closes its output once it listens, and ends with its process group.
 */

import { once } from 'node:events';
import { closeSync, openSync, writeSync } from 'node:fs';
import net from 'node:net';

/** A path is relative to the relay's folder, since that of a socket may have only about 100 bytes. */
export type Address = { path: string } | { host: string; port: number };

export interface Relay {
  dir: string;
  routes: { from: Address; to: Address }[];
}

/** Either side may stop sending and go on listening. */
const MANNER = { allowHalfOpen: true, noDelay: true };
const LOOPBACK = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

function pass(near: net.Socket, to: Address): void {
  // /etc/hosts may give `localhost` only one of its addresses.
  const lookup: net.LookupFunction = (_host, _options, found) => process.nextTick(found, null, LOOPBACK);
  const isLocal = 'host' in to && to.host === 'localhost';
  const far = net.connect({ ...to, ...MANNER, autoSelectFamily: true, ...(isLocal && { lookup }) });
  near.on('error', () => far.destroySoon()).pipe(far);
  far.on('error', () => near.destroySoon()).pipe(near);
}

const { dir, routes } = JSON.parse(process.argv[2]!) as Relay;
process.chdir(dir);
for (const { from, to } of routes) {
  try {
    await once(net.createServer(MANNER, (near) => pass(near, to)).listen(from), 'listening');
  } catch (error) {
    // A machine may have no IPv6.
    if ('host' in from && from.host === '::1') continue;
    writeSync(2, `testbite cannot bridge a port of "sandbox.allow": ${(error as Error).message}\n`);
    process.exit(1);
  }
}
writeSync(1, 'ready');
closeSync(1);
// Node.js would take the next socket for its output.
openSync('/dev/null', 'w');
