/** Where the benchmark finds testbite, and where it keeps what it installs and generates. */

import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
export const CLI = join(ROOT, 'dist', 'cli', 'main.js');
export const WORK = join(import.meta.dirname, 'work');

export function inWork(...parts: string[]): string {
  return join(WORK, ...parts);
}
