/** `waive`, and what `check` makes of its file, with made-up verdicts in place of a test run. */

import { existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Mutant, Verdict } from '../../src/core/mutant.ts';
import type { CheckResult } from '../../src/core/result.ts';
import { fromCwd } from '../../src/jobs/file-results.ts';
import type { CheckOptions } from '../../src/jobs/options.ts';
import { dropLastReports } from '../../src/jobs/review/settling.ts';
import { findSubjects } from '../../src/jobs/subjects.ts';
import { waive, type WaiveAction, type WaiveResult } from '../../src/jobs/waive.ts';
import { openProject } from '../../src/project/project.ts';
import { checkJson } from '../../src/reports/check-json.ts';
import { saveLastHunt } from '../../src/store/last-hunt.ts';
import { saveLastReport } from '../../src/store/last-report.ts';
import { WAIVER_FILE } from '../../src/store/waivers.ts';
import { type Folder, folder, isolate, refusal, repository } from '../project/folder.ts';
import { resultOf } from '../reports/results.ts';

isolate();

const CODE = 'a = 10;\nb = 20;\nc = 30;\n';
const SURVIVED: Verdict = { status: 'Survived', judgedBy: 'vitest' };
const KILLED: Verdict = { status: 'Killed', judgedBy: 'vitest', failure: { kind: 'assertion', message: 'no' } };

async function look(at: Folder, options: CheckOptions = { all: true }) {
  const { subjects, staleWaivers } = await findSubjects(await openProject(at.path), options);
  const mutants = subjects.flatMap((subject) => subject.mutants);
  return {
    ids: Object.fromEntries(mutants.map(({ replacement, id }) => [replacement, id])),
    ignored: mutants.flatMap(({ replacement, ignored }) => (ignored ? `${replacement}: ${ignored}` : [])),
    stale: staleWaivers.map(({ file, replacement }) => `${file} ${replacement}`).toSorted(),
  };
}

/** Mutants survive, unless `verdicts` has another for their replacement. */
async function saveReport(at: Folder, verdicts: Record<string, Verdict> = {}, rest: Partial<CheckResult> = {}) {
  const project = await openProject(at.path);
  const verdictOf = ({ ignored, replacement }: Mutant): Verdict =>
    ignored ? { status: 'Ignored', reason: ignored } : (verdicts[replacement] ?? SURVIVED);
  const files = (await findSubjects(project, { all: true })).subjects.map(({ source, mutants }) => ({
    source: { ...source, file: fromCwd(project, source.file) },
    dialect: 'typescript',
    mutants: mutants.map((mutant) => ({ mutant, verdict: verdictOf(mutant), viaTests: false })),
  }));
  saveLastReport(project, checkJson(resultOf(files, rest), relative(project.root, project.cwd) || '.'));
}

async function run(at: Folder, action: WaiveAction): Promise<WaiveResult> {
  return waive(await openProject(at.path), action);
}

async function add(at: Folder, replacements: string[], reason = 'why'): Promise<WaiveResult> {
  const { ids } = await look(at);
  return run(at, { kind: 'add', ids: replacements.map((replacement) => ids[replacement]!), reason });
}

describe('by id', () => {
  test('waives just that mutant, in a line that a reviewer can read, and takes a new reason', async () => {
    const made = folder({ 'a.ts': 'function f() {\n  return x > 10;\n}\n' });
    await add(made, ['11'], 'first');
    await add(made, ['11'], 'second');
    expect((await look(made)).ignored).toEqual(['11: second']);
    expect(readFileSync(join(made.path, WAIVER_FILE), 'utf8').split('\n')).toEqual([
      '{"testbite":"waivers","formatVersion":1}',
      expect.stringContaining(
        '"file":"a.ts","within":"f","at":"return x > 10;","original":"10","replacement":"11","reason":"second"',
      ),
      '',
    ]);
  });

  test.for([
    ['an unknown id', 'No mutant has the id 0123456789ab'],
    ['21', '(a.ts:2) was killed'],
    ['31', '(a.ts:3) has changed since the last report'],
  ])('writes nothing when one id is refused: %s', async ([other, cause]) => {
    const made = folder({ 'a.ts': CODE });
    const { ids } = await look(made);
    await saveReport(made, { 21: KILLED });
    made.write({ 'a.ts': CODE.replace('c =', 'd =') });
    const action = { kind: 'add', ids: [ids[11]!, ids[other!] ?? '0123456789ab'], reason: 'why' } satisfies WaiveAction;
    expect((await refusal(() => run(made, action))).cause).toContain(cause);
    expect(existsSync(join(made.path, WAIVER_FILE))).toBe(false);
  });

  test("takes a report's own ids, such as an earlier version made", async () => {
    const made = folder({ 'a.ts': CODE });
    await saveReport(made);
    const path = join(made.path, '.testbite/local/last-report.json');
    writeFileSync(path, readFileSync(path, 'utf8').replace((await look(made)).ids[21]!, '0123456789ab'));
    await run(made, { kind: 'add', ids: ['0123456789ab'], reason: 'why' });
    expect((await look(made)).ignored).toEqual(['21: why']);
  });

  test('keeps one file at the root of a monorepo, whichever folder it runs in', async () => {
    const made = repository({ 'p/package.json': {}, 'p/src/a.ts': CODE, 'q/package.json': {}, 'q/b.ts': 'd = 40;' });
    await saveReport(made.at('p/src'));
    const { ids } = await look(made);
    const result = await run(made.at('p/src'), { kind: 'add', ids: [ids[11]!, ids[41]!], reason: 'why' });
    expect(result).toMatchObject({ folder: '../../.testbite', waivers: [{ file: 'a.ts' }, { file: '../../q/b.ts' }] });
    expect((await look(made)).ignored).toEqual(['11: why', '41: why']);
    expect((await look(made.at('q'))).ignored).toEqual(['41: why']);
    made.remove('q/b.ts');
    expect([(await look(made.at('p'))).stale, (await look(made.at('q'))).stale]).toEqual([[], ['b.ts 41']]);
  });
});

describe('--all', () => {
  test('waives what went undetected, keeps earlier reasons, and names the scope', async () => {
    const made = folder({ 'a.ts': `${CODE}d = 40;` });
    await saveReport(made, { 21: KILLED, 31: { status: 'NoCoverage', judgedBy: 'vitest' } }, { scope: 'src' });
    await add(made, ['41']);
    const { notes, warnings } = await run(made, { kind: 'all' });
    expect([notes[0], warnings]).toEqual([expect.stringContaining('Scope: src'), []]);
    expect((await look(made)).ignored).toEqual([
      '11: waived as the starting line',
      '31: waived as the starting line',
      '41: why',
    ]);
  });

  test('does not go back to an earlier hunt once written tests have outdated the report', async () => {
    const made = folder({ 'a.ts': CODE });
    const project = await openProject(made.path);
    saveLastHunt(project, { scope: 'a.ts', ids: [], isPartial: false });
    expect((await run(made, { kind: 'all' })).notes[0]).toContain('the last hunt');
    await saveReport(made);
    dropLastReports(project, ['a.test.ts']);
    expect((await refusal(() => run(made, { kind: 'all' }))).cause).toContain('no last report');
  });

  test('needs a report', async () => {
    expect((await refusal(() => run(folder({ 'a.ts': CODE }), { kind: 'all' }))).remedy).toContain('check --all');
  });

  const set = { size: 3, hash: '' };
  const shard = { index: 1, count: 2, code: { hash: '', uncommitted: [] }, inScope: set, viaTests: set, gates: {} };

  test.for<[string, Verdict, Partial<CheckResult>]>([
    ['is partial: 1 of', { status: 'Pending', reason: 'stopped' }, { stopped: 'max-time' }],
    ['is a sample', { status: 'Ignored', reason: 'over --max-mutants 2' }, {}],
    ['is only shard 1 of 2', KILLED, { shard }],
  ])('warns that the report %s', async ([words, verdict, rest]) => {
    const made = folder({ 'a.ts': CODE });
    await saveReport(made, { 21: verdict }, rest);
    expect((await run(made, { kind: 'all', reason: 'old' })).warnings).toEqual([expect.stringContaining(words)]);
    expect((await look(made)).ignored).toEqual(['11: old', '31: old']);
  });

  test('waives no code that was written after the report', async () => {
    const made = folder({ 'a.ts': CODE });
    await saveReport(made);
    made.write({ 'a.ts': `z = 10;\n${CODE.replace('b =', 'y =')}` });
    expect((await run(made, { kind: 'all', reason: 'old' })).warnings).toEqual([
      expect.stringMatching(/out of date: a\.ts changed.* nor the 1 whose/),
    ]);
    expect(await look(made)).toMatchObject({ ignored: ['11: old', '31: old'], stale: [] });
    made.remove('a.ts');
    expect((await refusal(() => run(made, { kind: 'all' }))).cause).toContain('out of date');
  });
});

describe('stale waivers', () => {
  test('are not those outside the lines in scope, nor those that a filter ignores', async () => {
    const made = folder({ 'a.ts': CODE, 'b.ts': 'd = 40;' });
    await add(made, ['11', '21', '41']);
    expect(await look(made, { paths: ['a.ts:3'] })).toMatchObject({ ignored: [], stale: [] });
    made.write({ 'testbite.config.json': { ignore: { operators: ['NumberLiteral'] }, exclude: ['b.ts'] } });
    expect((await look(made)).stale).toEqual([]);
    expect((await run(made, { kind: 'prune' })).waivers).toEqual([]);
  });

  test('are reported for changed code, removed lines and deleted files, until they are pruned', async () => {
    const made = repository({ 'a.ts': CODE, 'b.ts': 'd = 40;\ne = 50;\n', 'c.ts': 'f = 60;', 'd.ts': 'g = 70;' });
    await add(made, ['11', '21', '41', '61', '71']);
    made.commit().branch('work').remove('c.ts');
    made.commit({ 'b.ts': 'e = 50;\n' }).write({ 'a.ts': CODE.replace('a =', 'z =') });
    expect((await look(made, {})).stale).toEqual(['a.ts 11', 'b.ts 41', 'c.ts 61']);
    made.write({ 'd.ts': 'g = (' });
    const { waivers, warnings } = await run(made, { kind: 'prune' });
    expect([waivers.length, warnings]).toEqual([3, ['d.ts cannot be read or parsed, so its waivers were kept.']]);
    expect(await look(made.write({ 'd.ts': 'g = 70;' }))).toMatchObject({ ignored: ['21: why', '71: why'], stale: [] });
  });

  test('of a moved file or folder apply again after --move', async () => {
    const made = repository({ 'src/a.ts': CODE, 'src2/b.ts': 'd = 40;' });
    await add(made, ['11', '41']);
    await expect(run(made, { kind: 'move', from: 'src', to: 'lib' })).rejects.toThrow('Move the code first');
    made.git('mv', 'src', 'lib');
    expect(await look(made)).toMatchObject({ ignored: ['41: why'], stale: ['src/a.ts 11'] });
    await run(made, { kind: 'move', from: 'src', to: 'lib' });
    made.git('mv', 'lib/a.ts', 'lib/z.ts');
    await run(made.at('lib'), { kind: 'move', from: 'a.ts', to: 'z.ts' });
    expect(await look(made)).toMatchObject({ ignored: ['11: why', '41: why'], stale: [] });
  });
});

describe('--remove', () => {
  test("takes a waiver's id or its mutant's new one, and refuses any other", async () => {
    const made = folder({ 'a.ts': `if (p) {\n${CODE}}` });
    const { ids } = await look(made);
    await add(made, ['11', '21', '31']);
    const now = (await look(made.write({ 'a.ts': `if (q) {\n${CODE}}` }))).ids;
    expect(now[21]).not.toBe(ids[21]);
    await expect(run(made, { kind: 'remove', ids: [ids[31]!, 'f00'] })).rejects.toThrow('No waiver has the id f00.');
    await run(made, { kind: 'remove', ids: [ids[11]!, now[21]!] });
    expect((await look(made)).ignored).toEqual(['31: why']);
  });

  test("--mutants goes by today's waivers, not by those of its report", async () => {
    const made = folder({ 'a.ts': `${CODE}d = 40;\ne = 50; // testbite disable\nf = 60;` });
    await add(made, ['11', '21']);
    await saveReport(made, { 41: { status: 'Ignored', reason: 'over --max-mutants 2' } });
    await run(made, { kind: 'remove', ids: [(await look(made)).ids[11]!] });
    await add(made, ['31'], 'new');
    expect((await look(made, { mutants: '.testbite/local/last-report.json' })).ignored).toEqual([
      '21: why',
      '31: new',
      '41: over --max-mutants 2',
      expect.stringMatching(/^61: /),
    ]);
  });
});

describe('the file', () => {
  test.for([
    ['merge', 'create it', []],
    ['merge', 'add to it', ['41']],
    ['rebase', 'create it', []],
  ] as const)('needs no help in a git %s of two branches that both %s', async ([command, , earlier]) => {
    const made = repository({ 'a.ts': `${CODE}d = 40;` });
    if (earlier.length > 0) await add(made, [...earlier]);
    await add(made.commit().branch('theirs'), ['11', '31'], 'theirs');
    made.commit().git('checkout', 'main');
    await add(made, ['21', '31'], 'ours');
    made.commit().git(command, 'theirs');
    expect(made.git('status', '--porcelain')).toBe('');
    expect((await look(made)).ignored).toEqual([
      '11: theirs',
      '21: ours',
      '31: ours; theirs',
      ...earlier.map((replacement) => `${replacement}: why`),
    ]);
  });

  test.for([
    ['a damaged line', Buffer.from('{"kind":"mut'), 'waivers.jsonl:1 is not a waiver'],
    ['another encoding', Buffer.from('{"kind":"é"}', 'latin1'), 'Cannot read .testbite/waivers.jsonl'],
  ] as const)('with %s stops check and waive, and stays as it is', async ([, bytes, cause]) => {
    const made = folder({ 'a.ts': CODE, [WAIVER_FILE]: '' });
    const { ids } = await look(made);
    writeFileSync(join(made.path, WAIVER_FILE), bytes);
    expect((await refusal(() => look(made))).cause).toContain(cause);
    expect((await refusal(() => run(made, { kind: 'add', ids: [ids[11]!], reason: 'why' }))).cause).toContain(cause);
    expect(readFileSync(join(made.path, WAIVER_FILE))).toEqual(bytes);
  });

  test('waits for a lock, and names one that was left behind', async () => {
    const lock = '.testbite/write.lock';
    const made = folder({ 'a.ts': CODE, [lock]: '' });
    setTimeout(() => made.remove(lock), 300);
    await add(made, ['11']);
    utimesSync(join(made.write({ [lock]: '' }).path, lock), 0, 0);
    expect((await refusal(() => add(made, ['21']))).cause).toContain(`${lock} is in the way`);
    expect((await look(made)).ignored).toEqual(['11: why']);
  });

  test('that cannot be written is a usage error', async () => {
    expect((await refusal(() => add(folder({ 'a.ts': CODE, '.testbite': '' }), ['11']))).cause).toContain(
      'Cannot write',
    );
  });

  test.for([
    ['.testbite/', ['git ignores .testbite/waivers.jsonl']],
    ['.gitattributes', ['git ignores .testbite/.gitattributes']],
    ['.testbite/local/', []],
  ] as const)('under a .gitignore of %s gives the warnings %j', async ([rule, warnings]) => {
    const result = await add(repository({ 'a.ts': CODE, '.gitignore': rule }), ['11']);
    expect(result.warnings.map((warning) => warning.split(',')[0])).toEqual(warnings);
  });
});
