/** Notices changes that cannot be undone, after which the process has to be replaced. */

import Module, { createRequire, syncBuiltinESMExports } from 'node:module';
import { observe } from '../guard/wrap.cts';
import { callerFile } from './caller.ts';

const require = createRequire(import.meta.url);

/** By built-in module. */
const LASTING_CALLS: Record<string, string[]> = {
  async_hooks: ['createHook'],
  diagnostics_channel: ['subscribe'],
  dns: ['setDefaultResultOrder', 'setServers'],
  module: ['register', 'registerHooks'],
  net: ['setDefaultAutoSelectFamily', 'setDefaultAutoSelectFamilyAttemptTimeout'],
  process: ['setUncaughtExceptionCaptureCallback', 'setuid', 'setgid', 'seteuid', 'setegid'],
  stream: ['setDefaultHighWaterMark'],
  v8: ['setFlagsFromString'],
};

/** For testbite's own use. */
export const { register, registerHooks } = Module as typeof Module & { registerHooks?: (hooks: object) => void };

let change: string | undefined;

export function watchLastingChanges(): void {
  for (const [module, names] of Object.entries(LASTING_CALLS)) {
    const owner = require(`node:${module}`) as object;
    for (const name of names) {
      observe(owner, name, () => {
        // Each run of node:test has a hook of its own, which its tester takes out again.
        if (!callerFile().startsWith('node:internal/test_runner/')) noteLasting(`the tests called ${module}.${name}`);
      });
    }
  }
  observe(process, 'umask', (args) => args.length > 0 && noteLasting('the tests set the umask'));
  syncBuiltinESMExports();
}

export function noteLasting(what: string): void {
  change ??= what;
}

export function lastingChange(): string | undefined {
  return change;
}
