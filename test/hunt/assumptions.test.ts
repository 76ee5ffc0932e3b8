/** Reading a model's list of assumptions. */

import { expect, test } from 'vitest';
import { assumptionsIn } from '../../src/hunt/assumptions.ts';

const target = { file: 'a.ts', name: 'f', aliases: [], lines: [{ first: 10, last: 20 }], dir: '', specs: [] };

test('they are numbered by severity, and a place outside the unit is not believed', () => {
  const list = [
    { text: 'Names are\nASCII.', line: 12, severity: 'Low', layer: 'l4b', direction: 'D10 negative' },
    { text: 'It is sorted.', line: 999, severity: 'high', layer: 'L77', file: '../x' },
    { severity: 'high' },
    'prose',
  ];
  const answer = `As in [1]:\n\`\`\`ts\nitems[0]\n\`\`\`\n\`\`\`json\n${JSON.stringify(list)}\n\`\`\`\nSee [2].`;
  const common = { origin: 'inferred', file: 'a.ts' };
  expect(assumptionsIn(answer, target)).toEqual([
    { ...common, id: 'A1', text: 'It is sorted.', line: 10, severity: 'high', layer: 'L4', direction: 'D1' },
    { ...common, id: 'A2', text: 'Names are ASCII.', line: 12, severity: 'low', layer: 'L4b', direction: 'D10' },
  ]);
});

test.each([
  ['[]', []],
  ['I cannot help.', undefined],
  ['[{"text": "cut', undefined],
])('the answer %j', (answer, expected) => {
  expect(assumptionsIn(answer, target)).toEqual(expected);
});
