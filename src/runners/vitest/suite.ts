/** Opens the workers of the fast Vitest runner. */

import { isUnsure } from '../../core/run.ts';
import type { Suite } from '../../core/runner.ts';
import { type Settings, VitestWorker } from './worker.ts';

export function vitestSuite(settings: Settings): Suite {
  // Two global set-ups that start a server or prepare a database would spoil each other, so the first goes alone.
  let firstKeptToItself: Promise<boolean> | undefined;
  return {
    runner: 'vitest',
    parallel: true,
    async open(copy, signal) {
      const worker = new VitestWorker(copy, settings);
      const configured = await worker.configure(signal);
      if (isUnsure(configured)) return configured;
      if (configured.hasGlobalSetup && firstKeptToItself && !(await firstKeptToItself)) {
        await worker.close();
        return { unsure: 'the global set-up cannot run twice at once' };
      }
      const settingUp = worker.setUp(signal);
      firstKeptToItself ??= settingUp.then(
        (result) => !isUnsure(result) && result.keptToItself,
        () => false,
      );
      const result = await settingUp;
      return isUnsure(result) ? result : worker;
    },
  };
}
