/** The corpora that ship, and what is said of a wrong one. */

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chooseCorpora, type Unit } from '../../src/jobs/benchmark/corpus.ts';
import { need, packagesOf } from '../e2e/project.ts';
import { folder, refusal } from '../project/folder.ts';
import { versionsOf } from './versions.ts';

const [apps, planted, real] = chooseCorpora('/').map(({ units }) => units) as [Unit[], Unit[], Unit[]];

describe('the probe of a planted bug passes on the correct version, and fails on the buggy one', () => {
  test.for(planted.filter(({ isPython }) => !isPython))('$id', async (unit) => {
    const probe = `import * as m from './${unit.file}';\nexport const holds = ${unit.probe};`;
    const results: unknown[] = [];
    for (const version of versionsOf(unit)) {
      const path = join(version.write({ 'probe.ts': probe }).path, 'probe.ts');
      results.push(((await import(path)) as { holds: unknown }).holds);
    }
    expect(results).toEqual([true, false]);
  });

  test.for(planted.filter(({ isPython }) => isPython))('$id', (unit, context) => {
    const python = join(packagesOf('python-plain'), 'bin/python');
    need(context, existsSync(python), 'This needs Python 3.10 or later.');
    const script = `import ${unit.file.slice(0, -3).replaceAll('/', '.')} as m\nprint(${unit.probe})`;
    const printed = versionsOf(unit).map(({ path }) => execFileSync(python, ['-c', script], { cwd: path }).toString());
    expect(printed).toEqual(['True\n', 'False\n']);
  });
});

test('the shipped corpora are whole, and no alias repeats or holds an id', () => {
  expect([planted.filter(({ isPython }) => !isPython).length, planted.length, real.length]).toEqual([14, 21, 20]);
  expect(apps.map(({ mode }) => mode)).toEqual(['http', 'browser', 'cli'].flatMap((mode) => Array(4).fill(mode)));
  expect(new Set([...apps, ...planted, ...real].map(({ alias }) => alias)).size).toBe(53);
  expect([...apps, ...real].filter(({ alias, id }) => alias.includes(id))).toEqual([]);
  const { files } = JSON.parse(readFileSync(join(import.meta.dirname, '../../package.json'), 'utf8'));
  expect(files).toContain('corpora');
});

const PLANT = [{ correct: 'a\n  + b', buggy: 'a - b' }];
const UNIT = { id: 'one', file: 'add.js', name: 'add', folder: 'add', plant: PLANT, probe: 'm.add(1, 1) === 2' };
const PROGRAM = { ...UNIT, mode: 'cli', probe: 'add/add.js' };
const RELEASE = { registry: 'npm', name: 'add', buggy: '1.0.0', fixed: '1.0.1' };
const PUBLISHED = { folder: undefined, plant: undefined };

function corpus(unit: object = {}, top: object = {}): string {
  const manifest = { testbite: 'corpus', formatVersion: 1, name: 'own', units: [{ ...UNIT, ...unit }], ...top };
  return folder({ 'corpus.json': manifest, 'add/add.js': 'export const add = (a, b) => a\r\n  + b;\r\n' }).path;
}

test('plants a bug in a file with CRLF', () => {
  const { units } = chooseCorpora('/', [corpus()])[0]!;
  expect([...units[0]!.planted!.files]).toEqual([['add.js', 'export const add = (a, b) => a - b;\n']]);
});

test.for<[unit: object, top: object, cause: string]>([
  [{}, { formatVersion: 2, extra: 1 }, 'has format 2, and this testbite reads format 1'],
  [{ spec: ['SPEC.md'] }, {}, 'wrong at units[0]: Unrecognized key: "spec"'],
  [{ specs: ['../corpus.json'] }, {}, 'wrong at units[0].specs[0]: Expected a relative path'],
  [{ specs: ['SPEC.md'] }, {}, 'names SPEC.md, which is no file'],
  [{ folder: './', file: 'add/add.js' }, {}, 'has a folder that holds a manifest'],
  [{ package: RELEASE }, {}, 'either "package", or both "folder" and "plant"'],
  [{ ...PUBLISHED, package: { ...RELEASE, fixed: '^1.0.1' } }, {}, 'package.fixed: Expected one exact version'],
  [{ ...PUBLISHED, package: { ...RELEASE, name: '--global' } }, {}, "package.name: Expected a package's name"],
  [{ plant: [{ correct: 'b', buggy: 'c' }] }, {}, 'which add.js has 2 times'],
  [{ plant: [{ correct: '+', buggy: '+' }] }, {}, 'plants no bug'],
  [{ otherBugs: [{ tests: ['adds'] }] }, {}, 'wrong at units[0].otherBugs[0].evidence'],
  [{ mode: 'cli' }, {}, 'has the probe m.add(1, 1) === 2, which is no file'],
  [{ ...PUBLISHED, package: RELEASE, mode: 'cli' }, {}, 'Expected "folder" and "plant" with "mode"'],
  [{}, { units: [PROGRAM, { ...PROGRAM, id: 'two', specs: ['add.js'] }] }, 'differs in "folder" or "specs"'],
  [{}, { units: [UNIT, UNIT] }, 'two units with the id "one"'],
])('refuses a manifest with %j and %j', async ([unit, top, cause]) => {
  expect((await refusal(() => chooseCorpora('/', [corpus(unit, top)]))).cause).toContain(cause);
});

test('narrows to the units that are named, and refuses what it does not know', async () => {
  expect(chooseCorpora('/', undefined, ['cart']).map(({ name, units }) => [name, units.length])).toEqual([
    ['planted', 1],
  ]);
  expect((await refusal(() => chooseCorpora('/', [corpus()], ['two']))).remedy).toBe('The ids are: one.');
  expect((await refusal(() => chooseCorpora('/', ['plantd']))).remedy).toContain('planted, real');
  expect((await refusal(() => chooseCorpora('/', [corpus(), corpus()]))).cause).toBe(
    'Two corpora have the name "own".',
  );
});
