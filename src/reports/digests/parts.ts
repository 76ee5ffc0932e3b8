/** What the digests of several jobs are made of. */

import { digestOfAll } from '../../core/digest.ts';
import type { SetAside } from '../../core/run.ts';
import type { Digest, Remark } from '../digest.ts';
import { STOPPED } from '../words.ts';

/** From what a remark is about, and never from where it stands. */
export function fingerprint(...identity: (string | undefined)[]): string {
  const words = identity.map((part = '') => part.replace(/\s+/g, ' ').trim());
  return digestOfAll(...words).slice(0, 16);
}

/** Nothing when there is no text. */
export function detail(label: string, text: string | undefined, language?: string): Remark['details'] {
  return text?.trim() ? [{ label, text: text.replaceAll('\r\n', '\n'), ...(language && { language }) }] : [];
}

export function stoppedNote(stopped: keyof typeof STOPPED | undefined): string[] {
  return stopped ? [STOPPED[stopped]] : [];
}

export function skippedNotes(skipped: { file: string; reason: string }[]): string[] {
  return skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`);
}

export function redGate(isRed: boolean): Digest['gates'] {
  const text = 'Some tests fail with no mutant. Fix or skip them, or accept that with `--allow-failing`.';
  return isRed ? [{ text, standing: 'failed' }] : [];
}

export function setAsideRemarks(tests: SetAside[]): Remark[] {
  return tests.map(({ file, name, kind, message }) => ({
    rule: `${kind}-test`,
    level: kind === 'failing' ? 'error' : 'warning',
    fingerprint: fingerprint(name),
    title: `${name || file || 'The test command'} ${kind === 'failing' ? 'fails with no mutant' : 'passes only some of the time'}`,
    ...(file && { place: { file, line: 1 } }),
    details: detail('Failure', message, 'text'),
  }));
}

/** "a, b and c", of those that are there. */
export function listed(phrases: (string | false | 0 | undefined)[]): string {
  return new Intl.ListFormat('en-GB').format(phrases.filter((phrase) => typeof phrase === 'string'));
}
