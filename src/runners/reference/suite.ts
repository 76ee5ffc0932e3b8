/** The reference runner: the edit on disk, and the project's own test command. It defines the truth. */

import type { ScriptStep } from '../../core/project.ts';
import type { Failure, Limits, Plan, Run } from '../../core/run.ts';
import type { Copy, Suite, Worker } from '../../core/runner.ts';
import { trace } from '../../core/trace.ts';
import type { PlainStep } from '../runner.ts';
import { blockedIn, failuresIn, lastWords, ranNoTests, withoutCopyPaths } from '../output.ts';
import { invocationFor } from './invocation.ts';

export const REFERENCE = 'reference';

export function shellStep({ command, env }: ScriptStep, args: string[]): PlainStep {
  const shown = [command, ...args.map(quote)].join(' ');
  return { shown, argv: ['/bin/sh', '-c', shown], bailArgs: [], env };
}

export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function referenceSuite(dir: string, before: PlainStep[], tests: PlainStep[]): Suite {
  const open = (copy: Copy): Worker => ({
    groups: [{ id: 'command', files: [] }],
    run: (plan, signal) => runSteps({ copy, dir, before, tests }, plan, signal),
    close: () => Promise.resolve([]),
  });
  // Nothing tells which ports or databases a command uses, and a test runner keeps the cores busy by itself.
  return {
    runner: REFERENCE,
    parallel: false,
    open: ({ copies, number }) => Promise.resolve(open(copies.make(number))),
  };
}

interface Script {
  copy: Copy;
  dir: string;
  before: PlainStep[];
  tests: PlainStep[];
}

interface StepResult {
  end: Run['end'];
  output: string;
  code?: number;
}

async function runSteps(script: Script, plan: Plan, signal: AbortSignal): Promise<Run> {
  const { copy, dir, before, tests } = script;
  copy.lay(plan.overlay);
  copy.setMutated(plan.mutant !== undefined);
  const started = performance.now();
  let last: StepResult = { end: 'passed', output: '' };
  let failures: Failure[] = [];
  let ranTests = false;
  for (const step of [...before, ...tests]) {
    const isBuild = before.includes(step);
    const { argv, env, excuses } = invocationFor(step, isBuild ? { bail: false } : plan);
    last = await runStep(copy, { argv, dir, env, python: step.python }, plan.limits, signal);
    ranTests ||= isBuild ? last.end !== 'passed' : !ranNoTests(last.output);
    if (last.end === 'failed') {
      failures = explain(step, isBuild, last, script).filter((failure) => !excuses(failure, last.output));
      if (failures.length === 0) last.end = 'passed';
    }
    if (last.end !== 'passed') break;
  }
  const durationMs = performance.now() - started;
  trace(`the plain command, ${plan.mutant ? 'edit' : 'unmutated'}: ${last.end} in ${durationMs.toFixed(1)} ms`);
  const journal = copy.readJournal();
  return {
    end: last.end,
    failures,
    durationMs,
    contact: 'shared',
    selfContained: !journal.connected && !journal.wroteOutside,
    testCount: ranTests ? undefined : 0,
    coverage: plan.record && { switchable: new Map(), onDisk: journal.sites, inSetup: [], read: [], bypassed: [] },
    inputs: 'unknown',
    altered: copy.restore('unknown').altered,
    blocked: [...journal.blocked, ...(last.end === 'failed' ? blockedIn(last.output) : [])],
  };
}

function explain(step: PlainStep, isBuild: boolean, { output, code }: StepResult, { copy, dir }: Script): Failure[] {
  const text = withoutCopyPaths(output, copy);
  const named = isBuild ? [] : failuresIn(text, dir);
  const ending = code === undefined ? 'was killed' : `exited with code ${code}`;
  const message = `\`${step.shown}\` ${ending}.\n${lastWords(text)}`.trim();
  return named.length > 0 ? named : [{ kind: isBuild ? 'build' : 'exit', message }];
}

async function runStep(
  copy: Copy,
  command: Parameters<Copy['launch']>[0],
  limits: Limits,
  signal: AbortSignal,
): Promise<StepResult> {
  signal.throwIfAborted();
  const child = copy.launch(command);
  child.limitMemory(limits.memoryMb);
  let timedOut = false;
  const watchdog = setTimeout(() => {
    timedOut = true;
    child.kill();
  }, limits.ms);
  const kill = (): void => child.kill();
  signal.addEventListener('abort', kill);
  const { code, outOfMemory } = await child.ended;
  clearTimeout(watchdog);
  signal.removeEventListener('abort', kill);
  signal.throwIfAborted();
  const end = code === 0 ? 'passed' : timedOut ? 'timed-out' : outOfMemory ? 'out-of-memory' : 'failed';
  return { end, code, output: child.output() };
}
