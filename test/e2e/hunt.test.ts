/** `hunt` through the real command: its modes, its gate and its limits. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { type Project, project, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const HEAD = `const { test } = require('node:test');
const assert = require('node:assert');
const { fee, mean } = require('../shop.js');
`;

function shop(context: TestContext): Project {
  const files = {
    'package.json': { scripts: { test: 'node --test' } },
    'SPEC.md': '# Shop\n\n## `fee`\n\nAn order of 100 or more ships free. A smaller one pays 5.\n',
    'shop.js': `function fee(total) {
  return total > 100 ? 0 : 5;
}
function mean(values) {
  return values.reduce((a, b) => a + b) / values.length;
}
module.exports = { fee, mean };
`,
    'test/shop.test.js': `${HEAD}test('fee', () => assert.ok(fee(1) > fee(500)));
// testbite: layer L1, direction D1
test('mean', () => assert.equal(mean([1, 3]), 2));
`,
  };
  const made = project(files, 'mocha-11');
  useSandbox(context, made, 'with bubblewrap');
  return made;
}

async function hunt(made: Project, args: string[], exitCode: number) {
  const { code, stdout, stderr } = await made.run('hunt', 'shop.js', '--workers', '1', '--format', 'json', ...args);
  expect(code, stderr).toBe(exitCode);
  return JSON.parse(stdout);
}

const FROM_SPEC = `${HEAD}
// testbite: requirement R1, layer L2, direction D1
// An order of exactly 100 ships free.
test('free at 100', () => assert.strictEqual(fee(100), 0));

// testbite: requirement R2, layer L1, direction D1
test('pays 5', () => assert.strictEqual(fee(99), 5));
`;

test('a failing test is a finding that only a gate makes fail, and a passing one that kills is delivered', async (context) => {
  const made = shop(context);
  const model = scriptedModel([['`fee`', FROM_SPEC]]);
  const args = ['--spec', 'SPEC.md', '--unit', 'fee', ...model.flags];
  const report = await hunt(made, args, 0);
  expect(report.candidates).toMatchObject([
    { name: 'free at 100', outcome: 'finding' },
    { name: 'pays 5', outcome: 'delivered' },
  ]);
  const requirement = { id: 'R1', text: 'An order of 100 or more ships free.', source: 'SPEC.md:5' };
  expect(report.findings).toMatchObject([{ name: 'free at 100', requirement, confidence: 1 }]);
  expect(report.units[0].passedOver.property).toContain('npm install -D fast-check');

  const gated = await made.run('hunt', 'shop.js', ...args, '--no-mutation', '--gate-confidence', '0.8');
  expect(gated.code).toBe(1);
  expect(gated.stdout).toContain('R1, SPEC.md:5: "An order of 100 or more ships free."');
  expect(gated.stdout).toMatch(/Expected +0\n +Actual +5\n/);
  expect(model.asked()).toHaveLength(1);
});

test('a unit with nothing to go on is said to be one, and no model is asked', async (context) => {
  const model = scriptedModel([]);
  const { code, stdout } = await shop(context).run('hunt', 'shop.js', '--unit', 'mean', ...model.flags);
  expect([code, model.asked()]).toEqual([0, []]);
  expect(stdout).toMatch(/nothing to go on.*\n +mean in shop\.js/);
});

test('a gate does not pass on a unit for which no test ran', async (context) => {
  const model = scriptedModel([['`fee`', 'I would rather not.']]);
  const args = ['--spec', 'SPEC.md', '--unit', 'fee', '--no-mutation', '--gate-confidence', '0.8', ...model.flags];
  expect((await hunt(shop(context), args, 3)).gate).toMatchObject({ blocking: [], gap: 'no test of fee could be run' });
});

test('one answer for two units counts for the one that it tests, and a declined repair holds up no gate', async (context) => {
  const made = shop(context);
  writeFileSync(
    join(made.path, 'SPEC.md'),
    '## `mean`\n\nIt gives the average.\n\n## `fee`\n\nAn order of 100 ships free.\n',
  );
  const answer = `${HEAD}// testbite: requirement R1
test('wrong', () => assert.strictEqual(mean([2]), 3));
test('broken', () => assert.ok(meen([2])));
`;
  const model = scriptedModel([['from its requirements', answer]]);
  const args = ['--spec', 'SPEC.md', '--no-mutation', ...model.flags];
  const both = await hunt(made, [...args, '--gate-confidence', '0.8'], 1);
  expect(both.findings).toMatchObject([{ unit: { name: 'mean' }, requirement: { text: 'It gives the average.' } }]);
  expect(both.answers).toContainEqual(expect.objectContaining({ kind: 'repair', outcome: 'empty' }));
  expect(both.gate.gap).toBe('no test of fee could be run');
});

test('assumptions are listed, set against the matrix, and violated where the tests are blind', async (context) => {
  const made = shop(context);
  const list = [
    { text: 'The values are numbers.', line: 5, severity: 'low', layer: 'L1', direction: 'D1' },
    { text: 'There is a value.', line: 5, severity: 'medium', layer: 'L2', direction: 'D3' },
  ];
  const model = scriptedModel([
    ['takes for granted', JSON.stringify(list)],
    [
      'violates each',
      `${HEAD}// testbite: requirement A1\ntest('no values', () => assert.ok(Number.isNaN(mean([]))));\n`,
    ],
  ]);
  const args = ['--unit', 'mean', '--no-mutation', ...model.flags];
  const spots = async (step: string): Promise<unknown[]> =>
    (await hunt(made, [...args, '--until', step], 0)).units[0].assumptions.map(
      (one: { isBlindSpot?: boolean }) => one.isBlindSpot,
    );
  expect(await spots('assumptions')).toEqual([undefined, undefined]);
  expect(await spots('map')).toEqual([true, false]);
  expect(model.asked().map(({ kind }) => kind)).toEqual(['assumptions']);

  const report = await hunt(made, [...args, '--mode', 'assumptions', '--gate-confidence', '0.8'], 0);
  expect(report.findings).toMatchObject([{ requirement: { id: 'A1', source: 'shop.js:5' }, confidence: 0.4 }]);
  expect(model.asked()[1]!.prompt).toContain('There is a value.');
  expect(model.asked()[1]!.prompt).not.toContain('The values are numbers.');
});
