/** Takes the credentials out of a Playwright trace, which is a zip of JSON lines and of what the pages loaded. */

import { isUtf8 } from 'node:buffer';
import { unzipSync, zipSync } from 'fflate';
import type { Credentials } from '../credentials.ts';

type Mask = Pick<Credentials, 'mask' | 'learn'>;

const IS_EVENTS = /\.(?:trace|network|stacks)$/;
/** By these the viewer tells events apart, and finds their files. */
const STRUCTURE = /^(?:type|class|method|origin|\w*[sS]ha1|_file|\w+Id|\w+Snapshot|snapshotName|pageref|_frameref)$/;
const CARRIES_SESSION = /^(?:(?:proxy-)?authorization|x-[\w-]*(?:token|key))$/i;

export function scrubbed(trace: Uint8Array, { mask, learn }: Mask): Uint8Array {
  const files = Object.entries(unzipSync(trace)).map(([name, bytes]) => {
    const buffer = Buffer.from(bytes);
    const events = IS_EVENTS.test(name) ? buffer.toString().split('\n').filter(Boolean) : undefined;
    return { name, buffer, events };
  });
  for (const line of files.flatMap(({ events = [] }) => events)) learnFrom(line, learn);

  const masked = (key: string, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    return STRUCTURE.test(key) && /^[\w@./-]*$/.test(value) ? value : mask(value);
  };
  const clean = files.map(({ name, buffer, events }): [string, Uint8Array] => {
    if (events)
      return [name, Buffer.from(events.map((line) => `${JSON.stringify(JSON.parse(line, masked))}\n`).join(''))];
    if (isUtf8(buffer)) return [name, Buffer.from(mask(buffer.toString()))];
    const text = buffer.toString();
    return [name, mask(text) === text ? buffer : new Uint8Array()];
  });
  return zipSync(Object.fromEntries(clean));
}

/** Cookies and tokens that scripts have made never passed through a header that testbite saw. */
function learnFrom(line: string, learn: Mask['learn']): void {
  JSON.parse(line, (key, value: unknown) => {
    for (const pair of Array.isArray(value) ? (value as ({ name?: unknown; value?: unknown } | null)[]) : []) {
      if (typeof pair?.value !== 'string') continue;
      if (key === 'cookies') learn(pair.value);
      else if (key === 'headers' && CARRIES_SESSION.test(String(pair.name))) learn(pair.value.replace(/^\w+ /, ''));
    }
    return value;
  });
}
