/** Puts a simulated project to the real engine, and tells in short words what came of it. */

import { onTestFinished, vi } from 'vitest';
import { type Problem, UserError } from '../../../src/core/errors.ts';
import type { Mutant, Verdict } from '../../../src/core/mutant.ts';
import type { Progress } from '../../../src/core/result.ts';
import { type TestRef, testOf } from '../../../src/core/run.ts';
import type { Copies, Suites } from '../../../src/core/runner.ts';
import { Engine, type EngineOptions } from '../../../src/engine/engine.ts';
import type { Inquiry } from '../../../src/engine/placebos/search.ts';
import { instrumentAll } from '../../../src/engine/target.ts';
import { type Code, lines, subjectsOf } from './code.ts';
import { type Manner, Runners } from './runner.ts';
import type { TestFiles } from './tests.ts';

export interface Project extends Partial<Pick<EngineOptions, 'workers' | 'isolated' | 'remembering' | 'expected'>> {
  /** Default: the one line `a`. */
  code?: Code | string;
  tests: TestFiles;
  /** A string says why there is no fast runner. */
  fast?: Manner | string;
  reference?: Manner;
  changedTests?: string[];
  lesser?: string[];
}

export const copies = {} as Copies;
export const { signal } = new AbortController();

export async function open(project: Project) {
  const { code = 'a', tests, fast = {}, reference = {}, workers = 1, isolated = false, remembering } = project;
  const targets = await instrumentAll(subjectsOf(typeof code === 'string' ? lines(code) : code));
  const mutants = [...targets.values()].flatMap((target) => target.mutants).filter(({ ignored }) => !ignored);
  const runners = new Runners(tests, targets);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => runners.now);
  onTestFinished(() => clock.mockRestore());
  const suites: Suites = {
    reference: runners.suite('reference', reference),
    fast: typeof fast === 'string' ? { unsure: fast } : runners.suite('fast', fast),
    command: 'npm test',
    dir: '',
  };
  const stages: Progress[] = [];
  const lesser = project.lesser && new Set(mutants.filter(({ id }) => project.lesser!.includes(id)));
  const onProgress = (stage: Progress): void => void stages.push(stage);
  const options = { suites, copies, targets, workers, isolated, remembering, expected: project.expected };
  const engine = new Engine({ ...options, lesser, signal, onProgress });
  return { engine, tests, suites, runners, targets, mutants, stages };
}

/** `surveyed` are the runs before the first mutant, and `runs` the rest. `told` has verdicts that were revised too. */
export async function judge(project: Project) {
  const job = await open(project);
  const { engine, runners, mutants } = job;
  const survey = await engine.survey(new Set(project.changedTests));
  const surveyed = [...runners.log];
  const given = new Map<Mutant, Verdict>();
  const told: string[] = [];
  await engine.judge(mutants, (mutant, verdict) => {
    given.set(mutant, verdict);
    told.push(`${mutant.id} ${spell(verdict)}`);
  });
  return {
    ...job,
    survey,
    surveyed,
    given,
    told,
    runs: runners.log.slice(surveyed.length),
    verdicts: Object.fromEntries([...given].map(([{ id }, verdict]) => [id, spell(verdict)])),
    setAside: engine.setAside.map((test) => `${test.kind} ${nameOf(test)}`),
    notes: [...new Set(engine.notes)],
  };
}

/** Each test is declared on the line that is its place in its file. */
export async function placebosOf(job: Awaited<ReturnType<typeof judge>>, inquiry: Partial<Inquiry> = {}) {
  const { log } = job.runners;
  const before = log.length;
  const read: Inquiry['read'] = (file) =>
    Promise.resolve(
      Object.entries(job.tests[file]!).map(([name, { suspicion }], at) => {
        return { name, pattern: `^${name}$`, lines: { first: at + 1, last: at + 1 }, suspicion };
      }),
    );
  const { tests, gaps } = await job.engine.placebos({
    inScope: job.mutants,
    viaTests: [],
    changedTests: [],
    verdicts: job.given,
    read,
    doubtUnseen: () => Promise.resolve(undefined),
    ...inquiry,
  });
  const placebos = tests.map(({ file, line, name, reason }) => `${file}:${line} ${name}: ${reason}`);
  return { placebos, gaps, runs: log.slice(before) };
}

export async function refusalOf(work: Promise<unknown>): Promise<Problem> {
  const error: unknown = await work.then(
    () => new Error('Nothing was refused.'),
    (thrown: unknown) => thrown,
  );
  if (error instanceof UserError) return error.problem;
  throw error;
}

/** Such as `Killed by x > one`, `Survived (reference)` and `Pending: why`. */
function spell(verdict: Verdict): string {
  const killer = verdict.status === 'Killed' ? ` by ${nameOf(testOf(verdict.failure))}` : '';
  const runner = 'judgedBy' in verdict && verdict.judgedBy !== 'fast' ? ` (${verdict.judgedBy})` : '';
  return `${verdict.status}${killer}${runner}${'reason' in verdict ? `: ${verdict.reason}` : ''}`;
}

export function times(count: number, run: string): string[] {
  return Array.from({ length: count }, () => run);
}

function nameOf(test: TestRef | undefined): string {
  return [test?.file, test?.name].filter(Boolean).join(' > ') || 'the command';
}
