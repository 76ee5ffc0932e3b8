/** The tests that a Python file declares, each with what makes it seem a placebo. */

import type { DeclaredTest, TestSetting } from '../../core/placebo.ts';
import type { LineRange, Source } from '../../core/source.ts';
import { type Reading, suspicionFrom } from '../stated-point.ts';
import { ask } from './helper.ts';

export interface ReadTest {
  name: string;
  lines: LineRange;
  /** `null` for a test that may be sound. */
  reading: Reading | null;
}

export async function declaredTests(source: Source, { root }: TestSetting): Promise<DeclaredTest[]> {
  const tests = await ask(source, 'tests', { text: source.text, file: source.file, root });
  return tests.map(({ name, lines, reading }) => ({
    name,
    lines,
    pattern: String.raw`^${name}(?:\[.*)?$`,
    suspicion: reading ? suspicionFrom(source.file, name, reading) : undefined,
  }));
}
