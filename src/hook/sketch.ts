/** Enough of a file to tell later what has changed in it. Of its text, a sketch holds only the titles of tests. */

import { digestOf } from '../core/digest.ts';
import { disabledIn } from './disabled.ts';
import { settingsIn, testsIn } from './watched.ts';

export interface Sketch {
  /** The hash of each line. */
  lines: string[];
  /** Titles and keys, each with the hash of its body or value. */
  tests: [string, string][];
  settings: [string, string][];
  disabled: [string, string][];
}

export const NO_FILE: Sketch = { lines: [], tests: [], settings: [], disabled: [] };

export function sketchOf(file: string, text: string): Sketch {
  const clean = text.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');
  const hashed = (entries: Map<string, string>): [string, string][] =>
    [...entries].map(([key, value]) => [key, hash(value)]);
  return {
    lines: clean === '' ? [] : clean.replace(/\n$/, '').split('\n').map(hash),
    tests: hashed(testsIn(file, clean)),
    settings: hashed(settingsIn(file, clean)),
    disabled: disabledIn(clean).map((stretch) => [stretch.key, hash(stretch.text)]),
  };
}

function hash(text: string): string {
  return digestOf(text).slice(0, 8);
}
