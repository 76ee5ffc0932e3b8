/** Turns the flags that several commands share into parts of a request. */

import { resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Gates } from '../core/result.ts';
import type { CheckOptions } from '../jobs/options.ts';
import { type Presentation, refuseOverwriting } from './output.ts';
import { parsePath } from './values.ts';

export type OutputFlags = Pick<Presentation, 'format' | 'color'> & {
  output?: Presentation['outputs'];
  verbose?: boolean;
};

export function checkOptionsOf(paths: string[], flags: CheckOptions & OutputFlags): CheckOptions {
  const { all, base, mutants, maxMutants, workers, tests, runner, testCommand, python, maxTime } = flags;
  const { cache, witness, failOnPlacebo, output = [] } = flags;
  const scopes = [
    paths.length > 0 && `the path "${paths[0]}"`,
    all && '--all',
    base && '--base',
    mutants && '--mutants',
  ];
  const [first, second] = scopes.filter((scope) => typeof scope === 'string');
  if (second) {
    throw usageError(
      `Both ${first} and ${second} say what to judge.`,
      'Give only one of: paths, --all, --base (for the changes since it) and --mutants.',
    );
  }
  if (mutants !== undefined) refuseOverwriting([mutants], output);
  const outputs = output.map(({ file }) => resolve(file));
  const scope = { paths: paths.length > 0 ? paths.map((path) => parsePath(path, '[paths]')) : undefined, all, base };
  const choice = { tests, runner, testCommand, python };
  return { ...scope, ...choice, mutants, maxMutants, workers, maxTime, cache, witness, failOnPlacebo, outputs };
}

export function presentationOf({ format, color, output = [], verbose = false }: OutputFlags): Presentation {
  return { format, color, outputs: output, verbose };
}

export function gatesOf({ failUnder, minCoverage, failOnSurvivors, failOnPlacebo, allowFailing }: Gates): Gates {
  return { failUnder, minCoverage, failOnSurvivors, failOnPlacebo, allowFailing };
}
