/** A file's text, as Python would read it. */

import { isUtf8 } from 'node:buffer';
import { type Source, withoutLoneReturns } from '../../core/source.ts';
import { ask } from './helper.ts';

const MAY_HAVE_COOKIE = /^(?:[^\n]*\n)?[^\n]*coding[:=]/;

export async function decode(source: Omit<Source, 'text'>, bytes: Uint8Array): Promise<string> {
  const text = withoutLoneReturns(new TextDecoder().decode(bytes));
  if (isUtf8(bytes) && !MAY_HAVE_COOKIE.test(text)) return text;
  return withoutLoneReturns(await ask(source, 'decode', { base64: Buffer.from(bytes).toString('base64') }));
}
