/** Tells what kind of code each function of a file is. */

import type { Kind } from '../core/matrix.ts';
import { hasLine, type LineRange, type Source } from '../core/source.ts';
import { owns as isPython } from '../languages/python/files.ts';

export interface Trait {
  kind: Exclude<Kind, 'pure'>;
  line: number;
}

export interface Signature {
  line: number;
  parameters: string[];
  isGetter: boolean;
}

export interface Traits {
  traits: Trait[];
  /** Of every function, outer ones first. */
  signatures: Signature[];
}

/** What can go wrong in the most ways comes first. */
export const KINDS: Kind[] = ['external', 'file', 'async', 'stateful', 'pure'];

export async function traitsOf(source: Source, root: string): Promise<Traits> {
  return isPython(source.file)
    ? (await import('./python.ts')).traitsOf(source)
    : (await import('./javascript/traits.ts')).traitsOf(source, root);
}

/** Never empty. */
export function kindsAt({ traits }: Traits, lines: LineRange): Kind[] {
  const own = new Set<Kind>(traits.filter(({ line }) => hasLine([lines], line)).map(({ kind }) => kind));
  return own.size === 0 ? ['pure'] : KINDS.filter((kind) => own.has(kind));
}
