/** The tests that a file declares, each with its place on the grid. */

import type { Place } from '../core/matrix.ts';
import type { DeclaredTest, TestSetting } from '../core/placebo.ts';
import type { Source } from '../core/source.ts';
import { languageOf } from '../languages/index.ts';
import { owns as isPython } from '../languages/python/files.ts';
import { placeOf } from './place.ts';

export interface GridTest extends DeclaredTest {
  file: string;
  place?: Place;
  isSkipped: boolean;
  /** What its marks name that is not on the grid. */
  strays: string[];
}

/** Throws a `UserError` when the source does not parse. */
export async function testsIn(source: Source, setting: TestSetting): Promise<GridTest[]> {
  const { file } = source;
  const declared = (await languageOf(file)?.tests(source, setting)) ?? [];
  if (declared.length === 0) return [];
  const marked = isPython(file)
    ? await (await import('./python.ts')).marksOf(source, declared, setting)
    : (await import('./javascript/marks.ts')).marksOf(source, declared, setting.root);
  return declared.flatMap((test, at) => {
    const own = marked[at];
    return own ? { ...test, ...placeOf(test.name, own.marks), file, isSkipped: own.isSkipped } : [];
  });
}
