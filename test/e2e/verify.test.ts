import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Project, project } from './project.ts';

async function checked(): Promise<Project> {
  const made = project({
    'src/math.js':
      'export function add(a, b) {\n  const sum = a + b;\n  const product = a * b;\n  return { sum, product };\n}\n',
    'test/math.test.js': `import { expect, test } from 'vitest';
      import { add } from '../src/math.js';
      test('adds', () => expect(add(2, 3).sum).toBe(5));`,
  });
  await made.run('check', 'src/math.js:2-3', '--no-witness', '--output', 'report.json');
  return made;
}

test('agrees with the last report', async () => {
  const { code, stdout } = await (await checked()).run('verify', '--format', 'json');
  expect(JSON.parse(stdout).replays).toMatchObject([
    { replacement: 'a / b', reported: 'Survived', observed: 'passed', agrees: true },
    { replacement: 'a - b', reported: 'Killed', observed: 'failed', agrees: true },
  ]);
  expect(code).toBe(0);
});

test.for([
  ['Killed', 'Survived', 'a - b'],
  ['Survived', 'Killed', 'a / b'],
])('exits 1 when %s is falsified to %s', async ([from, to, edit]) => {
  const made = await checked();
  const report = readFileSync(join(made.path, 'report.json'), 'utf8');
  made.folder.write({ 'report.json': report.replace(`"${from}"`, `"${to}"`) });
  const { code, stdout } = await made.run('verify', 'report.json');
  expect(stdout).toContain(edit);
  expect(code).toBe(1);
});

test('refuses source that has changed', async () => {
  const made = await checked();
  made.folder.write({ 'src/math.js': 'export const add = () => ({ sum: 5 });\n' });
  const { code, stderr } = await made.run('verify');
  expect(stderr).toContain('src/math.js has changed since the report was written');
  expect(code).toBe(2);
});

test('refuses tests that have turned red', async () => {
  const made = await checked();
  made.folder.write({
    'test/red.test.js': "import { test } from 'vitest';\ntest('red', () => { throw new Error('no'); });",
  });
  const { code, stderr } = await made.run('verify');
  expect(stderr).toContain('test/red.test.js > red');
  expect(code).toBe(3);
});
