/** The entry point of a host: a runner's main process, kept warm. Arguments: the runner's name, its folder, and where it runs. */

import type { FromHost, Lane, ToHost } from '../protocol.ts';
import { recordSetUpSites, takeSetUpSites } from '../warm/set-up-sites.ts';
import { Changes } from './changes.ts';
import { watchInputs } from './inputs.ts';
import type { Group, Load, Session } from './session.ts';
import { Testers } from './testers.ts';

recordSetUpSites();

const [runner, runnerDir, dir] = process.argv.splice(2) as [string, string, string];
process.chdir(dir);
process.env.PWD = process.cwd();
const takeInputs = watchInputs();
// Loading takes longest, and needs nothing of the project, which may still be being copied.
const loading = (import(`../${runner}/session.js`) as Promise<{ load: Load }>).then(({ load }) => load(runnerDir));
loading.catch(() => {});

let session: Session;
let groups: Map<string, Group>;
const changes = new Changes();
const lanes = new Map<number, Testers>();

async function setUp(): Promise<FromHost> {
  const watch = session.hasGlobalSetup ? await import('../warm/contact.ts') : undefined;
  watch?.watchOutside(() => {});
  const contacts = watch?.startContacts();
  groups = await session.setUp();
  return {
    kind: 'ready',
    groups: [...groups].map(([id, { files }]) => ({ id, files })),
    setupContact: contacts?.level ?? 'none',
    setupInputs: [...takeInputs(), ...(session.inputs?.() ?? [])],
  };
}

async function answer(message: ToHost & Lane): Promise<FromHost> {
  const { lane } = message;
  switch (message.kind) {
    case 'configure': {
      const open = await loading;
      session = await open(message.args);
      const { hasGlobalSetup, hasDearTesters = false } = session;
      return { kind: 'configured', hasGlobalSetup, hasDearTesters };
    }
    case 'set-up':
      return setUp();
    case 'run': {
      const { changed, order, fresh } = message;
      if (changes.tell(session, changed)) for (const testers of lanes.values()) testers.markStale();
      const group = groups.get(message.group);
      if (!group)
        throw new Error(`the runner lists different test files from one start to the next (${message.group})`);
      if (!lanes.has(lane)) lanes.set(lane, new Testers(lane));
      const outcome = await lanes.get(lane)!.run(group, order, fresh);
      if (!outcome) return { kind: 'needs-copy' };
      outcome.report.setupInputs.push(...takeInputs(outcome.report.loaded));
      return { ...outcome, kind: 'ran', inSetup: [...takeSetUpSites(), ...(outcome.report.inSetup ?? [])] };
    }
    case 'leave':
      lanes.get(lane)?.close();
      return { kind: 'closed', inSetup: [] };
    case 'close':
      for (const testers of lanes.values()) testers.close();
      await session.close?.();
      return { kind: 'closed', inSetup: takeSetUpSites() };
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
