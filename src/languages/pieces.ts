/** A file as ids and waivers see it: statements and entries, in a form that no formatter changes. */

import { hash } from 'node:crypto';
import { EDGE, type Traits } from '../core/fingerprint.ts';
import type { Span } from '../core/source.ts';

/** A statement, an entry of an object or array, or a JSX element. The first of a file is the file itself. */
export interface Piece {
  /** Its syntax, less layout, comments, types and the pieces inside it. */
  head: string;
  lists: PieceList[];
}

export interface PieceList {
  /**
   * `branch`: runs as the head decides, as the body of an `if`, a loop or a callback does. `entries`: part of the
   * head's value. `definition`: the body of a named function or class. `plain`: any other, such as that of a `try`.
   */
  kind: 'branch' | 'entries' | 'definition' | 'plain';
  /** Of a definition. */
  name?: string;
  /** Absent when nothing stands for it in the text, as for a missing `else`. */
  span?: Span;
  /** Indexes among the file's pieces, each above that of the piece that holds them. */
  pieces: number[];
}

export interface Placed extends Traits {
  /** The innermost definition around it. */
  within: string;
  /** Each with a digest of all that is in it. */
  lists: { name?: string; span?: Span; content: string }[];
}

const COMPANY = 4;

/** Enough to tell apart the few things that share a `code`. */
export function shortDigest(text: string): string {
  return hash('sha1', text).slice(0, 6);
}

/** 48 bits: two of 100,000 share a digest in about one project of 50,000. */
export function longDigest(text: string): string {
  return hash('sha1', text).slice(0, 12);
}

/** In the same order. */
export function place(pieces: Piece[]): Placed[] {
  const heads = pieces.map(({ head }) => longDigest(head));
  const brief = (at: number): string => heads[at]!.slice(0, 6);
  const lists = contentsOf(pieces, heads);
  const root = { code: heads[0]!, guard: '', guards: '', company: [], before: '', after: '', within: '', path: '' };
  const placed: (Placed & { path: string })[] = [{ ...root, lists: lists[0]! }];

  for (const [at, holder] of pieces.entries()) {
    const outer = placed[at]!;
    for (const [number, { kind, name, pieces: members }] of holder.lists.entries()) {
      if (members.length === 0) continue;
      const opening = `${heads[at]} ${number}`;
      const path = name === undefined ? outer.path : `${outer.path}\0${name}`;
      const owner = kind === 'entries' ? `${outer.code} ${number}` : path;
      const guard = kind === 'branch' ? shortDigest(opening) : kind === 'definition' ? '' : outer.guard;
      const guards = kind === 'plain' ? outer.guards : shortDigest(outer.guards + opening);
      const beside = kind === 'entries' ? [...new Set(members.map(brief))].slice(0, COMPANY + 1) : [];
      const edge = (outside: string): string => EDGE + (kind === 'definition' ? '' : outside.replace(EDGE, ''));
      for (const [nth, member] of members.entries()) {
        const guarded = pieces[member]!.lists.find((list) => list.kind === 'branch')?.pieces ?? [];
        const company = kind === 'entries' ? beside.filter((head) => head !== brief(member)) : guarded.map(brief);
        placed[member] = {
          code: longDigest(`${owner}\0${heads[member]}`),
          guard,
          guards,
          company: company.slice(0, COMPANY),
          before: nth > 0 ? brief(members[nth - 1]!) : edge(outer.before),
          after: nth + 1 < members.length ? brief(members[nth + 1]!) : edge(outer.after),
          within: name ?? outer.within,
          path,
          lists: lists[member]!,
        };
      }
    }
  }
  return placed;
}

/** Inner pieces first, with no recursion, since a chain of `else if` is as deep as it is long. */
function contentsOf(pieces: Piece[], heads: string[]): Placed['lists'][] {
  const lists: Placed['lists'][] = Array.from(pieces, () => []);
  const whole = (at: number): string => heads[at]! + lists[at]!.map(({ content }) => content).join();
  for (let at = pieces.length - 1; at >= 0; at--) {
    lists[at] = pieces[at]!.lists.map((list) => ({
      name: list.name,
      span: list.span,
      content: longDigest(list.pieces.map(whole).join(';')),
    }));
  }
  return lists;
}
