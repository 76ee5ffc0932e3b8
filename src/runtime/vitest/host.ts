/** The entry point of a host: Vitest's main process, kept warm. */

import { SITE_GLOBAL, type SiteHandler } from '../sites.ts';
import type { FromHost, ToHost } from './protocol.ts';
import { openSession, type Session } from './session.ts';
import { Testers } from './testers.ts';

// The config and the global set-up run once, so no switch can work here. What they run is only recorded.
const inSetup = new Set<number>();
const recordSite: SiteHandler = (site, step) => {
  if (step === undefined) inSetup.add(site);
  return false;
};
Object.defineProperty(globalThis, SITE_GLOBAL, { value: recordSite });

function takeSites(): number[] {
  const sites = [...inSetup];
  inSetup.clear();
  return sites;
}

let session: Session;
let testers: Testers;

async function answer(message: ToHost): Promise<FromHost> {
  switch (message.kind) {
    case 'configure':
      session = await openSession(message.vitestDir, message.args);
      testers = new Testers(session);
      return { kind: 'configured', hasGlobalSetup: session.hasGlobalSetup };
    case 'set-up':
      return { kind: 'ready', ...(await session.setUp()) };
    case 'run': {
      if (session.invalidate(message.changed)) testers.markStale();
      const outcome = await testers.run(message.group, message.order, message.fresh);
      return { ...outcome, kind: 'ran', inSetup: takeSites() };
    }
    case 'close':
      testers.close();
      await session.close();
      return { kind: 'closed', inSetup: takeSites() };
  }
}

const send = process.send!.bind(process);
process.on('message', (message: ToHost) => {
  void answer(message).then(
    (reply) => send(reply),
    (error: unknown) => send({ kind: 'unsure', reason: error instanceof Error ? error.message : String(error) }),
  );
});
