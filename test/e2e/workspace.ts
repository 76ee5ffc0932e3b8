/** Real workspaces, installed with no network, and what the tests of several packages or steps ask of them. */

import { execFileSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { type Found, mutantsIn, ONLY_ARITHMETIC, packagesOf, type Project, project } from './project.ts';

export type Files = Record<string, string | object>;

export const TOOLS = packagesOf('workspaces');

/** With nothing installed yet, and the package managers on its path. */
export function workspace(files: Files): Project {
  const made = project(
    {
      '.gitignore': 'node_modules\ndist\n.turbo\n.venv\n.yarn\n*.tsbuildinfo\n',
      'testbite.config.json': ONLY_ARITHMETIC,
      ...files,
    },
    'mocha-12',
  );
  made.folder.remove('node_modules').git('init', '--initial-branch', 'main');
  made.env.PATH = [join(TOOLS, '.bin'), made.env.PATH].join(delimiter);
  return made;
}

export function shell({ path, env }: Project, command: string): string {
  const quiet = { TURBO_TELEMETRY_DISABLED: '1', YARN_ENABLE_TELEMETRY: '0', npm_config_update_notifier: 'false' };
  return execFileSync('/bin/sh', ['-c', command], {
    cwd: path,
    env: { ...env, ...quiet },
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

function verdictsIn(mutants: Found[]): Record<string, string> {
  const judged = mutants.filter(({ status }) => status !== 'Ignored');
  return Object.fromEntries(
    judged.map(({ original, status, judgedBy }) => [original, judgedBy ? `${status} by ${judgedBy}` : status]),
  );
}

export interface Checked {
  code: number | null;
  /** By the code that was mutated. */
  verdicts: Record<string, string>;
  notes: string;
  testbite: Record<string, unknown>;
}

export async function checked(made: Project, ...args: string[]): Promise<Checked> {
  const { code, stdout, stderr } = await made.run('check', ...args, '--no-witness', '--format', 'json');
  if (stdout === '') throw new Error(`testbite exited with ${code}:\n${stderr}`);
  const { testbite } = JSON.parse(stdout) as { testbite: { notes: string[] } };
  return { code, verdicts: verdictsIn(mutantsIn(stdout)), notes: testbite.notes.join('\n'), testbite };
}

/** Also holds that `verify` agrees with every verdict, and that no byte of the project, git's included, has changed. */
export async function proved(made: Project, ...args: string[]): Promise<Checked> {
  const before = made.fingerprint();
  const result = await checked(made, ...args);
  const { code, stdout, stderr } = await made.run('verify', '--format', 'json');
  expect(code, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ agreed: Object.keys(result.verdicts).length });
  expect(made.fingerprint()).toEqual(before);
  return result;
}

export const vitestOf = (imports: string, body: string) =>
  `import { expect, test } from 'vitest';\n${imports}\ntest('works', () => { ${body} });`;
export const nodeTestOf = (body: string) =>
  `const assert = require('node:assert');\nrequire('node:test')('works', () => { ${body} });`;

/** `lib` has no tests and no `dist` yet. `app` reaches it only through `mid`. */
export function chain(root: object, range = '*'): Files {
  return {
    'package.json': { name: 'root', private: true, workspaces: ['p/*'], ...root },
    'p/lib/package.json': {
      name: 'lib',
      version: '1.0.0',
      main: 'dist/a.js',
      scripts: { build: 'rm -rf dist && cp -r src dist' },
    },
    'p/lib/src/a.js': 'exports.sum = (a, b) => a + b;\nexports.unused = (c, d) => c * d;\n',
    'p/mid/package.json': { name: 'mid', version: '1.0.0', dependencies: { lib: range } },
    'p/mid/index.js': "module.exports = require('lib');",
    'p/app/package.json': {
      name: 'app',
      version: '1.0.0',
      scripts: { test: 'node --test' },
      dependencies: { mid: range },
    },
    'p/app/a.test.js': nodeTestOf("assert.equal(require('mid').sum(2, 3), 5);"),
  };
}

export const THROUGH_DIST = { 'a + b': 'Killed by reference', 'c * d': 'NoCoverage by reference' };
