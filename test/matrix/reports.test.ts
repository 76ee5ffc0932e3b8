/** `matrix --static`, its reports, and what the two commands refuse. */

import { expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import type { MatrixResult } from '../../src/core/matrix.ts';
import { cellsOf, matrix } from '../../src/jobs/matrix.ts';
import { scaffold } from '../../src/jobs/scaffold.ts';
import { openProject } from '../../src/project/project.ts';
import { matrixJson } from '../../src/reports/matrix-json.ts';
import { matrixMarkdown } from '../../src/reports/matrix-markdown.ts';
import { matrixText } from '../../src/reports/matrix-text.ts';
import { folder, isolate, refusal } from '../project/folder.ts';

isolate();

const SECRET = 'hunter2-Zq81xKp04wLm';
const NAME = `throws \`a\` | <b>@c</b>\u001B[2J\n# ${SECRET} ${'long '.repeat(30)}`;
const FILES = {
  'package.json': {},
  '.env': `API_PASSWORD=${SECRET}`,
  'src/größe a.js': 'export const add = (a, b) => a + b;',
  'src/load.js': 'export async function load() {}',
  'test/a.test.js': `import { add } from '../src/größe a.js';
    test('L1 D1 adds', () => add());
    test('plain', () => add());
    test(${JSON.stringify(NAME)}, () => add());`,
  'test/b.test.js': `import { load } from '../src/load.js';\ntest('L8 D6 overlaps', load);`,
};
const PLAIN = { color: false, verbose: true };

async function tagsOf(...paths: string[]): Promise<MatrixResult> {
  return matrix(await openProject(folder(FILES).path), { paths, static: true });
}

test.for([
  [[], 4, ['async', 'pure']],
  [['test'], 4, ['async', 'pure']],
  [['test/b.test.js'], 1, ['async']],
  [['src/größe a.js'], 3, ['pure']],
] as const)('takes the tests and the code of %j', async ([paths, count, kinds]) => {
  const result = await tagsOf(...paths);
  expect([result.tests.length, result.kinds]).toEqual([count, kinds]);
});

test('gives every cell in JSON, and as gaps only the empty ones that matter', async () => {
  const { cells, totals, gaps } = JSON.parse(matrixJson(await tagsOf('test/a.test.js')));
  expect(cells).toHaveLength(110);
  expect(cells).toContainEqual({
    layer: 'L1',
    direction: 'D4',
    state: 'tagged',
    tagged: 1,
    earned: null,
    inferred: true,
  });
  expect(totals).toEqual({ taggedCells: 2, earnedCells: null, tests: 3, inferred: 1, unplaced: 1, skipped: 0 });
  expect(gaps).toMatchObject(['L2', 'L4', 'L3', 'L9'].map((layer) => ({ layer, example: { name: 'add' } })));
});

test('keeps a name as text, without its secret, and within 80 columns', async () => {
  const result = await tagsOf();
  const [text, markdown] = [matrixText(result, false, PLAIN), matrixMarkdown(result, PLAIN)];
  expect(text).toContain('L1  contract          1    .    .   ~1    .');
  expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);
  expect(markdown).toMatch(/^- L1 D4 `` throws `a` \| <b>@c<\/b>\\u001b\[2J\\u000a# .* `` at `test\/a.test.js:4`$/m);
  for (const report of [text, markdown, matrixJson(result)]) {
    expect(report).not.toContain(SECRET);
    expect(report).not.toContain('\u001B');
  }
});

test('a project with no test has empty cells, and is no error', async () => {
  const project = await openProject(folder({ 'package.json': {}, 'a.js': FILES['src/load.js'] }).path);
  const unit = { file: 'a.js', lines: [{ first: 1, last: 1 }] };
  expect([...(await cellsOf(project, [unit], {}))]).toEqual([[unit, { tagged: [], earned: [] }]]);
  const { tests, gaps } = await matrix(project, {});
  expect([tests, gaps[0]]).toMatchObject([[], { layer: 'L8', direction: 'D6' }]);
});

test('scaffold refuses an unknown layer or runner, a folder and a test', async () => {
  const project = await openProject(folder(FILES).path);
  const refused = [
    () => parseArguments(['scaffold', 'a.js', '--layers', 'L0,L10']),
    () => scaffold(project, { file: 'src/load.js', runner: 'pytest' }),
    () => scaffold(project, { file: 'src' }),
    () => scaffold(project, { file: 'test/a.test.js' }),
  ];
  expect((await Promise.all(refused.map(refusal))).map(({ cause }) => cause)).toEqual([
    '--layers got "L10", which is no layer.',
    'No runner named "pytest" can test src/load.js.',
    'src is a folder.',
    'test/a.test.js holds tests.',
  ]);
});

test.for([
  {
    file: 'src/index.js',
    text: `export class Cart {
      get total() { return 1; }
      set total(value) { this.sum = value; }
      add(item) { return item; }
    }`,
    home: 'test/index.test.js',
    calls: ['the getter Cart.total', 'the setter Cart.total', 'Cart.add(item)'],
  },
  {
    file: 'cart.py',
    text: [
      'half = lambda n: n / 2',
      'class Cart:',
      '    @property',
      '    @logged',
      '    def total(self): return 1',
      '    @total.setter',
      '    def total(self, value): self.sum = value',
      '    @logged',
      '    def add(self, item): return item',
    ].join('\r\n'),
    home: 'test_cart.py',
    calls: ['half(...)', 'the getter Cart.total', 'the setter Cart.total', 'Cart.add(item)'],
  },
])('a first file of skeletons for $file shows only calls that can be made', async ({ file, text, home, calls }) => {
  const project = await openProject(folder({ 'package.json': '{}', [file]: text }).path);
  const runner = file.endsWith('.py') ? 'unittest' : 'node';
  const made = await scaffold(project, { file, runner, layers: ['L0'], print: true });
  expect([made.file, made.text!.match(/(?<=Call ).*(?= in the)/g)]).toEqual([home, calls]);
});

test('scaffold leaves out the cells that are tagged, and overwrites and repeats nothing', async () => {
  const made = folder({ ...FILES, 'test/load.scaffold.test.js': '// Mine.' });
  const project = await openProject(made.path);
  const written = async (options: Parameters<typeof scaffold>[1]): Promise<unknown[]> => {
    const { file, skeletons, twins } = await scaffold(project, options);
    return [file, skeletons.map(({ layer }) => layer).join(), twins];
  };
  const file = 'src/load.js';
  expect(await written({ file, print: true })).toEqual(['test/load.scaffold-2.test.js', 'L4,L8,L9', 0]);
  expect(await written({ file })).toEqual(['test/load.scaffold-2.test.js', 'L4,L8,L9', 0]);
  expect(await written({ file })).toEqual([undefined, '', 3]);
  expect(await written({ file, layers: ['L0', 'L4'] })).toEqual(['test/load.scaffold-3.test.js', 'L0', 1]);
  await scaffold(project, { file: 'src/größe a.js' });
  expect(await written({ file: 'src/größe a.js' })).toEqual([undefined, '', 4]);
});
