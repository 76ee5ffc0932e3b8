/** Test files of pytest, unittest and Django, which testbite_syntax/drafts/ reads with the project's own parser. */

import { ask } from '../../languages/python/helper.ts';
import { OBJECTIONS } from './objections.ts';
import type { Dialect, Reading } from './reading.ts';

const REASONS = new Map(Object.entries(OBJECTIONS));

export const python: Dialect = {
  async read(source, subject) {
    const reading = (await ask(source, 'draft', { text: source.text, subject })) as Reading;
    for (const part of reading.parts) part.objection &&= REASONS.get(part.objection);
    return reading;
  },
  gap: 2,
  numbered: (name, number) => `${name}_${number}`,
  inWords({ name }) {
    const words = name.replace(/^test_*/, '').replaceAll(/(?<=[a-z])(?=[A-Z])|_+/g, ' ');
    return (name.includes('_') ? words : words.toLowerCase()).trim() || name;
  },
  fenceTag: /^(?:py|python3?|pytest)$/,
  lines: {
    code: /^(?:import [\w.]+(?:,| as |\s*$|\s+#)|from [\w.]+ import |(?:async )?def \w+\(|class \w+[(:]|@[\w.]+(?:\(|$))/,
    imports: /^(?:import|from) /,
    test: /^\s*(?:async )?def test/,
  },
  /** Half a function may parse, so only the start of the next definition shows that one is whole. */
  stumpsOf(code) {
    const stumps: string[] = [];
    const lines = code.split('\n');
    let functionMargin = Infinity;
    for (const [at, line] of lines.entries()) {
      const [, margin, word] = /^(\s*)(@|class\b|def\b|async def\b|if __name__)/.exec(line) ?? [];
      if (margin === undefined || margin.length > functionMargin) continue;
      functionMargin = word!.endsWith('def') ? margin.length : Infinity;
      stumps.unshift(
        lines
          .slice(0, at)
          .join('\n')
          .replace(/(?:\n[ \t]*(?:#.*)?)+$/, ''),
      );
    }
    return stumps;
  },
  testForm: 'name each function `test_…`, at the top of the file or in a class that the runner collects',
};
