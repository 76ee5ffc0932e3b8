/** Under each runner, a test in a strict copy reaches nothing of the machine, and its run says what it was kept from. */

import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { isUnsure, PLAIN, type Run, UNLIMITED } from '../../src/core/run.ts';
import type { Suites } from '../../src/core/runner.ts';
import { built, openProject, pythonPackageOf } from '../copy/built.ts';
import { open } from '../copy/running.ts';
import { JAVASCRIPT_PROBES, KEY, openWorld, PYTHON_PROBES, type World } from '../copy/world.ts';
import { type Folder, isolate, repository } from '../project/folder.ts';
import { linkPackages, needToolchain, packagesOf } from './project.ts';

isolate();

const { detectSuites } = await built<typeof import('../../src/runners/index.ts')>('runners/index.js');
const { pythonSuites } = await built<typeof import('../../src/runners/python/suites.ts')>('runners/python/suites.js');
const { pythonTestsOf } = await built<typeof import('../../src/project/python/index.ts')>('project/python/index.js');
const { testScriptIn } = await built<typeof import('../../src/project/test-script.ts')>('project/test-script.js');

interface Subject {
  /** The folder of a package that it has installed. */
  installed: string;
  file: string;
  /** A test which expects that these probes reach `expected`. */
  text(probes: World['probes'], expected: string): string;
  /** Prints what the probes reach with no testbite around them. */
  control(probes: World['probes']): string[];
  suites(): Promise<Suites>;
}

const PACKAGE = 'packages/app';

/** The tests lie in a package of a workspace, and the probes in another. */
function javaScript(dir: Folder, toolchain: string, script: string, head: string): Subject {
  const file = `${PACKAGE}/test/a.test.${script.startsWith('vitest') ? 'mjs' : 'js'}`;
  dir.write({
    'package.json': { workspaces: ['packages/*'] },
    'packages/probes/index.js': JAVASCRIPT_PROBES,
    [`${PACKAGE}/package.json`]: { scripts: { test: script } },
  });
  if (toolchain) linkPackages(packagesOf(toolchain), join(dir.path, 'node_modules'));
  dir.write({ 'node_modules/own/index.js': '' });
  symlinkSync('../packages/probes', join(dir.path, 'node_modules/probes'));
  const fromRoot = (probes: World['probes']): string =>
    JSON.stringify(probes).replaceAll(/(?<=\["(?:read|write)",")(?![~/])/g, '../../');
  return {
    installed: 'node_modules/own',
    file,
    text: (probes, expected) => `${head}
      it('reaches', async () => require('node:assert').equal(await require('probes').reach(${fromRoot(probes)}), '${expected}'));`,
    control: (probes) => ['node', '-e', `require('probes').reach(${JSON.stringify(probes)}).then(console.log)`],
    suites: async () => detectSuites(await openProject(dir.path), testScriptIn(join(dir.path, PACKAGE)), {})[0]!,
  };
}

/** Its environment is its own, so that the control may write there. */
function python(dir: Folder, toolchain: string, runner: string, files: Record<string, string> = {}): Subject {
  const shared = packagesOf(toolchain);
  execFileSync(join(shared, 'bin/python'), ['-m', 'venv', '--without-pip', join(dir.path, '.venv')]);
  const site = `lib/${readdirSync(join(dir.path, '.venv/lib'))[0]}/site-packages`;
  dir.write({ ...files, 'probes.py': PYTHON_PROBES, [`.venv/${site}/shared.pth`]: join(shared, site) });
  return {
    installed: `.venv/${site}/own`,
    file: 'test_a.py',
    text: (probes, expected) => `import unittest, probes
class Probes(unittest.TestCase):
    def test_reaches(self): self.assertEqual(probes.reach(${JSON.stringify(probes)}), "${expected}")\n`,
    control: (probes) => [
      '.venv/bin/python',
      '-B',
      '-c',
      `import probes; print(probes.reach(${JSON.stringify(probes)}))`,
    ],
    async suites() {
      const project = await openProject(dir.path);
      const found = await pythonPackageOf(project, 'probes.py');
      return pythonSuites(project, found, pythonTestsOf(found, runner), { paths: [], onlyReference: false });
    },
  };
}

const DJANGO = {
  'settings.py': 'SECRET_KEY = "x"\n',
  'manage.py': `import os, sys
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)\n`,
};
const IN_A_MODULE = `import { it } from 'vitest'; import { createRequire } from 'node:module';
  const require = createRequire(import.meta.url);`;

const SUBJECTS: Record<string, (dir: Folder) => Subject> = {
  vitest: (dir) => javaScript(dir, 'vitest-4', 'vitest run --pool threads', IN_A_MODULE),
  jest: (dir) => javaScript(dir, 'jest-30', 'jest', ''),
  mocha: (dir) => javaScript(dir, 'mocha-12', 'mocha', ''),
  node: (dir) => javaScript(dir, '', 'node --test', "const { it } = require('node:test');"),
  reference: (dir) => javaScript(dir, '', 'node test/a.test.js', 'const it = (_name, run) => run();'),
  pytest: (dir) => python(dir, 'python-plain', 'pytest'),
  unittest: (dir) => python(dir, 'python-plain', 'unittest'),
  django: (dir) => python(dir, 'python-9', 'django', DJANGO),
};

test.for(Object.keys(SUBJECTS))('the strict policy holds under %s', async (runner, context) => {
  needToolchain(context, 'python-9');
  const dir = repository({ 'README.md': '' });
  const subject = SUBJECTS[runner]!(dir);
  const { home, probes } = await openWorld(dir, subject.installed);
  dir.write({ [subject.file]: subject.text({}, '') });
  vi.stubEnv('HOME', home.path);
  vi.stubEnv('ANTHROPIC_API_KEY', KEY);
  const copies = await open(dir, context);

  const { fast, reference } = await subject.suites();
  const suite = isUnsure(fast) ? reference : fast;
  expect(suite.runner).toBe(runner);
  const worker = await suite.open({ copies: copies.strict, number: 1, overlay: PLAIN }, context.signal);
  if (isUnsure(worker)) throw new Error(worker.unsure);
  const run = async (tried: World['probes'], expected: string): Promise<Pick<Run, 'end' | 'blocked'>> => {
    const overlay = new Map([[subject.file, subject.text(tried, expected)]]);
    const plan = { group: worker.groups[0]!, overlay, bail: false, limits: UNLIMITED, fresh: suite.startsClean };
    const ran = await worker.run(plan, context.signal);
    if (isUnsure(ran)) throw new Error(ran.unsure);
    return { end: ran.end, blocked: ran.blocked };
  };

  const write = (path: string): unknown => expect.stringContaining(`a write to ${path}, which needs`);
  expect(await run(probes, '')).toEqual({
    end: 'passed',
    blocked: ['~/new', 'new', `${subject.installed}/new`, '~/precious'].map(write),
  });
  const port = probes.tcp![1];
  const { tcp, variable, home: notes, '.env': file, 'socket-project': socket } = probes;
  expect(await run({ tcp: tcp!, variable: variable!, notes: notes!, file: file!, socket: socket! }, 'all')).toEqual({
    end: 'failed',
    blocked: [
      `a connection to localhost:${port}, which needs "localhost:${port}" in "sandbox.allow"`,
      'a read of the variable ANTHROPIC_API_KEY, which needs "$ANTHROPIC_API_KEY" in "sandbox.allow"',
      'a read of ~/notes.txt, which needs "~/notes.txt" in "sandbox.allow"',
      'a read of .env, which needs ".env" in "sandbox.allow"',
      'a connection to the socket socket, which needs "./socket" in "sandbox.allow"',
    ],
  });
  // The machine has none of these either.
  expect(await run({ file: ['read', '~/absent'], variable: ['variable', 'ABSENT_KEY'] }, 'all')).toEqual({
    end: 'failed',
    blocked: [],
  });
  await worker.close();

  const env = { PATH: process.env.PATH, HOME: home.path, ANTHROPIC_API_KEY: KEY };
  const control = await promisify(execFile)('/bin/sh', ['-c', '"$@"; :', '-', ...subject.control(probes)], {
    cwd: dir.path,
    env,
  });
  expect(control.stdout.trim().split(',')).toEqual(Object.keys(probes));
});
