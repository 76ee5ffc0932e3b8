/** Notices when a process talks to a server that it did not start, whose state no run can vouch for. */

import net, { type AddressInfo } from 'node:net';
import { wrap } from './wrap.cts';

/** Sockets in the folder `own` belong to the tests. */
export function watchConnections(own: string, onOutside: () => void): void {
  const ownPorts = new Set<number>();
  wrap(net.Server.prototype, 'listen', (_args, call, self) => {
    const server = self as net.Server;
    const result = call();
    const note = (): unknown => ownPorts.add((server.address() as AddressInfo | null)?.port ?? -1);
    if (server.listening) note();
    else server.prependOnceListener('listening', note);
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
