/** The JSON reports of `matrix` and `scaffold`. */

import { DIRECTIONS, LAYERS } from '../core/grid.ts';
import type { MatrixResult, ScaffoldResult } from '../core/matrix.ts';
import { gridOf, isInferred } from './matrix-grid.ts';
import { printJson } from './plain.ts';
import type { MatrixReport, ScaffoldReport } from './shapes/matrix.ts';
import { VERSIONS } from './versions.ts';

export function matrixJson(result: MatrixResult): string {
  const { scope, isStatic, tests, skippedTests, kinds, gaps, stopped, setAside, notes } = result;
  const cells = gridOf(result).flat();
  const listed = (table: Record<string, { name: string }>): MatrixReport['layers'] =>
    Object.entries(table).map(([id, { name }]) => ({ id, name }));
  return printJson({
    layers: listed(LAYERS),
    directions: listed(DIRECTIONS),
    cells: cells.map(({ layer, direction, state, tests: own, earned, isInferred: inferred }) => ({
      layer,
      direction,
      state,
      tagged: own.length,
      earned: state === 'tagged' || state === 'unknown' ? null : earned,
      inferred,
    })),
    tests: tests.map(({ file, line, name, place, standing }) => ({
      file,
      line,
      name,
      layer: place?.layer ?? null,
      direction: place?.direction ?? null,
      by: place?.by ?? null,
      inferred: place?.inferred ?? false,
      status: null,
      ...standing,
    })),
    kinds,
    gaps,
    totals: {
      taggedCells: cells.filter(({ state }) => state !== 'empty').length,
      earnedCells: isStatic ? null : cells.filter(({ state }) => state === 'earned').length,
      tests: tests.length,
      inferred: tests.filter(isInferred).length,
      unplaced: tests.filter(({ place }) => !place).length,
      skipped: skippedTests,
    },
    testbite: { ...VERSIONS, scope, static: isStatic, stopped, setAside, notes },
  } satisfies MatrixReport);
}

export function scaffoldJson({ isWritten, file, ...rest }: ScaffoldResult): string {
  return printJson({ file: file ?? null, written: isWritten, ...rest, testbite: VERSIONS } satisfies ScaffoldReport);
}
