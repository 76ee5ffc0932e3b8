/** The lines that belong to a unit. */

import type { LineRange } from '../../../core/source.ts';
import type { Declaration, Definition, Module } from '../../../hunt/facade/declaration.ts';

/** Its own first, then those of the functions that its members stand for, and of the private code that it uses. */
export function codeOf({ declarations, exports }: Module, unit: Definition): LineRange[] {
  const exported = new Set(exports.map(({ to }) => to.path[0]));
  const taken = new Set(unit.declarations);
  for (const { uses = [], same, members = [] } of taken) {
    const aliased = [same, ...members.map((member) => member.same)].map((ref) => ref?.path[0]);
    const used = uses.map((use) => use.split('.')[0]).filter((name) => !exported.has(name));
    const names = new Set([...aliased, ...used]);
    for (const other of declarations) if (other.kind !== 'type' && names.has(other.name)) taken.add(other);
  }
  return [...new Map([...taken].map(({ lines }) => [`${lines.first} ${lines.last}`, lines])).values()];
}

/** A change to what a unit promises touches it as much as one to its code. */
export function withDoc({ lines, doc }: Declaration): LineRange {
  return { first: Math.min(lines.first, doc?.line ?? Infinity), last: lines.last };
}
