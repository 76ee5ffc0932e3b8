/** Gives a test its cell: by its marks, or failing those by its name. */

import { type Cell, directionNamed, layerNamed, tagIn } from '../core/grid.ts';
import type { Place } from '../core/matrix.ts';
import { suggestedBy, USUAL_DIRECTION, USUAL_LAYER } from './words.ts';

/** The comments above a test or suite, or the arguments of an `lmtrust` marker. */
export type Mark = { comment: string } | { layer: string | null; direction: string | null };

export interface Marked {
  /** The nearest comes first. */
  marks: Mark[];
  /** It is skipped or todo whatever happens at run time. */
  isSkipped: boolean;
}

interface Clue extends Partial<Cell> {
  by: Place['by'];
  /** What it names that is not on the grid. */
  strays?: string[];
}

/** The layer and the direction each come from the nearest clue that has one. */
export function placeOf(name: string, marks: Mark[]): { place?: Place; strays: string[] } {
  const titles = name.split(' > ').toReversed();
  const clues: Clue[] = [
    ...marks.map((mark) => ('comment' in mark ? inComment(mark.comment) : inMarker(mark))),
    ...titles.map(idsIn),
    ...titles.map((title): Clue => ({ ...suggestedBy(title), by: 'words' })),
  ];
  const strays = clues.flatMap((clue) => clue.strays ?? []);
  const [ofLayer, ofDirection] = [clues.find((clue) => clue.layer), clues.find((clue) => clue.direction)];
  const first = clues.find((clue) => clue === ofLayer || clue === ofDirection);
  if (!first) return { strays };
  const layer = ofLayer?.layer ?? USUAL_LAYER[ofDirection!.direction!];
  const direction = ofDirection?.direction ?? USUAL_DIRECTION[layer];
  const inferred = [ofLayer, ofDirection].some((clue) => !clue || clue.by === 'words');
  return { place: { layer, direction, by: first.by, inferred }, strays };
}

function inComment(comment: string): Clue {
  const line = comment.match(/\btestbite:.*/gi)?.at(-1) ?? '';
  const after = (word: string): string | null =>
    new RegExp(String.raw`\b${word}[\s=:]+([\w -]+?)\s*(?:[^\w -]|\b(?:layer|direction)\b|$)`, 'i').exec(line)?.[1] ??
    null;
  const { layer, direction } = tagIn(comment);
  const spelled = { layer: layer ?? after('layer'), direction: direction ?? after('direction') };
  return { ...inMarker(spelled), by: 'comment' };
}

function inMarker(given: { layer: string | null; direction: string | null }): Clue {
  const [layer, direction] = [layerNamed(given.layer ?? ''), directionNamed(given.direction ?? '')];
  const strays = [
    ...(given.layer !== null && !layer ? [`layer "${given.layer}"`] : []),
    ...(given.direction !== null && !direction ? [`direction "${given.direction}"`] : []),
  ];
  return { layer, direction, by: 'marker', strays };
}

/** An id alone, as in "the L2 cache", counts only at the start of a title, and is told apart from a word by its mark. */
function idsIn(title: string): Clue {
  const pair = /(?:(?<![a-z\d])|(?<=^test))(L\db?)[\s_,:/×x-]*(D(?:10|\d))(?!\d)/i.exec(title);
  const lone = /^(?:[Tt]est_?([Ll]\db?)(?=[_A-Z]|$)|\[?(L\db?)[\]:])/.exec(title);
  return {
    layer: layerNamed(pair?.[1] ?? lone?.[1] ?? lone?.[2] ?? ''),
    direction: directionNamed(pair?.[2] ?? ''),
    by: 'name',
  };
}
