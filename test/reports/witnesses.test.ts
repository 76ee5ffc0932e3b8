/** Witnesses in the reports of `check`. */

import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { ShownWitness } from '../../src/core/witness.ts';
import { readSavedResult } from '../../src/jobs/saved/result.ts';
import { checkJson } from '../../src/reports/check-json.ts';
import { locate } from '../../src/reports/located.ts';
import { survivorsSection } from '../../src/reports/survivors.ts';
import { folder } from '../project/folder.ts';
import { fileOf, resultOf } from './results.ts';

const FEE = { call: 'fee(100)', original: '0', mutated: '5' };

function fileWith(witness: ShownWitness) {
  const file = fileOf('a.ts', 'a < b;\nc < 100;\n', [
    { from: 'a < b', to: 'a <= b', verdict: 'Survived' },
    { from: 'c < 100', to: 'c <= 100', verdict: 'Survived' },
    { from: '100', to: '101', verdict: 'Survived', operator: 'NumberLiteral' },
  ]);
  file.mutants[2]!.witness = witness;
  return file;
}

function linesOf(witness: ShownWitness): string[] {
  return survivorsSection(locate([fileWith(witness)]), { color: false, verbose: false }).map((line) => line.trim());
}

test('a survivor with a witness stands for its line, and leads the report', () => {
  expect(linesOf(FEE).slice(1, 7)).toEqual([
    expect.stringContaining('a.ts:2:5  NumberLiteral'),
    '- c < 100;',
    '+ c < 101;',
    'fee(100) gives 0, and with this edit 5',
    '',
    expect.stringContaining('a.ts:1:1'),
  ]);
});

test.for([
  [{ mutated: 'throws Error: no' }, ['fee(100) gives 0, and with this edit throws Error: no']],
  [
    { original: 'throws Error: a\n\u001B[2J' },
    ['fee(100) throws Error: a\\u000a\\u001b[2J, and with this edit gives 5'],
  ],
  [{ call: 'f'.repeat(90) }, ['f'.repeat(90), 'gives 0', 'and with this edit 5']],
] as const)('%o reads as a sentence', ([part, lines]) => {
  expect(linesOf({ ...FEE, ...part }).slice(4, 4 + lines.length)).toEqual(lines);
});

test('a saved report keeps its witnesses', async () => {
  const { path } = folder({ 'report.json': checkJson(resultOf([fileWith(FEE)]), '.') });
  const { result } = await readSavedResult(join(path, 'report.json'));
  expect(result.files[0]!.mutants.map(({ witness }) => witness)).toEqual([undefined, undefined, FEE]);
});
