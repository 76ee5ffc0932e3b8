/** How tests get to the proxy, and to nothing else. */

import { hostOf, isLoopback } from '../../core/allowance.ts';
import type { Copies, Grant } from '../../core/runner.ts';
import { baseOf, portOf } from '../address.ts';
import type { Credentials } from '../credentials.ts';
import { openProxy, type Proxy } from './proxy.ts';
import type { Recorder } from './recorder.ts';

export async function openPassage(
  app: URL,
  recorder: Recorder,
  { copies, credentials }: { copies: Copies; credentials: Credentials },
): Promise<Proxy & { grant: Grant }> {
  const { isConfined } = copies.strict;
  const own = { host: hostOf(app.hostname), port: portOf(app) };
  // That takes a sandbox with a loopback of its own, and a proxy that needs no certificate.
  const isUnseen = isConfined && process.platform === 'linux' && app.protocol === 'http:' && isLoopback(own.host);
  const proxy = await openProxy(app, recorder, isUnseen);
  const via = { host: '127.0.0.1', port: proxy.port };
  const origin = `http://127.0.0.1:${proxy.port}`;
  const env = {
    ...credentials.env,
    ...(!isConfined && { ...deadEnd(origin), TESTBITE_LOOPBACK_ONLY: '1' }),
    TESTBITE_URL: baseOf(app, isUnseen ? app.origin : origin),
  };
  return {
    ...proxy,
    grant: { ports: [isUnseen ? { ...own, via } : { ...via, host: 'localhost' }], isAlone: true, env },
  };
}

/**
 * With no sandbox, the guards keep Node.js and Python from following a redirect off the loopback. This does so for curl,
 * Chromium and the like: the proxy hangs up on them.
 */
function deadEnd(proxy: string): Record<string, string> {
  const settings = { http_proxy: proxy, https_proxy: proxy, no_proxy: 'localhost,127.0.0.1,::1' };
  return Object.fromEntries(
    Object.entries(settings).flatMap(([name, value]) => [name, name.toUpperCase()].map((key) => [key, value])),
  );
}
