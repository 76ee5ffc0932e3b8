/** Runs given tests on one version of a unit, each alone and under the strict policy, as the trial does. */

import { cannotJudge } from '../../core/errors.ts';
import { overlayOf } from '../../engine/target.ts';
import { Contest } from '../../trial/contest.ts';
import type { Court } from '../../trial/court.ts';
import { Hearing, mannerOf, VARIES, WARY_RUNS } from '../../trial/hearing.ts';
import type { Lane } from '../../trial/lane.ts';
import { openGround, type Stand } from '../hunt/ground.ts';
import { findTargets } from '../hunt/targets.ts';
import type { Site } from './projects.ts';
import type { Attempt, Showing } from './result.ts';

export interface TestFile {
  name: string;
  file: string;
  text: string;
  /** How it fared on the buggy version. */
  onBuggy: Showing;
}

export interface Retried {
  /** One for each test, in the same order. */
  showings: { showing: Showing; message?: string }[];
  mutants?: Attempt['mutants'];
}

export interface Terms {
  /** Whether a test may face the mutants, if it passes. Absent for no mutation. */
  facesMutants?: (test: TestFile) => boolean;
  sandbox?: boolean;
  signal: AbortSignal;
}

export async function retry(
  { project, aim }: Site,
  testsAt: (stand: Stand) => TestFile[],
  { facesMutants, sandbox, signal }: Terms,
): Promise<Retried> {
  const options = { ...aim, mutation: facesMutants !== undefined, sandbox, workers: 1, cache: false, signal };
  const { targets, emptyBecause } = await findTargets(project, options);
  const ground = targets.length > 0 ? await openGround(project, targets.slice(0, 1), options, signal) : undefined;
  try {
    const stand = ground?.stands.get(targets[0]!) ?? emptyBecause ?? 'the unit was not found';
    if (typeof stand === 'string')
      throw cannotJudge(`No test can run on ${aim.paths![0]}: ${stand}`, 'Check the unit in its corpus.json.');
    const tests = testsAt(stand);
    const { sitting } = ground!;
    const files = [...new Set(tests.map(({ file }) => file))];
    const court = (await sitting.venueOf(stand.seat)).court(files, sitting.killed, sitting.delivered, {
      isStrict: true,
    });
    const hearings = tests.map(
      ({ name, file, text }) => new Hearing({ name, sentence: '', file, text, aims: [] }, court),
    );
    const showings: Retried['showings'] = [];
    await court.bench.each([...tests.keys()], async (at, lane) => {
      showings[at] = await hear(hearings[at]!, tests[at]!.onBuggy, lane);
    });
    if (!facesMutants) return { showings };
    const passing = hearings.filter((_, at) => showings[at]!.showing === 'passes' && facesMutants(tests[at]!));
    return { showings, mutants: await killsOf(passing, court) };
  } finally {
    await ground?.close();
  }
}

/** A result is taken from one run only if it is a pass, as it was on the buggy version. */
async function hear(hearing: Hearing, onBuggy: Showing, lane: Lane): Promise<Retried['showings'][number]> {
  await hearing.admit(lane, undefined);
  const { ruling, failure } = hearing;
  if (ruling) return { showing: ruling.outcome === 'flaky' ? 'varies' : 'broken', message: ruling.reason };
  if (failure && failure.kind !== 'failed') return { showing: 'broken', message: failure.message };
  const repeats = onBuggy === 'varies' ? WARY_RUNS : failure || onBuggy !== 'passes' ? 2 : 0;
  for (let round = 1; round <= repeats; round++) {
    const { evidence } = await hearing.observe(lane, mannerOf(round, true));
    if (evidence.kind !== (failure?.kind ?? 'passed')) return { showing: 'varies', message: VARIES };
  }
  return failure ? { showing: 'fails', message: failure.message } : { showing: 'passes' };
}

async function killsOf(hearings: Hearing[], court: Court): Promise<Attempt['mutants']> {
  const instrumented = overlayOf(court.targets);
  await court.bench.each(hearings, (hearing, lane) => hearing.survey(lane, instrumented));
  const sound = hearings.filter(({ ruling }) => !ruling);
  const kept = await new Contest(court, new Map()).choose(sound, false);
  return { total: court.missed.length, killed: [...kept.values()].flat().map(({ id }) => id) };
}
