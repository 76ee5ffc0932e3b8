/** The whole test script with proposed files in place: its tests, its checkers and its formatters. */

import { describe, expect, test } from 'vitest';
import { type Failure, type Overlay, PLAIN, type Run } from '../../src/core/run.ts';
import { type Inspection, inspectionsOf } from '../../src/trial/inspections.ts';
import { placesIn } from '../../src/trial/places.ts';
import { describeRed, PlainCommand } from '../../src/trial/plain-command.ts';
import { folder } from '../project/folder.ts';
import { copiesWith, type Tool } from './simulated/copies.ts';
import { lineOf } from './simulated/court.ts';
import { Runner, type Script } from './simulated/runner.ts';

type Premises = ConstructorParameters<typeof PlainCommand>[0];
type Files = Record<string, string | object>;

const TS_JEST = { 'pkg/package.json': { jest: { preset: 'ts-jest' } }, 'pkg/tsconfig.json': {} };
const overlay = (files: Record<string, string>): Overlay => new Map(Object.entries(files));

function inspections(files: Files, leftOut?: string[], tests: string[] = []): Inspection[] {
  const root = folder({ 'pkg/package.json': {}, ...files }).path;
  return inspectionsOf(root, 'pkg', { dir: 'pkg', before: [], tests: [], leftOut }, tests);
}

function commandWith(more: Partial<Premises>, a: Script = {}): { plain: PlainCommand; runner: Runner } {
  const runner = new Runner({ a }, PLAIN);
  const usual = { root: '/no/such/root', dir: 'pkg', inspections: [], copies: copiesWith(), setAside: [], suiteMs: 0 };
  const suite = runner.suite('plain');
  return { plain: new PlainCommand({ ...usual, suite, signal: new AbortController().signal, ...more }), runner };
}

describe('its tests', () => {
  const files = overlay({ 'a.test.js': lineOf('a') });

  test('run to their end in one worker, less those set aside, with time for a build', async () => {
    const setAside = [{ file: 'b.test.js', name: 'b' }];
    const { plain, runner } = commandWith({ setAside, suiteMs: 1000 });
    await plain.run(files);
    await plain.run(files, true);
    await plain.close();
    const plan = { skip: setAside, bail: false, explains: true, limits: { ms: 139_000 } };
    expect(runner.plans).toMatchObject([
      { ...plan, mutant: undefined },
      { ...plan, mutant: { reach: [] } },
    ]);
    expect([runner.seats.length, runner.closed]).toEqual([1, 1]);
  });

  test('say so when the command does not start, and leave nothing to close', async () => {
    const { plain } = commandWith({ suite: { runner: '', parallel: false, open: async () => ({ unsure: 'no npm' }) } });
    await plain.close();
    expect(await plain.objectionTo(files, PLAIN)).toEqual({ message: 'no npm' });
    await expect(plain.close()).resolves.toBeUndefined();
  });

  test.for<[string, boolean, Overlay, number, string]>([
    ['a project with no test yet', true, PLAIN, 0, 'passed'],
    ['any other project', false, PLAIN, 0, 'failed'],
    ['a new file', true, files, 0, 'failed'],
    ['a test that did run', true, PLAIN, 1, 'failed'],
  ])('may find none to run only in a project that has none: %s', async ([, mayBeEmpty, given, testCount, end]) => {
    const run = { end: 'failed', failures: [{ kind: 'exit', message: 'none found' }], testCount } as Run;
    const worker = { groups: [], run: async () => run, close: async () => [] };
    const { plain } = commandWith({ mayBeEmpty, suite: { runner: '', parallel: false, open: async () => worker } });
    expect(await plain.run(given)).toMatchObject({ end, failures: end === 'passed' ? [] : run.failures });
  });

  const thrown = { error: 'TypeError', text: 'TypeError: x', frames: [] };
  test.for<[Failure, string]>([
    [{ kind: 'exit', message: 'exited with 1', thrown }, 'TypeError: x'],
    [{ kind: 'exit', message: 'exited with 1', thrown: { ...thrown, error: undefined } }, 'exited with 1'],
    [{ kind: 'exit', message: 'exited with 1' }, 'exited with 1'],
    [{ kind: 'throw', message: 'no\nmore', thrown, test: { file: 'a.js', name: 'a' } }, 'a.js > a: no'],
  ])('are red with %j', ([failure, told]) => {
    expect(describeRed({ failures: [failure] } as Run)).toBe(told);
  });
});

describe('its checkers', () => {
  test.for([
    ...['tsc', 'vue-tsc', 'tsgo'].map((program) => [`${program} -p .`]),
    ...['eslint', 'oxlint', 'xo', 'standard', 'semistandard', 'ts-standard'].map((one) => [`${one} .`, `${one} --fix`]),
    ['CI=1 LONG_NAME=  cross-env A=bc npx prettier -c .', 'CI=1 LONG_NAME=  cross-env A=bc npx prettier --write'],
    ['oxfmt --check', 'oxfmt --write'],
    ['biome ci', 'biome check --write'],
    ['dprint check', 'dprint fmt'],
  ])('include %j', ([command, fixer]) => {
    const found = inspections({}, ['echo tsc', '', command!]).map((one) => [one.title, one.commandFor([]), one.fixer]);
    expect(found).toEqual([[`\`${command}\``, { command }, fixer]]);
  });

  test.for<[string, string, boolean]>([
    ['jest.config.cjs', "preset: 'ts-jest'", true],
    ['.mocharc.yml', 'require: ts-node/register', true],
    ['package.json', '"test": "node --loader ts-node/esm"', true],
    ['.mocharc.yml', 'require: ts-node/register/transpile-only', false],
    ['package.json', '"ts-jest": "29"', false],
    ['old-package.json', 'ts-jest', false],
    ['package.json.bak', 'ts-jest', false],
  ])('include a loader by %s with %j: %s', ([name, text, checks]) => {
    const found = inspections({ 'pkg/tsconfig.json': {}, [`pkg/${name}`]: text });
    expect(found.map(({ title }) => title)).toEqual(checks ? ['the type check'] : []);
    expect(inspections({ [`pkg/${name}`]: text })).toEqual([]);
  });

  test("check a loader's types in the new files and three of the present ones", () => {
    const [check] = inspections(TS_JEST, [], ['pkg/x.js', ...['1', '2', '3', '4'].map((name) => `pkg/${name}.ts`)]);
    const { command, needs } = check!.commandFor(['pkg/test/a.ts', 'pkg/b.js'])!;
    expect(command).toBe('tsc -p tsconfig.testbite.json --pretty false --skipLibCheck');
    expect(JSON.parse(needs!.get('pkg/tsconfig.testbite.json')!)).toEqual({
      extends: './tsconfig.json',
      compilerOptions: { noEmit: true, emitDeclarationOnly: false, composite: false, rootDir: '/' },
      files: ['test/a.ts', '1.ts', '2.ts', '3.ts'],
      include: ['**/*.d.ts'],
    });
  });

  test.for<[string, string, string, string | undefined]>([
    ['counts against a new file', 'pkg/a.ts', 'a.ts(1,1): wrong', 'the type check rejects it: wrong'],
    [
      'counts against a present file that has changed',
      'pkg/old.ts',
      'old.ts(1,1): wrong',
      'the type check rejects it: wrong',
    ],
    [
      'counts for nothing when a present test fails it too',
      'pkg/a.ts',
      'a.ts(1,1): wrong\nold.ts(1,1): wrong',
      undefined,
    ],
    ['does not apply to JavaScript', 'pkg/a.js', 'a.js(1,1): wrong', undefined],
  ])("a loader's type check %s", async ([, file, output, message]) => {
    const tool: Tool = (_, files) => (files.has('pkg/earlier.ts') && files.size > 1 ? output : undefined);
    const { plain } = commandWith({ inspections: inspections(TS_JEST, [], ['pkg/old.ts']), copies: copiesWith(tool) });
    const objection = await plain.objectionTo(overlay({ [file]: '' }), overlay({ 'pkg/earlier.ts': '' }));
    expect(objection?.message).toBe(message);
  });

  test('name lines in the proposed files, among others', () => {
    const output =
      'src/old.ts(1,1): error TS1: not ours\ntest/a.ts(7,3): error TS2: wrong\ntest/b.ts\n  3:1  warning  only that\n  4:9  error    too   long\n\n[warn] test/c.ts';
    expect(
      placesIn(
        output,
        'abcd'.split('').map((name) => `pkg/test/${name}.ts`),
        'pkg',
      ),
    ).toEqual([
      { file: 'pkg/test/a.ts', line: 7, message: 'error TS2: wrong' },
      { file: 'pkg/test/b.ts', line: 4, message: 'too long' },
      { file: 'pkg/test/c.ts', line: 0, message: '[warn] test/c.ts' },
    ]);
  });

  test.for<[string, string, [number, string][]]>([
    ['', 'a.ts:12:34 - error: no', [[12, 'error: no']]],
    ['other', 'pkg/a.ts(12,34): no', [[12, 'no']]],
    ['', ' a.ts is at (1,2) ', [[0, 'a.ts is at (1,2)']]],
    [
      '',
      'a.ts\n  12:34  ✖  one\n  5:6  ⚠  two\n  7:8  error  three',
      [
        [12, 'one'],
        [7, 'three'],
      ],
    ],
    ['', 'a.ts\n  1:2  error  one\nb.ts\n  3:4  error  two', [[1, 'one']]],
    ['', 'a.ts\nb.ts  1:2  error  one', [[0, 'a.ts']]],
  ])('name lines, from %j, as in %j', ([dir, output, places]) => {
    const file = dir ? 'pkg/a.ts' : 'a.ts';
    expect(placesIn(output, [file], dir)).toEqual(places.map(([line, message]) => ({ file, line, message })));
  });
});

describe('its formatters', () => {
  const [file, old] = ['pkg/a b.ts', "import a from 'a';\n\none;\ntwo;\n"];
  const given = overlay({ [file]: `${old}new ;\n` });

  test.for<[string, boolean, string, string?]>([
    ['only the new lines', true, `${old}new;\n`],
    ['the imports and empty lines', true, "import a, { b } from 'a';\none;\ntwo;\nnew;\n"],
    ['only new lines, after a BOM and with CRLF', true, '\uFEFFone;\r\ntwo;\r\nnew;\r\n', '\uFEFFone;\r\n\r\ntwo;\r\n'],
    ['an old line', false, `${old.replace('two;', 'two')}new;\n`],
    ['an old line that only mentions an import', false, 'new;\n', 'await import (a);\n'],
    ['the order of old lines', false, "import a from 'a';\n\ntwo;\none;\nnew;\n"],
  ])('may change %s: %s', async ([, isKept, fixed, before = old]) => {
    const command = "eslint --fix './a b.ts'; prettier --write './a b.ts'";
    const { plain } = commandWith({
      root: folder({ [file]: before }).path,
      inspections: inspections({}, ['eslint .', 'tsc', 'prettier -c .']),
      copies: copiesWith((run) => (run === command ? { [file]: fixed } : undefined)),
    });
    expect(await plain.tidied(given)).toEqual(isKept ? overlay({ [file]: fixed }) : given);
  });

  test.for<[string, Overlay]>([
    ['tsc', given],
    ['prettier -c .', PLAIN],
  ])('do not run where they have nothing to do (%#)', async ([check, files]) => {
    const commands: string[] = [];
    const copies = copiesWith((command) => void commands.push(command));
    const { plain } = commandWith({ inspections: inspections({}, [check]), copies });
    expect([await plain.tidied(files), commands]).toEqual([files, []]);
  });
});
