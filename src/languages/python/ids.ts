/** The ids of a file's mutants. */

import type { Fingerprint } from '../../core/fingerprint.ts';
import type { Edit } from '../../core/mutant.ts';
import type { Source } from '../../core/source.ts';
import { Identities, looseSpot, type Spot } from '../ids.ts';
import { ask, type Seat } from './helper.ts';

const known = new WeakMap<Source, { text: string; identities: Identities }>();

export async function identitiesOf(source: Source): Promise<Identities> {
  const { file, text } = source;
  if (known.get(source)?.text !== text) {
    known.set(source, { text, identities: new Identities(file, await ask(source, 'pieces', { text })) });
  }
  return known.get(source)!.identities;
}

export function spotAt(source: Source, edit: Edit, seat: Seat): Spot {
  return seat ? { ...seat, span: edit.span } : looseSpot(source, edit);
}

export async function follow(source: Source, fingerprints: Fingerprint[]): Promise<(string | undefined)[]> {
  const identities = await identitiesOf(source);
  return fingerprints.map((fingerprint) => identities.follow(fingerprint));
}
