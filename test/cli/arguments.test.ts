/** From a command line to a request, or to a usage error. */

import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { describeFailure } from '../../src/cli/failure.ts';
import { VERSION } from '../../src/core/version.ts';

function parse(line: string): ReturnType<typeof parseArguments> {
  return parseArguments(line.split(' '));
}

function failureOf(line: string): ReturnType<typeof describeFailure> | undefined {
  try {
    parse(line);
    return undefined;
  } catch (error) {
    return describeFailure(error);
  }
}

test('with no arguments, checks the change', () => {
  expect(parseArguments([])).toEqual({
    command: 'check',
    options: { cache: true, witness: true, outputs: [] },
    gates: {},
    presentation: { format: 'text', outputs: [], verbose: false, color: true },
  });
});

test('reads every flag of check', () => {
  const line =
    'check a.ts:1-9 b --tests t1 --tests t2 --runner reference --test-command make --workers 3 --max-time 1.5 ' +
    '--max-mutants 50 --fail-under 90% --min-coverage 0.5 --fail-on-survivors --format json --output a.JSON ' +
    '--output b.txt --verbose --no-color --no-cache --no-witness';
  expect(parse(line)).toEqual({
    command: 'check',
    options: {
      paths: ['a.ts:1-9', 'b'],
      tests: ['t1', 't2'],
      runner: 'reference',
      testCommand: 'make',
      workers: 3,
      maxTime: 1.5,
      maxMutants: 50,
      cache: false,
      witness: false,
      outputs: [resolve('a.JSON'), resolve('b.txt')],
    },
    gates: { failUnder: 90, minCoverage: 50, failOnSurvivors: true },
    presentation: {
      format: 'json',
      outputs: [
        { file: 'a.JSON', format: 'json' },
        { file: 'b.txt', format: 'text' },
      ],
      verbose: true,
      color: false,
    },
  });
});

test.for<[string, object]>([
  ['--all', { all: true }],
  ['--base main', { base: 'main' }],
  ['--mutants r.json', { mutants: 'r.json' }],
  ['src', { paths: ['src'] }],
  ['missing/file.ts', { paths: ['missing/file.ts'] }],
  ['check verify', { paths: ['verify'] }],
])('takes `%s` as the scope of a check', ([line, options]) => {
  expect(parse(line)).toMatchObject({ command: 'check', options });
});

test('makes absolute paths relative, since reports hold them', () => {
  expect(parseArguments([resolve('src'), '--tests', resolve('.')])).toMatchObject({
    options: { paths: ['src'], tests: ['.'] },
  });
});

test('reads the flags of verify', () => {
  expect(parse('verify r.json --sample 5 --tests t --runner reference --test-command make --max-time 9')).toMatchObject(
    {
      command: 'verify',
      options: { report: 'r.json', sample: 5, tests: ['t'], runner: 'reference', testCommand: 'make', maxTime: 9 },
    },
  );
});

test('reads a shard, and the flags of report', () => {
  expect(parse('--all --shard 2/3')).toMatchObject({ command: 'check', shard: { index: 2, count: 3 } });
  expect(parse('report')).toMatchObject({ command: 'report', files: [] });
  expect(parse('report a.json b.json --fail-under 80 --fail-on-survivors --format json')).toMatchObject({
    files: ['a.json', 'b.json'],
    gates: { failUnder: 80, failOnSurvivors: true },
    presentation: { format: 'json' },
  });
});

test.for<[string, object]>([
  ['waive 0123456789AB 0123456789ab --reason why', { kind: 'add', ids: ['0123456789ab'], reason: 'why' }],
  ['waive --all', { kind: 'all' }],
  ['waive --remove 0123456789ab', { kind: 'remove', ids: ['0123456789ab'] }],
  ['waive --prune', { kind: 'prune' }],
  ['waive --move a b', { kind: 'move', from: 'a', to: 'b' }],
])('reads `%s`', ([line, action]) => {
  expect(parse(line)).toMatchObject({ command: 'waive', action });
});

test.for([
  ['wave 0123456789ab', '`testbite waive [ids]`'],
  ['wave 0123456789ab --reason why', '"wave" is not a command'],
  ['waive', 'No id says what to waive'],
  ['waive 0123456789ab', 'needs a reason'],
  ['waive 0123456789ab --reason ', '--reason needs a value'],
  ['waive 0123456789ab --reason two words', '"words" is not the id'],
  ['waive --all src', '--all takes no ids or paths'],
  ['waive --all --prune', 'cannot be used with'],
  ['waive --remove', 'No id says what to remove'],
  ['waive --move a', 'takes two paths'],
  ['waive --base x', 'testbite waive --help'],
  ['chekc', '"chekc" is not a command'],
  ['--verbose verfy r.json', '"verfy" is not a command'],
  ['help soften', 'no command "soften"'],
  ['--fail-undr 90', 'Did you mean --fail-under?'],
  ['--workers', 'argument missing'],
  ['--workers 0', '--workers got "0"'],
  ['--workers 1.5', '--workers got "1.5"'],
  ['--max-mutants 1e3', '--max-mutants got "1e3"'],
  ['--max-time 0', '--max-time got "0"'],
  ['--max-time 2m', '--max-time got "2m"'],
  ['--max-time 9999999', 'up to 2000000'],
  ['--fail-under 1', '--fail-under'],
  ['--min-coverage 101', '--min-coverage'],
  ['--base ', '--base needs a value'],
  ['--base --all', '--base needs a value'],
  ['--format xml', 'text, json'],
  ['--output r.pdf', '.html, .json, .md, .sarif or .txt'],
  ['src --all', 'the path "src" and --all'],
  ['src --base main', 'the path "src" and --base'],
  ['src --mutants r.json', 'the path "src" and --mutants'],
  ['--all --mutants r.json', '--all and --mutants'],
  ['verify --sample -1', '--sample got "-1"'],
  ['verify --all', 'testbite verify --help'],
  ['verify a.json b.json', 'too many arguments'],
  ['verify r.json --output ./r.json', 'would overwrite'],
  ['--mutants r.json --output r.json', 'would overwrite'],
  ['--shard 0/3', 'shards count from 1'],
  ['--shard 4/3', 'no shard 4 of 3'],
  ['--shard 1/0', 'at least one shard'],
  ['--shard 1', 'not two whole numbers'],
  ['--shard a/b', 'not two whole numbers'],
  ['--shard /3', 'not two whole numbers'],
  ['report --shard 1/2', 'testbite report --help'],
] as const)('refuses `%s`', ([line, words]) => {
  expect(failureOf(line)).toEqual({ exitCode: 2, text: expect.stringContaining(words) });
});

test('prints the version', () => {
  expect(parse('--version')).toEqual({ command: 'print', text: `${VERSION}\n` });
});

test.for(['--help', 'check --help', 'help verify', 'report --help', 'waive --help'])(
  '`%s` gives examples that parse',
  (line) => {
    const { text } = parse(line) as { text: string };
    const examples = [...text.matchAll(/^ {2}testbite (\S.*?)(?: {2}|$)/gm)].map(([, example]) => example!);
    expect(examples.length).toBeGreaterThan(1);
    expect(examples.flatMap((example) => failureOf(example.replace(/".*"/, 'quoted')) ?? [])).toEqual([]);
  },
);
