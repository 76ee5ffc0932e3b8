/** What a model said, made fit to store and to use: bounded, with plain line ends, and free of secrets. */

import type { Secrets } from '../secrets/index.ts';
import type { Reply } from './model.ts';

export const MOST_ANSWER_BYTES = 256 * 1024;

/** Unlike a fault, it would be the same if it were asked for again, so it is stored. */
export interface Answer {
  outcome: 'answered' | 'cut-off' | 'refused' | 'too-long';
  /** Of a refusal, the grounds given. */
  text: string;
}

export const TOO_LONG: Answer = { outcome: 'too-long', text: '' };

/** PowerShell writes UTF-16. */
export function decode(bytes: Buffer): string {
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
}

export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

export function cleaned({ outcome, text }: Answer, secrets: Secrets): Answer {
  return Buffer.byteLength(text) > MOST_ANSWER_BYTES ? TOO_LONG : { outcome, text: secrets.redact(plainText(text)) };
}

export function replyOf({ outcome, text }: Answer): Reply {
  if (outcome === 'too-long') return { outcome, reason: `the answer is over ${MOST_ANSWER_BYTES / 1024} KB` };
  if (outcome === 'refused') return { outcome, reason: `the model refused${text && `: ${gist(text)}`}` };
  if (text.trim() !== '') return { outcome, text };
  const reason = outcome === 'cut-off' ? 'the model reached its output limit before it wrote anything' : undefined;
  return { outcome: 'empty', reason: reason ?? 'the answer is empty' };
}

/** Another program's message on one short line. Redact it first, since a secret that is cut is not recognised. */
export function gist(message: string): string {
  const line = message.trim().replaceAll(/\s+/g, ' ');
  return line.length > 400 ? `${line.slice(0, 400)}…` : line;
}
