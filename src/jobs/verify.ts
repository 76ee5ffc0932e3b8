/** `verify`: replays a report's verdicts and the receipts the slow way, with each edit on disk and the plain test command. */

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openCopies } from '../copy/copies.ts';
import { usageError, UserError } from '../core/errors.ts';
import { hasMask, mayStandFor } from '../core/mask.ts';
import { applyMutant, type Mutant, type Status } from '../core/mutant.ts';
import type { Project } from '../core/project.ts';
import type { Replay, TestChoice } from '../core/result.ts';
import type { Copies } from '../core/runner.ts';
import { evenSample } from '../core/sample.ts';
import { LineIndex, type Source } from '../core/source.ts';
import { openProject } from '../project/project.ts';
import { secretsOf } from '../project/secrets.ts';
import { lastReportPath } from '../store/last-report.ts';
import { fromCwd } from './file-results.ts';
import type { VerifyOptions } from './options.ts';
import { Parts } from './parts.ts';
import { type Observation, Replayer } from './verify/replayer.ts';
import { readSavedReport, type SavedReport } from './saved/report.ts';
import { savedSubject } from './subjects.ts';
import { chooseTests, stopperFor } from './testing.ts';
import type { Verification } from './verify/outcome.ts';
import { pledgesOf, prune, replayPledge, shownPledges } from './verify/receipts.ts';

/** A hang and a failure are both detections, and which comes first can depend on the order of the tests. */
const AGREES: Partial<Record<Status, Replay['observed'][]>> = {
  Killed: ['failed', 'timed-out'],
  Timeout: ['failed', 'timed-out'],
  CompileError: ['rejected-by-build'],
  Survived: ['passed'],
  NoCoverage: ['passed'],
};

interface Claim {
  source: Source;
  mutant: Mutant;
  status: Status;
}

/** The verdicts of a report, and the tests that gave them. */
interface Verdicts {
  project: Project;
  claims: Claim[];
  chosen: Claim[];
  unjudged: number;
  replayer: Replayer;
}

export async function verify(here: Project, options: VerifyOptions): Promise<Verification> {
  const started = performance.now();
  const stopper = stopperFor(options);
  const pledges = await pledgesOf(here, options);
  const found = await verdictsFor(here, options, pledges.length > 0);
  const verdicts = typeof found === 'string' ? undefined : found;
  const { claims = [], chosen = [], unjudged } = verdicts ?? {};
  const sampled = evenSample(
    pledges.filter(({ told }) => !told),
    options.sample,
  );
  // A report may have kept to some of the tests, and receipts are about the whole suite.
  const parts = new Parts(here, chooseTests(here, options));
  const ofReceipts = await Replayer.of(
    parts,
    sampled.map(({ now }) => now!.source),
  );

  const replays: Replay[] = [];
  const tell = (): void => {
    const told = sampled.flatMap((pledge) => pledge.told ?? []);
    const flagged =
      replays.filter(({ agrees }) => !agrees).length + told.filter(({ state }) => state !== 'holds').length;
    options.onProgress?.({
      kind: 'count',
      done: replays.length + told.length,
      total: chosen.length + sampled.length,
      flagged,
    });
  };
  const stopped = await stopper.guard(async () => {
    const during = { signal: stopper.signal, onProgress: options.onProgress };
    if (verdicts && chosen.length > 0) {
      const { project, replayer } = verdicts;
      await withCopies(project, replayer, async (copies) => {
        for (const claim of chosen) {
          replays.push(
            await replay(here, (edited) => replayer.observe({ ...during, copies }, claim.source.file, edited), claim),
          );
          tell();
        }
      });
    }
    if (sampled.length === 0) return;
    await withCopies(here, ofReceipts, async (copies) => {
      for (const pledge of sampled) {
        pledge.told = await replayPledge(ofReceipts, { ...during, copies }, pledge);
        tell();
      }
    });
  });
  const isPruned = options.prune === true && stopped !== 'interrupted';
  if (isPruned) await prune(here, pledges);
  const notReached = sampled.filter(({ told }) => !told).length;
  return (await secretsOf(here)).redactData({
    command: [...new Set([verdicts?.replayer.command, ofReceipts.command])].filter(Boolean).join('; '),
    replayable: claims.length,
    chosen: chosen.length,
    unjudged,
    replays,
    noReportBecause: typeof found === 'string' ? found : undefined,
    receipts:
      pledges.length > 0
        ? { total: pledges.length, replays: shownPledges(here, pledges), notReached, isPruned }
        : undefined,
    stopped,
    durationMs: performance.now() - started,
  });
}

async function withCopies(
  project: Project,
  { needed }: Replayer,
  work: (copies: Copies) => Promise<void>,
): Promise<void> {
  const copies = await openCopies(project);
  try {
    await copies.read(needed);
    await work(copies);
  } finally {
    await copies.close();
  }
}

/** A text says why there are none. A last report that is of no use must not keep receipts from being replayed. */
async function verdictsFor(project: Project, options: VerifyOptions, hasReceipts: boolean): Promise<Verdicts | string> {
  if (options.report !== undefined) return verdictsIn(resolve(project.cwd, options.report), project, options);
  if (options.prune) return hasReceipts ? '' : 'There are no receipts to prune.';
  if (!existsSync(lastReportPath(project))) {
    if (hasReceipts) return '';
    throw usageError(
      'There is no last report to verify, and there are no receipts.',
      'Run `testbite check` first, or name a report: testbite verify report.json',
    );
  }
  try {
    return await verdictsIn(lastReportPath(project), project, options);
  } catch (error) {
    if (!hasReceipts || !(error instanceof UserError)) throw error;
    return `The last report was left out: ${error.problem.cause}`;
  }
}

async function verdictsIn(path: string, here: Project, options: VerifyOptions): Promise<Verdicts> {
  const report = await readSavedReport(path);
  const all = await claimsOf(here, report, options.python ?? report.testChoice.python);
  const claims = all.filter(({ status }) => status in AGREES);
  const isUndetected = ({ status }: Claim): boolean => AGREES[status]!.includes('passed');
  const chosen = [claims.filter(isUndetected), claims.filter((claim) => !isUndetected(claim))].flatMap((part) =>
    evenSample(part, options.sample),
  );

  // The tests are those of the folder where the report was made.
  const folder = join(here.root, report.folder ?? '');
  const project =
    report.folder === undefined || folder === here.cwd || !existsSync(folder) ? here : await openProject(folder);
  const given = { ...options, tests: options.tests?.map((one) => resolve(here.cwd, one)) };
  const parts = new Parts(project, unmaskedChoice(project, chooseTests(project, given, report.testChoice)));
  const replayer = await Replayer.of(
    parts,
    chosen.map(({ source }) => source),
    report,
  );
  const unjudged = all.filter(({ status }) => status === 'Pending' || status === 'RuntimeError').length;
  return { project, claims, chosen, unjudged, replayer };
}

function unmaskedChoice({ config }: Project, choice: TestChoice): TestChoice {
  const { testCommand } = choice;
  if (testCommand === undefined || !hasMask(testCommand)) return choice;
  if (mayStandFor(testCommand, config.testCommand ?? '')) return { ...choice, testCommand: config.testCommand };
  throw usageError(
    `The report's test command holds a secret, which was masked: ${testCommand}`,
    'Give the command again with --test-command.',
  );
}

async function claimsOf(project: Project, report: SavedReport, python?: string): Promise<Claim[]> {
  const files = report.files.map(async (saved) => {
    const { source, mutants } = await savedSubject(project, report, saved, python);
    return mutants.map((mutant, at) => ({ source, mutant, status: saved.mutants[at]!.status }));
  });
  return (await Promise.all(files)).flat();
}

async function replay(
  project: Project,
  observe: (edited?: string) => Promise<Observation>,
  { source, mutant, status }: Claim,
): Promise<Replay> {
  const edited = applyMutant(source.text, mutant);
  const agrees = ({ observed }: Observation): boolean => AGREES[status]!.includes(observed);
  let observation = await observe(edited);
  if (!agrees(observation) && observation.observed !== 'unknown') {
    // A verdict is called wrong only on a result that repeats, from tests that still pass unmutated.
    const control = await observe();
    const again = control.observed === 'passed' ? await observe(edited) : undefined;
    if (!again) observation = { observed: 'unknown', detail: 'the tests now fail with no mutant' };
    else if (agrees(again)) observation = { observed: 'unknown', detail: 'the result varies from run to run' };
  }
  return {
    file: fromCwd(project, source.file),
    position: new LineIndex(source.text).position(mutant.span.start),
    original: source.text.slice(mutant.span.start, mutant.span.end),
    replacement: mutant.replacement,
    reported: status,
    agrees: agrees(observation),
    ...observation,
  };
}
