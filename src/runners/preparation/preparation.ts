/** The steps that run once in a private copy, whose work then counts as part of it. */

import { cannotJudge, type UserError } from '../../core/errors.ts';
import { once } from '../../core/once.ts';
import { PLAIN, UNLIMITED } from '../../core/run.ts';
import type { Copies, Copy } from '../../core/runner.ts';
import { trace } from '../../core/trace.ts';
import { blockedIn, withheldFrom } from '../output.ts';
import { describeEnding, runStep, type StepResult } from '../reference/step.ts';
import type { BuildStep } from '../runner.ts';
import { dropIncrementalState } from './files.ts';

export interface OnceStep extends BuildStep {
  /** No test script asked for it. */
  isInferred: boolean;
}

export class Preparation {
  readonly #steps: OnceStep[];
  readonly #readied = new Map<Copy, Promise<void>>();
  #spare: Copy | undefined;

  /** `spare` is a copy in which the steps have run already. */
  constructor(steps: OnceStep[], spare?: Copy) {
    this.#steps = steps;
    this.#spare = spare;
    if (spare) this.#readied.set(spare, Promise.resolve());
  }

  copyFrom(copies: Copies, number: number): Copy {
    const spare = this.#spare;
    if (spare?.number !== number || spare.isStrict !== (copies === copies.strict)) return copies.make(number);
    this.#spare = undefined;
    return spare;
  }

  /** Throws a `UserError` when a step fails. */
  ready(copy: Copy, signal: AbortSignal): Promise<void> {
    return once(this.#readied, copy, async () => {
      copy.lay(PLAIN);
      copy.setMutated(false);
      const hadState = dropIncrementalState(copy);
      for (const step of this.#steps) {
        const result = await runOnce(copy, step, signal);
        const journal = copy.readJournal();
        const blocked = [...journal.blocked, ...withheldFrom(journal, result.end, [result.output])];
        if (result.end !== 'passed') throw failedStep(step, result, copy, blocked);
      }
      if (this.#steps.length > 0) dropIncrementalState(copy);
      if (hadState || this.#steps.length > 0) copy.keep();
    });
  }
}

export async function runOnce(copy: Copy, step: OnceStep, signal: AbortSignal): Promise<StepResult> {
  const started = performance.now();
  const result = await runStep(copy, step, UNLIMITED, signal);
  trace(`preparation, ${step.shown}: ${result.end} in ${(performance.now() - started).toFixed(1)} ms`);
  return result;
}

export function failedStep(step: OnceStep, result: StepResult, copy: Copy, refused: string[]): UserError {
  const what = step.isInferred
    ? `The tests need the build of ${step.dir || 'the root'}, which`
    : 'A step before the tests';
  const cause = `${what} fails with no mutant.\n${describeEnding(step, result, copy).replaceAll(/^/gm, '  ')}`;
  const [blocked] = [...refused, ...blockedIn(result.output)];
  if (copy.isStrict) {
    return cannotJudge(
      `${cause}\nIt ran under the strict policy${blocked === undefined ? '.' : `, which stopped ${blocked}.`}`,
      'Name the ports, files and variables that it needs under "sandbox.allow" in testbite.config.json.',
    );
  }
  if (blocked !== undefined) {
    return cannotJudge(
      `${cause}\nIt was stopped from writing outside its private copy:\n  ${blocked}`,
      'If it needs to, list that folder under "sandbox.allow" in testbite.config.json. Mutants can then write there too.',
    );
  }
  return cannotJudge(
    cause,
    step.isInferred
      ? 'Make that build pass. Or give its package a "buildCommand" under "packages" in testbite.config.json: another command, or false to use its files as they are.'
      : 'Make that step pass, or leave it out with --test-command "…".',
    'broken',
  );
}
