/** The text report of `check`. */

import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import type { CheckResult, FileResult, Gates } from '../../src/core/result.ts';
import { assess } from '../../src/jobs/gates.ts';
import { longDigest } from '../../src/languages/pieces.ts';
import { leftOutBy } from '../../src/jobs/sample.ts';
import { checkText } from '../../src/reports/check-text.ts';
import { fileOf, fileWith, resultOf, type Sketch } from './results.ts';

const CART = `export function fee(total, member) {
  if (total >= 50) return 'free';
  return member ? total / 20 : 5;
}
export function refund(days) {
  if (days > 3) {
    return 1;
  }

  return 0;
}
`;

function cart(text = CART): CheckResult {
  const sketches: Sketch[] = [
    { from: "'free'", to: '""', verdict: 'Survived', operator: 'StringLiteral' },
    { from: 'total >= 50', to: 'false', verdict: 'Survived', operator: 'ConditionalExpression' },
    { from: 'total >= 50', to: 'total > 50', verdict: 'Survived' },
    { from: 'total >= 50', to: 'true', verdict: 'Killed' },
    { from: '20', to: '21', verdict: 'NoCoverage' },
    { from: 'total / 20', to: 'total * 20', verdict: 'NoCoverage' },
    { from: text.slice(text.indexOf('(days)') + 7).trimEnd(), to: '{}', verdict: 'NoCoverage' },
  ];
  const uncovered = [6, 7, 10].map((line) => ({ line, within: 'refund' }));
  const file = fileOf('src/cart.ts', text, sketches, { covered: [2, 3], uncovered });
  // The docs show this report, so its ids look like real ones.
  for (const { mutant } of file.mutants) mutant.id = longDigest(mutant.id);
  return resultOf([file]);
}

function textOf(
  result: CheckResult,
  { verbose = false, color = false, ...gates }: Gates & { verbose?: boolean; color?: boolean } = {},
): string {
  return checkText(result, assess(result, gates), { verbose, color });
}

test('reads from what needs action to what to do next', () => {
  expect(textOf(cart(), { failUnder: 80, minCoverage: 40 })).toMatchInlineSnapshot(`
    "Scope: changes since main (7 mutants in 1 file, 1.2 s)

    Survived: the tests still pass with each of these edits
      src/cart.ts:2:7  EqualityOperator  d3a45de250da
        - if (total >= 50) return 'free';
        + if (total > 50) return 'free';

      … and 2 more on the same lines (--verbose shows all)

    Not covered: no test runs this code
      src/cart.ts:6  lines 6-10 of refund
      src/cart.ts:3:19  the part \`total / 20\`

    Mutants         1 killed, 3 survived, 3 not covered
    Mutation score  14.2% (1 of 7 mutants detected)
    Line coverage   40% (2 of 5 lines run)

    Gate failed: --fail-under 80%, as the score is 14.2%.
    Gate passed: --min-coverage 40%, as line coverage is 40%.

    Next
      For each survivor, write a test that fails with its edit.
      Write a test that runs the code that is not covered.
      To accept a mutant: \`testbite waive ID --reason "<why>"\`. To accept them all: \`testbite waive --all\`.
      If an edit cannot matter, put \`// testbite disable next-line all: <why>\` above its line.
      To confirm the verdicts with your plain test command, run \`testbite verify\`.
    "
  `);
});

test('the sample in the docs is what it prints', () => {
  const docs = readFileSync(new URL('../../docs/reports.md', import.meta.url), 'utf8').replaceAll('\r\n', '\n');
  expect(textOf(cart(), { failUnder: 80, minCoverage: 40 })).toContain(/```text\n(.+?)```/s.exec(docs)![1]);
});

test('--verbose shows every survivor', () => {
  const text = textOf(cart(), { verbose: true });
  expect(text.match(/src\/cart.ts:2:\d+/g)).toEqual(['src/cart.ts:2:7', 'src/cart.ts:2:7', 'src/cart.ts:2:27']);
  expect(text).not.toContain('--verbose');
});

test('--verbose gives the ids of mutants that are not covered', () => {
  expect(textOf(cart(), { verbose: true })).toMatch(/\n {4}src\/cart.ts:3:19 {2}\w+ {2}[\da-f]{12} {2}total \/ 20 → /);
});

test('stale waivers are listed even when there is nothing to judge, and their reasons stay text', () => {
  const stale = { id: '0123456789ab', file: 'a.ts', original: 'a > 0', replacement: 'true', reason: 'x\n::y\u001B[2J' };
  expect(textOf(resultOf([], { emptyBecause: 'No changes.', staleWaivers: [stale] }))).toMatchInlineSnapshot(`
    "Scope: changes since main
    Nothing to judge. No changes.

    Stale waivers: their code has changed or is gone
      a.ts  0123456789ab  a > 0 → true  (x ::y)

    Next
      To drop the stale waivers, run \`testbite waive --prune\`.
    "
  `);
});

test('a CRLF source prints as an LF one', () => {
  expect(textOf(cart(CART.replaceAll('\n', '\r\n')))).toBe(textOf(cart()));
});

test('colour adds nothing but colour', () => {
  const coloured = textOf(cart(), { color: true });
  expect(coloured).toContain("\u001B[32m+ if (total > 50) return 'free';\u001B[39m");
  expect(stripVTControlCharacters(coloured)).toBe(textOf(cart()));
});

test('a clean run gives only its figures', () => {
  expect(textOf(resultOf([fileWith({ Killed: 2, Timeout: 1 })]))).toMatchInlineSnapshot(`
    "Scope: changes since main (3 mutants in 1 file, 1.2 s)

    Mutants         2 killed, 1 timed out
    Mutation score  100% (3 of 3 mutants detected)
    Line coverage   100% (1 of 1 line run)
    "
  `);
});

test('an empty scope says why', () => {
  expect(textOf(resultOf([], { emptyBecause: 'No file has changed.' }), { failUnder: 90 })).toMatchInlineSnapshot(`
    "Scope: changes since main
    Nothing to judge. No file has changed.

    Gate passed: --fail-under 90%, as there is nothing to measure.
    "
  `);
});

test('a partial run says so, and what it left out', () => {
  const file = { ...fileWith({ Killed: 1, Pending: 3, RuntimeError: 1, Ignored: 2 }), coverage: undefined };
  const skipped = [{ file: 'src/big.ts', reason: 'larger than 2 MB' }];
  const result = resultOf([file], { stopped: 'max-time', skipped, notes: ['A test varies.'] });
  expect(textOf(result, { minCoverage: 50 })).toMatchInlineSnapshot(`
    "Scope: changes since main (7 mutants in 1 file, 1.2 s, partial)

    Not judged
      3 mutants: why it is Pending
        src/a.ts:1:1
      1 mutant: why it is RuntimeError
        src/a.ts:1:1

    Ignored
      2 mutants: why it is Ignored

    Skipped files
      src/big.ts: larger than 2 MB

    Notes
      A test varies.

    Partial report: the run reached --max-time.
    Mutants         1 killed, 2 ignored, 1 could not be judged, 3 pending
    Mutation score  100% (1 of 1 mutant detected)
    Line coverage   not measured

    Gate undecided: --min-coverage 50%, as the run stopped early, 4 mutants got no verdict, 1 file had to be skipped and line coverage could not be measured.

    Next
      To judge the rest, raise --max-time or name fewer paths.
    "
  `);
});

test('a range of uncovered lines never spans a line with code that may have run', () => {
  const uncovered = [{ line: 1 }, { line: 3 }, { line: 4 }];
  const result = resultOf([fileOf('a.ts', 'a();\nb();\nc();\nd();\n', [], { covered: [], uncovered })]);
  expect(textOf(result)).toContain('a.ts:1  lines 1, 3-4\n');
});

test('survivors of changed tests stand apart, capped, and outside the score', () => {
  const names = Array.from({ length: 8 }, (_, index) => `v${index}`);
  const sketches = names.map((from): Sketch => ({ from, to: '0', verdict: 'Survived', viaTests: true }));
  const result = resultOf([fileOf('b.ts', names.join('\n'), sketches)]);
  const text = textOf(result);
  expect(text).toContain('Survived in code that the changed tests run (outside the score)');
  expect(text.match(/b\.ts:\d/g)).toHaveLength(5);
  expect(text).toContain('… and 3 more');
  expect(text).toContain('Mutation score  none');
  expect(textOf(result, { verbose: true }).match(/b\.ts:\d/g)).toHaveLength(8);
});

test('the heading counts, of the mutants that changed tests bring in, only the sample and its files', () => {
  const NO_LINES = { covered: [], uncovered: [] };
  const fileAs = (name: string, viaTests: boolean, verdicts: Sketch['verdict'][], coverage: FileResult['coverage']) => {
    const sketches = verdicts.map((verdict, at): Sketch => ({ from: 'abc'[at]!, to: '0', verdict, viaTests }));
    const file = fileOf(name, 'a\nb\nc', sketches, coverage);
    for (const judged of file.mutants)
      if (judged.verdict.status === 'Ignored') judged.verdict = leftOutBy({ mutants: new Set(), limit: 2 });
    return file;
  };
  const files = [
    fileAs('changed.ts', false, ['Killed', 'Ignored'], { covered: [1, 2], uncovered: [] }),
    fileAs('changed-with-no-mutant.ts', true, ['Ignored'], { covered: [3], uncovered: [] }),
    fileAs('sampled.ts', true, ['Killed', 'Ignored', 'Ignored'], NO_LINES),
    fileAs('left-out.ts', true, ['Ignored', 'Ignored'], NO_LINES),
  ];
  expect(textOf(resultOf(files))).toContain('(3 mutants in 3 files, ');
});

test('a run that stops among the mutants of changed tests says how to leave those out', () => {
  const stoppedWith = (verdict: Sketch['verdict']): string => {
    const sketches: Sketch[] = [
      { from: 'a', to: '0', verdict: 'Killed' },
      { from: 'b', to: '0', verdict: 'Ignored' },
      { from: 'c', to: '0', verdict, viaTests: true },
    ];
    return textOf({ ...resultOf([fileOf('b.ts', 'a\nb\nc', sketches)]), stopped: 'max-time' });
  };
  expect(stoppedWith('Pending')).toContain('pass --max-mutants 1.');
  expect(stoppedWith('Killed')).not.toContain('--max-mutants');
});

describe('a figure never contradicts its gate', () => {
  test('89.96% is not shown as 90%', () => {
    const text = textOf(resultOf([fileWith({ Killed: 2249, Survived: 251 })]), { failUnder: 90 });
    expect(text).toContain('Mutation score  89.9% ');
    expect(text).toContain('Gate failed: --fail-under 90%, as the score is 89.9%.');
  });

  test('a fine threshold gets a figure as fine', () => {
    const text = textOf(resultOf([fileWith({ Killed: 2, Survived: 1 })]), { failUnder: 66.66 });
    expect(text).toContain('Gate passed: --fail-under 66.66%, as the score is 66.66%.');
  });
});

test("the user's text cannot steer a terminal or a CI runner", () => {
  const odd = '::error::x\u001B[2J\u009B\r\u202E##[error]\n  ::warning::y';
  const sketches: Sketch[] = [
    { from: odd, to: `'${odd}`, verdict: 'Survived', operator: odd },
    { from: odd, to: '', verdict: 'NoCoverage' },
    { from: odd, to: '', verdict: { status: 'RuntimeError', reason: odd } },
  ];
  const file = fileOf(odd, `${odd}\nb`, sketches, { covered: [], uncovered: [{ line: 3, within: odd }] });
  const text = textOf(resultOf([file], { scope: odd, notes: [odd], skipped: [{ file: odd, reason: odd }] }));
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202E]|##\[/u);
  expect(text).not.toMatch(/^\s*::/m);
  expect(text).toContain(String.raw`- ::error::x\u001b[2J`);
});

test('--verbose does not list the places of all that a sample left out', () => {
  const ignored = (reason: string): string =>
    textOf(resultOf([fileOf('b.ts', 'a', [{ from: 'a', to: '0', verdict: { status: 'Ignored', reason } }])]), {
      verbose: true,
    });
  expect(ignored('waived')).toContain('b.ts:1');
  expect(ignored('over --max-mutants 3')).not.toContain('b.ts:1');
});
