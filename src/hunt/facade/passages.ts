/** The docs and signatures of a façade, each with its place, for findings to quote. */

import type { Facade, Passage } from '../target.ts';
import type { Declaration } from './declaration.ts';
import type { Part } from './gather.ts';
import { signatureOf } from './print.ts';

export function passagesOf(parts: Part[], unit: string): Pick<Facade, 'docs' | 'signatures'> {
  const pieces = parts.flatMap((part) => piecesOf(part, unit));
  const docs = pieces.flatMap(({ about, doc, innerDocs = [] }) => [
    ...(doc ? [{ ...doc, about }] : []),
    ...innerDocs.map(({ name, ...inner }) => ({ ...inner, about: `${about}.${name}` })),
  ]);
  return { docs: distinct(docs), signatures: distinct(pieces.flatMap(signatureIn)) };
}

type Piece = Declaration & { about: string };

/** What a unit inherits is about the unit. The methods of a class that it only refers to promise nothing about it. */
function piecesOf({ declarations, role }: Part, unit: string): Piece[] {
  const within = (owner: string, members: Declaration[] = []): Piece[] =>
    members.flatMap((member) => {
      const about = member.name === '' ? owner : `${owner}.${member.name}`.replace('.[', '[');
      return [{ ...member, about }, ...within(about, member.members)];
    });
  return declarations.flatMap((one) => {
    const isOther = role === 'type' && one.kind !== 'type' && one.hasCode !== false;
    const members = one.members?.filter(({ kind }) => !isOther || kind !== 'function');
    return [{ ...one, about: one.name }, ...within(role === 'base' ? unit : one.name, members)];
  });
}

function signatureIn(piece: Piece): Passage[] {
  const { file, line, about, isTyped, members } = piece;
  // It stands for one line: that of its name.
  const text = signatureOf(piece)
    .replace(/^(?:@.*\n)+|^\s*\/\*\*[^]*?\*\/$/gm, '')
    .replace(/\s*\n\s*/g, ' ')
    .replace(/:$/, '');
  return isTyped && !members && text !== '' ? [{ file, line, text, about }] : [];
}

function distinct(passages: Passage[]): Passage[] {
  const keys = passages.map(({ file, line, text }) => `${line} ${file} ${text}`);
  return passages.filter((_, at) => keys.indexOf(keys[at]!) === at);
}
