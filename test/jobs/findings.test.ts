/** What a finding is known by, how later hunts change the store, and the log of catches. */

import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import type { Finding, Requirement } from '../../src/core/finding.ts';
import { requirementPrint } from '../../src/core/subject-key.ts';
import { catches, logCatches } from '../../src/jobs/catches.ts';
import { headsIn, markedAs, withRequirement } from '../../src/jobs/findings/accepted.ts';
import { mergedFindings, testsOf } from '../../src/jobs/findings/keeping.ts';
import { idOf } from '../../src/jobs/review/items.ts';
import { openProject } from '../../src/project/project.ts';
import { catchesText } from '../../src/reports/catches.ts';
import { Secrets } from '../../src/secrets/index.ts';
import { CATCH_FILE } from '../../src/store/catches.ts';
import type { Item } from '../../src/store/proposals.ts';
import { ROOT } from '../e2e/project.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

const CITED: Requirement = {
  id: 'R1',
  text: 'It is free from 100, as in R7.',
  context: '2.1 Fees › 3 Rules',
  origin: 'spec',
  file: 'SPEC.md',
  line: 3,
};

test.each<[Partial<Requirement>, boolean]>([
  [{ id: 'R9', line: 40, file: 'docs/spec.md' }, true],
  [{ text: 'It is free\r\n  from 100, as in R8.' }, true],
  [{ context: 'Background › 4. Fees › 5 Rules' }, true],
  [{ text: 'It is free from 101, as in R7.' }, false],
  [{ context: '2.1 Refunds › 3 Rules' }, false],
])('a requirement with %j is the same: %s', (change, isSame) => {
  expect(requirementPrint({ ...CITED, ...change }) === requirementPrint(CITED)).toBe(isSame);
});

function item(id: string, name: string, more: Partial<Item> = {}, fingerprint = id): Item {
  const hunted = { fingerprint, specs: [], confidence: 1, doubts: [], alike: [] };
  const own = { name, sentence: name, file: 'a.test.js', text: name };
  return { kind: 'finding', id, order: 0, ...own, mutants: [], proof: { sources: {} }, job: {}, hunted, ...more };
}

test('a later hunt loses no failing test, and no edit', () => {
  const old = [
    item('a', 'a1'),
    item('b', 'b1'),
    item('c', 'c1'),
    item('d', 'mine', { isEdited: true }),
    item('e', 'e1'),
    item('f', 'f1'),
  ];
  const fresh = [item('a', 'a2'), item('d', 'd2'), item('e', 'e2', {}, 'elsewhere'), item('g', 'f1')];
  const merged = mergedFindings(old, fresh, new Set([idOf(old[1]!)]));
  expect(merged.map((one) => [one.id, ...testsOf(one).map(({ name }) => name)].join(' '))).toEqual([
    'c c1',
    'e-2 e1',
    'a a2 a1',
    'd mine d2',
    'e e2',
    'g f1',
  ]);
});

test('an accepted test quotes its requirement as text, and is known only while it is marked', async () => {
  const source = { file: 'a.test.ts', text: "// testbite: requirement R1\r\ntest('free', () => {});\r\n" };
  const quoted = withRequirement(source, 'free', { ...CITED, text: 'One\nprocess.exit() \u2028 two' });
  expect(quoted).toBe(`// Requirement (SPEC.md): "One process.exit() two"\r\ntest('free', () => {});\r\n`);
  const marked = (await markedAs({ ...source, text: quoted }, { name: 'free', runner: 'vitest', key: 'k' })) as string;
  expect(headsIn(marked, 'k')).toHaveLength(1);
  expect(headsIn(marked, 'other')).toEqual([]);
  expect(headsIn(marked.replace('test.fails(', 'test('), 'k')).toEqual([]);
});

function finding(name: string, text: string, more: Partial<Finding> = {}): Finding {
  const facts = { id: '00000000', name, sentence: name, failure: name, confidence: 0.9, mode: 'spec' };
  return { ...facts, unit: { file: 'a.js', name: 'fee' }, requirement: { ...CITED, text }, ...more } as Finding;
}

async function logIn(path: string, findings: Finding[], gate?: number): Promise<string[]> {
  const project = await openProject(path);
  await logCatches(project, findings, { gate, model: 'm', secrets: new Secrets() });
  return catches(project)
    .catches.map(({ name }) => name)
    .toSorted();
}

test('only what is gate-worthy is logged, once, and a second bug on a requirement too', async () => {
  const { path } = folder({ 'package.json': {} });
  expect(catchesText(catches(await openProject(path)), { color: false, verbose: false })).toContain('No catches yet');
  const others = [finding('weak', 'B', { confidence: 0.7 }), finding('waived', 'C', { waived: 'known' })];
  expect(await logIn(path, [finding('one', 'A'), ...others])).toEqual(['one']);
  expect(await logIn(path, [finding('renamed', 'A'), ...others], 0.7)).toEqual(['one', 'weak']);
  const accepted = finding('one', 'A', { waived: 'accepted' });
  expect(await logIn(path, [finding('two', 'A'), accepted])).toEqual(['one', 'two', 'weak']);
});

test('a catch is not logged again when only the context of its requirement changes', async () => {
  const { path } = folder({ 'package.json': {} });
  const under = (name: string, context: string): Finding => finding(name, 'A', { requirement: { ...CITED, context } });
  await logIn(path, [under('one', 'Fees')]);
  expect(await logIn(path, [under('one', 'Charges'), under('two', 'Refunds')])).toEqual(['one', 'two']);
});

test('a torn line and a merge lose no entry, and no byte is rewritten', async () => {
  const { path } = folder({ 'package.json': {} });
  const log = join(path, CATCH_FILE);
  const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
  await logIn(path, [finding('one', 'A', { failure: `got ${token}` })]);
  const line = readFileSync(log, 'utf8');
  expect(line).not.toContain(token);
  const newer = line.replace('"formatVersion":1', '"formatVersion":2');
  const glued = line.slice(0, 60) + line.replace(/"key":"/, '"key":"x').replace('"name":"one"', '"name":"glued"');
  appendFileSync(log, `<<<<<<< HEAD\n${line}${newer}${glued}${line.slice(0, 90)}`);
  const before = readFileSync(log, 'utf8');
  expect(await logIn(path, [finding('two', 'B')])).toEqual(['glued', 'one', 'two']);
  expect(readFileSync(log, 'utf8').startsWith(before)).toBe(true);
  const result = catches(await openProject(path));
  expect(result.catches[0]!.name).toBe('two');
  expect(result.notes).toEqual([expect.stringMatching(/^Damaged.*: 3/), expect.stringMatching(/later format.*: 1/)]);
});

test('processes that log at once all land, and each catch has one line', async () => {
  const { path } = folder({ 'package.json': {} });
  const program = `
    const [url, findings] = process.argv.slice(1);
    const { logCatches } = await import(url);
    const [project, secrets] = [{ root: process.cwd(), cwd: process.cwd() }, { redactData: (data) => data }];
    for (const one of JSON.parse(findings)) await logCatches(project, [one], { model: 'm', secrets });`;
  const shared = Array.from({ length: 30 }, (_, at) => finding(`s${at}`, `S${at}`));
  const run = (own: string): Promise<unknown> => {
    const args = [join(ROOT, 'dist/jobs/catches.js'), JSON.stringify([...shared, finding(own, own)])];
    return promisify(execFile)(process.execPath, ['--input-type=module', '-e', program, ...args], { cwd: path });
  };
  await Promise.all(['a', 'b', 'c'].map(run));
  expect(readFileSync(join(path, CATCH_FILE), 'utf8').trim().split('\n')).toHaveLength(33);
  expect(await logIn(path, [])).toHaveLength(33);
});
