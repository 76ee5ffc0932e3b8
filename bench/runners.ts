/** The test runners that the benchmark's projects use, and their configuration. */

import { toJson } from './files.ts';
import type { Packages } from './npm.ts';

export interface Runner {
  /** The name of its package, and StrykerJS's name for it. */
  name: string;
  testScript: string;
  packages: Packages;
}

export const vitest: Runner = { name: 'vitest', testScript: 'vitest run', packages: { vitest: 'latest' } };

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
