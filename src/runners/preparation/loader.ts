/** Asks `dotenv` or its kin which variables the tests would get, so that their runner can start without it. */

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cannotJudge } from '../../core/errors.ts';
import { PLAIN, UNLIMITED } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import { quote } from '../../project/script/shell.ts';
import { describeEnding, runStep } from '../reference/step.ts';

interface Loading {
  loader?: string[];
  dir: string;
  env: Record<string, string>;
}

const PRINTER = "require('fs').writeFileSync(process.argv[1], JSON.stringify(process.env))";
const ODD_WORKER = '7319731';

/** A step's own variables, and those that its loader adds. */
export async function loadedVariables(copy: Copy, step: Loading, signal: AbortSignal): Promise<Record<string, string>> {
  const { loader, dir, env } = step;
  if (!loader) return env;
  copy.lay(PLAIN);
  const file = join(copy.tmp, 'variables.json');
  // A loader leaves a variable alone that is set, and the guard sets this one.
  const nodeOptions = env.NODE_OPTIONS ?? process.env.NODE_OPTIONS;
  const unguarded = nodeOptions === undefined ? ['env', '-u', 'NODE_OPTIONS'] : ['env', `NODE_OPTIONS=${nodeOptions}`];
  // In a file, since loaders fill in the variables among their arguments.
  const script = join(copy.tmp, 'print-variables');
  const printer = [process.execPath, '-e', PRINTER, file].map(quote).join(' ');
  writeFileSync(script, `#!/bin/sh\nTESTBITE_NODE_OPTIONS="$NODE_OPTIONS" NODE_OPTIONS= exec ${printer}\n`);
  const result = await runStep(copy, { argv: [...unguarded, ...loader, 'sh', script], dir, env }, UNLIMITED, signal);
  const printed = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  for (const path of [file, script]) rmSync(path, { force: true });
  if (printed === undefined) {
    throw cannotJudge(
      `The test script's variables could not be loaded: ${describeEnding({ shown: loader.join(' ') }, result, copy)}`,
      'Make that command pass, or name the tests with --test-command "…".',
    );
  }
  const { TESTBITE_NODE_OPTIONS = '', ...loaded } = JSON.parse(printed) as Record<string, string>;
  return { ...loaded, NODE_OPTIONS: TESTBITE_NODE_OPTIONS };
}

/** Workers that share a runner would share such a variable too. */
export async function variesByWorker(copy: Copy, step: Loading, signal: AbortSignal): Promise<boolean> {
  const loader = ['env', `TESTBITE_WORKER=${ODD_WORKER}`, ...(step.loader ?? [])];
  const loaded = await loadedVariables(copy, { ...step, loader }, signal);
  return Object.entries(loaded).some(([name, value]) => name !== 'TESTBITE_WORKER' && value.includes(ODD_WORKER));
}
