/** A request as it may leave the machine, and the name under which its answer is stored. */

import { createHash } from 'node:crypto';
import type { Secrets } from '../secrets/index.ts';
import type { Request } from './model.ts';

export interface Sealed {
  id: string;
  /** Free of secrets. */
  request: Request;
}

export function seal(given: Request, secrets: Secrets): Sealed {
  const { kind, round, testFile } = given;
  const [target, prompt] = [secrets.redact(given.target), secrets.redact(given.prompt)];
  const basis = given.basis === undefined ? prompt : secrets.redact(given.basis);
  const hash = createHash('sha256').update(JSON.stringify([kind, target, round, testFile, basis]));
  return { id: hash.digest('hex').slice(0, 16), request: { kind, target, round, testFile, prompt } };
}
