/** The JSON that an agent takes from a hook. */

import { cutTo } from '../reports/words.ts';
import type { HookEvent } from './event.ts';

export interface Reply {
  /** Sends the agent back to work. */
  toAgent?: string;
  toUser: string[];
}

const MOST_CHARACTERS = 9000;

/** Empty when there is nothing to say. Codex refuses keys that it does not know. */
export function printReply({ toAgent, toUser }: Reply, event?: HookEvent): string {
  const reason = toAgent?.trimEnd();
  const message = toUser.join('\n').trimEnd();
  const json = JSON.stringify({
    decision: reason && 'block',
    reason,
    followup_message: event?.isCursor ? reason : undefined,
    continue: event?.isCursor && event.kind === 'prompt' ? true : undefined,
    systemMessage: cutTo(message, MOST_CHARACTERS) || undefined,
  });
  return json === '{}' ? '' : `${json}\n`;
}
