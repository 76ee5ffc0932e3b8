/** `hook`: marks the files when a prompt starts, and judges what has changed when the agent stops. */

import { existsSync, realpathSync } from 'node:fs';
import { usageError } from '../core/errors.ts';
import { findLayout, isCatchAll, type Layout } from '../project/project.ts';
import type { HookEvent } from './event.ts';
import { takeMark } from './mark.ts';
import type { Reply } from './reply.ts';
import { isUnderWay, SessionFile } from './sessions.ts';
import { loopholesText } from './wording.ts';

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

export async function answer(call: Call): Promise<void> {
  const { event, reply } = call;
  if (event.kind === 'other') return;
  for (const folder of event.folders) {
    try {
      const layout = await layoutFor(folder, event);
      if (!layout.git && isCatchAll(layout.root)) continue;
      const store = new SessionFile(layout, event);
      await (event.kind === 'stop' ? stopOnce(call, layout, store) : start(call, layout, store));
    } catch (error) {
      await call.tell(error, folder);
    }
    if (reply.toAgent !== undefined) return;
  }
}

/** An agent may have left the project, or removed the folder that it was in. */
async function layoutFor(folder: string, event: HookEvent): Promise<Layout> {
  const open = async (path = ''): Promise<Layout | undefined> =>
    existsSync(path) ? findLayout(realpathSync.native(path)) : undefined;
  const isMarked = (layout?: Layout): boolean =>
    layout !== undefined && existsSync(new SessionFile(layout, event).path);
  const here = await open(folder);
  const home = here?.git || isMarked(here) ? undefined : await open(process.env.CLAUDE_PROJECT_DIR);
  const layout = isMarked(home) ? home : here;
  if (layout) return layout;
  throw usageError(`The agent's folder, ${folder}, does not exist.`, 'Run `testbite check` in the project.');
}

/** A turn that has not been judged keeps its mark, as does one that the hook itself goes on with. */
async function start({ event, reply }: Call, layout: Layout, store: SessionFile): Promise<void> {
  const session = store.read();
  const turn = isUnderWay(session?.turn) ? session.turn : undefined;
  if (turn && (!turn.last || !event.isFromUser || event.isCursor)) return;
  const mark = await takeMark(layout);
  if (session && turn) {
    // The user has broken in on a fix, which no stop will see.
    const { changeSince } = await import('./change.ts');
    const { noticesOf } = await import('./notices.ts');
    const notices = await noticesOf(layout, await changeSince(layout, session.mark, mark), turn.shown);
    if (notices.length > 0) reply.toUser.push(loopholesText(notices));
  }
  const raised = session?.raised ?? [];
  store.write({ mark, raised, turn: event.kind === 'prompt' ? { at: mark.at, blocks: 0, shown: [] } : undefined });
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
