/** The library's options: how they reach a job, and which are refused. */

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { requestOf } from '../../src/library/request.ts';
import { type JobName, type Spelling, SPELLINGS } from '../../src/library/spellings.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

const jobs = { ...library };
const ID = '3f9a1c07';

test.for<[JobName, unknown, string]>([
  ['check', null, 'takes an object of options'],
  ['check', 'src', 'takes an object of options'],
  ['check', { failUnderr: 80 }, 'no option "failUnderr"'],
  ['check', { narrow: () => {} }, 'no option "narrow"'],
  ['check', { constructor: true }, 'no option "constructor"'],
  ['check', { paths: 'src' }, 'must be an array of strings'],
  ['check', { paths: [undefined] }, 'must be an array of strings'],
  ['check', { cache: 'false' }, 'must be true or false'],
  ['check', { base: null }, 'must be a string'],
  ['check', { base: '' }, '--base needs a value'],
  ['check', { workers: 0 }, 'not a whole number'],
  ['check', { maxTime: Number.NaN }, 'not a number of seconds'],
  ['check', { failUnder: 1 }, '1% or 100%'],
  ['check', { all: true, paths: ['src'] }, 'say what to judge'],
  ['check', { shard: '0/2' }, 'count from 1'],
  ['check', { signal: {} }, 'must be an AbortSignal'],
  ['check', { cwd: 'no/such/folder' }, 'no folder'],
  ['harden', { write: true, dryRun: true }, 'cannot be used with'],
  ['hunt', { modes: ['baseline'] }, 'no mode "baseline"'],
  ['hunt', { gateConfidence: 80 }, 'from 0 to 1'],
  ['scaffold', {}, "argument 'file'"],
  ['review', { edit: ID }, 'only one of edit and text'],
  ['review', { accept: [ID], drop: [ID] }, 'Both'],
  ['waive', { ids: [ID] }, 'needs a reason'],
  ['report', { files: ['gone.json'] }, 'gone.json'],
])('%s refuses %o', async ([name, given, words]) => {
  const options = typeof given === 'object' && given ? { cwd: folder().path, ...given } : given;
  const error: unknown = await jobs[name](options as never).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(library.UserError);
  expect(error).toMatchObject({ problem: { cause: expect.stringContaining(words), exitCode: 2 } });
});

test('every option changes the request', () => {
  const kinds = { on: true, off: false, text: 'x', texts: ['x'], number: 7, percent: 7, model: 'x' };
  const own: Record<string, unknown> = {
    shard: '1/2',
    modes: ['property'],
    until: 'map',
    gateConfidence: 0.5,
    layers: ['L1'],
    ids: ['0123abcd'],
    accept: [ID],
    drop: [ID],
    edit: ID,
    try: ID,
  };
  const { waive: _, ...tables } = SPELLINGS;
  const idle = (Object.keys(tables) as JobName[]).flatMap((name) => {
    const least: object = name === 'scaffold' ? { file: 'a.js' } : {};
    const requestWith = (options: object): string => JSON.stringify(requestOf(name, { ...least, ...options }).request);
    return Object.entries<Spelling>(SPELLINGS[name])
      .filter(
        ([key, { takes, isDirect }]) =>
          !isDirect && requestWith({ [key]: own[key] ?? kinds[takes] }) === requestWith({}),
      )
      .map(([key]) => `${name} ${key}`);
  });
  expect(idle).toEqual([]);
});

test.for<[library.WaiveOptions, object]>([
  [
    { ids: [ID], reason: '-1 is the same' },
    { kind: 'add', ids: [ID], reason: '-1 is the same' },
  ],
  [
    { ids: [ID], remove: true, all: false },
    { kind: 'remove', ids: [ID] },
  ],
  [{ all: true }, { kind: 'all' }],
  [{ prune: true }, { kind: 'prune' }],
  [{ move: ['a.js', 'b.js'] }, { kind: 'move', from: 'a.js', to: 'b.js' }],
])('waive takes %o', ([options, action]) => {
  expect(requestOf('waive', options).request.action).toEqual(action);
});

test('lists keep every value, and absolute paths lead from cwd, also through a link', () => {
  const [real, cwd] = [folder().path, join(folder().path, 'link')];
  symlinkSync(real, cwd);
  const options = { cwd, paths: [join(cwd, 'a b.js:3'), join(real, 'b.js'), '-c.js'], tests: [cwd, 't'] };
  expect(requestOf('check', options).request.options).toMatchObject({
    paths: ['a b.js:3', 'b.js', '-c.js'],
    tests: ['.', 't'],
  });
  const scaffold = { cwd, file: 'a.js', layers: ['L1', 'L4b'] };
  expect(requestOf('scaffold', scaffold).request.options.layers).toEqual(['L1', 'L4b']);
  const review = { cwd, accept: [ID, 'findings'] };
  expect(requestOf('review', review).request.accept).toEqual([ID, 'findings']);
});
