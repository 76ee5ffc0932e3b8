/** The JavaScript runners, each with none of the project's own set-up. */

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Project } from '../../core/project.ts';
import { upwards } from '../../project/folders.ts';
import { quote } from '../../project/script/shell.ts';
import { findPackage } from '../../runners/installed.ts';
import { mochaProgram } from '../../runtime/mocha/mocha-api.ts';
import { type Harness, LIMIT_MS, reporter } from './harness.ts';
import { besideAll } from './place.ts';

const ASSERT = "import assert from 'node:assert/strict';";
const VITEST_CONFIG = `// For the tests of the running program, in place of the set-up of the unit tests.
export default {
  root: import.meta.dirname,
  css: { postcss: {} },
  test: { include: ['*/*.app.mjs'], globals: true, fileParallelism: false, testTimeout: ${LIMIT_MS}, hookTimeout: ${LIMIT_MS} },
};
`;
const JEST_CONFIG = `// For the tests of the running program, in place of the set-up of the unit tests.
module.exports = {
  testRegex: '[.]app[.]mjs$',
  moduleFileExtensions: ['js', 'mjs', 'cjs', 'json', 'node'],
  transform: {},
  setupFiles: ['./jest.app.setup.cjs'],
  testTimeout: ${LIMIT_MS},
  maxWorkers: 1,
  watchman: false,
};
`;
const JEST_SETUP = `// Jest takes the arrays and objects that Node's own fetch makes for other types than those of a test.
Response.prototype.json = async function () {
  return JSON.parse(await this.text());
};
`;

export const nodeTest: Harness = {
  name: 'node:test',
  sample: sampleOf(`${ASSERT}\nimport { test } from 'node:test';`, 'test', 'assert.equal(actual, expected)'),
  companionsOf: () => ({}),
  lineFor: (file) => `node --test --test-force-exit ${quote(file)}`,
  // Without `--test` it takes one process, and the reporter gets each error as it was thrown.
  commandFor: (file) => ({ argv: [process.execPath, `--test-reporter=${reporter('node.js').href}`, file] }),
};

/** By the name of its package. `dir` is the folder of that, and `program` is how a shell at the root finds it. */
const PACKAGED = {
  vitest(dir: string, program: string): Harness {
    const config = (file: string): string => besideAll(file, 'vitest.app.config.mjs');
    const args = (file: string): string[] => ['run', '--config', config(file), relative(config(file), file).slice(3)];
    // Vite may refuse to read a file outside the project, but leaves a data URL to Node.js.
    const reports = `data:text/javascript;base64,${btoa(`export { default } from ${JSON.stringify(reporter('vitest.js'))};`)}`;
    return {
      name: 'Vitest',
      sample: sampleOf("import { expect, test } from 'vitest';", 'test', 'expect(actual).toEqual(expected)'),
      companionsOf: (file) => ({ [config(file)]: VITEST_CONFIG }),
      lineFor: (file) => `${program} ${lineOf(args(file))}`,
      commandFor: (file) => ({
        argv: [process.execPath, join(dir, 'vitest.mjs'), ...args(file), '--no-cache', `--reporter=${reports}`],
      }),
    };
  },

  jest(dir: string, program: string): Harness {
    const config = (file: string): string => besideAll(file, 'jest.app.config.cjs');
    const args = (file: string): string[] => ['--config', config(file), '--forceExit', '--runTestsByPath', file];
    const own = [`--env=${fileURLToPath(reporter('jest.js'))}`, '--runInBand', '--silent'];
    return {
      name: 'Jest',
      sample: sampleOf("import { expect, test } from '@jest/globals';", 'test', 'expect(actual).toEqual(expected)'),
      companionsOf: (file) => ({ [config(file)]: JEST_CONFIG, [besideAll(file, 'jest.app.setup.cjs')]: JEST_SETUP }),
      lineFor: (file) => `NODE_OPTIONS=--experimental-vm-modules ${program} ${lineOf(args(file))}`,
      commandFor: (file) => ({
        argv: [process.execPath, '--experimental-vm-modules', join(dir, 'bin/jest.js'), ...own, ...args(file)],
        env: { TESTBITE_JEST: join(dir, 'package.json') },
      }),
    };
  },

  mocha(dir: string, program: string): Harness {
    const args = ['--no-config', '--no-package', `--timeout=${LIMIT_MS}`];
    return {
      name: 'Mocha',
      sample: sampleOf(`${ASSERT}\nimport { it } from 'mocha';`, 'it', 'assert.equal(actual, expected)'),
      companionsOf: () => ({}),
      lineFor: (file) => `${program} ${lineOf([...args, '--exit', file])}`,
      commandFor: (file) => ({
        argv: [process.execPath, mochaProgram(dir), ...args, `--reporter=${fileURLToPath(reporter('mocha.js'))}`, file],
      }),
    };
  },
};

export type PackagedRunner = keyof typeof PACKAGED;

export function isPackaged(name: string | undefined): name is PackagedRunner {
  return name !== undefined && Object.hasOwn(PACKAGED, name);
}

/** Nothing where it is not installed. */
export function packaged(name: PackagedRunner, { root, packageDir }: Project): Harness | undefined {
  const dir = findPackage(name, packageDir);
  const bin = join('node_modules/.bin', name);
  const holder = upwards(packageDir, root).find((folder) => existsSync(join(folder, bin))) ?? root;
  return dir
    ? PACKAGED[name](dir, holder === root ? `npx ${name}` : quote(relative(root, join(holder, bin))))
    : undefined;
}

function sampleOf(imports: string, declarer: string, assertion: string): string {
  return `${imports}\n\n${declarer}('says what must hold', async () => {\n  ${assertion};\n});\n`;
}

function lineOf(words: string[]): string {
  return words.map(quote).join(' ');
}
