/** How a plain step is started: to stop at its first failure, or to go on past tests that are set aside. */

import type { Plan } from '../../core/run.ts';
import { PYTEST_GO_ON } from '../python/plugin.ts';
import type { PlainStep } from '../runner.ts';

/** The runners whose failures are read by name, and the flags that keep each from stopping at one. */
const GOES_ON: [RegExp, string[]][] = [
  [/^(?:\S*\/)?(?:vitest|jest)\b/, ['--bail=0']],
  [/^(?:\S*\/)?_?mocha\b/, ['--no-bail']],
  [/^node\b.* --test\b/, []],
  [/^(?:\S*\/)?(?:pytest\b|python[\d.]* (?:-m (?:pytest|unittest)|\S*manage\.py test)\b)/, []],
];
const LAUNCHERS = /^(?:(?:\w+=\S*|npx|(?:pnpm|npm|yarn) exec|(?:uv|poetry) run) +)*/;
/** With these, a failure can keep later tests from running. */
const CUTS_SHORT = /[;&|\n]| (?:--bail|--failfast|-f)\b/;

interface Invocation {
  argv: string[];
  env: Record<string, string>;
  /** Whether it runs every test, so that the failures of those that are set aside can be overlooked. */
  goesOn: boolean;
}

export function invocationFor(step: PlainStep, { bail, skip = [] }: Pick<Plan, 'bail' | 'skip'>): Invocation {
  const isShell = step.argv[0] === '/bin/sh';
  const flags = GOES_ON.find(([pattern]) => pattern.test(step.shown.replace(LAUNCHERS, '')))?.[1];
  if (skip.length > 0 && flags && !(isShell && CUTS_SHORT.test(step.shown))) {
    return {
      argv: isShell ? ['/bin/sh', '-c', [step.argv[2], ...flags].join(' ')] : [...step.argv, ...flags],
      env: { ...step.env, ...PYTEST_GO_ON },
      goesOn: true,
    };
  }
  const { argv, env, bailArgs, bailEnv } = step;
  return { argv: bail ? [...argv, ...bailArgs] : argv, env: bail ? { ...env, ...bailEnv } : env, goesOn: false };
}
