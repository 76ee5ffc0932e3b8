/** The door to execute.py. */

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { interpreter } from './sources.ts';

export function execute(texts: string[]): { outcome: string; hits: number[] }[][] {
  const script = join(import.meta.dirname, 'execute.py');
  return JSON.parse(
    execFileSync(interpreter, ['-IS', script], { input: JSON.stringify(texts), encoding: 'utf8', maxBuffer: Infinity }),
  );
}
