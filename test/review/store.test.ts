/** What `deliver` keeps for review, and what `review` makes of it where no test has to run. */

import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { instrumentAll } from '../../src/engine/target.ts';
import { deliver, type Delivery } from '../../src/jobs/delivery.ts';
import { review, type ReviewResult } from '../../src/jobs/review.ts';
import { writeProved } from '../../src/jobs/review/writing.ts';
import { subjectOf } from '../../src/jobs/subjects.ts';
import { openProject } from '../../src/project/project.ts';
import type { Change } from '../../src/store/changes.ts';
import { patchBetween, patched } from '../../src/store/patch.ts';
import { PROPOSAL_FILE, readWaiting } from '../../src/store/proposals.ts';
import type { Outcome } from '../../src/trial/proposal.ts';
import { type Folder, folder, refusal } from '../project/folder.ts';

const SOURCE = 'export const a = () => 10;\nexport const b = () => 20;\nexport const c = () => 30;\n';
const FILE = 'test/abc.test.js';
const SECRET = ['Zq8v', 'K2mX9', 'pL4wT7'].join('');

const testOf = (name: string): string => `test('${name}', () => expect(${name[0]}()).toBeTruthy());\n`;
const fileOf = (...names: string[]): string =>
  `import { ${names.map((name) => name[0]).join(', ')} } from '../abc.js';\n\n${names.map(testOf).join('\n')}`;
const read = (made: Folder, file: string): string => readFileSync(join(made.path, file), 'utf8');
const start = (files = {}): Folder => folder({ 'package.json': {}, 'abc.js': SOURCE, ...files });

interface Job extends Partial<Change> {
  /** By name, whose first letter is the function that it tests. */
  tests: Record<string, Outcome>;
  write?: boolean;
  reason?: string;
  alone?: string;
}

async function job(
  made: Folder,
  { tests, file = FILE, before, text, write = false, reason = 'why', alone }: Job,
): Promise<Delivery> {
  const project = await openProject(made.path);
  const targets = await instrumentAll([await subjectOf(project, { file: 'abc.js', lines: 'all' })]);
  const { mutants, source } = targets.get('abc.js')!;
  const rulings = Object.entries(tests).map(([name, outcome]) => {
    const aims = [mutants.find(({ span }) => span.start >= source.text.indexOf(`const ${name[0]}`))!];
    const proposal = { name, sentence: name, file, text: (outcome === 'delivered' && alone) || fileOf(name), aims };
    return { proposal, outcome, reason, kills: outcome === 'delivered' ? aims : [] };
  });
  const delivered = Object.keys(tests).filter((name) => tests[name] === 'delivered');
  const changes = delivered.length > 0 ? [{ file, before, text: text ?? fileOf(...delivered) }] : [];
  return deliver(project, { rulings, changes }, { targets, choice: {}, write, isPartial: false });
}

const listed = async (made: Folder): Promise<ReviewResult['waiting']> =>
  (await review(await openProject(made.path), { kind: 'list', ids: [] })).waiting;
const names = async (made: Folder): Promise<string[]> => (await listed(made)).map(({ name }) => name);

async function decide(made: Folder, accept: string[], drop: string[] = []): Promise<ReviewResult['deeds']> {
  const items = await listed(made);
  const idOf = (word: string): string => items.find(({ name }) => name === word)?.id ?? word;
  const action = { kind: 'decide' as const, accept: accept.map(idOf), drop: drop.map(idOf) };
  return (await review(await openProject(made.path), action)).deeds;
}

const THREE = { a: 'delivered', b: 'delivered', c: 'delivered' } as const;

test('a patch gives the later text, and holds no line of the earlier one', () => {
  const text = fc.array(fc.constantFrom('one', 'two', 'three', '', ' ', '\r')).map((lines) => lines.join('\n'));
  const holds = fc.property(text, text, fc.constantFrom('', '\uFEFF'), (before, after, mark) => {
    const patch = patchBetween(mark + before, mark + after);
    expect(patched(mark + before, patch)).toBe(mark + after);
    for (const word of before.match(/\w+/g) ?? []) expect(JSON.stringify(patch)).not.toContain(word);
  });
  fc.assert(holds, { seed: 7 });
});

test.for(['abc', 'cba', 'bac', 'cab'])('accepting in the order %s gives the files of --write', async (order) => {
  const before = `\uFEFFconst password = '${SECRET}';\r\ntest('mine', () => expect(password).toBeTruthy());\r\n`;
  const text = `\uFEFF${fileOf('a', 'b', 'c').replace('\n\n', `\n${before.slice(1)}\n`)}`.replaceAll(/\r?\n/g, '\r\n');
  const [written, reviewed] = [start({ [FILE]: before }), start({ [FILE]: before })];
  await job(written, { tests: THREE, before, text, write: true });
  await job(reviewed, { tests: THREE, before, text });
  for (const [at, name] of order.split('').entries()) {
    expect(read(reviewed, PROPOSAL_FILE)).not.toMatch(/password|mine/);
    await decide(reviewed, [name]);
    expect(read(reviewed, FILE).match(/(?<=test\(')\w(?=')/g)).toEqual(
      order
        .slice(0, at + 1)
        .split('')
        .toSorted(),
    );
  }
  for (const file of [FILE, '.testbite/receipts.jsonl', '.testbite/.gitattributes'])
    expect(read(reviewed, file)).toBe(read(written, file));
  expect(await names(reviewed)).toEqual([]);
});

test('reviews at once each write their own, and `all` leaves out findings and what is dropped', async () => {
  const made = start();
  await job(made, { tests: { ...THREE, 'a fails': 'finding' } });
  const [project, [a, b, c]] = [await openProject(made.path), (await listed(made)).map(({ id }) => [id])];
  const actions = [{ accept: c }, { accept: c }, { drop: b }, { accept: a }];
  const results = await Promise.all(
    actions.map(({ accept = [], drop = [] }) => review(project, { kind: 'decide', accept, drop })),
  );
  const done = results.map(({ deeds }) => deeds[0]!.action);
  expect(done.toSorted()).toEqual(['accepted', 'accepted', 'dropped', 'kept']);
  expect(read(made, FILE)).toBe(fileOf('a', 'c'));
  expect(read(made, '.testbite/receipts.jsonl').match(/(?<="name":")\w/g)).toEqual(['a', 'c']);
  expect(await decide(made, ['all'], [])).toEqual([]);
  expect(await names(made)).toEqual(['a fails']);
});

test('later jobs keep what waits, and list no test twice', async () => {
  const made = start();
  await job(made, { tests: { a: 'delivered', 'a fails': 'finding' } });
  const ids = (await listed(made)).map(({ id }) => id);
  await job(made, { tests: { a: 'delivered', 'a fails': 'finding' } });
  expect((await listed(made)).map(({ id }) => id)).toEqual(ids);
  await job(made, { tests: { b: 'delivered', 'a fails': 'flaky' } });
  await job(made, { tests: { 'a, better': 'delivered' } });
  expect(await names(made)).toEqual(['a fails', 'b', 'a, better']);

  expect((await job(made, { tests: { c: 'delivered' }, write: true })).waiting).toEqual({ delivered: 2, finding: 1 });
  await decide(made, ['all']);
  expect(read(made, FILE).match(/(?<=test\(')[^']+/g)).toEqual(['c', 'b', 'a, better']);
});

test('a test whose code has changed is told so, and gives way at the next job', async () => {
  const made = start();
  await job(made, { tests: { a: 'delivered', b: 'delivered', 'a fails': 'finding' } });
  made.write({ 'abc.js': SOURCE.replace('10', '11') });
  expect((await listed(made))[0]!.outdated).toBe('abc.js has changed since its trial');
  await job(made, { tests: {} });
  expect(await names(made)).toEqual(['b', 'a fails']);
});

test('a test that a formatter changed is written in that form, or not without a new trial', async () => {
  const made = start();
  const text = fileOf('a', 'b').replaceAll("'", '"');
  await job(made, { tests: { a: 'delivered', b: 'delivered' }, text });
  await job(made, { tests: { c: 'delivered' } });
  await decide(made, ['a']);
  await decide(made, ['c']);
  const written = read(made, FILE);
  expect(written).toContain('test("a"');
  const project = await openProject(made.path);
  expect(await writeProved(project, readWaiting(project).items, {})).toMatchObject([
    { action: 'kept', isOutdated: true },
  ]);
  expect(read(made, FILE)).toBe(written);
});

test('tests that cannot be written still wait', async () => {
  const made = start({ [FILE]: '// new\n' });
  expect((await refusal(() => job(made, { tests: THREE, write: true }))).cause).toContain('has changed');
  expect((await listed(made)).map(({ outdated }) => outdated)).toEqual(
    Array(3).fill(`${FILE} has changed since its trial`),
  );
});

test('stores no secret, and writes no mask', async () => {
  const made = start({ 'abc.js': SOURCE.replace('10', `({ password: '${SECRET}' })`) });
  const alone = fileOf('a').replace('toBeTruthy()', `toContain('${SECRET}')`);
  await job(made, { tests: { a: 'delivered', b: 'finding' }, alone, text: alone, reason: `got ${SECRET}` });
  expect(read(made, PROPOSAL_FILE)).not.toContain(SECRET);
  expect(await decide(made, ['a'])).toMatchObject([{ action: 'kept', reason: expect.stringContaining('secret') }]);
  const [{ id, text }] = (await listed(made)) as [ReviewResult['waiting'][0]];
  for (const edited of [text, alone]) {
    const { cause } = await refusal(async () =>
      review(await openProject(made.path), { kind: 'edit', id, text: edited }),
    );
    expect(cause).toContain('Line 3 of the new text holds what looks like a secret');
  }
});

test.for([
  ['abc.js', 'is not known to be a test file'],
  ['test/data.json', 'is not known to be a test file'],
  ['test/conftest.py', 'is not known to be a test file'],
  ['.git/a.test.js', 'is not known to be a test file'],
  ['node_modules/x/a.test.js', 'is not known to be a test file'],
  ['linked/a.test.js', 'lies behind one'],
])('writes nothing to %s', async ([file, words]) => {
  const made = start({ 'test/.keep': '' });
  symlinkSync('test', join(made.path, 'linked'));
  await job(made, { tests: { a: 'delivered' } });
  made.write({ [PROPOSAL_FILE]: read(made, PROPOSAL_FILE).replaceAll(FILE, file!) });
  expect(await decide(made, ['a'])).toMatchObject([{ action: 'kept', reason: expect.stringContaining(words!) }]);
  expect(read(made, 'abc.js')).toBe(SOURCE);
});

test.for([
  [FILE, '../a.test.js', 'proposals.jsonl:2 is not a proposal: "file": not a plain path'],
  ['"formatVersion":1', '"formatVersion":2', 'has format version 2'],
  ['"text"', 'text', 'it is not one whole JSON object'],
])('refuses a store with %s as %s, and a job leaves it as it is', async ([old, damage, words]) => {
  const made = start();
  await job(made, { tests: { a: 'finding' } });
  const damaged = read(made, PROPOSAL_FILE).replace(old!, damage!);
  made.write({ [PROPOSAL_FILE]: damaged });
  expect((await refusal(() => listed(made))).cause).toContain(words);
  expect((await job(made, { tests: { b: 'delivered' }, write: true })).notes).toEqual([
    expect.stringContaining(words!),
  ]);
  expect([read(made, PROPOSAL_FILE), read(made, FILE)]).toEqual([damaged, fileOf('b')]);
});

test('an unknown id stops the whole command', async () => {
  const made = start();
  await job(made, { tests: THREE });
  expect((await refusal(() => decide(made, ['00000000'], ['a']))).cause).toContain('has the id 00000000');
  expect(await names(made)).toEqual(['a', 'b', 'c']);
});
