/** The trial, with a real runner and a proposal for each way to end. */

import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import type { Proposal, Ruling } from '../../src/trial/proposal.ts';
import { folder, isolate } from '../project/folder.ts';
import { linkPackages, packagesOf, ROOT } from './project.ts';

isolate();

/** The runners load their built files from beside their own. */
const built = <Module>(path: string): Promise<Module> => import(/* @vite-ignore */ join(ROOT, 'dist', path));
const { examine } = await built<typeof import('../../src/jobs/check.ts')>('jobs/check.js');
const { openVenue } = await built<typeof import('../../src/jobs/courts.ts')>('jobs/courts.js');
const { Workshop } = await built<typeof import('../../src/jobs/workshop.ts')>('jobs/workshop.js');
const { openProject } = await built<typeof import('../../src/project/project.ts')>('project/project.js');
const { Trial } = await built<typeof import('../../src/trial/trial.ts')>('trial/trial.js');

const HEAD = "var assert = require('node:assert'), fs = require('node:fs'), lib = require('../lib.js');\n";
const FILES = {
  'package.json': { scripts: { test: 'mocha' } },
  'lib.js': `exports.fee = (total) => (total >= 100 ? 0 : 5);
exports.half = (n) => n / 2;
exports.less = (n) => n - 3;
exports.rest = (n) => n % 4;
exports.state = {};
exports.check = (n) => { throw new RangeError(n); };
`,
  'test/z.js': `${HEAD}it('runs', () => {
    assert.equal(lib.fee(1), 5);
    assert.equal(lib.fee(500), 0);
    assert.ok([lib.half(8), lib.less(8), lib.rest(7)].every((n) => typeof n === 'number'));
    assert.ok(!lib.state.isSpoiled);
  });
  it('is always red', () => assert.fail());`,
};

/** By name: the body, and how it is to end. */
const PROPOSALS: Record<string, [body: string, Ruling['outcome'], reason: string]> = {
  'cannot load': ['}); require("./missing.js"); (() => {', 'broken', 'fails outside the test'],
  slips: ['lib.fee(typo)', 'broken', 'throws in its own code'],
  'uses testbite': ['if (0) require("testbite")', 'broken', 'depends on testbite'],
  'edits a file': ['fs.writeFileSync("package.json", "{}")', 'broken', 'changes package.json'],
  'reads the source': [
    'assert.ok(fs.readFileSync("lib.js", "utf8").includes("100"))',
    'broken',
    'reads the text of lib.js',
  ],
  'prints a function': ['assert.ok(String(lib.fee).includes(" >= 100"))', 'broken', 'only the spacing'],
  varies: ['assert.ok(TURN % 2)', 'flaky', 'varies from run to run'],
  'asserts a bug': ['assert.equal(lib.fee(100), 5)', 'finding', 'fails on the present code'],
  'meets an exception': ['lib.check("boom")', 'finding', 'boom'],
  'asserts nothing': ['assert.ok(true)', 'trivial', 'kills no mutant'],
  'repeats the suite': ['assert.equal(lib.fee(2), 5)', 'redundant', 'the suite kills'],
  'comes first': ['assert.equal(lib.fee(100), 0)', 'delivered', 'kills 2 mutants'],
  'comes second': ['assert.equal(lib.fee(100), 0)', 'redundant', '"comes first" kills'],
  'spoils the suite': [
    'assert.equal(lib.half(8), 4); lib.state.isSpoiled = true',
    'broken',
    'the plain test command fails with it',
  ],
  'steps in': ['assert.equal(lib.half(8), 4); lib.state.isUsed = true', 'delivered', 'kills 2 mutants'],
  'needs to be alone': [
    'assert.equal(lib.less(8), 5); assert.ok(!lib.state.isUsed)',
    'broken',
    'not among the other tests',
  ],
};

test('accounts for each proposal', async () => {
  const root = folder(FILES);
  linkPackages(packagesOf('mocha-12'), join(root.path, 'node_modules'));
  const project = await openProject(root.path);
  const workshop = new Workshop(project, {});
  onTestFinished(() => workshop.close());
  const { findings } = await examine(project, { all: true, witness: false, placebos: false, workers: 1 }, workshop);
  const setting = { project, findings, workshop, choice: {}, signal: new AbortController().signal };
  const venue = await openVenue(setting, findings.surveys.get('lib.js')!.made[0]!, 'lib.js');
  const court = venue.court(['test/a.js'], new Set(), new Map());
  const run = court.bench.run.bind(court.bench);
  let turn = 0;
  court.bench.run = (order) => run({ ...order, text: order.text.replace('TURN', () => String(turn++)) });

  const proposals = Object.entries(PROPOSALS).map(([name, [body]]): Proposal => {
    return { name, sentence: name, file: 'test/a.js', text: `${HEAD}it('${name}', () => { ${body} });\n`, aims: [] };
  });
  const assemble = (kept: Proposal[]): Map<string, string> =>
    new Map(kept.length > 0 ? [['test/a.js', kept.map(({ text }) => text).join('')]] : []);
  const trial = new Trial(court, proposals, assemble);
  await trial.hold();

  const told = trial.rulings.map(({ proposal, outcome, reason }) => [proposal.name, outcome, reason]);
  expect(told).toEqual(
    Object.entries(PROPOSALS).map(([name, [, outcome, reason]]) => [name, outcome, expect.stringContaining(reason)]),
  );
  const repairable = trial.rulings.filter(({ isRepairable }) => isRepairable).map(({ proposal }) => proposal.name);
  expect(repairable).toEqual(['cannot load', 'slips', 'uses testbite']);
  const kills = trial.rulings.flatMap((ruling) => ruling.kills.map(({ replacement }: Mutant) => replacement));
  expect(kills.toSorted()).toEqual(['101', '3', 'n * 2', 'total > 100']);
  expect(trial.files.get('test/a.js')!.match(/(?<=it\(')[^']+/g)).toEqual(['comes first', 'steps in']);

  const idle = new Trial({ ...court, missed: [], caught: [] }, [proposals.at(-1)!], assemble);
  await idle.hold();
  expect(idle.rulings).toMatchObject([{ outcome: 'unproven', reason: 'there is no mutant for it to face' }]);
});
