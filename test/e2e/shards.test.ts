/** Shards made in separate checkouts, and joined where there is nothing but their reports. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { schema } from 'mutation-testing-report-schema';
import { expect, test } from 'vitest';
import { folder, repository } from '../project/folder.ts';
import { mutantsIn, Project, project } from './project.ts';

const IMPORTS = "import { expect, test } from 'vitest';\n";
const SHARDS = ['shard-1.json', 'shard-2.json', 'shard-3.json'];

const MAIN = {
  'package.json': { name: 'fixture', type: 'module', scripts: { test: 'vitest run' } },
  '.gitignore': 'node_modules\n',
  'src/tax.js': 'export function tax(net) {\n  return net > 10 ? net * 2 : net;\n}\n',
};

const CHANGE = {
  'src/cart.js': `export function fee(total) {
  console.log('fee');
  if (total >= 50) return 0;
  return 5;
}
export function refund(days) {
  return days > 3;
}
`,
  'src/huge.js': `// ${'x'.repeat(2 * 1024 * 1024)}\n`,
  'test/cart.test.js': `${IMPORTS}import { fee } from '../src/cart.js';
    test('is free', () => expect(fee(80)).toBe(0));
    test('is charged', () => expect(fee(8)).toBe(5));`,
  'test/tax.test.js': `${IMPORTS}import { tax } from '../src/tax.js';
    test('doubles', () => expect(tax(20)).toBe(40));`,
};

function read({ path }: Project, file: string): string {
  return readFileSync(join(path, file), 'utf8');
}

function timeless(report: string): string {
  return report.replace(/^(Scope: .*), [\d.]+ s\b.*\)/, '$1)');
}

test('three joined shards equal one whole run', async () => {
  const origin = repository(MAIN).branch('change').commit(CHANGE);
  const [whole, ...machines] = [0, 1, 2, 3].map(() => new Project(origin.clone())) as [Project, ...Project[]];
  // As when CI rebuilds a merge commit, and when a workspace still holds another shard's report.
  machines[1]!.folder.git('commit', '--amend', '--message', 'Rebuilt');
  machines[2]!.folder.write({ 'shard-1.json': '{}' });
  const flags = ['check', '--base', 'main', '--workers', '1', '--fail-under', '90'];

  const [expected, ...parts] = await Promise.all([
    whole.run(...flags, '--output', 'whole.json'),
    ...machines.map((machine, at) => machine.run(...flags, '--shard', `${at + 1}/3`, '--output', SHARDS[at]!)),
  ]);
  for (const section of ['Survived:', 'of refund', 'changed tests run', 'Ignored', 'Skipped files', 'Gate undecided']) {
    expect(expected.stdout).toContain(section);
  }
  for (const [at, { code, stdout }] of parts.entries()) {
    expect(stdout).toContain(`only a part of the run: shard ${at + 1} of 3`);
    expect(stdout).toContain('Gate deferred: --fail-under 90%');
    expect(code).toBe(0);
  }
  const reports = machines.map((machine, at) => read(machine, SHARDS[at]!));
  const validate = new Ajv({ validateFormats: false }).compile(schema);
  expect(reports.map((report) => validate(JSON.parse(report)))).toEqual([true, true, true]);
  const sizes = reports.map((report) => mutantsIn(report).filter(({ file }) => file === 'src/cart.js').length);
  expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);

  const joiner = new Project(folder(Object.fromEntries(SHARDS.map((name, at) => [name, reports[at]!]))));
  joiner.folder.remove('node_modules');
  joiner.env.PATH = '';
  const joined = await joiner.run('report', ...SHARDS.toReversed(), '--output', 'joined.json');
  expect(timeless(joined.stdout)).toBe(timeless(expected.stdout));
  expect(timeless(read(joiner, 'joined.json'))).toBe(timeless(read(whole, 'whole.json')));
  expect(joined.code).toBe(expected.code);

  whole.folder.write({ 'joined.json': read(joiner, 'joined.json') });
  const [last, missing, verified, again] = await Promise.all([
    joiner.run('report', '--fail-under', '90'),
    joiner.run('report', SHARDS[0]!),
    whole.run('verify', 'joined.json', '--sample', '1'),
    whole.check('--mutants', 'joined.json', '--workers', '1'),
  ]);
  expect(last.stdout).toBe(joined.stdout);
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('Shards 2/3, 3/3 are missing') });
  expect(verified).toMatchObject({ code: 0, stdout: expect.stringContaining('2 agreed, 0 disagreed') });
  expect(again).toEqual(mutantsIn(read(whole, 'whole.json')));
});

test('splits the sample, even among more shards than it has mutants', async () => {
  const made = project({
    'src/math.js': 'export const add = (a, b) => a + b;\nexport const less = (a, b) => a - b;\n',
    'test.js': "import { add, less } from './src/math.js';\nif (add(2, 3) !== 5) process.exit(1);\nless(1, 1);\n",
  });
  const flags = ['check', 'src', '--test-command', 'node test.js', '--max-mutants', '2', '--workers', '1'];
  const expected = await made.run(...flags, '--fail-on-survivors');
  // One after another, so that each finds the reports of the earlier ones in a folder with no git.
  for (const [at, name] of SHARDS.entries()) await made.run(...flags, '--shard', `${at + 1}/3`, '--output', name);

  const judged = SHARDS.map((name) => mutantsIn(read(made, name)).filter(({ status }) => status !== 'Ignored').length);
  expect(judged).toEqual([1, 1, 0]);
  const joined = await made.run('report', ...SHARDS, '--fail-on-survivors');
  expect(timeless(joined.stdout)).toBe(timeless(expected.stdout));
  expect([joined.code, expected.code]).toEqual([1, 1]);
});

test('an empty scope joins and passes, and shards with other tests do not join', async () => {
  const made = new Project(repository({ ...MAIN, 'test/tax.test.js': CHANGE['test/tax.test.js'] }));
  const flags = ['check', '--fail-under', '90', '--format', 'json'];
  const [first] = await Promise.all(
    [1, 2].map((k) => made.run(...flags, '--shard', `${k}/2`, '--output', `${k}.json`)),
  );
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('Gate deferred') });
  made.folder.commit({ 'test/tax.test.js': '' });
  await made.run(...flags, '--shard', '2/2', '--output', 'later.json');

  const [joined, foreign, overwriting] = await Promise.all([
    made.run('report', '1.json', '2.json'),
    made.run('report', '1.json', 'later.json'),
    made.run('report', '1.json', '2.json', '--output', './2.json'),
  ]);
  expect(joined).toMatchObject({ code: 0, stdout: expect.stringMatching(/Nothing to judge[^]*Gate passed/) });
  expect(foreign).toMatchObject({ code: 2, stderr: expect.stringContaining('made from different code') });
  expect(overwriting).toMatchObject({ code: 2, stderr: expect.stringContaining('would overwrite 2.json') });
});
