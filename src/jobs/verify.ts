/** `verify`: replays the verdicts of a report the slow way, with each edit on disk and the plain test command. */

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openCopies } from '../copy/copies.ts';
import { usageError } from '../core/errors.ts';
import { applyMutant, type Mutant, type Status } from '../core/mutant.ts';
import type { Project } from '../core/project.ts';
import type { Replay, VerifyResult } from '../core/result.ts';
import { LineIndex, type Source } from '../core/source.ts';
import { openProject } from '../project/project.ts';
import { lastReportPath } from '../store/last-report.ts';
import { fromCwd } from './file-results.ts';
import type { VerifyOptions } from './options.ts';
import { Parts } from './parts.ts';
import { type Observation, Replayer } from './replayer.ts';
import { evenSample } from './sample.ts';
import { readSavedReport, type SavedReport } from './saved-report.ts';
import { savedSubject } from './subjects.ts';
import { chooseTests, stopperFor } from './testing.ts';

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

export async function verify(here: Project, options: VerifyOptions): Promise<VerifyResult> {
  const started = performance.now();
  const stopper = stopperFor(options);
  const report = await readSavedReport(reportPath(here, options.report));
  const python = options.python ?? report.testChoice.python;
  const claims = await claimsOf(here, report, python);
  const isUndetected = ({ status }: Claim): boolean => AGREES[status]!.includes('passed');
  const chosen = [claims.filter(isUndetected), claims.filter((claim) => !isUndetected(claim))].flatMap((part) =>
    evenSample(part, options.sample),
  );

  // The tests are those of the folder where the report was made.
  const folder = join(here.root, report.folder ?? '');
  const project =
    report.folder === undefined || folder === here.cwd || !existsSync(folder) ? here : await openProject(folder);
  const given = { ...options, tests: options.tests?.map((path) => resolve(here.cwd, path)) };
  const parts = new Parts(project, chooseTests(project, given, report.testChoice));
  const replayer = await Replayer.of(
    parts,
    chosen.map(({ source }) => source),
    report,
  );

  const replays: Replay[] = [];
  const stopped = await stopper.guard(async () => {
    if (chosen.length === 0) return;
    const copies = await openCopies(project);
    try {
      await copies.read(replayer.needed);
      const setting = { copies, signal: stopper.signal, onProgress: options.onProgress };
      for (const claim of chosen) {
        replays.push(await replay(here, (edited) => replayer.observe(setting, claim.source.file, edited), claim));
        const flagged = replays.filter(({ agrees }) => !agrees).length;
        options.onProgress?.({ kind: 'count', done: replays.length, total: chosen.length, flagged });
      }
    } finally {
      await copies.close();
    }
  });
  const durationMs = performance.now() - started;
  const { command } = replayer;
  return { command, replayable: claims.length, chosen: chosen.length, replays, stopped, durationMs };
}

function reportPath(project: Project, given: string | undefined): string {
  if (given !== undefined) return resolve(project.cwd, given);
  if (existsSync(lastReportPath(project))) return lastReportPath(project);
  throw usageError(
    'There is no last report to verify.',
    'Run `testbite check` first, or name a report: testbite verify report.json',
  );
}

async function claimsOf(project: Project, report: SavedReport, python?: string): Promise<Claim[]> {
  const files = report.files.map(async (saved) => {
    const { source, mutants } = await savedSubject(project, report, saved, python);
    return mutants.map((mutant, at) => ({ source, mutant, status: saved.mutants[at]!.status }));
  });
  return (await Promise.all(files)).flat().filter(({ status }) => status in AGREES);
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
