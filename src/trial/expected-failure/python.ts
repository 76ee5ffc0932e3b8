/** Marks a Python test with pytest's strict `xfail`, or with `unittest.expectedFailure`. */

import { LineIndex, type Source } from '../../core/source.ts';
import { languageOf } from '../../languages/index.ts';
import type { Unreadable } from '../drafts/draft.ts';
import { type Change, insertion } from '../drafts/reading.ts';
import { noteOn } from './words.ts';

export async function mark(source: Source, name: string, runner?: string): Promise<Change[] | Unreadable> {
  const { file, text } = source;
  const { functions, imports } = await languageOf(file)!.outline(source);
  const test = functions.findLast((one) => one.name.split('.').at(-1) === name);
  if (!test) return { fault: `it has no function called ${name}` };
  const index = new LineIndex(text);
  const startOf = (line: number): number => index.offset({ line, column: 1 }) ?? text.length;
  const at = startOf(test.lines.first);
  const margin = /^[ \t]*/.exec(text.slice(at))![0];

  // Both runners run such a class, and only pytest knows its own mark.
  const bases = [...text.slice(0, at).matchAll(/^class \w+(\([^)]*\))?/gm)].at(-1)?.[1] ?? '';
  const isInTestCase = margin !== '' && /TestCase\b/.test(runner === undefined ? text : bases);
  const usesPytest = !isInTestCase && (runner === undefined || runner === 'pytest');
  const [module, decorator] = usesPytest
    ? ['pytest', '@pytest.mark.xfail(strict=True, reason="a known bug")']
    : ['unittest', '@unittest.expectedFailure'];
  const lines = [...noteOn('the decorator').map((line) => `# ${line}`), decorator];
  const marking = insertion(at, lines.map((line) => `${margin}${line}\n`).join(''));
  if (new RegExp(String.raw`^import ${module}\s*$`, 'm').test(text.slice(0, at))) return [marking];

  const above = imports.filter(({ first }) => first < test.lines.first);
  const first = above.find((range) => !text.startsWith('from __future__', startOf(range.first)));
  const top = text.slice(0, at + margin.length + 1).search(/^(?:@|(?:async )?def |class )/m);
  return [
    first
      ? insertion(startOf(first.first), `import ${module}\n`)
      : insertion(top === -1 ? at : top, `import ${module}\n\n\n`),
    marking,
  ];
}
