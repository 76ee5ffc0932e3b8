/** `harden`: writes a test for each witness that `check` finds, and delivers those that pass the trial. */

import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Project } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import type { Suites } from '../core/runner.ts';
import type { Witness } from '../core/witness.ts';
import { proposeWitnessTests } from '../harden/witness-tests.ts';
import { readReceipts } from '../store/receipts.ts';
import type { Ruling } from '../trial/proposal.ts';
import { Trial } from '../trial/trial.ts';
import { examine } from './check.ts';
import { openVenue, type Setting } from './courts.ts';
import { deliver, type Delivery, type Yield } from './delivery.ts';
import { type Findings, fromCwd, type Surveyed } from './file-results.ts';
import type { CheckOptions } from './options.ts';
import { chooseTests, stopperFor } from './testing.ts';
import { Workshop } from './workshop.ts';

export interface HardenOptions extends CheckOptions {
  /** Add the delivered tests and their receipts to the project. Default: they wait under `.testbite/local/`. */
  write?: boolean;
}

/** Its paths are relative to the folder where the command ran, but for those of mutants. */
export interface HardenResult extends Delivery {
  /** What the suite noticed without the new tests. */
  before: CheckResult;
  rulings: Ruling[];
  stopped: CheckResult['stopped'];
  durationMs: number;
}

/** `inspect` stands in for the `check` that finds the witnesses. */
export async function harden(project: Project, options: HardenOptions, inspect = examine): Promise<HardenResult> {
  const started = performance.now();
  // A damaged file is told of before any slow work.
  if (options.write) readReceipts(project);
  const stopper = stopperFor(options);
  const choice = chooseTests(project, options);
  const workshop = new Workshop(project, choice);
  try {
    const { result: before, findings } = await inspect(project, { ...options, placebos: false }, workshop);
    const setting = { project, findings, workshop, choice, signal: stopper.signal, onProgress: options.onProgress };
    const made: Yield = { rulings: [], changes: [] };
    const stopped =
      before.stopped ??
      (await stopper.guard(async () => {
        // The search for witnesses may have been cut short.
        stopper.signal.throwIfAborted();
        for (const share of sharesOf(findings)) await hardenSuite(setting, share, made);
      }));

    const write = options.write === true && stopped !== 'interrupted';
    const terms = { targets: findings.targets, choice, write, isPartial: stopped !== undefined };
    return {
      before,
      rulings: made.rulings.map((one) => ({
        ...one,
        proposal: { ...one.proposal, file: fromCwd(project, one.proposal.file) },
      })),
      ...(await deliver(project, made, terms)),
      stopped,
      durationMs: performance.now() - started,
    };
  } finally {
    await workshop.close();
  }
}

interface Share {
  surveyed: Surveyed;
  witnesses: [Mutant, Witness][];
}

/** By the suite whose tests each witness stands beside. */
function sharesOf({ witnesses, surveys, inScope, viaTests }: Findings): Share[] {
  const shares = new Map<Suites, Share>();
  for (const mutant of [...inScope, ...viaTests].filter((one) => witnesses.has(one))) {
    const witness = witnesses.get(mutant)!;
    const { made } = surveys.get(mutant.file)!;
    const holds = ({ survey }: Surveyed): boolean =>
      survey.baselines.some(({ group }) => group.files.includes(witness.beside));
    const surveyed = made.find(holds) ?? made.find(({ survey }) => survey.runs(mutant)) ?? made[0]!;
    once(shares, surveyed.suites, () => ({ surveyed, witnesses: [] })).witnesses.push([mutant, witness]);
  }
  return [...shares.values()];
}

async function hardenSuite(setting: Setting, { surveyed, witnesses }: Share, made: Yield): Promise<void> {
  const { project, findings, onProgress } = setting;
  onProgress?.({ kind: 'stage', title: 'Finding a place for new tests' });
  const venue = await openVenue(setting, surveyed, witnesses[0]![0].file);
  let trial: Trial | undefined;
  try {
    const { proposals, homeless, homes, assemble } = await proposeWitnessTests(witnesses, {
      ...venue,
      root: project.root,
      isSource: (file) => findings.targets.has(file),
      pending: new Map(made.changes.map(({ file, text }) => [file, text])),
    });
    made.rulings.push(...homeless);
    const killed = new Set(made.rulings.flatMap(({ kills }) => kills));
    const court = venue.court(
      homes.map(({ file }) => file),
      killed,
      new Map(made.changes.map(({ file, text }) => [file, text])),
    );
    trial = new Trial(court, proposals, assemble);
    await trial.hold();
    for (const [file, text] of trial.files) {
      const earlier = made.changes.find((change) => change.file === file);
      if (earlier) earlier.text = text;
      else made.changes.push({ file, text, before: homes.find((home) => home.file === file)!.before });
    }
  } finally {
    made.rulings.push(...(trial?.rulings ?? []));
    await venue.close();
  }
}
