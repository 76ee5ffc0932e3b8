/** `hook`: marks the files when a prompt starts, and judges what has changed when the agent stops. */

import { existsSync, realpathSync } from 'node:fs';
import { usageError } from '../core/errors.ts';
import { findLayout, isCatchAll, type Layout } from '../project/project.ts';
import type { HookEvent, Reply } from './event.ts';
import { takeMark } from './mark.ts';
import { SessionFile } from './sessions.ts';

export interface Call {
  event: HookEvent;
  /** Filled in as the work goes, so that a hard stop still has something to say. */
  reply: Reply;
  /** In seconds. */
  maxTime: number;
  /** When that time is up, in milliseconds since 1970. */
  deadline: number;
  /** Adds a fault to the reply, less the secrets of the project around the folder. */
  tell(fault: unknown, folder: string): Promise<void>;
}

/** What the hook may take beyond `--max-time`, to wind down. */
export const GRACE_MS = 10_000;
/** A turn that is silent for longer has been given up, and what changed meanwhile may be the user's. */
const LONGEST_TURN_MS = 3600_000;

export async function answer(call: Call): Promise<void> {
  const { event, reply } = call;
  if (event.kind === 'other') return;
  for (const folder of event.folders) {
    try {
      const layout = await layoutFor(folder, event.session);
      if (!layout.git && isCatchAll(layout.root)) continue;
      const store = new SessionFile(layout, event.session);
      await (event.kind === 'stop' ? stopOnce(call, layout, store) : start(event, layout, store));
    } catch (error) {
      await call.tell(error, folder);
    }
    if (reply.toAgent !== undefined) return;
  }
}

/** An agent may have left the project, or removed the folder that it was in. */
async function layoutFor(folder: string, session: string): Promise<Layout> {
  const open = async (path = ''): Promise<Layout | undefined> =>
    existsSync(path) ? findLayout(realpathSync.native(path)) : undefined;
  const isMarked = (layout?: Layout): boolean =>
    layout !== undefined && existsSync(new SessionFile(layout, session).path);
  const here = await open(folder);
  const home = here?.git || isMarked(here) ? undefined : await open(process.env.CLAUDE_PROJECT_DIR);
  const layout = isMarked(home) ? home : here;
  if (layout) return layout;
  throw usageError(`The agent's folder, ${folder}, does not exist.`, 'Run `testbite check` in the project.');
}

/** A turn that has not ended keeps its mark: the prompt is a follow-up, or came in the middle of the work. */
async function start({ kind }: HookEvent, layout: Layout, store: SessionFile): Promise<void> {
  const { turn, raised = [] } = store.read() ?? {};
  if (turn && Date.now() - turn.at < LONGEST_TURN_MS) return;
  const mark = await takeMark(layout);
  store.write({ mark, raised, turn: kind === 'prompt' ? { at: mark.at, blocks: 0, shown: [] } : undefined });
}

async function stopOnce(call: Call, layout: Layout, store: SessionFile): Promise<void> {
  const unlock = store.lock(call.deadline + GRACE_MS);
  if (!unlock) return;
  try {
    await (await import('./stop.ts')).stop(call, layout, store);
  } finally {
    unlock();
  }
}
