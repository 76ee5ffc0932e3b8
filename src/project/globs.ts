/** Matches paths against the globs of a config or a workspace. */

import { posix } from 'node:path';

export type Matcher = (path: string) => boolean;

/** A glob that matches a folder matches all below it. With `dot`, wildcards match names that start with a dot. */
export async function matcher(globs: string[], options: { dot: boolean }): Promise<Matcher> {
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import('picomatch');
  const patterns = globs.flatMap((glob) => {
    // Round brackets are a folder's name, as in `app/(shop)`, unless they are an extglob's.
    const pattern = posix.normalize(glob).replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, '\\($1\\)');
    return [pattern, posix.join(pattern, '**')];
  });
  const matches = picomatch(patterns, { ...options, flags: 's' });
  return (path) => matches(path);
}
