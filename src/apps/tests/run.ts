/** Runs one test of a running program, alone, in a fresh process in a strict copy. */

import { join } from 'node:path';
import { type Failure, type Run, UNLIMITED } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import { textOf } from '../../project/source.ts';
import { withheldFrom } from '../../runners/output.ts';
import { runStep } from '../../runners/reference/step.ts';
import { thrownIn } from '../../runners/thrown.ts';
import { type Mishap, type Outcome, OUTCOMES, type Phase } from '../../runtime/apps/outcomes.ts';
import type { Subject } from '../../trial/evidence.ts';
import { type Harness, LIMIT_MS } from './harness.ts';
import { withoutPlaces } from './paths.ts';

const LIMITS = { ...UNLIMITED, ms: LIMIT_MS, memoryMb: 2048 };
const LONGEST_TEXT = 1500;
const PHASES: Record<Phase, Pick<Failure, 'kind' | 'message'>> = {
  test: { kind: 'throw', message: 'it fails' },
  hook: { kind: 'hook', message: 'its set-up or clean-up fails' },
  load: { kind: 'load', message: 'it fails outside the test' },
  stray: { kind: 'load', message: 'something that it does not await fails' },
};

/** The `message` of a failure outside the test's body says where it came about. */
export async function runAlone(
  harness: Harness,
  test: Subject,
  copy: Copy,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<Run> {
  const { file, text } = test;
  copy.lay(new Map([...Object.entries(harness.companionsOf(file)), [file, text]]));
  const log = join(copy.tmp, 'outcomes.jsonl');
  const command = harness.commandFor(file);
  const started = performance.now();
  const ended = await runStep(
    copy,
    { ...command, dir: '', env: { ...env, ...command.env, [OUTCOMES]: log } },
    LIMITS,
    signal,
  );
  const outcomes = (textOf(log).match(/^["{].*["}]$/gm) ?? []).map((line) => JSON.parse(line) as Outcome);
  const journal = copy.readJournal();
  const { altered } = copy.restore('unknown');

  const failures = outcomes.filter((one) => one !== 'passed').map((one) => failureOf(one, test, copy));
  const end = ended.end === 'passed' && failures.length > 0 ? 'failed' : ended.end;
  if (end === 'failed' && failures.length === 0) {
    const phase = outcomes.length > 0 ? 'stray' : 'load';
    failures.push({ ...PHASES[phase], thrown: thrownIn(ended.output, copy, '') });
  }
  const said = failures.map(({ thrown }) => thrown!.text);
  return {
    end,
    failures,
    durationMs: performance.now() - started,
    contact: 'shared',
    testCount: outcomes.length,
    inputs: 'unknown',
    altered,
    blocked: [...journal.blocked, ...withheldFrom(journal, end, said)],
  };
}

function failureOf(
  { phase, error, text: whole, stack, compared }: Mishap,
  { file, name }: Subject,
  copy: Copy,
): Failure {
  const said = withoutPlaces(whole, copy).trim();
  // The start of a secret is masked only before an ellipsis.
  const text = said.length > LONGEST_TEXT ? `${said.slice(0, LONGEST_TEXT)}…` : said;
  const thrown = { ...thrownIn(stack, copy, '', compared), error, text };
  const { kind, message } = PHASES[phase];
  return {
    kind,
    test: { file, name: kind === 'load' ? '' : name },
    message: phase === 'test' ? text : message,
    error,
    thrown,
  };
}
