import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import { PLAIN, type Plan, type Run } from '../../src/core/run.ts';
import type { Worker } from '../../src/core/runner.ts';
import type { Crew } from '../../src/engine/crew.ts';
import type { Setting } from '../../src/engine/examiner.ts';
import { Judge } from '../../src/engine/judge.ts';
import type { Baseline } from '../../src/engine/survey.ts';
import { Trails } from '../../src/engine/trail.ts';

// No real project can be made to do this at will: state that testbite cannot see, in a process that then retires.
test('a kill by a spoiled process is judged again, even if that process ends before the audit', async () => {
  let runs = 0;
  const run = ({ mutant }: Plan): Promise<Run> => {
    const isSpoiled = ++runs === 2;
    return Promise.resolve({
      end: isSpoiled || mutant?.site === 2 ? 'failed' : 'passed',
      failures: [{ kind: 'assertion', message: 'wrong' }],
      process: { id: runs <= 2 ? 'first' : 'second', isNew: runs === 1 || runs === 3 },
      durationMs: 1,
      contact: 'none',
      inputs: 'unknown',
      altered: [],
      blocked: [],
    });
  };
  const worker = { run } as unknown as Worker;
  const each: Crew['each'] = async (items, work, afterLast) => {
    for (const item of items) await work(worker, item);
    await afterLast?.(worker);
  };
  const baseline = { group: { id: 'a', files: [] }, contact: 'none', durationMs: 1 } as unknown as Baseline;
  const mutants = [0, 1, 2].map((start) => ({ file: 'a.js', span: { start } }) as Mutant);
  const survey = { judges: [baseline], siteOf: (mutant: Mutant) => mutants.indexOf(mutant) };
  const setting = { runner: 'vitest', overlay: PLAIN, survey, trails: new Trails() } as unknown as Setting;
  const statuses = new Map<Mutant, string>();

  await new Judge({ each } as unknown as Crew, setting, {
    onVerdict: (mutant, { status }) => void statuses.set(mutant, status),
    onUnsure: (mutant, reason) => void statuses.set(mutant, reason),
  }).judge(
    mutants.map((mutant) => ({
      mutant,
      steps: [{ baseline, by: 'switch', tests: 1 }],
      otherwise: { status: 'Survived', judgedBy: 'vitest' },
    })),
  );

  expect(mutants.map((mutant) => statuses.get(mutant))).toEqual(['Survived', 'Survived', 'Killed']);
});

test('a survivor is confirmed before any mutant that is to wait is heard', async () => {
  const run = ({ mutant, shortcut }: Plan): Promise<Partial<Run>> =>
    Promise.resolve({
      end: mutant?.site === 1 ? 'failed' : 'passed',
      failures: [{ kind: 'assertion', message: 'wrong' }],
      reachedBy: shortcut ? [0] : undefined,
      contact: 'none',
      inputs: 'unknown',
      altered: [],
      blocked: [],
    });
  const each: Crew['each'] = async (items, work) => {
    for (const item of items) await work({ run } as unknown as Worker, item);
  };
  const baseline = { group: { id: 'a', files: [] }, contact: 'none', durationMs: 1 } as unknown as Baseline;
  const mutants = [0, 1].map((start) => ({ file: 'a.py', span: { start } }) as Mutant);
  const survey = { judges: [baseline], siteOf: (mutant: Mutant) => mutants.indexOf(mutant) };
  const setting = { runner: 'pytest', startsClean: true, survey, trails: new Trails() } as unknown as Setting;
  const told: string[] = [];

  await new Judge({ each } as unknown as Crew, setting, {
    onVerdict: (_mutant, { status }) => void told.push(status),
    onUnsure: (_mutant, reason) => void told.push(reason),
  }).judge(
    mutants.map((mutant) => ({
      mutant,
      steps: [{ baseline, by: 'switch', tests: 1 }],
      otherwise: { status: 'Survived', judgedBy: 'pytest' },
    })),
    ({ mutant }) => mutant === mutants[1],
  );

  expect(told).toEqual(['Survived', 'Killed']);
});
