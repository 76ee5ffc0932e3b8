/** Finding a script's test file in whatever a model answers. */

import { FENCE, JS, lines } from './drafts.ts';
import { itFindsTheFile, itKeepsWholeTests } from './shared/extraction.ts';
import { AFTER, itUnwraps } from './shared/wrappings.ts';

itFindsTheFile({
  placing: JS,
  tag: 'ts',
  code: lines('// About adding.', "import { add } from '../src/cart';", '', "it('adds', () => {", '  add(1);', '});'),
  source: lines('export function add(a) {', '  return a;', '}'),
  quoted: lines("it('old', () => {});", "it('older', () => {});"),
  withFence: lines("it('renders', () => {", '  render(`', '\\`\\`\\`', '`); /*', FENCE, '*/', '});'),
  faulty: lines("it('adds', () => {", '  add(1 2);', '});'),
});

itKeepsWholeTests({
  placing: JS,
  code: lines(
    "describe('a', () => {",
    "  it('one', () => {\n    check(() => {\n      f(1);\n    });\n    f(2);\n  });",
    "  describe('b', () => {\n    it('two', () => {\n      f(3);\n    });",
    "    it('three', () => {\n      f(4);\n    });\n  });",
    '});',
  ),
});

itUnwraps({
  placing: JS,
  tags: ['', 'ts', 'TypeScript', 'js title="a.js"'],
  head: "import { add } from '../src/cart';\n",
  testOf: (nth: number, text: string) => `it('t${nth}', () => {\n  add(); /*\n${text}\n*/\n});`,
  afterwords: [...AFTER, '## Notes'],
  runs: 150,
});
