/** A request as it may leave the machine, and the name under which its answer is stored. */

import { createHash } from 'node:crypto';
import { redact } from '../secrets/index.ts';
import type { Request } from './model.ts';

export interface Sealed {
  id: string;
  /** Free of secrets. */
  request: Request;
}

export async function seal(given: Request): Promise<Sealed> {
  const { kind, round, testFile } = given;
  const [target, prompt] = await Promise.all([redact(given.target), redact(given.prompt)]);
  const hash = createHash('sha256').update(JSON.stringify([kind, target, round, testFile, prompt]));
  return { id: hash.digest('hex').slice(0, 16), request: { kind, target, round, testFile, prompt } };
}
