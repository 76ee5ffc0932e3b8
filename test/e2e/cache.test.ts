import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folder } from '../project/folder.ts';
import { mutantsIn, NO_BABEL, Project, project, pythonProject, verdictOn } from './project.ts';

const CACHE = '.testbite/local/cache.json.gz';

function write(subject: Project, file: string, text: string | undefined) {
  const path = join(subject.path, file);
  mkdirSync(dirname(path), { recursive: true });
  if (text === undefined) rmSync(path, { force: true });
  else writeFileSync(path, text);
}

/** The mutants, the report, and the trace of each run that was made. */
async function traced(subject: Project, ...args: string[]) {
  subject.env.NODE_DEBUG = 'testbite';
  const { code, stdout, stderr } = await subject.run('check', 'src', '--format', 'json', ...args);
  const runs = stderr.split('\n').filter((line) => /ms: (?:worker \d+|the plain command),/.test(line));
  return { code, stdout, runs, mutants: stdout ? mutantsIn(stdout) : [] };
}

const HEAD = "import { expect, test } from 'vitest';\n";
const SHOP = {
  'src/sum.js': 'export const sum = (a, b) => a + b;',
  'src/scale.js': 'export const scale = (a, b) => a * b;',
  'test/helper.js': "import { expect } from 'vitest';\nexport const same = (a, b) => expect(a).toBe(b);",
  'test/sum.test.js': `${HEAD}import { same } from './helper.js';\nimport { sum } from '../src/sum.js';\ntest('sums', () => same(sum(2, 3), 5));`,
  'test/scale.test.js': `${HEAD}import { scale } from '../src/scale.js';\ntest('scales', () => expect(scale(2, 3)).toBe(6));`,
};

test('a rerun runs nothing, here or in another checkout, and an edit runs only what it bears on', async () => {
  const subject = project(SHOP).inNewProcesses();
  const first = await traced(subject, '--output', 'report.json');
  expect(first.runs.length).toBeGreaterThan(4);
  expect(await traced(subject, '--output', 'report.json')).toEqual({ ...first, runs: [] });
  expect((await subject.run('check', 'src')).stdout).toContain('all from the cache');

  const elsewhere = project(SHOP);
  cpSync(join(subject.path, '.testbite'), join(elsewhere.path, '.testbite'), { recursive: true });
  expect(await traced(elsewhere)).toEqual({ ...first, runs: [] });

  write(subject, 'README.md', 'Words.');
  write(subject, 'test/helper.js', 'export const same = () => {};');
  const { runs, mutants } = await traced(subject, '--no-witness');
  expect(verdictOn(mutants, 'a - b')).toBe('Survived by vitest');
  expect(runs.filter((run) => run.includes('scale.test.js'))).toEqual([]);
});

test('config, what it imports, packages and variables all count', async () => {
  const subject = project({
    'vitest.config.js': "import { step } from './test/step.js';\nexport default { define: { STEP: step } };",
    'test/step.js': 'export const step = 1;',
    'node_modules/step/index.js': 'module.exports = 1;',
    'src/sum.js': SHOP['src/sum.js'],
    'test/other.test.js': `${HEAD}import './step.js';\ntest('loads', () => {});`,
    'test/sum.test.js': `${HEAD}import step from 'step';\nimport { sum } from '../src/sum.js';
      const b = STEP * step * Number(process.env.FACTOR ?? 1);\ntest('sums', () => expect(sum(2, b)).toBe(2 + b));`,
  });
  const status = async () => verdictOn(await subject.check('src'), 'a - b').split(' ')[0];
  expect(await status()).toBe('Killed');
  subject.env.FACTOR = '0';
  expect(await status()).toBe('Survived');
  delete subject.env.FACTOR;
  write(subject, 'test/step.js', 'export const step = 0;');
  expect(await status()).toBe('Survived');
  write(subject, 'test/step.js', 'export const step = 1;');
  write(subject, 'node_modules/step/index.js', 'module.exports = 0;');
  expect(await status()).toBe('Survived');
});

describe('an input that is easy to miss', () => {
  const ADDS = (b: string) =>
    `const fs = require('node:fs');\ntest('sums', () => expect(require('./src/sum').sum(2, ${b})).toBe(2 + ${b}));`;
  const edit = (file: string, text: string) => (subject: Project) => write(subject, file, text);
  const setUp = `module.exports = () => void require('node:child_process').execSync('cp step.txt made.txt');`;

  test.for<[string, Record<string, string>, (subject: Project) => void]>([
    [
      'a variable with the prefix of a CI system',
      { 'a.test.js': ADDS('Number(process.env.RUN_STEP ?? 1)') },
      (subject) => void (subject.env.RUN_STEP = '0'),
    ],
    [
      'what an ES module config imports',
      {
        'jest.config.mjs': "import step from './step.js';\nexport default { globals: { STEP: step } };",
        'step.js': 'module.exports = 1;',
        'b.test.js': "require('./step');\ntest('loads', () => {});",
        'a.test.js': ADDS('STEP'),
      },
      edit('step.js', 'module.exports = 0;'),
    ],
    [
      'what a process of the global set-up reads',
      {
        'jest.config.js': "module.exports = { globalSetup: './set-up.js', transform: {} };",
        'set-up.js': setUp,
        'step.txt': '1',
        'a.test.js': ADDS("Number(fs.readFileSync('made.txt'))"),
      },
      edit('step.txt', '0'),
    ],
    [
      'a file that is opened for update',
      { 'step.txt': '1', 'a.test.js': ADDS("Number(fs.readFileSync(fs.openSync('step.txt', 'r+')))") },
      edit('step.txt', '0'),
    ],
    [
      "a file's permission to run",
      { 'tool.sh': '', 'a.test.js': ADDS("(fs.statSync('tool.sh').mode & 0o100 ? 0 : 1)") },
      (subject) => chmodSync(join(subject.path, 'tool.sh'), 0o755),
    ],
    [
      'a new JSON file that hides a folder',
      { 'step/index.js': 'module.exports = 1;', 'a.test.js': ADDS("require('./step')") },
      edit('step.json', '0'),
    ],
    [
      'a file of a workspace package, read through its link',
      { 'steps/step.txt': '1', 'a.test.js': ADDS("Number(fs.readFileSync('node_modules/steps/step.txt'))") },
      edit('steps/step.txt', '0'),
    ],
  ])('counts: %s', async ([, files, change]) => {
    const manifest = {
      scripts: { test: 'jest' },
      ...(!Object.keys(files).some((file) => file.startsWith('jest.config')) && { jest: NO_BABEL }),
    };
    const base = { 'package.json': manifest, 'src/sum.js': 'exports.sum = (a, b) => a + b;' };
    const subject = project({ ...base, ...files }, 'jest-30');
    if ('steps/step.txt' in files) symlinkSync('../steps', join(subject.path, 'node_modules/steps'));
    expect(verdictOn(await subject.check('src'), 'a - b')).toBe('Killed by jest');
    change(subject);
    expect(verdictOn(await subject.check('src'), 'a - b')).toMatch(/^Survived/);
  });
});

test('a log that never rests does not keep verdicts from being saved', async () => {
  const subject = project(SHOP);
  const logging = setInterval(() => write(subject, 'dev.log', String(Date.now())), 20);
  await traced(subject).finally(() => clearInterval(logging));
  expect((await traced(subject)).runs).toEqual([]);
});

test('it holds nothing of an ignored file, and is rebuilt when damaged', async () => {
  const subject = project(
    {
      'package.json': { scripts: { test: 'node --test' } },
      '.gitignore': '.env',
      '.env': 'hunter2-swordfish',
      'src/same.js': 'exports.same = (a) => a + "";',
      'a.test.js': `const secret = require('node:fs').readFileSync('.env', 'utf8');
        require('node:test')(secret, () => require('node:assert').strictEqual(require('./src/same').same(secret), secret));`,
    },
    'mocha-12',
  );
  const first = await traced(subject);
  expect(first.stdout).toContain('hunter2');
  const stored = readFileSync(join(subject.path, CACHE));
  expect(gunzipSync(stored).toString()).not.toContain('hunter2');

  writeFileSync(join(subject.path, CACHE), stored.subarray(0, -20));
  const rebuilt = await traced(subject);
  expect([rebuilt.mutants, rebuilt.runs.length > 0]).toEqual([first.mutants, true]);
  expect((await traced(subject)).runs).toEqual([]);
});

test('tests that use a server are never cached', async () => {
  const { createServer } = await import('node:net');
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await new Promise((ready) => server.once('listening', ready));
  const { port } = server.address() as { port: number };
  const subject = project(
    {
      'package.json': { scripts: { test: 'node --test' } },
      'src/sum.js': 'exports.sum = (a, b) => a + b;',
      'a.test.js': `require('./src/sum').sum(1, 2);\nrequire('node:net').connect(${port}, '127.0.0.1').resume();`,
    },
    'mocha-12',
  );
  for (const flags of [['--no-witness'], ['--no-witness', '--runner', 'reference']]) {
    await traced(subject, ...flags);
    expect((await traced(subject, ...flags)).runs.filter((run) => /switch|edit/.test(run))).not.toEqual([]);
  }
  server.close();
});

test('Python is cached too', async (context) => {
  const subject = pythonProject(context, {
    'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
    'src/total.py': 'def total(a, b):\n    return a + b\n',
    'b.txt': '3',
    'test_total.py':
      'from total import total\n\ndef test_total():\n    b = int(open("b.txt").read())\n    assert total(2, b) == 2 + b\n',
  });
  const first = await traced(subject);
  expect(verdictOn(first.mutants, 'a - b')).toBe('Killed by pytest');
  expect(await traced(subject)).toEqual({ ...first, runs: [] });
  write(subject, 'b.txt', '0');
  expect(verdictOn(await subject.check('src'), 'a - b')).toBe('Survived by pytest');
});

/** Each file's versions. Every choice of them is green, and many change a verdict. */
function versions(head: string): Record<string, (string | undefined)[]> {
  const check = (body: string) => `${head}const fs = require('node:fs'), { same } = require('../lib/helper');\n${body}`;
  return {
    'src/sum.js': ['a + b', 'b + a', '(a + b) * 1'].map((body) => `exports.sum = (a, b) => ${body};`),
    'src/rate.js': [
      "exports.rate = (vip) => (vip ? require('../data/vip.json') : require('../lib/base'));",
      "exports.rate = (vip) => (vip === true ? 2 : require('../lib/base'));",
    ],
    'lib/base/index.js': ['module.exports = 1;', 'module.exports = 2;'],
    'lib/base.js': [undefined, 'module.exports = 3;'],
    'lib/helper.js': ['require("node:assert").strictEqual', '() => {}'].map((same) => `exports.same = ${same};`),
    'data/vip.json': ['1', '2', '3', undefined],
    'data/b.txt': ['3', '0'],
    'data/strict.txt': [undefined, ''],
    'data/cases/extra.txt': [undefined, ''],
    'test/sum.test.js': [
      "const b = Number(fs.readFileSync('data/b.txt', 'utf8'));",
      "const b = fs.readdirSync('data/cases').length - 1;",
      "const b = Number(fs.existsSync('data/strict.txt'));",
    ].map((given) => check(`${given}\ntest('sums', () => same(require('../src/sum').sum(2, b), 2 + b));`)),
    'test/rate.test.js': [
      check("test('rates', () => same(require('../src/rate').rate(false), require('../lib/base')));"),
    ],
    'test/more.test.js': [undefined, check("test('more', () => same(require('../src/sum').sum(1, 4), 5));")],
  };
}

test.for([
  ['node --test', "const test = require('node:test');\n", 24],
  ['mocha', 'const test = it;\n', 8],
  ['jest', '', 5],
] as const)('after random edits, the cached report equals the uncached one: %s', async ([script, head, rounds]) => {
  const files = versions(head);
  const start = Object.entries(files).flatMap(([file, [text]]) => (text === undefined ? [] : [[file, text]]));
  const contents = {
    'package.json': { scripts: { test: script }, jest: NO_BABEL },
    'data/cases/one.txt': '',
    ...Object.fromEntries(start),
  };
  const subject = new Project(folder(contents), script === 'jest' ? 'jest-30' : 'mocha-12');
  const edit = fc.tuple(fc.constantFrom(...Object.keys(files)), fc.nat());
  const essence = ({ code, stdout, mutants }: Awaited<ReturnType<typeof traced>>) => ({
    code,
    totals: JSON.parse(stdout).testbite,
    mutants: mutants.map(({ statusReason: _reason, ...mutant }) => mutant),
  });
  const flags = ['--no-witness', '--workers', '1'];
  const reports = new Set<string>();
  let saved = 0;
  for (const edits of fc.sample(fc.array(edit, { minLength: 1, maxLength: 3 }), { seed: 4, numRuns: rounds })) {
    for (const [file, choice] of edits) write(subject, file, files[file]![choice % files[file]!.length]);
    const [cached, fresh] = [await traced(subject, ...flags), await traced(subject, ...flags, '--no-cache')];
    expect(essence(cached), JSON.stringify(edits)).toEqual(essence(fresh));
    reports.add(JSON.stringify(essence(fresh)));
    saved += fresh.runs.length - cached.runs.length;
  }
  expect([reports.size > 1, saved > 0]).toEqual([true, true]);
});
