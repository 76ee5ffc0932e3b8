/** Hunts in the buggy version of one unit, in one mode, and keeps what the score needs. */

import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { RequestKind } from '../../models/model.ts';
import { Store } from '../../models/store.ts';
import { Secrets } from '../../secrets/index.ts';
import type { Ruling } from '../../trial/proposal.ts';
import { hunt } from '../hunt.ts';
import type { HuntMode } from '../hunt/options.ts';
import type { HuntResult } from '../hunt/result.ts';
import { hadText } from '../waves.ts';
import { addCost, type Contender } from './contenders.ts';
import type { Unit } from './corpus.ts';
import type { Site } from './projects.ts';
import type { Attempt, Showing } from './result.ts';
import type { TestFile } from './retrial.ts';

export interface Task {
  unit: Unit;
  mode: HuntMode;
  contender: Contender;
}

/** Plain data, with no path of this machine. */
export interface Chased extends Pick<Attempt, 'unrun' | 'notes' | 'problem'> {
  tests: TestFile[];
  findings: (Omit<Attempt['findings'][number], 'onCorrect'> & { test: TestFile })[];
  open: { id: string; kind: RequestKind; testFile?: string; prompt: string }[];
  isClassified: boolean;
  isReplay: boolean;
}

interface Terms {
  classify: boolean;
  sandbox?: boolean;
  signal: AbortSignal;
  onSpent(usd: number): void;
}

export async function chase({ project, aim }: Site, task: Task, store: string, terms: Terms): Promise<Chased> {
  const { unit, mode, contender } = task;
  const { classify, sandbox, signal } = terms;
  const model = contender.choice ? { ...contender.choice, answers: dirname(store) } : { answers: store };
  const own = {
    specs: unit.mode && unit.specs.length === 0 ? undefined : unit.specs,
    modes: [mode],
    mutation: false,
    workers: 1,
    cache: false,
  };
  const result = await hunt(project, { ...aim, ...model, ...own, classify, sandbox, signal });
  const { asked, cost, waiting } = result.account;
  if (asked > 0) addCost(store, { ...cost, isPriceKnown: cost.isPriceKnown && cost.outputTokens > 0 });
  terms.onSpent(cost.usd);
  signal.throwIfAborted();
  // The project is new each time, so the model cannot tell which of its earlier requests are no longer asked.
  if (contender.choice) new Store(store, new Secrets()).withdrawAllBut(waiting);

  const tests = result.rulings.flatMap((ruling) => {
    const [{ name, file, text }, onBuggy] = [ruling.proposal, showingOf(ruling)];
    return onBuggy ? [{ name, file, text, onBuggy }] : [];
  });
  return {
    tests,
    unrun: result.rulings.length - tests.length,
    findings: result.findings.map(({ name, requirement, class: kind, confidence, factors, failure, test }) => ({
      name,
      requirement: requirement?.text,
      class: kind,
      confidence,
      failure,
      test: { name, ...test, onBuggy: factors.reproduction < 1 && !unit.mode ? 'varies' : 'fails' },
    })),
    open: waiting.map(({ id, kind, testFile, promptFile }) => {
      return { id, kind, testFile, prompt: readFileSync(resolve(project.cwd, promptFile), 'utf8') };
    }),
    isClassified: classify,
    isReplay: contender.choice === undefined,
    ...remarksOn(result),
  };
}

/** Nothing for a test that never came to a verdict. */
export function showingOf({ outcome, isUntried }: Ruling): Showing | undefined {
  if (outcome === 'broken' || isUntried) return undefined;
  return outcome === 'finding' ? 'fails' : outcome === 'flaky' ? 'varies' : 'passes';
}

/** An empty or refused answer is the model's own result. Any other lapse leaves the unit not wholly judged. */
function remarksOn({
  account,
  exchanges,
  units,
  leftOut,
  emptyBecause,
}: HuntResult): Pick<Chased, 'notes' | 'problem'> {
  const lapses = exchanges.filter((one) => !hadText(one) && one.outcome !== 'waiting');
  const fault = lapses.find(
    ({ outcome, round }) =>
      !['empty', 'refused', 'too-long'].includes(outcome) && (outcome !== 'not-recorded' || round === 1),
  );
  const notes = [
    ...units.flatMap(({ passedOver }) => Object.values(passedOver)),
    ...lapses.filter((one) => one !== fault).map(({ kind, outcome }) => `a ${kind} request ended as ${outcome}`),
    ...(account.notes.some((note) => note.startsWith('Matched by'))
      ? ['its prompt has changed since the recording']
      : []),
    ...(account.notes.some((note) => note.startsWith('Requests with no answer')) && lapses.length === 0
      ? ['a classify request ended as not-recorded']
      : []),
  ];
  const problem =
    (account.failure && `${account.failure.cause} ${account.failure.remedy}`) ??
    (fault &&
      (fault.outcome === 'over-cost'
        ? '--max-cost allowed no further call.'
        : `A request ended as ${fault.outcome}.`)) ??
    emptyBecause ??
    leftOut[0]?.reason;
  return { notes, problem };
}
