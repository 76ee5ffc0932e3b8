/** The scope, the README's marks, the gate and the reports of `claims`. */

import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import type { Claim, ClaimsResult } from '../../src/core/claims.ts';
import { assessClaims } from '../../src/jobs/claims/gate.ts';
import { standingOf } from '../../src/jobs/claims/levels.ts';
import { claimsText } from '../../src/reports/claims-text.ts';
import { folder, isolate, refusal, repository } from '../project/folder.ts';
import { lines, namesOf, staticIn } from './listing.ts';

isolate();

const names = ({ claims }: ClaimsResult): string[] => claims.map(({ name }) => name);

describe('scope', () => {
  const parts = (a = 1, c = 1): string =>
    lines('export function a() {', `  return ${a};`, '}', 'export const b = () => 1;', `export const c = () => ${c};`);
  const files = {
    'package.json': { main: 'index.js' },
    'index.js': "export { a, b } from './parts.js';\n",
    'parts.js': parts(),
  };

  test('a change brings in the symbols that it edits or exports', async () => {
    const project = repository(files);
    expect((await staticIn(project, {})).emptyBecause).toContain('There are no changes');
    expect((await staticIn(project.write({ 'a.test.js': 'a();' }), {})).emptyBecause).toContain('only tests');
    expect((await staticIn(project.write({ 'parts.js': parts(1, 2) }), {})).emptyBecause).toContain(
      'No public function',
    );
    expect(names(await staticIn(project.write({ 'parts.js': parts(2) }), {}))).toEqual(['a']);
    project.write({ 'index.js': `${files['index.js']}export { c } from './parts.js';\n` });
    expect(names(await staticIn(project, {}))).toEqual(['a', 'c']);
  });

  test('a path brings in what is defined or handed on there', async () => {
    const project = folder(files);
    expect(names(await staticIn(project, { paths: ['index.js'] }))).toEqual(['a', 'b']);
    expect(names(await staticIn(project, { paths: ['parts.js:4-5'] }))).toEqual(['b']);
  });

  test('a file in scope that does not parse ends the job, and one outside it does not', async () => {
    const project = folder({ 'a.js': parts(), 'b.js': 'export {' });
    expect((await refusal(() => staticIn(project))).cause).toContain('does not parse');
    expect((await staticIn(project, { paths: ['a.js'] })).notes).toEqual([expect.stringContaining('b.js')]);
  });

  test('CRLF, a BOM and an odd path change nothing', async () => {
    const { claims } = await staticIn(folder({ 'é d/a.js': `\uFEFF${parts().replaceAll('\n', '\r\n')}` }));
    expect(claims.map(({ file, line }) => `${file}:${line}`)).toEqual(['é d/a.js:1', 'é d/a.js:4', 'é d/a.js:5']);
  });
});

test.for<[string, string, string[]]>([
  ['README.md', '```js\r\nadd(1);\r\ncart.clear();\r\n```', ['add', 'Cart.clear']],
  ['README.md', 'Use `clear`, or add() and then sumAll.', ['add', 'sumAll', 'Cart.clear']],
  ['readme.md', 'Example:\n\n    new Cart()\n', ['Cart.constructor']],
  [
    'README.rst',
    'Call :func:`add`.\n\n.. code-block:: js\n\n  new Cart()\n\nThen clear it.',
    ['add', 'Cart.constructor'],
  ],
  ['README.md', 'A Cart is clear, and you add to it. See `addAll` and [this](a/sumAll).', []],
  ['README.md', '```sh\nadd\n```\n```\nyarn add shop\ngo("Cart"); // sumAll\nconst clear = 1;\n```', []],
])('%s advertises what it shows as code: %j', async ([name, readme, advertised]) => {
  const code = lines(
    'export const add = () => 1, sumAll = () => 1;',
    'export class Cart { constructor() { go(); } clear() { go(); } }',
  );
  expect(await namesOf({ 'a.js': code, [name]: readme }, (claim) => claim.advertised)).toEqual(advertised);
});

describe('the gate', () => {
  const resultOf = (claims: Partial<Claim>[], rest: Partial<ClaimsResult> = {}): ClaimsResult => ({
    scope: 'src',
    isStatic: false,
    claims: claims.map((claim) => ({
      file: 'a.js',
      line: 1,
      name: 'a',
      aliases: [],
      named: true,
      advertised: false,
      ...claim,
    })),
    alreadyEmpty: [],
    skipped: [],
    setAside: [],
    notes: [],
    ...rest,
  });
  const proven = { level: 'proven' } as const;
  const red = { file: 'a.test.js', name: 'a', kind: 'failing', message: 'no' } as const;

  test.for<[ClaimsResult, number, string]>([
    [resultOf([{ ...proven, named: false }]), 0, 'passed: --fail-on-claims, as every symbol is proven'],
    [resultOf([]), 0, 'passed: --fail-on-claims, as there is nothing to judge'],
    [
      resultOf([proven, { level: 'unnoticed' }, { level: 'untested' }]),
      1,
      'failed: --fail-on-claims, as 2 symbols are not proven',
    ],
    [resultOf([proven, {}]), 3, 'undecided: --fail-on-claims, as 1 symbol could not be judged'],
    [resultOf([proven], { stopped: 'max-time' }), 3, 'undecided: --fail-on-claims, as the run stopped early'],
    [
      resultOf([], { skipped: [{ file: 'b.js', reason: 'large' }] }),
      3,
      'undecided: --fail-on-claims, as 1 file had to be skipped',
    ],
    [resultOf([proven], { setAside: [red] }), 3, 'Some tests fail with no mutant'],
    [resultOf([{}], { isStatic: true }), 0, 'passed: --fail-on-claims, as every symbol is named by a test'],
    [resultOf([{ named: false }], { isStatic: true }), 1, 'failed: --fail-on-claims, as 1 symbol is named by no test'],
  ])('case %#', ([result, exitCode, words]) => {
    const assessment = assessClaims(result, { failOnClaims: true });
    expect(assessment.exitCode).toBe(exitCode);
    expect(claimsText(result, assessment, { color: false, verbose: false })).toContain(words);
  });

  test('fails nothing unless it is asked for', () => {
    expect(
      assessClaims(resultOf([{ level: 'untested' }, {}], { setAside: [red] }), { allowFailing: true }).exitCode,
    ).toBe(0);
  });

  test('the text leads with what needs a test, and of that with what the README shows', () => {
    const result = resultOf([
      proven,
      { name: 'b\u001B', level: 'untested', named: false },
      { name: 'shown', line: 10, level: 'untested', advertised: true },
    ]);
    expect(claimsText(result, assessClaims(result, {}), { color: false, verbose: false })).toContain(
      lines(
        'Untested: no test runs these',
        '  a.js:10  shown    in the README',
        '  a.js:1   b\\u001b  named by no test',
        '',
        'Proven: the tests fail when these are emptied',
        '  a.js:1  a',
        '',
        'Public symbols  2 untested, 1 proven',
        'In the README   1 untested',
      ),
    );
  });
});

test('neither a rejected build nor a failure with no run of the function proves it', () => {
  const killed = { status: 'Killed', judgedBy: 'vitest', failure: { kind: 'assertion', message: '' } } as const;
  expect(standingOf(killed, true).level).toBe('proven');
  expect(standingOf(killed, false).level).toBeUndefined();
  expect(standingOf({ status: 'CompileError', judgedBy: 'reference', reason: 'TS2322' }, true).level).toBeUndefined();
});

test('the command line makes a request, and a mistyped command is shown the real ones', async () => {
  expect(parseArguments(['claims', 'src', '--static', '--fail-on-claims', '--no-cache'])).toMatchObject({
    command: 'claims',
    options: { paths: ['src'], static: true, cache: false },
    gates: { failOnClaims: true },
  });
  expect((await refusal(() => parseArguments(['claims', 'src', '--all']))).cause).toContain('Both');
  expect((await refusal(() => parseArguments(['clams']))).remedy).toContain('`testbite claims [paths]`');
});
