/** What every format of `matrix` shows: the cells with their tests, and the totals. */

import { type Cell, type Direction, DIRECTIONS, idOf, type Layer, LAYERS } from '../core/grid.ts';
import type { MatrixResult, MatrixTest } from '../core/matrix.ts';
import { plural } from './words.ts';

const LAYER_IDS = Object.keys(LAYERS) as Layer[];
export const DIRECTION_IDS = Object.keys(DIRECTIONS) as Direction[];

export interface Tally extends Cell {
  tests: MatrixTest[];
  earned: number;
  /** `tagged` is all that is known with no run. */
  state: 'empty' | 'tagged' | 'earned' | 'unearned' | 'unknown';
  /** All its tags are. */
  isInferred: boolean;
}

/** One row for each layer. */
export function gridOf({ tests, isStatic }: MatrixResult): Tally[][] {
  return LAYER_IDS.map((layer) =>
    DIRECTION_IDS.map((direction) => {
      const own = tests.filter(({ place }) => place?.layer === layer && place.direction === direction);
      const earned = having('earned', own).length;
      const ofRun = earned > 0 ? 'earned' : having('unearned', own).length === own.length ? 'unearned' : 'unknown';
      const state = own.length === 0 ? 'empty' : isStatic ? 'tagged' : ofRun;
      return { layer, direction, tests: own, earned, state, isInferred: own.length > 0 && own.every(isInferred) };
    }),
  );
}

function having(status: 'earned' | 'unearned' | 'unknown', tests: MatrixTest[]): MatrixTest[] {
  return tests.filter(({ standing }) => standing?.status === status);
}

export function isInferred({ place }: MatrixTest): boolean {
  return place?.inferred === true;
}

export function figureOf({ tests, earned, state, isInferred: isGuess }: Tally): string {
  if (state === 'empty') return '.';
  return `${isGuess ? '~' : ''}${state === 'tagged' ? '' : `${state === 'unknown' ? '?' : earned}/`}${tests.length}`;
}

export function legendOf({ isStatic }: MatrixResult): string {
  const figures = isStatic
    ? 'A figure counts tagged tests.'
    : '1/2: one of two tagged tests kills a mutant. ?: unknown.';
  return `${figures} ~: only inferred.`;
}

export function totalsOf(result: MatrixResult): { cells: string; tests: string } {
  const { tests, skippedTests } = result;
  const filled = gridOf(result).flatMap((row) => row.filter(({ state }) => state !== 'empty'));
  const some = (count: number, label: string): string[] => (count > 0 ? [`${count} ${label}`] : []);
  const count = (wanted: Tally['state']): number => filled.filter(({ state }) => state === wanted).length;
  const placed = tests.filter(({ place }) => place);
  const inferred = placed.filter(isInferred).length;
  return {
    cells: [
      `${filled.length} of ${LAYER_IDS.length * DIRECTION_IDS.length} tagged`,
      ...(result.isStatic ? [] : [`${count('earned')} earned`]),
      ...some(count('unknown'), 'unknown'),
    ].join(', '),
    tests: [
      `${placed.length} tagged${inferred > 0 ? ` (${inferred} only inferred)` : ''}`,
      `${tests.length - placed.length} with no place`,
      ...some(skippedTests, 'skipped or todo'),
    ].join(', '),
  };
}

export function sizeOf({ tests }: MatrixResult): string {
  return `${plural(tests.length, 'test')} in ${plural(new Set(tests.map(({ file }) => file)).size, 'file')}`;
}

/** As `L2 D1 boundary, range`. */
export function titleOf(cell: Cell): string {
  return `${idOf(cell)} ${LAYERS[cell.layer].name}, ${DIRECTIONS[cell.direction].name}`;
}

/** The lists of tests below the grid. One that `isQuiet` needs no action. */
export function listsOf({ tests }: MatrixResult): { title: string; tests: MatrixTest[]; isQuiet?: boolean }[] {
  return [
    { title: 'Tagged, but not earned', tests: having('unearned', tests) },
    { title: 'Tagged, and not known to be earned', tests: having('unknown', tests) },
    { title: 'Only inferred, in whole or in part', tests: tests.filter(isInferred) },
    { title: 'Earned', tests: having('earned', tests), isQuiet: true },
    { title: 'With no place', tests: tests.filter(({ place }) => !place), isQuiet: true },
  ];
}

export const KIND_WORDS = {
  pure: 'pure',
  stateful: 'stateful',
  async: 'async',
  file: 'file',
  external: 'external-API',
};
