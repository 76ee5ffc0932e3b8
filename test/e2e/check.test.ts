import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mutantsIn, type Project, project, ROOT, verdictOn } from './project.ts';

const IMPORTS = "import { expect, test } from 'vitest';\nimport { add, scale } from '../src/math.js';\n";
const ADD = 'export const add = (a, b) => a + b;\n';
const SCALE = 'export const scale = (a, b) => a * b;\n';
const ADDS = "test('adds', () => expect(add(2, 3)).toBe(5));\n";
const SCALES = "test('scales', () => void scale(2, 3));\n";

function committed(files: Record<string, string>): Project {
  const made = project({ '.gitignore': 'node_modules', ...files });
  made.folder.git('init', '--initial-branch', 'main');
  made.folder.commit().branch('feature');
  return made;
}

test('with no arguments, judges the changed lines alone', async () => {
  const made = committed({ 'src/math.js': ADD, 'test/math.test.js': IMPORTS + ADDS });
  made.folder.write({ 'src/math.js': ADD + SCALE });
  const mutants = await made.check();
  expect(mutants.map(({ line }) => line)).toEqual([2, 2]);
  expect(verdictOn(mutants, 'a / b')).toBe('NoCoverage by vitest');
});

test('with no change, says so and passes', async () => {
  const { code, stdout } = await committed({ 'src/math.js': ADD }).run('--fail-under', '100');
  expect(stdout).toMatch(/main/);
  expect(code).toBe(0);
});

test.for([
  ['a small project', ''],
  [
    'one too large to instrument whole',
    `export const table = '${'x y '.repeat(20)}';\n${'// A long comment.\n'.repeat(20_000)}`,
  ],
])('a changed test brings in the code that it runs, outside the gates, in %s', async ([, filler]) => {
  const made = committed({ 'src/math.js': ADD + SCALE, 'src/filler.js': filler!, 'test/math.test.js': IMPORTS + ADDS });
  made.folder.commit({ 'test/math.test.js': IMPORTS + ADDS + SCALES });
  const { code, stdout } = await made.run('--fail-under', '100', '--no-witness', '--format', 'json');
  expect(mutantsIn(stdout).map(({ replacement, status }) => `${replacement} ${status}`)).toContain('a / b Survived');
  expect(mutantsIn(stdout).map(({ replacement }) => replacement)).not.toContain('a - b');
  expect(code).toBe(0);
});

test('gates fail with exit 1, and --max-mutants skips the rest with that reason', async () => {
  const made = project({ 'src/math.js': ADD + SCALE, 'test/math.test.js': IMPORTS + ADDS });
  const codes = [];
  for (const gate of [
    ['--fail-under', '50'],
    ['--fail-under', '51'],
  ])
    codes.push((await made.run('src', ...gate)).code);
  expect(codes).toEqual([0, 1]);
  const skipped = (await made.check('src', '--max-mutants', '1')).filter(({ status }) => status === 'Ignored');
  expect(skipped.map(({ statusReason }) => statusReason)).toEqual(Array(3).fill('over --max-mutants 1'));
});

test('--mutants runs exactly those of a saved report', async () => {
  const made = project({ 'src/math.js': ADD + SCALE, 'test/math.test.js': IMPORTS + ADDS });
  const location = { start: { line: 1, column: 30 }, end: { line: 1, column: 35 } };
  const mutants = ['b + a', 'a'].map((replacement, id) => ({
    id: `${id}`,
    mutatorName: 'Other',
    status: 'Pending',
    location,
    replacement,
  }));
  made.folder.write({ 'saved.json': { files: { 'src/math.js': { source: ADD + SCALE, mutants } } } });
  const judged = await made.check('--mutants', 'saved.json');
  expect(judged.map(({ replacement, status }) => `${replacement} ${status}`)).toEqual(['b + a Survived', 'a Killed']);
});

test('any command can judge, and a build that it needs may reject a mutant', async () => {
  const made = project({
    'package.json': { type: 'module', scripts: { pretest: 'node build.js', test: 'node check.js' } },
    'src/math.js': `${ADD}${SCALE}export const less = (a, b) => a < b;\n`,
    'build.js': `import { readFileSync, writeFileSync } from 'node:fs';
      const text = readFileSync('src/math.js', 'utf8');
      if (text.includes('=> a / b')) process.exit(1);
      writeFileSync('built.js', text);`,
    'check.js': "import { add, scale } from './built.js';\nscale(1, 2);\nprocess.exitCode = add(2, 3) === 5 ? 0 : 1;",
  });
  const mutants = await made.check('src');
  expect(['a - b', 'a / b', 'a <= b'].map((edit) => verdictOn(mutants, edit))).toEqual([
    'Killed by reference',
    'CompileError by reference',
    'NoCoverage by reference',
  ]);
  const byCommand = await made.check('src/math.js:2', '--test-command', 'grep -q "a \\* b" src/math.js');
  expect(verdictOn(byCommand, 'a / b')).toBe('Killed by reference');
});

test('the README shows what the demo prints', () => {
  const printed = execFileSync(process.execPath, [join(ROOT, 'scripts/demo.mjs')], {
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const [checked, hardened, delivered, after, hunted] = printed.split(/^shipping\$ .*\n\n/m).slice(1);
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  expect(checked).toContain('and with this edit');
  expect(readme).toContain(checked!.slice(checked!.indexOf('\n'), checked!.indexOf('\nNext')).trim());
  expect(readme).toContain(delivered!.trim());
  const [, score] = /^Mutation score.*before, (\S+%)/m.exec(hardened!)!;
  expect(after).toContain(`Mutation score  ${score}`);
  expect(readme).toContain(`to ${score}`);
  expect(readme).toContain(/^Findings:[^]*?Reproduce.*/m.exec(hunted!)![0]);
  expect(hunted).toMatch(/^Model +the answers recorded in/m);
});
