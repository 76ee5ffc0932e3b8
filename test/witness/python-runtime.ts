/** Runs a script that imports testbite's Python runtime, and reads what it prints as JSON. */

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { needToolchain, packagesOf, ROOT } from '../e2e/project.ts';

export function withRuntime(
  context: TestContext,
  script: string,
  { toolchain = 'python-plain', input = {} } = {},
): unknown {
  needToolchain(context, toolchain);
  const options = { env: { PYTHONPATH: join(ROOT, 'dist/runtime/python') }, input: JSON.stringify(input) };
  return JSON.parse(String(execFileSync(join(packagesOf(toolchain), 'bin/python'), ['-B', '-c', script], options)));
}
