/** One short name for any content. */

import { createHash } from 'node:crypto';

export function digestOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('base64url');
}

export function digestOfAll(...parts: unknown[]): string {
  return digestOf(JSON.stringify(parts));
}
