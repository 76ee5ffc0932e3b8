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
  /** It ran, but no function in the text is seen to be it. */
  isUncertain: boolean;
}

export async function declaredTests(source: Source, { root, ran = [] }: TestSetting): Promise<DeclaredTest[]> {
  const tests = await ask(source, 'tests', { text: source.text, file: source.file, root, ran });
  return tests.map(({ name, lines, reading, isUncertain }) => {
    const suspicion = reading ? suspicionFrom(source.file, name, reading) : undefined;
    return {
      name,
      lines,
      pattern: String.raw`^${name}(?:\[.*)?$`,
      suspicion: suspicion && { ...suspicion, isUncertain },
    };
  });
}
