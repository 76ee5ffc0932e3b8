/** Finds a piece again in a later version of its file. Where it could be another, it is not found. */

import { EDGE, type Standing, type Traits } from '../core/fingerprint.ts';
import { once } from '../core/once.ts';

export class Twins<Piece extends Traits> {
  readonly #byCode = new Map<string, Piece[]>();
  readonly #alike = new Map<string, Piece[]>();
  readonly #nth = new Map<Piece, number>();

  constructor(pieces: Piece[]) {
    for (const piece of pieces) {
      once(this.#byCode, piece.code, () => []).push(piece);
      this.#nth.set(piece, once(this.#alike, likenessOf(piece), () => []).push(piece) - 1);
    }
  }

  /** Unique in the file. It holds a number only where nothing else will do, and then changes with any new twin. */
  nameOf(piece: Piece): string {
    const likeness = likenessOf(piece);
    const { length } = this.#alike.get(likeness)!;
    return length === 1 ? likeness : `${likeness} ${piece.before} ${piece.after} ${this.#nth.get(piece)}/${length}`;
  }

  standingOf(piece: Piece): Standing {
    return {
      ...piece,
      nth: this.#nth.get(piece)!,
      count: this.#alike.get(likenessOf(piece))!.length,
      isDistinct: !this.#byCode.get(piece.code)!.some((twin) => twin !== piece && resembles(piece, twin)),
    };
  }

  find(old: Standing): Piece | undefined {
    const alike = this.#alike.get(likenessOf(old));
    if (alike) return old.count === 1 && alike.length === 1 ? alike[0] : byNeighbours(old, alike);
    return old.isDistinct ? only(this.#byCode.get(old.code)?.filter((twin) => resembles(old, twin))) : undefined;
  }
}

function likenessOf({ code, guards, company }: Traits): string {
  return `${code} ${guards} ${company.join('')}`;
}

/** Whether it reads as the old piece after an edit around it, and not as a copy in another place. */
function resembles(old: Traits, now: Traits): boolean {
  const keeps = (side: 'before' | 'after'): boolean => old[side] === now[side] && !old[side].startsWith(EDGE);
  const keepsCompany = old.company.length === 0 || old.company.some((head) => now.company.includes(head));
  return keepsCompany && (old.guard === now.guard || keeps('before') || keeps('after'));
}

function byNeighbours<Piece extends Traits>(old: Standing, alike: Piece[]): Piece | undefined {
  // Nothing says which of them went.
  if (alike.length < old.count) return undefined;
  const sides = ['before', 'after'] as const;
  const isGrown = alike.length > old.count;
  const piece = isGrown ? only(alike.filter((twin) => sides.some((side) => twin[side] === old[side]))) : alike[old.nth];
  const [lost, alsoLost] = sides.filter((side) => piece?.[side] !== old[side]);
  if (lost === undefined) return piece;
  return isGrown || alsoLost || alike.some((twin) => twin[lost] === old[lost]) ? undefined : piece;
}

function only<T>(items: T[] | undefined): T | undefined {
  return items?.length === 1 ? items[0] : undefined;
}
