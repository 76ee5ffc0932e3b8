/** The reference runner: the edit on disk, and the project's own test command. It defines the truth. */

import { join } from 'node:path';
import { once } from '../../core/once.ts';
import { type Failure, isUnsure, type Overlay, type Plan, type Run, type Unsure } from '../../core/run.ts';
import type { Copy, Suite } from '../../core/runner.ts';
import { shebangOf } from '../../core/source.ts';
import { trace } from '../../core/trace.ts';
import { removeTree } from '../../process/remove-tree.ts';
import { startsClient } from '../../runtime/guard/connections.cts';
import { blockedIn, linesOf, straysAmong, withheldFrom, withoutCopyPaths } from '../output.ts';
import { loadedVariables } from '../preparation/loader.ts';
import type { Preparation } from '../preparation/preparation.ts';
import type { BuildStep, PlainStep } from '../runner.ts';
import { thrownIn } from '../thrown.ts';
import { Excuses } from './excuses.ts';
import { failuresIn } from './failures.ts';
import { invocationFor } from './invocation.ts';
import { describeEnding, runStep, type StepResult } from './step.ts';
import { ranNoTests, totalsIn } from './totals.ts';
import { traceOf } from './traces.ts';

export const REFERENCE = 'reference';

export function referenceSuite(dir: string, before: BuildStep[], tests: PlainStep[], preparation?: Preparation): Suite {
  return {
    runner: REFERENCE,
    // Nothing tells which ports or databases a command uses, and a test runner keeps the cores busy by itself.
    parallel: false,
    async open({ copies, number }, opening) {
      const copy = preparation?.copyFrom(copies, number) ?? copies.make(number);
      await preparation?.ready(copy, opening);
      const loaded: PlainStep[] = [];
      for (const step of tests) loaded.push({ ...step, env: await loadedVariables(copy, { ...step, dir }, opening) });
      const script: Script = { copy, dir, before, tests: loaded, excuses: new Map() };
      return {
        groups: [{ id: 'command', files: [] }],
        run: (plan, signal) => runSteps(script, plan, signal),
        close: () => Promise.resolve([]),
      };
    },
  };
}

interface Script {
  copy: Copy;
  dir: string;
  before: BuildStep[];
  tests: PlainStep[];
  excuses: Map<PlainStep, Excuses>;
}

async function runSteps(script: Script, plan: Plan, signal: AbortSignal): Promise<Run | Unsure> {
  const { copy, dir, tests } = script;
  const isCalledFor = ({ onlyFor }: BuildStep): boolean =>
    !plan.mutant || !onlyFor || onlyFor.some((file) => plan.overlay.has(file));
  const before = script.before.filter(isCalledFor);
  copy.lay(plan.record && before.length > 0 ? withoutTypeChecks(plan.overlay) : plan.overlay);
  copy.setMutated(plan.mutant !== undefined);
  for (const path of before.flatMap(({ clears = [] }) => clears)) removeTree(join(copy.root, path));
  const started = performance.now();
  let last: StepResult = { end: 'passed', output: '' };
  let failures: Failure[] | Unsure = [];
  let ranTests = false;
  let totalRun: number | undefined;
  for (const step of [...before, ...tests]) {
    const isBuild = before.some((other) => other === step && !other.isTest);
    const { argv, env, goesOn } = invocationFor(step, isBuild ? { bail: false } : plan);
    last = await runStep(copy, { dir, ...step, argv, env }, plan.limits, signal);
    ranTests ||= isBuild ? last.end !== 'passed' : !ranNoTests(last.output);
    const totals = isBuild || !plan.explains ? undefined : totalsIn(last.output);
    if (totals) totalRun = (totalRun ?? 0) + totals.ran;
    failures = last.end === 'failed' ? explain(step, isBuild, last, script, plan) : [];
    if (goesOn) failures = once(script.excuses, step, () => new Excuses()).sift(failures, last.output, plan);
    if (last.end === 'failed' && !isUnsure(failures) && failures.length === 0) last.end = 'passed';
    if (last.end !== 'passed') break;
  }
  const durationMs = performance.now() - started;
  trace(`the plain command, ${plan.mutant ? 'edit' : 'unmutated'}: ${last.end} in ${durationMs.toFixed(1)} ms`);
  const journal = copy.readJournal();
  const { altered, created } = copy.restore('unknown');
  if (isUnsure(failures)) return failures;
  // No guard sees what a shell or native code does.
  const mayBeUnseen = copy.allowsWritesOutside || [...before, ...tests].some(({ shown }) => startsClient(shown));
  return {
    end: last.end,
    failures,
    durationMs,
    contact: 'shared',
    selfContained: !journal.connected && !journal.wroteOutside && !mayBeUnseen,
    testCount: ranTests ? undefined : 0,
    coverage: plan.record && { switchable: new Map(), onDisk: journal.sites, inSetup: [], read: [], bypassed: [] },
    inputs: 'unknown',
    altered,
    created: straysAmong(created, copy),
    wroteOutside: journal.wroteOutside,
    totalRun,
    blocked: [
      ...journal.blocked,
      ...withheldFrom(journal, last.end, [last.output]),
      ...(last.end === 'failed' ? blockedIn(last.output) : []),
    ],
  };
}

function explain(step: PlainStep, isBuild: boolean, result: StepResult, { copy, dir }: Script, plan: Plan): Failure[] {
  const { output, code } = result;
  const lines = linesOf(output);
  const traced = (failure: Failure, at: number, next: number): Failure => ({
    ...failure,
    thrown: thrownIn(traceOf(failure, lines, at, next), copy, dir),
  });
  const named = isBuild ? [] : failuresIn(withoutCopyPaths(output, copy), dir, plan.explains ? traced : undefined);
  if (named.length > 0) return named;
  const unnamed: Failure = { kind: isBuild ? 'build' : 'exit', message: describeEnding(step, result, copy) };
  return [
    plan.explains && !isBuild && code !== undefined ? { ...unnamed, thrown: thrownIn(output, copy, dir) } : unnamed,
  ];
}

/** A compiler would reject instrumented code for its types, and leave coverage unknown. */
function withoutTypeChecks(overlay: Overlay): Overlay {
  const unchecked = (text: string): string => `${shebangOf(text)}// @ts-nocheck\n${text.slice(shebangOf(text).length)}`;
  return new Map([...overlay].map(([file, text]) => [file, /\.[cm]?[jt]sx?$/.test(file) ? unchecked(text) : text]));
}
