/** Proposed tests among each other, and beside the project's own suite and checks. */

import { describe, expect, test } from 'vitest';
import type { Overlay } from '../../src/core/run.ts';
import type { Tool } from './simulated/copies.ts';
import { HEAD, held, lineOf, type Proposed, type Tests } from './simulated/court.ts';
import type { Act } from './simulated/runner.ts';

const FAILS: Act = { fails: 'assertion' };
const DELIVERED = 'delivered: it kills a mutant that the suite missed';
const VARIES = 'flaky: its result varies from run to run, or with the clock or chance';
const at = (name: string): string => `at \`${lineOf(name).trim()}\``;

/** Three tests that would each be delivered. */
const three = ({ a, b, c, ...others }: Tests): Tests => ({
  a: { kills: ['minus'], ...a },
  b: { kills: ['times'], ...b },
  c: { kills: ['atLeast'], ...c },
  ...others,
});
const allBut = (said: Record<string, string>): unknown => ({ a: DELIVERED, b: DELIVERED, c: DELIVERED, ...said });

describe.for([{ isSlow: false }, { isSlow: true }])('with %o', (setting) => {
  test('of two tests that kill the same, the earlier is delivered', async () => {
    const tests: Tests = {
      a: {},
      b: { kills: ['minus'] },
      c: { kills: ['minus', 'times'] },
      d: { kills: ['times', 'half'] },
    };
    const { said, kills, files } = await held(tests, setting);
    expect(kills).toEqual({ b: ['minus'], c: ['times'] });
    expect(said).toMatchObject({ a: 'trivial: it kills no mutant', d: 'redundant: "c" kills its mutant already' });
    expect(files).toEqual(new Map([['new.test.js', HEAD + lineOf('b') + lineOf('c')]]));
  });

  test('tests go to their own files', async () => {
    const { files } = await held(three({ b: { file: 'other.test.js' } }), setting);
    const [own, other] = [HEAD + lineOf('a') + lineOf('c'), HEAD + lineOf('b')];
    expect(Object.fromEntries(files)).toEqual({ 'new.test.js': own, 'other.test.js': other });
  });

  test('a test that fails after another is ruled out, and the next gets its kill', async () => {
    const b: Proposed = { does: (s) => s.after.includes('a') && FAILS };
    const { said, kills } = await held(three({ b, d: { kills: ['times'] } }), setting);
    expect(said.b).toBe(`broken: it passes alone, but not among the other tests of its file: no; ${at('b')}`);
    expect(kills).toEqual({ a: ['minus'], c: ['atLeast'], d: ['times'] });
  });

  test.for(['a', 'b', 'c'])('a file that cannot load with %s beside another test loses one test', async (name) => {
    const does: Proposed['does'] = (s) => s.beside.some((one) => one.length === 1) && { fails: 'load' };
    const reason = 'broken: it passes alone, but not among the other tests of its file: it fails outside the test: no';
    const { said } = await held(three({ [name]: { does } }), setting);
    expect(said).toEqual(allBut(name === 'a' ? { b: reason, c: reason } : { [name]: reason }));
  });

  test('a test is not delivered behind one that keeps it from running', async () => {
    const { said } = await held(three({ b: { does: () => ({ isLast: true }) } }), setting);
    const reason = 'it passes alone, but not among the other tests of its file: some of them fail, or do not run';
    expect(said).toEqual(allBut({ c: `broken: ${reason}` }));
  });

  test('only the test that needs the clock is flaky', async () => {
    const b: Proposed = { contact: 'variable', does: (s) => s.trick === 'later' && FAILS };
    expect((await held(three({ b }), setting)).said).toEqual(allBut({ b: VARIES }));
  });

  test('tests that all need the clock are all flaky', async () => {
    const one: Proposed = { contact: 'variable', does: (s) => s.trick === 'later' && FAILS };
    expect((await held({ a: one, b: one }, setting)).said).toEqual({ a: VARIES, b: VARIES });
  });

  test('only the test that searches the source is broken', async () => {
    const { said } = await held(three({ b: { does: (s) => s.source === 'respaced' && FAILS } }), setting);
    const reason = 'it fails when only the spacing of the source changes, or its text is hidden';
    expect(said).toEqual(allBut({ b: `broken: ${reason}` }));
  });

  test('a test that needs an earlier one is no finding', async () => {
    const b: Proposed = { does: (s) => !s.after.includes('a') && FAILS };
    const c: Proposed = { does: (s) => !s.beside.some((one) => one === 'b' || one === 'd') && FAILS };
    expect((await held({ a: {}, b, c, d: {} }, setting)).said).toMatchObject({
      b: `flaky: it passes only after other tests of its file, and alone it fails: no; ${at('b')}`,
      c: `finding: it fails on the present code: no; ${at('c')}`,
    });
  });

  test('a runner that stops at its first failure costs a later test no kill', async () => {
    const a: Proposed = { does: (s) => s.mutant === 'times' && { fails: 'slip', isLast: true } };
    expect((await held({ a, b: { kills: ['times'] }, c: {} }, setting)).kills).toEqual({ b: ['times'] });
  });

  test('a mutant that one test hangs on is still put to a test that aims at it', async () => {
    const a: Proposed = { calls: ['add'], kills: [], does: (s) => s.mutant === 'times' && { end: 'timed-out' } };
    const { kills } = await held({ a, b: { kills: ['times'] }, c: { kills: ['times'], aims: ['times'] } }, setting);
    expect(kills).toEqual({ c: ['times'] });
  });

  test('a test that kills only alone loses its place', async () => {
    const b: Proposed = { does: (s) => s.after.includes('a') && s.source === 'edited' && { fails: false } };
    const { said, kills } = await held(three({ b, d: { kills: ['times'] } }), setting);
    expect(said.b).toBe('trivial: it kills no mutant');
    expect(kills).toEqual({ a: ['minus'], c: ['atLeast'], d: ['times'] });
  });

  test('a test that fails only among others gets no kill for that', async () => {
    const b: Proposed = { kills: [], does: (s) => s.after.includes('a') && s.mutant === 'times' && FAILS };
    expect((await held(three({ b }), setting)).said).toEqual(allBut({ b: 'trivial: it kills no mutant' }));
  });
});

test('a mock that a dropped test leaves in place costs the next no kill', async () => {
  const b: Proposed = {
    kills: ['minus', 'atLeast'],
    does: (s) => s.after.includes('a') && { fails: false, calls: ['isFree'] },
  };
  expect((await held({ a: {}, b })).kills).toEqual({ b: ['minus', 'atLeast'] });
});

test('tests that fail together with probes face the mutants alone', async () => {
  const a: Proposed = { does: (s) => s.source === 'probed' && s.beside.includes('b') && { isLast: true, ...FAILS } };
  const { said, runs } = await held(three({ a }));
  expect(said).toEqual(allBut({}));
  expect(runs.filter((run) => /\+.* switched/.test(run))).toEqual([]);
});

test('a test with many cases does not make the others seem to have been left out', async () => {
  const b: Proposed = { does: (s) => ({ totalRun: s.beside.length + 5 }) };
  expect((await held(three({ b }), { isSlow: true })).said).toEqual(allBut({}));
});

test('what the whole command reads is not held against one of its tests', async () => {
  const old: Proposed = { kills: ['half'], does: () => ({ covers: { read: ['cart.js'] } }) };
  expect((await held(three({ 'old 1': old }), { isSlow: true })).said).toEqual(allBut({}));
});

test('a kill counts in a file where an earlier test fails first', async () => {
  const a: Proposed = { does: (s) => s.mutant === 'times' && { fails: 'slip' } };
  expect((await held(three({ a }))).said).toEqual(allBut({}));
});

test('a kill is proved anew when its file changes', async () => {
  const a: Proposed = { does: (s) => s.beside.join() === 'c' && s.source === 'edited' && { fails: false } };
  const b: Proposed = { does: (s) => s.beside.length > 0 && s.source === 'edited' && { fails: false } };
  expect((await held(three({ a, b }))).kills).toEqual({ c: ['atLeast'] });
});

describe('beside the suite', () => {
  const inSuite = (act: Act): Proposed => ({ does: (s) => s.isPlain && act });
  const spoiled = (act: Act, by = 'b'): Proposed => ({ kills: ['half'], does: (s) => s.beside.includes(by) && act });
  const SWALLOWS = 'broken: it keeps other tests from running, or from failing';
  const build = (message: string): Act => ({ end: 'failed', failures: [{ kind: 'build', message }] });

  test.for<[string, Tests, string]>([
    ['fails', { b: inSuite(FAILS) }, `broken: it passes alone, but not beside the rest of the suite: no; ${at('b')}`],
    ['makes another fail', { 'old 1': spoiled(FAILS) }, 'broken: the plain test command fails with it: no'],
    [
      'hangs',
      { b: inSuite({ end: 'timed-out' }) },
      'broken: the plain test command fails with it: the tests do not finish',
    ],
    ['cannot be judged', { b: inSuite({ unsure: 'lost' }) }, 'broken: the plain test command fails with it: lost'],
    ['lowers the totals', { b: inSuite({ totalRun: 1 }) }, SWALLOWS],
    ['hides the totals', { b: inSuite({ totalRun: undefined }) }, SWALLOWS],
    ['keeps a red suite green', { b: inSuite({ end: 'passed', failures: [] }) }, SWALLOWS],
    ['keeps one test from failing', { 'old 2': spoiled({ fails: false }) }, SWALLOWS],
    ['is blocked', { b: inSuite({ blocked: ['/etc/a'] }) }, 'broken: the sandbox stopped it'],
    ['leaves a file', { b: inSuite({ created: ['a.txt'] }) }, 'broken: it leaves a.txt behind'],
    [
      'fails the build in its line',
      { b: inSuite(build('new.test.js(3,1): error TS1')) },
      `repairable: the build rejects it: error TS1; ${at('b')}`,
    ],
    [
      'fails the build of its file',
      { b: inSuite(build('cannot build new.test.js')) },
      'repairable: cannot build new.test.js',
    ],
    [
      'fails the build elsewhere',
      { b: inSuite(build('cart.js(1,1): error')) },
      'broken: the plain test command fails with it: cart.js(1,1): error',
    ],
  ])('a test that %s there is ruled out, and no other', async ([, tests, reason]) => {
    expect((await held(three(tests))).said).toEqual(allBut({ b: reason }));
  });

  test.for(['a', 'c'])('the culprit is found when it is %s', async (name) => {
    const { said } = await held(three({ 'old 1': spoiled(FAILS, name) }));
    expect(said).toEqual(allBut({ [name]: 'broken: the plain test command fails with it: no' }));
  });

  test('the reason is that of the culprit', async () => {
    const old: Proposed = { does: (s) => s.beside.includes('b') && { ...FAILS, says: s.beside.at(-1) } };
    expect((await held(three({ 'old 1': old }))).said.b).toBe('broken: the plain test command fails with it: b');
  });

  const both = (does: Proposed['does']): Tests => ({
    'old 1': { kills: ['half'], does },
    'old 2': { kills: ['half'], does },
  });
  test.for<[string, Tests]>([
    ['leaves files of its own', both((s) => ({ created: [`out/${s.nth}`], altered: ['log'], wroteOutside: true }))],
    ['is blocked by itself', both((s) => ({ blocked: [`/etc/${s.nth}`] }))],
    ['prints no totals', both(() => ({ totalRun: undefined }))],
    ['fails once under the strict policy', both((s) => s.nth === 0 && FAILS)],
    ['misses the known fault', both(() => ({ fails: false }))],
    ['met the known fault once, by chance', both((s) => s.nth > 2 && { fails: false })],
    ['has one test that met the known fault by chance', { 'old 2': { does: (s) => s.nth === 2 && FAILS } }],
    ['cannot be judged with the known fault', both((s) => s.mutant && { unsure: 'lost' })],
    [
      'hangs with the known fault, beside new tests',
      both((s) => s.mutant && s.beside.includes('a') && { end: 'timed-out' }),
    ],
    [
      'stops at an earlier failure, beside new tests',
      both((s) => s.mutant && s.beside.includes('a') && { isLast: true }),
    ],
    [
      'names no test that fails, beside new tests',
      {
        'old 1': {},
        'old 2': {
          kills: ['half'],
          does: (s) => s.mutant && s.beside.includes('a') && { failures: [], end: 'failed' },
        },
      },
    ],
    [
      'names as many other tests, beside new tests',
      { 'old 1': spoiled({ fails: false }), a: { kills: ['minus', 'half'] } },
    ],
  ])('nothing is held against new tests when the suite %s', async ([, tests]) => {
    expect((await held(three(tests))).said).toEqual(allBut({}));
  });

  test('a suite that kills nothing has no fault to hide', async () => {
    expect((await held(three({}), { caught: [] })).said).toEqual(allBut({}));
  });

  test('a test may not break one that was delivered earlier', async () => {
    const earlier = new Map([['first.test.js', lineOf('old, as delivered')]]);
    const { said } = await held(three({ 'old, as delivered': spoiled(FAILS) }), { earlier });
    expect(said).toEqual(allBut({ b: 'broken: the plain test command fails with it: no' }));
  });

  test.for([true, false])('no test is blamed for a suite that has turned red (strict: %s)', async (isStrict) => {
    await expect(held(three({ 'old 1': { does: () => FAILS } }), { isStrict })).rejects.toMatchObject({
      problem: {
        exitCode: 3,
        cause: 'The tests now fail with no new test among them, so none can be proved beside them.\n  no',
        remedy: expect.stringContaining('fix or skip it'),
      },
    });
  });

  test.for<[Act, string]>([
    [
      { ...FAILS, blocked: 'abcdef'.split('') },
      `no${'abcde'
        .split('')
        .map((one) => `\n  The sandbox stopped ${one}.`)
        .join('')}`,
    ],
    [{ unsure: 'lost' }, 'lost'],
  ])('a suite that is red only under the strict policy names the remedy (%#)', async ([act, told]) => {
    await expect(held(three({ 'old 1': { does: (s) => s.isStrict && act } }))).rejects.toMatchObject({
      problem: {
        exitCode: 3,
        cause: `The project's tests pass as they are, but fail under the strict policy, in which a model's tests have to run.\n  ${told}`,
        remedy: expect.stringContaining('`sandbox.allow`'),
      },
    });
  });
});

describe("under the script's checks", () => {
  /** Complains of each line with this word. */
  const rejecting =
    (word: string) =>
    (_: string, files: Overlay): string | undefined =>
      [...files]
        .flatMap(([file, text]) =>
          text.split('\n').flatMap((line, nth) => (line.includes(word) ? `$ROOT/${file}:${nth + 1}:1 not ${nth}` : [])),
        )
        .join('\n') || undefined;

  test('a faulty line is the fault of the test that it stands in', async () => {
    const tests = three({ b: { code: 'expect(add(bad)).toBe(1)' }, c: { file: 'other.test.js' } });
    const { said } = await held(tests, { checks: ['tsc'], tool: rejecting('bad') });
    const line = "it('b', () => { expect(add(bad)).toBe(1); });";
    expect(said).toEqual(allBut({ b: `repairable: \`tsc\` rejects it: not 2; at \`${line}\`` }));
  });

  test('a faulty import is the fault of each test that needs it, and the first complaint is given', async () => {
    const head = `${HEAD}import 'wrong';\nimport 'wrong too';\n`;
    const tests = {
      'x 1': { kills: ['minus'], head },
      'x 2': { kills: ['times'] },
      'x 3': { kills: ['atLeast'], head },
    } satisfies Tests;
    const { said } = await held(tests, { checks: ['tsc'], tool: rejecting('wrong') });
    const reason = "repairable: `tsc` rejects it: not 1; at `import 'wrong';`";
    expect(said).toEqual({ 'x 1': reason, 'x 2': DELIVERED, 'x 3': reason });
  });

  test("a title that is part of a later test's title or code does not take the blame", async () => {
    const tests: Tests = {
      add: { kills: ['minus'] },
      'add (2)': { kills: ['times'], code: 'expect(add(bad)).toBe(1)' },
    };
    const { kills } = await held(tests, { checks: ['tsc'], tool: rejecting('bad') });
    expect(kills).toEqual({ add: ['minus'] });
  });

  test('a helper below a test is not the fault of that test', async () => {
    const tests = three({ b: { head: `${HEAD}itsHelper(bad);\n` } });
    const { said } = await held(tests, { checks: ['tsc'], tool: rejecting('bad') });
    expect(said).toEqual(allBut({ b: 'repairable: `tsc` rejects it: not 2; at `itsHelper(bad);`' }));
  });

  test('a line that the formatter has changed is still the fault of its test', async () => {
    const tool: Tool = (command, files) =>
      command.includes('--fix')
        ? { 'new.test.js': files.get('new.test.js')!.replace('(bad)', '( bad )') }
        : rejecting('bad')(command, files);
    const { said } = await held(three({ b: { code: 'expect(add(bad)).toBe(1)' } }), { checks: ['eslint .'], tool });
    expect(said).toEqual(
      allBut({ b: expect.stringMatching(/^repairable: `eslint .` rejects it: not 2; at .*\( bad \)/) }),
    );
  });

  test('a complaint of a whole file is traced to one test', async () => {
    const tool = (_: string, files: Overlay): string | undefined =>
      files.get('new.test.js')?.includes("'b'") ? '[warn] new.test.js' : undefined;
    const { said } = await held(three({}), { checks: ['tsc'], tool });
    expect(said).toEqual(allBut({ b: 'repairable: `tsc` rejects it: [warn] new.test.js' }));
  });

  test('a complaint of another file is held against no test', async () => {
    expect((await held(three({}), { checks: ['tsc'], tool: () => 'cart.js:1:1 no' })).said).toEqual(allBut({}));
  });

  test('a file is delivered as the formatter leaves it', async () => {
    const tool = (command: string, files: Overlay): Record<string, string> | undefined =>
      command === 'prettier --write ./new.test.js'
        ? { 'new.test.js': `${files.get('new.test.js')}// tidy\n` }
        : undefined;
    const { files } = await held({ a: { kills: ['minus'] } }, { checks: ['prettier --check .'], tool });
    expect(files.get('new.test.js')).toBe(`${HEAD}${lineOf('a')}// tidy\n`);
  });
});
