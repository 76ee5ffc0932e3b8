/** Makes the few runs that the trial has not: of plain tests, and of tests whose path through the code would decide something. */

import { once } from '../../../core/once.ts';
import { type Coverage, isUnsure, type Overlay } from '../../../core/run.ts';
import { instrumentAll, overlayOf, type Targets } from '../../../engine/target.ts';
import { isSameFailure, likenessOf, needsPath } from '../../../hunt/triage/causes.ts';
import { counterexampleOf } from '../../../hunt/triage/counterexample.ts';
import { plainTestOf } from '../../../hunt/triage/plain.ts';
import { symptomOf } from '../../../hunt/triage/symptom.ts';
import { valuesOf } from '../../../hunt/triage/values.ts';
import { PROPERTY_IS_FALSE } from '../../../trial/blame.ts';
import { evidenceOf, type Subject } from '../../../trial/evidence.ts';
import type { Lane } from '../../../trial/lane.ts';
import type { Seat, Sitting } from '../../sitting.ts';
import { subjectOf } from '../../subjects.ts';
import { type Case, ranIn } from './cases.ts';

/** Adds to the cases what it learns. */
export async function lookAgain(cases: Case[], sitting: Sitting): Promise<void> {
  const plain = new Map<Case, Subject>();
  for (const one of cases) {
    const test = await plainFor(one);
    if (test) plain.set(one, test);
  }
  const bySeat = new Map<Seat, Case[]>();
  const untraced = new Set(cases.filter((one) => !one.isRunKnown || mayMerge(one, cases)));
  for (const one of new Set([...plain.keys(), ...untraced])) once(bySeat, one.suspect.seat, () => []).push(one);

  for (const [seat, own] of bySeat) {
    const bench = (await sitting.venueOf(seat)).bench([
      ...new Set(own.map(({ suspect }) => suspect.ruling.proposal.file)),
    ]);
    try {
      // By the state of the source, since a runner compiles it anew at each change.
      await bench.each(
        own.filter((one) => plain.has(one)),
        async (one, lane) => {
          const { name, text } = plain.get(one)!;
          if (await rerun(one, plain.get(one)!, lane)) one.plainTest = { name, text };
        },
      );
      const open = own.filter((one) => untraced.has(one));
      const probed = await probedFor(open, sitting);
      const sources = overlayOf(probed);
      await bench.each(open, async (one, lane) => {
        // A property takes every path on its way to the one that fails.
        const test = one.plainTest ? plain.get(one)! : one.suspect.ruling.proposal;
        const { coverage } = (await rerun(one, test, lane, sources)) ?? {};
        if (coverage) learn(one, coverage, probed);
      });
    } finally {
      await bench.close();
    }
  }
}

async function plainFor({ suspect, failure }: Case): Promise<Subject | undefined> {
  const counterexample = counterexampleOf(failure);
  if (counterexample === undefined) return undefined;
  const { ruling, test, target } = suspect;
  const { file, text } = ruling.proposal;
  const isFalse = PROPERTY_IS_FALSE.test(failure.thrown!.text);
  const plain = await plainTestOf({ file, text, interpreter: target.interpreter, test, counterexample, isFalse });
  return plain && { file, ...plain };
}

function mayMerge(one: Case, cases: Case[]): boolean {
  const likeness = likenessOf(one);
  const isLike = (other: Case): boolean =>
    other.suspect.target === one.suspect.target && likenessOf(other) === likeness;
  return likeness !== undefined && needsPath(one) && cases.some((other) => other !== one && isLike(other));
}

/** Each unit's whole file, since its helpers may hold what tells two bugs apart. */
async function probedFor(cases: Case[], { setting: { project } }: Sitting): Promise<Targets> {
  const files = new Map(cases.map(({ suspect: { target } }) => [target.file, target.interpreter]));
  const subjects = [...files].map(([file, python]) => subjectOf(project, { file, lines: 'all' }, python));
  return instrumentAll(await Promise.all(subjects));
}

/** Nothing unless it fails as the case did. */
async function rerun(
  one: Case,
  test: Subject,
  lane: Lane,
  sources?: Overlay,
): Promise<{ coverage?: Coverage } | undefined> {
  const { run, isAlone } = await lane.run({ file: test.file, text: test.text, sources, record: sources && 'tests' });
  const evidence = evidenceOf(run, test, isAlone);
  if (isUnsure(run) || evidence.kind !== 'failed') return undefined;
  const symptom = symptomOf(evidence.failure, test);
  if (!isSameFailure(one, { symptom, values: valuesOf(evidence.failure, symptom) })) return undefined;
  return { coverage: isAlone ? run.coverage : undefined };
}

function learn(one: Case, coverage: Coverage, probed: Targets): void {
  const { target } = one.suspect;
  if (!one.isRunKnown) one.ranUnit = ranIn(coverage, probed, target) ?? one.ranUnit;
  const sites = [...new Set([...coverage.switchable.keys(), ...coverage.onDisk])];
  if (sites.length > 0) one.path = sites.toSorted((a, b) => a - b).join();
}
