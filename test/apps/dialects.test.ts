/** Where the tests of a running program stand, which runner they get, and which of their failures count. */

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dialectOf } from '../../src/apps/tests/dialect.ts';
import { placeFor } from '../../src/apps/tests/place.ts';
import { withoutPlaces } from '../../src/apps/tests/paths.ts';
import { verdictOn } from '../../src/apps/tests/verdict.ts';
import type { TestChoice } from '../../src/core/result.ts';
import type { Failure, Run, Thrown } from '../../src/core/run.ts';
import { steady } from '../../src/hunt/outside/steady.ts';
import { languageOf } from '../../src/languages/index.ts';
import { openProject } from '../../src/project/project.ts';
import { folder, isolate, repository } from '../project/folder.ts';

isolate();

const installed = (...names: string[]): Record<string, object> =>
  Object.fromEntries(names.map((name) => [`node_modules/${name}/package.json`, { name }]));
const dialectIn = async (files: Record<string, string | object>, choice: TestChoice = {}) =>
  dialectOf(await openProject(folder(files).path), choice);

describe('the place', () => {
  test.each([
    ['notes', '.mjs', 'notes.app.mjs'],
    ['test-runs', '.mjs', 'on-test-runs.app.mjs'],
    ['a.spec', '.mjs', 'a-spec.app.mjs'],
    ['test', '.py', 'on_test_app.py'],
    ['self-test', '.py', 'self_test_app.py'],
    ['taken', '.mjs', 'taken-2.app.mjs'],
  ])('of %s in %s is %s', async (slug, ending, name) => {
    const { path } = folder({ 'app-tests/http/taken.app.mjs': '' });
    const file = placeFor(await openProject(path), 'http', slug, ending);
    expect(file).toBe(`app-tests/http/${name}`);
    expect(languageOf(file)?.role(file)).toBe('test');
  });

  test("is out of a check's scope, since the test command does not run them", async () => {
    const scope = await repository({ 'a.ts': '' }).write({ 'app-tests/http/a.app.js': 'a();' }).scope();
    expect(scope).toMatchObject({ sources: [], changedTests: [] });
    expect(scope.emptyBecause).toContain('a test of the running program');
  });

  test('is below the folder where the command ran', async () => {
    const { path } = folder({ 'package.json': {}, 'api/main.go': '' });
    expect(placeFor(await openProject(join(path, 'api')), 'cli', 'a', '.mjs')).toBe('api/app-tests/cli/a.app.mjs');
  });
});

describe('the runner', () => {
  const both = installed('jest', 'mocha');

  test.each<[string, Record<string, string | object>, string]>([
    ['no package', { 'main.go': '' }, 'node:test'],
    ['a test script', { ...both, 'package.json': { scripts: { test: 'c8 mocha' } } }, 'Mocha'],
    ['a dependency', { ...both, 'package.json': { devDependencies: { jest: '*' } } }, 'Jest'],
    ["a dependency's dependency", { ...both, 'package.json': {} }, 'node:test'],
    ['a runner that is not installed', { 'package.json': { scripts: { test: 'jest' } } }, 'node:test'],
  ])('for %s', async (_, files, runner) => {
    expect((await dialectIn(files)).runner).toBe(runner);
  });

  test('can be chosen, if it is installed', async () => {
    expect((await dialectIn(both, { runner: 'jest' })).runner).toBe('Jest');
    await expect(dialectIn({}, { runner: 'mocha' })).rejects.toThrow('mocha, which is not installed');
    await expect(dialectIn({}, { runner: 'ava' })).rejects.toThrow('There is no runner "ava"');
  });

  test('of one test is the one that it imports', async () => {
    const dialect = await dialectIn({ ...both, 'package.json': { scripts: { test: 'jest' } } });
    const [file, text] = ['app-tests/http/a.app.mjs', "import {\n  test,\n} from 'node:test';"];
    expect(dialect.commandFor(file, text)).toMatch(/^node --test /);
    expect(dialect.companionsOf(file, text)).toEqual({});
    expect(dialect.commandFor(file, "import { it } from 'mocha';")).toMatch(/^npx mocha /);
    expect(dialect.commandFor(file, "test('a', () => {});")).toMatch(/npx jest /);
  });
});

describe('a failure', () => {
  const [file, name] = ['app-tests/http/a.app.mjs', 'holds'];
  function kindOf(code: string, text: string, more: Partial<Thrown> = {}): string {
    const thrown = { error: text.split(':')[0], text, frames: [{ file, line: 1 }], ...more };
    const failures: Failure[] = [{ kind: 'throw', test: { file, name }, message: text, thrown }];
    const run: Run = {
      end: 'failed',
      failures,
      durationMs: 1,
      contact: 'shared',
      inputs: [],
      altered: [],
      blocked: [],
    };
    return verdictOn(run, { file, name, text: code }).kind;
  }

  test.each([
    ['failed', 'assert.equal(a, 1)', 'AssertionError: 2 !== 1'],
    ['failed', 'assert.equal(text, "")', "AssertionError: Expected values to be equal: 'x is not a function' !== ''"],
    ['failed', 'expect(a).toBe(1)', 'Error: expect(received).toBe(expected)'],
    ['failed', 'if (response.ok) throw new Error("let in")', 'Error: let in'],
    ['faulty', 'throw new Error("to do")', 'Error: to do'],
    ['faulty', 'assert.equal(body.id, 1)', "TypeError: Cannot read properties of undefined (reading 'id')"],
    ['faulty', 'assert.ok(await get())', 'TypeError: fetch failed'],
    ['faulty', 'assert.ok(run())', 'Error: Command failed: todo'],
    ['faulty', 'assert.fail(error.message)', 'AssertionError: nope is not defined'],
    ['faulty', 'expect(a).toMatch(1)', 'Error: expect(received).toMatch(expected)\nMatcher error: expected value must'],
    ['faulty', 'expect(a).toBe({})', 'AssertionError: expected {} to be {}\nIf it should pass with deep equality'],
  ])('is %s at `%s`', (kind, code, text) => {
    expect(kindOf(code, text)).toBe(kind);
  });

  test.each([
    ['faulty', 'response.json()', 'Promise { <pending> }', '{}'],
    ['faulty', 'response.text()', '<ref *1> Promise { <pending> }', '1'],
    ['faulty', 'result.stdout', 'Buffer(1) [Uint8Array] [ 10 ]', "'a'"],
    ['faulty', 'get().status', 'undefined', '200'],
    ['failed', '(await response.json()).status', 'undefined', '404'],
  ])('is %s where %s is %s', (kind, code, actual, expected) => {
    expect(kindOf(`assert.equal(${code}, it)`, 'AssertionError: no', { compared: { actual, expected } })).toBe(kind);
  });

  test('is worded the same in every run', () => {
    const copy = { root: '/var/s/1/files/work/app', tmp: '/var/s/1/files/tmp' };
    const said = 'GET http://localhost:3000/a in /var/s/2/files/work/app/db.json, 2031-01-02T03:04:05.678Z';
    expect(steady(withoutPlaces(said, copy), 'a.mjs')).toBe('GET http://localhost:…/a in db.json, …');
  });
});
