/** Installing, checking and removing the skill in one folder, whatever is there already. */

import { existsSync, lstatSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Bundle, fingerprintOf, readBundle } from '../../src/setup/skill/bundle.ts';
import { check } from '../../src/setup/skill/check.ts';
import { install } from '../../src/setup/skill/install.ts';
import { MANIFEST } from '../../src/setup/skill/manifest.ts';
import { contentsOf, uninstall } from '../../src/setup/skill/remove.ts';
import { type Folder, folder } from '../project/folder.ts';

const OLD = { 'SKILL.md': 'one\ntwo\n', 'references/a.md': 'a\n', 'old/b.md': 'b\n' };
const NEW = { 'SKILL.md': 'three\n', 'references/a.md': 'a\n', 'references/c.md': 'c\n' };
const FORCE = expect.objectContaining({ remedy: expect.stringContaining('--force') });

const bundleOf = (files: Record<string, string>): Bundle => readBundle(folder(files).path);

function setUp(): { skills: Folder; skill: Folder; path: string; bundle: Bundle } {
  const skills = folder().at('mes compétences').write({ 'other/SKILL.md': 'other' });
  const skill = skills.at('testbite');
  return { skills, skill, path: skill.path, bundle: bundleOf(OLD) };
}

function installed(): ReturnType<typeof setUp> {
  const made = setUp();
  expect(install(made.path, made.bundle).status).toBe('installed');
  return made;
}

function textsIn(path: string): Record<string, string> {
  const names = contentsOf(path).filter((name) => name !== MANIFEST);
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(path, name), 'utf8')]));
}

describe('a copy', () => {
  test('is written once, and removed without a trace', () => {
    const { skills, path, bundle } = installed();
    const inodes = (): number[] => contentsOf(path).map((name) => lstatSync(join(path, name)).ino);
    const before = inodes();
    expect([install(path, bundle).status, check(path, bundle).status]).toEqual(['unchanged', 'unchanged']);
    expect([textsIn(path), inodes()]).toEqual([OLD, before]);
    expect([uninstall(path, bundle).status, uninstall(path, bundle).status]).toEqual(['removed', 'absent']);
    expect([contentsOf(skills.path), check(path, bundle).status]).toEqual([['other/SKILL.md'], 'absent']);
  });

  test.for([false, true])('is not written in a dry run (link: %s)', (link) => {
    const { skills, path, bundle } = setUp();
    expect(install(path, bundle, { dryRun: true, link }).status).toBe('installed');
    expect(contentsOf(skills.path)).toEqual(['other/SKILL.md']);
  });

  test("is upgraded: dropped files go, and the user's stay", () => {
    const { skill, path } = installed();
    skill.write({ 'references/mine.md': 'mine' });
    const next = bundleOf(NEW);
    expect(check(path, next).notes).toEqual([
      'SKILL.md is from another version.',
      'references/c.md is missing.',
      'old/b.md is no longer part of the skill.',
    ]);
    expect([install(path, next).status, check(path, next).status]).toEqual(['updated', 'unchanged']);
    expect(textsIn(path)).toEqual({ ...NEW, 'references/mine.md': 'mine' });
    expect(uninstall(path, next).notes).toEqual(['Kept what you added or edited: references/mine.md.']);
    expect(install(path, next).status).toBe('installed');
  });

  test('keeps a dropped file that was edited', () => {
    const { skill, path } = installed();
    skill.write({ 'old/b.md': 'mine' });
    install(path, bundleOf(NEW));
    expect(textsIn(path)).toEqual({ ...NEW, 'old/b.md': 'mine' });
  });

  test('is removed by a later version', () => {
    const { path } = installed();
    uninstall(path, bundleOf(NEW));
    expect(existsSync(path)).toBe(false);
  });

  test('gets a deleted file back', () => {
    const { skill, path, bundle } = installed();
    skill.remove('references');
    expect([check(path, bundle).status, install(path, bundle).status, textsIn(path)]).toEqual([
      'drifted',
      'updated',
      OLD,
    ]);
  });

  test('has not drifted under CRLF and a BOM, on either side', () => {
    const { skill, path, bundle } = installed();
    for (const name of contentsOf(path)) {
      skill.write({ [name]: `\uFEFF${readFileSync(join(path, name), 'utf8').replaceAll('\n', '\r\n')}` });
    }
    expect([check(path, bundle).status, install(path, bundle).status]).toEqual(['unchanged', 'unchanged']);
    expect(check(path, bundleOf({ ...OLD, 'SKILL.md': 'one\r\ntwo\r\n' })).status).toBe('unchanged');
    uninstall(path, bundle);
    expect(existsSync(path)).toBe(false);
  });
});

describe("what is the user's", () => {
  test('an edit stops the whole upgrade, and --force keeps every version of it', () => {
    const { skill, path } = installed();
    const next = bundleOf(NEW);
    skill.write({ 'SKILL.md': 'first' });
    expect(install(path, next)).toEqual({ status: 'refused', problem: FORCE, isEdited: true });
    expect(textsIn(path)).toEqual({ ...OLD, 'SKILL.md': 'first' });
    install(path, next, { force: true });
    skill.write({ 'SKILL.md': 'second' });
    install(path, next, { force: true });
    expect(textsIn(path)).toEqual({ ...NEW, 'SKILL.md.bak': 'first', 'SKILL.md.2.bak': 'second' });
  });

  test('an edit outlives an uninstall', () => {
    const { skill, path, bundle } = installed();
    skill.write({ 'SKILL.md': 'mine' });
    uninstall(path, bundle);
    expect(textsIn(path)).toEqual({ 'SKILL.md': 'mine' });
  });

  test('an added file is not overwritten by a later version that has its name', () => {
    const { skill, path } = installed();
    skill.write({ 'references/c.md': 'mine' });
    expect(install(path, bundleOf(NEW)).problem?.cause).toContain('references/c.md');
  });

  test.for([
    ['another skill of that name', { 'SKILL.md': 'mine' }, 'refused'],
    ['a copy made by hand', OLD, 'unchanged'],
  ] as const)('%s is neither written nor removed', ([, files, status]) => {
    const { skill, path, bundle } = setUp();
    skill.write(files);
    expect([install(path, bundle).status, install(path, bundle, { link: true }).status]).toEqual([status, 'refused']);
    expect([uninstall(path, bundle).status, textsIn(path)]).toEqual(['absent', files]);
  });

  test('a file or a dead link in the place of the folder is refused, even by force', () => {
    const { skills, path, bundle } = setUp();
    skills.write({ testbite: 'mine' });
    expect(install(path, bundle, { force: true }).problem?.cause).toContain('a file');
    rmSync(path);
    symlinkSync('gone', path);
    expect(install(path, bundle, { force: true }).problem?.cause).toContain('leads nowhere');
    expect([uninstall(path, bundle).status, readlinkSync(path)]).toEqual(['absent', 'gone']);
  });

  test('a link inside the folder is never followed', () => {
    const { skill, path } = installed();
    const outside = folder({ 'b.md': OLD['old/b.md'], 'a.md': OLD['references/a.md'] });
    for (const name of ['old', 'references']) symlinkSync(outside.path, join(skill.remove(name).path, name));
    expect(install(path, bundleOf(NEW)).status).toBe('refused');
    expect(install(path, bundleOf(NEW), { force: true }).notes).toEqual(['Kept your references as references.bak.']);
    uninstall(path, bundleOf(NEW));
    expect(contentsOf(outside.path)).toEqual(['a.md', 'b.md']);
  });
});

describe('the manifest', () => {
  const naming = (name: string): object => ({ version: 1, files: { [name]: fingerprintOf('other') } });

  test.for([
    ['a path upwards', () => naming('../other/SKILL.md')],
    ['a path that turns upwards', () => naming('old/../../other/SKILL.md')],
    ['an absolute path', (skills: string) => naming(join(skills, 'other/SKILL.md'))],
    ['no list', () => ({ version: 1 })],
    ['no JSON', () => '<<<<<<< HEAD'],
  ] as const)('with %s removes nothing, and --force mends it', ([, manifest]) => {
    const { skills, skill, path, bundle } = installed();
    skill.write({ [MANIFEST]: manifest(skills.path) });
    expect([uninstall(path, bundle).status, check(path, bundle).status]).toEqual(['refused', 'drifted']);
    expect([install(path, bundle).problem, textsIn(path)]).toEqual([FORCE, OLD]);
    install(path, bundle, { force: true });
    uninstall(path, bundle);
    expect(contentsOf(skills.path)).toEqual(['other/SKILL.md', `testbite/${MANIFEST}.bak`]);
  });

  test('of a later format is left to a later testbite', () => {
    const { skill, path, bundle } = installed();
    skill.write({ [MANIFEST]: { version: 2 } });
    const problems = [install(path, bundle, { force: true }), uninstall(path, bundle)].map(({ problem }) => problem);
    expect(problems.map((problem) => problem?.remedy)).toEqual(['Upgrade testbite.', 'Upgrade testbite.']);
  });
});

describe('a link', () => {
  test('takes the place of a copy and gives it back, and never harms the package', () => {
    const { skills, path, bundle } = installed();
    const statusOf = (link?: boolean): string => install(path, bundle, { link }).status;
    expect([statusOf(true), statusOf(true), statusOf()]).toEqual(['updated', 'unchanged', 'unchanged']);
    expect([readlinkSync(path), check(path, bundle).status]).toEqual([bundle.folder, 'unchanged']);
    expect([statusOf(false), lstatSync(path).isDirectory(), textsIn(path)]).toEqual(['updated', true, OLD]);
    expect([statusOf(true), uninstall(path, bundle).status]).toEqual(['updated', 'removed']);
    expect([contentsOf(skills.path), contentsOf(bundle.folder).length]).toEqual([['other/SKILL.md'], 3]);
  });

  test('follows a package that has moved', () => {
    const { path, bundle } = setUp();
    install(path, bundle, { link: true });
    rmSync(bundle.folder, { recursive: true });
    const next = bundleOf(NEW);
    expect([check(path, next).status, install(path, next).status]).toEqual(['drifted', 'updated']);
    expect(readlinkSync(path)).toBe(next.folder);
  });

  test("is relative, and by way of node_modules, for a project's own package", () => {
    const root = folder({ 'node_modules/.pnpm/testbite@1/skills/testbite/SKILL.md': 'one' }).path;
    symlinkSync('.pnpm/testbite@1', join(root, 'node_modules/testbite'));
    const path = join(root, '.claude/skills/testbite');
    install(path, readBundle(join(root, 'node_modules/testbite/skills/testbite')), { link: true, root });
    expect(readlinkSync(path)).toBe('../../node_modules/testbite/skills/testbite');
  });

  test("of the user's to the package is left alone, as is the package itself", () => {
    const { path, bundle } = setUp();
    symlinkSync(bundle.folder, path);
    for (const at of [path, bundle.folder]) {
      expect([install(at, bundle, { force: true }).status, uninstall(at, bundle).status]).toEqual([
        'unchanged',
        'absent',
      ]);
    }
    expect(contentsOf(`${path}/`)).toEqual(Object.keys(OLD).toSorted());
  });
});
