import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Ended, mutantsIn, project } from './project.ts';

/** These are about how the process ends. */
const asUsed: typeof project = (...given) => project(...given).inNewProcesses();

const IMPORTS = "import { expect, test } from 'vitest';\nimport { add } from '../src/math.js';\n";
const GREEN = {
  'src/math.js': 'export const add = (a, b) => a + b;\n',
  'test/math.test.js': `${IMPORTS}test('adds', () => expect(add(2, 3)).toBe(5));`,
};

function expectRefusal({ code, stdout, stderr }: Ended, exitCode: number, ...phrases: string[]): void {
  for (const phrase of phrases) expect(stderr).toContain(phrase);
  expect(stderr).not.toMatch(/^\s+at .*:\d+/m);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: '' });
}

test('a suite in which no test passes exits 3, and names each failing test', async () => {
  const red = `${IMPORTS}test('one', () => expect(add(1, 1)).toBe(3));\ntest('two', () => expect(add(1, 2)).toBe(4));`;
  const ended = await asUsed({ 'src/math.js': GREEN['src/math.js'], 'test/red.test.js': red }).run('check', 'src');
  expectRefusal(ended, 3, 'test/red.test.js > one', 'test/red.test.js > two', 'vitest run');
});

test.for([
  ['there is no test file', { 'src/math.js': GREEN['src/math.js'] }],
  ['every test is skipped', { ...GREEN, 'test/math.test.js': `${IMPORTS}test.skip('adds', () => {});` }],
] as const)('exits 3 when %s', async ([, files]) => {
  expectRefusal(await asUsed(files).run('check', 'src'), 3, 'No test ran', '--tests');
});

test('a syntax error names its place', async () => {
  const ended = await asUsed({ ...GREEN, 'src/math.js': 'export const add = (a, b) => a +;\n' }).run('check', 'src');
  expectRefusal(ended, 2, 'src/math.js:1');
});

test('a missing runner says how to install it', async () => {
  const made = asUsed(GREEN);
  rmSync(join(made.path, 'node_modules'), { recursive: true });
  expectRefusal(await made.run('check', 'src'), 2, 'Vitest, which is not installed', 'npm install');
});

test('a broken Vitest config is quoted', async () => {
  const ended = await asUsed({ ...GREEN, 'vitest.config.js': "throw new Error('no such plugin');" }).run(
    'check',
    'src',
  );
  expectRefusal(ended, 3, 'no such plugin');
});

test('an unknown config key suggests the nearest', async () => {
  const ended = await asUsed({ ...GREEN, 'testbite.config.json': { exclud: [] } }).run('check', 'src');
  expectRefusal(ended, 2, 'exclud', '"exclude"');
});

test('a base that does not exist is an error, and no empty scope', async () => {
  const made = asUsed({ ...GREEN, '.gitignore': 'node_modules' });
  made.folder.git('init', '--initial-branch', 'main');
  made.folder.commit();
  expectRefusal(await made.run('check', '--base', 'nowhere'), 2, 'nowhere');
});

test('a file past the size limit is skipped by name', async () => {
  const big = `export const text = '${'x'.repeat(3_000_000)}';\n`;
  const { code, stdout } = await asUsed({ ...GREEN, 'src/big.js': big }).run('check', 'src');
  expect(stdout).toMatch(/src\/big\.js.*MB/);
  expect(stdout).toContain('2 killed');
  expect(code).toBe(0);
});

test('a suite that has to write outside its copy exits 3, and names the key that allows it', async () => {
  const made = asUsed(GREEN);
  const target = JSON.stringify(join(made.path, 'out.txt'));
  made.folder.write({
    'test/write.test.js': `${IMPORTS}import { writeFileSync } from 'node:fs';\ntest('writes', () => writeFileSync(${target}, ''));`,
  });
  expectRefusal(await made.run('check', 'src'), 3, 'out.txt', 'sandbox.allow');
});

test('--max-time gives a partial report, on which no gate passes', async () => {
  const slow = `${IMPORTS}test('waits', () => new Promise(() => setInterval(add, 100)), 600_000);`;
  const made = asUsed({ ...GREEN, 'test/slow.test.js': slow });
  const { code, stdout } = await made.run('check', 'src', '--max-time', '2', '--fail-under', '0', '--format', 'json');
  expect(mutantsIn(stdout).map(({ status }) => status)).toEqual(['Pending', 'Pending']);
  expect(code).toBe(3);
});
