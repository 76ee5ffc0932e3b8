/** What `review` and `waive` make of the tests of a running program, none of which has to run. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mergedFindings } from '../../src/jobs/findings/keeping.ts';
import { mergedUnproven } from '../../src/jobs/findings/unproven.ts';
import { review, type ReviewAction } from '../../src/jobs/review.ts';
import { updateItems } from '../../src/jobs/review/renewing.ts';
import { merged } from '../../src/jobs/review/rivals.ts';
import { addingFindings, pruningFindings } from '../../src/jobs/waive/findings.ts';
import { openProject } from '../../src/project/project.ts';
import { updateFindingWaivers } from '../../src/store/finding-waivers.ts';
import { patchBetween } from '../../src/store/patch.ts';
import type { Item } from '../../src/store/proposals.ts';
import { folder } from '../project/folder.ts';

const FILE = 'app-tests/browser/home.app.mjs';
const CONFIG = 'app-tests/playwright.config.mjs';
const HEAD = "import { expect, test } from '@playwright/test';\n";
const SAID = 'The home page has a title.';

const testOf = (name: string, title = 'Home'): string =>
  `\ntest('${name}', async ({ page }) => {\n  await expect(page).toHaveTitle('${title}');\n});\n`;

function passing(name: string, more: Partial<Item> = {}, mode = 'browser'): Item {
  const companions = { [CONFIG]: 'process.env.TESTBITE_URL', 'vite.config.js': '', '.git/hooks/pre-commit': '' };
  return {
    kind: 'unproven',
    id: name.repeat(8),
    order: 0,
    file: FILE,
    name,
    sentence: name,
    text: HEAD + testOf(name),
    mutants: [],
    proof: { sources: {} },
    job: {},
    unit: { file: '', name: '/' },
    outside: { mode, runner: 'Playwright', command: 'npx playwright test', companions, flags: {} },
    ...more,
  };
}

function failing(name: string, more: Partial<Item> = {}, mode?: string): Item {
  const requirement = { id: 'R1', text: SAID, origin: 'spec' as const, file: 'SPEC.md', line: 1 };
  const hunted = { requirement, fingerprint: 'print', specs: [], confidence: 1, doubts: [], alike: [] };
  return passing(name, { kind: 'finding', hunted, ...more }, mode);
}

async function waiting(items: Item[], files = {}) {
  const made = folder({ 'package.json': {}, 'SPEC.md': SAID, ...files });
  const project = await openProject(made.path);
  await updateItems(project, () => items);
  const act = (action: ReviewAction) => review(project, action);
  return {
    made,
    project,
    act,
    accept: (...accept: string[]) => act({ kind: 'decide', accept, drop: [] }),
    read: (file = FILE) => readFileSync(join(made.path, file), 'utf8'),
    has: (file: string) => existsSync(join(made.path, file)),
  };
}

test('accepted tests join one file, with no receipt, and with only the companions that stand near it', async () => {
  const { accept, read, has } = await waiting([passing('a'), passing('b'), failing('c')]);
  const first = await accept('bbbbbbbb');
  expect(first.running).toEqual([
    { file: FILE, mode: 'browser', command: 'npx playwright test', variables: ['TESTBITE_URL'] },
  ]);
  expect((await accept('all')).waiting.map(({ name }) => name)).toEqual(['c']);
  expect(read()).toBe(HEAD + testOf('b') + testOf('a'));
  const others = ['vite.config.js', '.git', '.testbite/receipts.jsonl'];
  expect([CONFIG, ...others].filter(has)).toEqual([CONFIG]);

  expect((await accept('findings')).waiting).toEqual([]);
  expect(read()).toMatch(/Requirement \(SPEC.md\): "The home[^]*\ntest\.fail\('c'/);
});

test("the user's files keep what they hold, and a kept test that has come to fail is marked where it stands", async () => {
  const mine = (HEAD + testOf('a') + testOf('b') + testOf('c', 'Mine')).replaceAll("'", '"').replaceAll('\n', '\r\n');
  const items = [passing('a'), failing('b'), passing('c')];
  const { accept, read } = await waiting(items, { [FILE]: mine, [CONFIG]: 'mine' });
  const { deeds } = await accept('all', 'findings');
  expect(deeds.map(({ action }) => action)).toEqual(['accepted', 'accepted', 'kept']);
  expect(read().replaceAll(/^\/\/.*\r\n/gm, '')).toBe(mine.replace('test("b"', 'test.fail("b"'));
  expect(read(CONFIG)).toBe('mine');
});

test('a test is marked for the runner that it imports, and joins no file of another', async () => {
  const text = "import { test } from 'vitest';\n" + testOf('a');
  const { accept, read } = await waiting([failing('a', { text }), passing('b')]);
  const { deeds } = await accept('findings', 'all');
  expect(deeds[1]).toMatchObject({ action: 'kept', reason: 'it is written for playwright, and its file for vitest' });
  expect(read()).toContain("test.fails('a'");
});

test('tests of one answer that are accepted together share their suite', async () => {
  const suiteOf = (...names: string[]): string =>
    `${HEAD}\ntest.describe('home', () => {${names.map((name) => testOf(name)).join('')}});\n`;
  const items = ['a', 'b', 'c'].map((name) => passing(name, { text: suiteOf(name), sheet: 'one' }));
  const { project, accept, read } = await waiting([]);
  const patch = patchBetween('', suiteOf('a', 'b', 'c'));
  await updateItems(project, () => items, [{ kind: 'sheet', id: 'one', file: FILE, patch, names: ['a', 'b', 'c'] }]);
  expect((await accept('aaaaaaaa', 'cccccccc')).waiting.map(({ name }) => name)).toEqual(['b']);
  expect(read()).toBe(suiteOf('a', 'c'));
});

test('an edit takes the place of a test if it can be read', async () => {
  const { act, accept, read } = await waiting([passing('a')]);
  const edit = async (text: string) => (await act({ kind: 'edit', id: 'aaaaaaaa', text })).deeds[0];
  expect(await edit(`${HEAD}test(`)).toMatchObject({ action: 'kept', outcome: 'broken' });
  expect(await edit(HEAD + testOf('better'))).toMatchObject({ action: 'edited' });
  await accept('all');
  expect(read()).toBe(HEAD + testOf('better'));
});

test('a later job leaves what is edited, and what waits from another mode', async () => {
  const other = passing('c', { file: 'app-tests/http/home.app.mjs' }, 'http');
  const old = [passing('a'), passing('b', { isEdited: true }), other];
  const fresh = [passing('b', { id: '22222222' }), passing('d'), passing('d', { id: '44444444' })];
  const idsAfter = (surfaces: { mode: string; file: string }[]) =>
    mergedUnproven(old, { fresh, rulings: [], surfaces }).map(({ id }) => id[0]);
  expect(idsAfter([{ mode: 'browser', file: FILE }])).toEqual(['b', 'c', '4']);
  expect(idsAfter([])).toEqual(['a', 'b', 'c', '4']);

  const hardened = { waiting: { items: [], sheets: [] }, rulings: [], targets: new Map() };
  expect((await merged({ items: old, sheets: [] }, hardened)).items).toEqual(old);
  const findings = mergedFindings([failing('a', {}, 'http')], [failing('b', { id: 'aaaaaaaa' })], new Set());
  expect(findings.map(({ name }) => name)).toEqual(['a', 'b']);
});

test('a waiver is pruned only once the words of its requirement are gone', async () => {
  const { made, project } = await waiting([failing('a')]);
  await updateFindingWaivers(project, () => addingFindings(project, ['aaaaaaaa'], 'known').added!);
  expect(await pruningFindings(project)).toEqual({ removed: [], warnings: [] });
  made.write({ 'SPEC.md': 'The home page has no title.' });
  expect((await pruningFindings(project)).removed).toMatchObject([{ id: 'aaaaaaaa', file: '', mode: 'browser' }]);
});
