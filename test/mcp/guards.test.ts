/** What a tool's arguments may name, and what its results may hold. */

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { cannotJudge } from '../../src/core/errors.ts';
import { Bounds } from '../../src/mcp/bounds.ts';
import { briefly, MOST_CHARACTERS } from '../../src/mcp/brevity.ts';
import { failure } from '../../src/mcp/failure.ts';
import { refuseOtherProgram } from '../../src/mcp/interpreter.ts';
import { wordsOf } from '../../src/mcp/tools/scope.ts';
import { openProject } from '../../src/project/project.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

test('keeps projects and paths inside, whichever way they are spelt', async () => {
  const top = folder({ 'app/package.json': {}, 'app/src/a.js': '', 'app-2/b.js': '' });
  const [app, other] = [join(top.path, 'app'), join(top.path, 'app-2')];
  symlinkSync(other, join(app, 'out'));
  symlinkSync(join(other, 'b.js'), join(app, 'b.js'));
  const bounds = new Bounds(app, []);
  expect([undefined, 'src', app].map((one) => bounds.folder(one))).toEqual([app, join(app, 'src'), app]);
  for (const one of ['..', '../app-2', other, 'out']) expect(() => bounds.folder(one)).toThrow('--root');
  expect(() => bounds.folder('src/a.js')).toThrow('not the folder of a project');

  const wider = new Bounds(app, ['../app-2']);
  expect(wider.folder('out')).toBe(other);
  const project = await openProject(app);
  for (const path of ['src/a.js:1-2', join(app, 'src'), 'src/../new.js'])
    expect(wider.inside(project, path)).toContain(app);
  for (const path of ['../app-2/b.js', other, 'out/b.js', 'out/new/c.js', 'b.js', 'b.js:1'])
    expect(() => wider.inside(project, path)).toThrow('outside the project');
});

test('opens nothing by being started in / or the home folder', () => {
  const { path } = folder();
  for (const start of ['/', process.env.HOME!]) {
    expect(() => new Bounds(start, []).folder(path)).toThrow('which is no project');
    expect(new Bounds(start, [path]).folder()).toBe(path);
  }
  expect(() => new Bounds(path, ['missing'])).toThrow('no folder');
});

test('takes only an interpreter for `python`, unless the config names the program', async () => {
  const system = folder({ 'python3.12': '', tool: '' });
  const app = folder({
    'testbite.config.json': { python: './wrapper.sh' },
    'wrapper.sh': '',
    'tools/python': '#!/bin/sh\n',
    'env/pyvenv.cfg': '',
    'env/bin/pip': '',
    'scripted/pyvenv.cfg': '',
    'scripted/bin/python': '#!/bin/sh\n',
  });
  symlinkSync(join(system.path, 'python3.12'), join(app.path, 'env/bin/python'));
  symlinkSync(join(system.path, 'tool'), join(app.path, 'tools/python3'));
  const project = await openProject(app.path);
  for (const python of ['python3', 'env', 'env/bin/python', join(system.path, 'python3.12'), './wrapper.sh'])
    expect(() => refuseOtherProgram(project, python)).not.toThrow();
  for (const python of [
    'sh',
    'python3 -c 1',
    'env/bin/pip',
    'tools/python',
    'tools/python3',
    'scripted',
    join(system.path, 'tool'),
  ])
    expect(() => refuseOtherProgram(project, python)).toThrow('not a Python interpreter');
});

test('spells a job so that no value becomes a flag', () => {
  const words = wordsOf('hunt', {
    paths: ['a b.js'],
    unit: ['a --no-sandbox', 'b'],
    mode: ['property', 'spec'],
    classify: false,
  });
  expect(parseArguments(words)).toMatchObject({
    options: {
      paths: ['a b.js'],
      units: ['a --no-sandbox', 'b'],
      modes: ['spec', 'property'],
      sandbox: true,
    },
  });
  for (const hostile of [{ unit: ['--no-sandbox'] }, { paths: ['--write'] }])
    expect(() => parseArguments(wordsOf('hunt', hostile))).toThrow('needs a value');
});

test('bounds a result, and its offsets reach every entry once', () => {
  const survivors = Array.from({ length: 70 }, (_, id) => ({ id, original: 'x'.repeat(5000) }));
  const whole = {
    summary: 'Many.',
    partial: false,
    survivors,
    notes: survivors.map(({ id }) => `Note ${id}.`),
    next: 'Go on.',
  };
  const seen: number[] = [];
  for (let offset: string | undefined = '0'; offset !== undefined;) {
    const page = briefly(whole, Number(offset)) as typeof whole & { cut: string[] };
    expect(JSON.stringify(page).length).toBeLessThan(MOST_CHARACTERS + 500);
    expect(page.cut.join()).toMatch(/8 of 70.*Texts end in …/);
    seen.push(...page.survivors.map(({ id }) => id));
    offset = /offset (\d+)/.exec(page.cut.join())?.[1];
  }
  expect(seen).toEqual(survivors.map(({ id }) => id));
});

test('gives an error its cause and remedy, short and masked', async () => {
  const secret = 'q8Zr2LmX0vPa7KdW';
  const project = await openProject(folder({ '.env': `DB_PASSWORD=${secret}\n` }).path);
  const { isError, content } = await failure(
    cannotJudge(`Got ${secret}.\n${'log\n'.repeat(9000)}`, 'Give --start.'),
    project,
  );
  const { text } = content[0] as { text: string };
  expect([isError, text.includes(secret), text.length < 5000]).toEqual([true, false, true]);
  expect(text).toMatch(/^Got rEdA[^]*characters are cut[^]*\nNext: Give --start\. .*"app" in testbite\.config\.json/);
});
