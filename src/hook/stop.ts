/** The end of an agent's turn: judges its change, and decides whether to send it back. */

import { languageOf } from '../languages/index.ts';
import { pathFrom } from '../project/folders.ts';
import type { Layout } from '../project/project.ts';
import { visible } from '../reports/plain.ts';
import { changeSince, type FileChange } from './change.ts';
import type { Call } from './index.ts';
import type { Judgement } from './judge.ts';
import { digestOfMark, guessMark, takeMark } from './mark.ts';
import { noticesOf } from './notices.ts';
import type { Session, SessionFile, Turn } from './sessions.ts';
import { startOf, withoutOthers } from './transcript.ts';
import { leftOver, loopholesText, outOfTime, reasonFor, stillThere } from './wording.ts';

/** In a row. */
const MOST_BLOCKS = 3;
/** The same event again within this time comes from a second entry for the hook. */
const ECHO_MS = 10_000;
const STILL_RED = 'testbite: the agent has stopped, and the tests still fail.';
const RELAY = 'Repeat this to the user, with your reason for each. Change nothing for it.';

export async function stop(call: Call, layout: Layout, store: SessionFile): Promise<void> {
  const { event, reply } = call;
  const [known, now] = [store.read(), await takeMark(layout)];
  const session: Session = known ?? { mark: await guessMark(layout, now, startOf(event.transcript)), raised: [] };
  const turn: Turn = session.turn ?? { at: now.at, blocks: 0, shown: [] };
  const files = digestOfMark(now);
  if (session.mark === now && Object.keys(now.files).some(languageOf)) {
    reply.toUser.push(
      "testbite: without git, the agent's change cannot be told from earlier work. Its changes from here on will be checked.",
    );
  }
  if (turn.last?.files === files && turn.last.event === event.digest && now.at - turn.at < ECHO_MS) return;
  if (files === (turn.last?.files ?? digestOfMark(session.mark))) {
    if (turn.last?.isRed) reply.toUser.push(STILL_RED);
    store.write({ mark: now, raised: session.raised });
    return;
  }

  const changes = await changeSince(layout, session.mark, now);
  const notices = await noticesOf(layout, changes, turn.shown);
  if (notices.length > 0) reply.toUser.push(loopholesText(notices));

  const code = changes.filter(({ file, written, cuts }) => languageOf(file) && written.length + cuts.length > 0);
  const own = withoutOthers(code, event.transcript, code.length > 0 ? store.company(session.mark.at) : []);
  const { concerns, isOutOfTime, faults } = await judged(call, layout, own);
  const isPartial = isOutOfTime || faults.length > 0;
  const isRed = concerns.some(({ kind }) => kind === 'red');
  // A test that is mended and then broken again is news.
  const raised = session.raised.filter((key) => isRed || isPartial || !key.startsWith('red '));
  const rounds = Math.max(turn.blocks, event.rounds);
  const unraised = concerns.filter(({ key }) => !raised.includes(key));
  const failures = unraised.filter(({ kind }) => kind === 'red');
  // A red suite comes first and alone. One that was left red in an earlier turn hides nothing more.
  const fresh = failures.length > 0 || (isRed && rounds > 0) ? failures : unraised;
  const relayed = event.isCursor && notices.length > 0 ? [...loopholesText(notices, 1200).split('\n'), RELAY] : [];

  let hindrance: string | undefined;
  if (rounds >= MOST_BLOCKS) hindrance = `it has been sent back ${rounds} times in a row`;
  // With no record, this hook may be the one that sent it back.
  else if (event.rounds > 0 && !known) hindrance = 'a hook has done so already';
  const handed = hindrance === undefined ? fresh : [];
  if (handed.length > 0 || (relayed.length > 0 && rounds <= MOST_BLOCKS && (known || event.rounds === 0))) {
    const shown = [...turn.shown, ...notices.map(({ key }) => key)];
    const next = { at: Date.now(), blocks: turn.blocks + 1, shown, last: { event: event.digest, files, isRed } };
    if (store.write({ mark: session.mark, raised: [...raised, ...handed.map(({ key }) => key)], turn: next })) {
      const notes = [...(isOutOfTime ? ['Time ran out, so there may be more.'] : []), ...relayed];
      reply.toAgent = handed.length > 0 ? reasonFor(handed, notes) : relayed.join('\n');
      return;
    }
    hindrance = `${visible(pathFrom(layout.cwd, store.path))} cannot be written, and without it the hook could loop`;
  }

  if (fresh.length > 0) reply.toUser.push(leftOver(fresh, hindrance!));
  else if (isRed) reply.toUser.push(STILL_RED);
  else if (concerns.length > 0 && event.rounds > 0) reply.toUser.push(stillThere(concerns));
  const isOverdue = isPartial && !session.isOverdue;
  store.write({ mark: isOverdue ? session.mark : now, raised, isOverdue });
}

async function judged(call: Call, layout: Layout, code: FileChange[]): Promise<Judgement> {
  if (code.length === 0) return { concerns: [], gaps: [], isOutOfTime: false, faults: [] };
  const judgement = await (await import('./judge.ts')).judge(layout, code, call.deadline);
  for (const fault of judgement.faults) await call.tell(fault, layout.cwd);
  call.reply.toUser.push(...judgement.gaps.map((gap) => visible(`testbite: ${gap}`)));
  if (judgement.isOutOfTime) call.reply.toUser.push(outOfTime(call.maxTime));
  return judgement;
}
