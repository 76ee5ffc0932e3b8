/** The test runners that the benchmark's projects use, and their configuration. */

import { toJson } from './files.ts';
import type { Packages } from './npm.ts';

export interface Runner {
  /** testbite's name for it, and that of its package where it has one. */
  name: string;
  testScript: string;
  packages: Packages;
  /** StrykerJS's name for it, and its settings there. */
  stryker: { testRunner: string } & Record<string, unknown>;
}

export const vitest: Runner = {
  name: 'vitest',
  testScript: 'vitest run',
  packages: { vitest: 'latest' },
  stryker: { testRunner: 'vitest' },
};

export const jestWithSwc: Runner = {
  name: 'jest',
  testScript: 'NODE_OPTIONS=--experimental-vm-modules jest',
  packages: { jest: 'latest', '@swc/core': 'latest', '@swc/jest': 'latest' },
  stryker: { testRunner: 'jest', testRunnerNodeArgs: ['--experimental-vm-modules'] },
};

/** StrykerJS 10.1 cannot load Mocha 12. */
export function mocha(spec: string): Runner {
  const stryker = { testRunner: 'mocha', mochaOptions: { spec: [spec] } };
  return { name: 'mocha', testScript: `mocha ${spec}`, packages: { mocha: '11' }, stryker };
}

/** StrykerJS's fastest way with node:test is its TAP runner, which runs only the files that reach a mutant. */
export function nodeTest(files: string): Runner {
  const stryker = { testRunner: 'tap', tap: { testFiles: [files], nodeArgs: ['--test-reporter=tap'] } };
  return { name: 'node', testScript: `node --test ${files}`, packages: {}, stryker };
}

/** Without one of its own, a project would be compiled with testbite's, from the folders above it. */
export const TSCONFIG = toJson({ compilerOptions: { target: 'ES2022', module: 'NodeNext', jsx: 'react-jsx' } });

/** The text of a Vitest config with these options, and with aliases from a regular expression to a path or package. */
export function vitestConfig(test: Record<string, unknown>, aliases: [RegExp, string][] = []): string {
  const alias = aliases.map(([find, to]) => {
    const replacement = to.startsWith('./') ? `import.meta.dirname + '${to.slice(1)}'` : `'${to}'`;
    return `      { find: ${String(find)}, replacement: ${replacement} },\n`;
  });
  return [
    "import { defineConfig } from 'vitest/config';\n\nexport default defineConfig({\n",
    alias.length > 0 ? `  resolve: {\n    alias: [\n${alias.join('')}    ],\n  },\n` : '',
    `  test: ${JSON.stringify(test, null, 2).replaceAll('\n', '\n  ')},\n});\n`,
  ].join('');
}
