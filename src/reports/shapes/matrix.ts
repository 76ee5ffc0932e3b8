/** The JSON of `matrix` and `scaffold`. */

import type { Cell, Direction, Layer } from '../../core/grid.ts';
import type { Kill, MatrixResult, Place, ScaffoldResult, Standing } from '../../core/matrix.ts';
import type { Versions } from './common.ts';

interface ReportedCell extends Cell {
  state: 'empty' | 'tagged' | 'earned' | 'unearned' | 'unknown';
  tagged: number;
  earned: number | null;
  inferred: boolean;
}

interface PlacedTest {
  file: string;
  line: number;
  name: string;
  layer: Layer | null;
  direction: Direction | null;
  by: Place['by'] | null;
  inferred: boolean;
  status: Standing['status'] | null;
  kill?: Kill;
  reason?: string;
}

export interface MatrixReport extends Pick<MatrixResult, 'kinds' | 'gaps'> {
  layers: { id: string; name: string }[];
  directions: { id: string; name: string }[];
  cells: ReportedCell[];
  tests: PlacedTest[];
  totals: Record<'taggedCells' | 'tests' | 'inferred' | 'unplaced' | 'skipped', number> & {
    earnedCells: number | null;
  };
  testbite: Versions & Pick<MatrixResult, 'scope' | 'stopped' | 'setAside' | 'notes'> & { static: boolean };
}

export interface ScaffoldReport extends Omit<ScaffoldResult, 'file' | 'isWritten'> {
  /** `null` when there is nothing to write. */
  file: string | null;
  written: boolean;
  testbite: Versions;
}
