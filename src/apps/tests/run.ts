/** Runs one test of a running program, alone, in a fresh process in a strict copy. */

import { join } from 'node:path';
import { type Failure, type Run, UNLIMITED } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import { textOf } from '../../project/source.ts';
import { withheldFrom } from '../../runners/output.ts';
import { runStep } from '../../runners/reference/step.ts';
import { thrownIn } from '../../runners/thrown.ts';
import { type Mishap, type Outcome, OUTCOMES } from '../../runtime/apps/outcomes.ts';
import type { Subject } from '../../trial/evidence.ts';
import { type Harness, LIMIT_MS } from './harness.ts';

const LIMITS = { ...UNLIMITED, ms: LIMIT_MS, memoryMb: 2048 };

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
  const command = harness.commandFor(file, copy);
  const started = performance.now();
  const { end, output } = await runStep(
    copy,
    { ...command, dir: '', env: { ...env, ...command.env, [OUTCOMES]: log } },
    LIMITS,
    signal,
  );
  const outcomes =
    harness.outcomesIn?.(output) ?? (textOf(log).match(/.+\n/g) ?? []).map((line) => JSON.parse(line) as Outcome);
  const journal = copy.readJournal();
  const { altered } = copy.restore('unknown');

  const mishaps = outcomes.filter((one) => typeof one === 'object');
  if (end === 'failed' && mishaps.length === 0) mishaps.push({ phase: 'load', trace: output });
  return {
    end,
    failures: mishaps.map((one) => failureOf(one, test, copy)),
    durationMs: performance.now() - started,
    contact: 'shared',
    testCount: outcomes.filter((one) => one === 'passed').length,
    inputs: 'unknown',
    altered,
    blocked: [...journal.blocked, ...withheldFrom(journal, end, [output, ...mishaps.map(({ trace }) => trace)])],
  };
}

function failureOf({ phase, trace, compared }: Mishap, { file, name }: Subject, copy: Copy): Failure {
  const thrown = thrownIn(trace, copy, '', compared);
  const kind = phase === 'test' ? 'throw' : phase === 'hook' ? 'hook' : 'load';
  return { kind, test: { file, name: kind === 'load' ? '' : name }, message: thrown.text, error: thrown.error, thrown };
}
