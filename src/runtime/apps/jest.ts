/** Jest's own environment for Node.js, made to report. Its reporters cannot tell a hook's failure from a test's. */

import { createRequire } from 'node:module';
import { note, noteError, type Phase } from './outcomes.ts';

const PHASES: Partial<Record<string, Phase>> = { test_fn_failure: 'test', hook_failure: 'hook', error: 'stray' };

/** Each is sure to be found only from the one before it. */
const environment = ['jest', '@jest/core', 'jest-config', 'jest-environment-node'].reduce(
  (from, name) => createRequire(from).resolve(name),
  process.env.TESTBITE_JEST!,
);
const { TestEnvironment } = createRequire(import.meta.url)(environment) as { TestEnvironment: new () => object };

export default class Reporting extends TestEnvironment {
  handleTestEvent({ name, error }: { name: string; error?: unknown }): void {
    const phase = PHASES[name];
    if (phase) noteError(phase, error);
    else if (name === 'test_fn_success') note('passed');
  }
}
