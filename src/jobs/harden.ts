/** `harden`: writes a test for each witness that `check` finds, and delivers those that pass the trial. */

import { rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Project } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import type { Suites } from '../core/runner.ts';
import type { Witness } from '../core/witness.ts';
import { proposeWitnessTests } from '../harden/witness-tests.ts';
import { upwards } from '../project/folders.ts';
import { ignoresAny } from '../project/git.ts';
import type { Change } from '../store/changes.ts';
import { lastReportPath } from '../store/last-report.ts';
import { dropProposals, saveProposals } from '../store/proposals.ts';
import type { Receipt } from '../store/receipt-format.ts';
import { readReceipts, RECEIPT_FILE, updateReceipts } from '../store/receipts.ts';
import type { Ruling } from '../trial/proposal.ts';
import { receiptOf } from '../trial/receipts.ts';
import { Trial } from '../trial/trial.ts';
import { examine } from './check.ts';
import { openVenue, type Setting } from './courts.ts';
import { type Findings, fromCwd, type Surveyed } from './file-results.ts';
import type { CheckOptions } from './options.ts';
import { chooseTests, stopperFor } from './testing.ts';
import { Workshop } from './workshop.ts';

export interface HardenOptions extends CheckOptions {
  /** Add the delivered tests and their receipts to the project. Default: they wait under `.testbite/local/`. */
  write?: boolean;
}

/** Its paths are relative to the folder where the command ran, but for those of mutants. */
export interface HardenResult {
  /** What the suite noticed without the new tests. */
  before: CheckResult;
  rulings: Ruling[];
  /** The files with delivered tests. `waitsAt` holds the text of one that has not been written. */
  files: { file: string; isNew: boolean; waitsAt?: string }[];
  /** Set once tests have been written: the file with their receipts. */
  receipts?: string;
  notes: string[];
  stopped: CheckResult['stopped'];
  durationMs: number;
}

/** Fills up as the job goes, so that one that is stopped still accounts for each proposal. */
interface Yield {
  rulings: Ruling[];
  changes: Change[];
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

    const delivered = made.rulings.filter(({ outcome }) => outcome === 'delivered');
    const receipts = await Promise.all(delivered.map((ruling) => receiptOf(ruling, findings.targets)));
    const writes = options.write === true && stopped !== 'interrupted' && delivered.length > 0;
    const waiting = stopped && made.changes.length === 0 ? [] : saveProposals(project, made.changes, receipts);
    if (writes) write(project, made.changes, receipts);
    return {
      before,
      rulings: made.rulings.map((one) => ({
        ...one,
        proposal: { ...one.proposal, file: fromCwd(project, one.proposal.file) },
      })),
      files: made.changes.map(({ file, before: text }, at) => ({
        file: fromCwd(project, file),
        isNew: text === undefined,
        waitsAt: writes || waiting[at] === undefined ? undefined : relative(project.cwd, waiting[at]),
      })),
      receipts: writes ? fromCwd(project, RECEIPT_FILE) : undefined,
      notes: writes ? await ignoreNotes(project) : [],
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

function write(project: Project, changes: Change[], receipts: Receipt[]): void {
  const isReplaced = (old: Receipt): boolean =>
    receipts.some(({ file, name }) => file === old.file && name === old.name);
  updateReceipts(project, (known) => [...known.filter((old) => !isReplaced(old)), ...receipts], changes);
  dropProposals(project);
  // Their verdicts are those of a suite that is no more. Each package keeps its own.
  const folders = changes.flatMap(({ file }) => upwards(dirname(join(project.root, file)), project.root));
  for (const packageDir of new Set([project.packageDir, ...folders]))
    rmSync(lastReportPath({ ...project, packageDir }), { force: true });
}

async function ignoreNotes({ git, root }: Project): Promise<string[]> {
  if (!git || !(await ignoresAny(root, [RECEIPT_FILE]))) return [];
  return [`git ignores ${RECEIPT_FILE}. If .gitignore lists .testbite/, change that to .testbite/local/.`];
}
