/** What an agent tells a hook on stdin. */

import type { Readable } from 'node:stream';
import { digestOf } from '../core/digest.ts';
import { usageError } from '../core/errors.ts';
import { isRecord } from '../project/json.ts';
import { HOOK_EVENTS } from '../setup/hook-events.ts';

export interface HookEvent {
  kind: 'session' | 'prompt' | 'stop' | 'other';
  session: string;
  folders: string[];
  transcript?: string;
  /** Whether it has a prompt, and that is not the hook's own reason coming back. */
  isFromUser: boolean;
  /** How many times in a row, at least, some hook has sent the agent back. */
  rounds: number;
  /** Cursor shows the user nothing from a stop hook but a follow-up. */
  isCursor: boolean;
  /** The same for two calls about one stop. */
  digest: string;
}

const PATIENCE_MS = 3000;
const REMEDY = 'An agent runs this command, with its event as JSON on stdin. Set it up with `testbite init`.';

/** Ends with the first whole object, since the stream may never be closed. */
export async function readEvent(input: Readable & { isTTY?: boolean }): Promise<HookEvent> {
  if (input.isTTY) throw usageError('stdin is a terminal.', REMEDY);
  let text = '';
  const timer = setTimeout(() => input.destroy(), PATIENCE_MS);
  try {
    for await (const part of input.setEncoding('utf8')) {
      text += part;
      timer.refresh();
      const fields = text.trimEnd().endsWith('}') ? objectIn(text) : undefined;
      if (fields) return eventOf(fields);
    }
  } catch {
    // What has come so far is all there is.
  } finally {
    clearTimeout(timer);
  }
  throw usageError(text.trim() === '' ? 'Nothing came on stdin.' : 'What came on stdin is no JSON object.', REMEDY);
}

export function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    // A byte-order mark counts as white space here.
    const value: unknown = JSON.parse(text.trim());
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function eventOf(fields: Record<string, unknown>): HookEvent {
  const roots = [fields.workspace_roots].flat().filter(isText);
  const isCutShort = fields.status === 'aborted' || fields.status === 'error';
  return {
    kind: isCutShort ? 'other' : kindOf(fields.hook_event_name),
    session: [fields.conversation_id, fields.session_id].find(isText) ?? '',
    folders: isText(fields.cwd) ? [fields.cwd] : roots.length > 0 ? roots : [process.cwd()],
    transcript: [fields.transcript_path].find(isText),
    isFromUser:
      isText(fields.prompt) &&
      !/testbite(?: checked your change|: the (?:tests do not|agent's change))/.test(fields.prompt),
    rounds: Math.max(Number(fields.loop_count) || 0, Number(fields.stop_hook_active === true)),
    isCursor: 'conversation_id' in fields || 'cursor_version' in fields,
    digest: digestOf(JSON.stringify({ ...fields, hook_event_name: undefined })),
  };
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

function kindOf(name: unknown): HookEvent['kind'] {
  if (!isText(name) || HOOK_EVENTS.some(({ events }) => events[1] === name)) return 'stop';
  if (HOOK_EVENTS.some(({ events }) => events[0] === name)) return 'prompt';
  return /^sessionStart$/i.test(name) ? 'session' : 'other';
}
