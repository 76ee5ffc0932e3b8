/** The entry point of a host: Vitest's main process, kept warm. Its argument is Vitest's folder. */

import { SITE_GLOBAL, type SiteHandler } from '../sites.ts';
import type { FromHost, Lane, ToHost } from './protocol.ts';
import { loadVitest, openSession, type Session } from './session.ts';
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

const [vitestDir] = process.argv.splice(2) as [string];
// Loading takes longest, and needs nothing of the project, which may still be being copied.
const loading = loadVitest(vitestDir);
loading.catch(() => {});

let session: Session;
const lanes = new Map<number, Testers>();

async function answer(message: ToHost & Lane): Promise<FromHost> {
  const { lane } = message;
  switch (message.kind) {
    case 'configure':
      session = await openSession(await loading, vitestDir, message.args);
      return { kind: 'configured', hasGlobalSetup: session.hasGlobalSetup };
    case 'set-up':
      return { kind: 'ready', ...(await session.setUp()) };
    case 'run': {
      if (session.invalidate(message.changed)) for (const testers of lanes.values()) testers.markStale();
      if (!lanes.has(lane)) lanes.set(lane, new Testers(session, lane));
      const outcome = await lanes.get(lane)!.run(message.group, message.order, message.fresh);
      return outcome ? { ...outcome, kind: 'ran', inSetup: takeSites() } : { kind: 'needs-copy' };
    }
    case 'leave':
      lanes.get(lane)?.close();
      return { kind: 'closed', inSetup: [] };
    case 'close':
      for (const testers of lanes.values()) testers.close();
      await session.close();
      return { kind: 'closed', inSetup: takeSites() };
  }
}

function doubt(error: unknown): FromHost {
  return { kind: 'unsure', reason: error instanceof Error ? error.message : String(error) };
}

const send = process.send!.bind(process);
process.on('message', (message: ToHost & Lane) => {
  void answer(message)
    .catch(doubt)
    .then((reply) => send({ ...reply, lane: message.lane }));
});
