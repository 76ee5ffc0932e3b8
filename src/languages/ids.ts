/** Mutant ids and fingerprints. They say nothing of position or layout, so they outlive moved lines and formatters. */

import { type Fingerprint, printFingerprint } from '../core/fingerprint.ts';
import type { Identity } from '../core/language.ts';
import type { Edit } from '../core/mutant.ts';
import type { Source, Span } from '../core/source.ts';
import { longDigest, type Piece, place, type Placed, shortDigest } from './pieces.ts';
import { Twins } from './twins.ts';

/** Where an edit lies, and what it does. */
export interface Spot {
  /** The index of the piece that holds it. */
  piece: number;
  /** Tells it from every other edit of that piece. */
  change: string;
  span: Span;
}

type EditPart = Pick<Fingerprint, 'edit' | 'firstList' | 'endList' | 'content'>;

export class Identities {
  readonly #file: string;
  readonly #pieces: Placed[];
  readonly #twins: Twins<Placed>;

  constructor(file: string, pieces: Piece[]) {
    this.#file = file;
    this.#pieces = place(pieces);
    this.#twins = new Twins(this.#pieces);
  }

  idOf(spot: Spot): string {
    return this.#id(this.#pieces[spot.piece]!, this.#editPart(spot));
  }

  identityOf(spot: Spot): Identity {
    const piece = this.#pieces[spot.piece]!;
    const part = this.#editPart(spot);
    const fingerprint = printFingerprint({ ...this.#twins.standingOf(piece), ...part });
    const emptied = part.endList === part.firstList + 1 ? piece.lists[part.firstList]!.name : undefined;
    return { id: this.#id(piece, part), within: emptied ?? piece.within, fingerprint };
  }

  /** The id that the mutant has now, unless its code has changed. */
  follow(old: Fingerprint): string | undefined {
    const piece = this.#twins.find(old);
    return piece && contentOf(piece, old.firstList, old.endList) === old.content ? this.#id(piece, old) : undefined;
  }

  #id(piece: Placed, { edit, content }: EditPart): string {
    return longDigest(`${this.#file}\0${this.#twins.nameOf(piece)}\0${edit}\0${content}`);
  }

  /** A block or an object that the edit takes in is its code too. */
  #editPart({ piece, change, span }: Spot): EditPart {
    const placed = this.#pieces[piece]!;
    const isInside = ({ span: list }: Placed['lists'][number]): boolean =>
      list !== undefined && span.start <= list.start && list.end <= span.end;
    const firstList = Math.max(0, placed.lists.findIndex(isInside));
    const endList = placed.lists.findLastIndex(isInside) + 1;
    return { edit: longDigest(change), firstList, endList, content: contentOf(placed, firstList, endList) };
  }
}

function contentOf({ lists }: Placed, first: number, end: number): string {
  const contents = lists.slice(first, end).map(({ content }) => content);
  return contents.length === 0 ? '' : shortDigest(contents.join());
}

/** For an edit of no syntax node. Any edit to the file's code changes it. */
export function looseSpot({ text }: Source, { span, replacement }: Edit): Spot {
  const parts = [text.slice(0, span.start), text.slice(span.start, span.end), replacement];
  return { piece: 0, change: parts.map(normalised).join('\0'), span: { start: 0, end: text.length } };
}

/** Makes a function that numbers the spots which it has been given before, since no two mutants may share an id. */
export function numbering(): (spot: Spot) => Spot {
  const counts = new Map<string, number>();
  return (spot) => {
    const key = `${spot.piece} ${spot.change}`;
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count === 0 ? spot : { ...spot, change: `${spot.change}\0${count}` };
  };
}

/** Drops spaces, and the choice of quotes. */
export function normalised(code: string): string {
  return code.replace(/\s+/g, '').replaceAll('"', "'");
}
