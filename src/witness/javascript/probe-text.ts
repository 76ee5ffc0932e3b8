/** The text that takes the place of a test file, and loads the probe under the project's own runner. */

import { fileURLToPath } from 'node:url';
import { PROBE_GLOBAL } from '../../runtime/probe/protocol.cts';
import { SITE_GLOBAL } from '../../runtime/sites.ts';

const RUNTIME = fileURLToPath(new URL('../../runtime/probe/probe.cjs', import.meta.url));
/** The longest that a timer takes. The probe has limits of its own. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** How each runner is handed a function to await. Any other lets a file run until it has nothing left to do. */
const TESTS: Record<string, string> = {
  vitest: `import { test } from 'vitest';\ntest('probe', serve, ${NO_TIMEOUT});`,
  jest: `(globalThis.test || require('@jest/globals').test)('probe', serve, ${NO_TIMEOUT});`,
  mocha: `(globalThis.it || globalThis.test)('probe', serve).timeout(0);`,
};

export interface Host {
  file: string;
  isModule: boolean;
  /** Each specifier that calls import, and whether they `require` it. */
  specifiers: Map<string, boolean>;
}

export function probeText({ file, isModule, specifiers }: Host, runner: string, folder: string): string {
  const loaders = [...specifiers].map(([specifier, isRequired]) => {
    const name = JSON.stringify(specifier);
    // Vitest has a `require` that is not its own. Elsewhere, one shows that imports were compiled to it.
    const required =
      runner === 'vitest' && !isRequired ? '' : `require: typeof require === 'function' && (() => require(${name}))`;
    return `  ${name}: { import: () => import(${name}), ${required} },`;
  });
  return [
    '// @ts-nocheck',
    `const loaders = {\n${loaders.join('\n')}\n};`,
    `const serve = () => ${probeIn('globalThis', folder)}.serve(${JSON.stringify(file)}, loaders);`,
    TESTS[runner] ?? 'serve();',
    isModule ? 'export {};\n' : '',
  ].join('\n');
}

/** Has instrumented code report to the probe, and not to the runner's switchboard. */
export function wiredToProbe(instrumented: string, folder: string): string {
  return instrumented.replace(`realm.${SITE_GLOBAL}`, () => `${probeIn('realm', folder)}.handle`);
}

/** `_load` passes by the module system of Jest, which has its own `createRequire`. */
function probeIn(realm: string, folder: string): string {
  const runtime = `${realm}.process.getBuiltinModule('module')._load(${JSON.stringify(RUNTIME)})`;
  return `(${realm}.${PROBE_GLOBAL} || ${runtime}.install(${realm}, ${JSON.stringify(folder)}))`;
}
