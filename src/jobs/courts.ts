/** Sets up the trial for one suite of a finished `check`: where its proposed tests run alone, and where all run. */

import { availableParallelism } from 'node:os';
import { UserError } from '../core/errors.ts';
import type { Mutant, Status } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Project } from '../core/project.ts';
import type { Progress, TestChoice } from '../core/result.ts';
import type { Overlay } from '../core/run.ts';
import type { Suites } from '../core/runner.ts';
import type { Baseline } from '../engine/survey.ts';
import { editTogether } from '../engine/target.ts';
import type { DetectedSuites } from '../runners/index.ts';
import { Bench } from '../trial/bench.ts';
import { type Court, placementOf } from '../trial/court.ts';
import { inspectionsOf } from '../trial/inspections.ts';
import { PlainCommand } from '../trial/plain-command.ts';
import { Yardstick } from '../trial/yardstick.ts';
import { CourtSuites } from './court-suites.ts';
import type { Findings, Surveyed } from './file-results.ts';
import { Legs } from './legs.ts';
import type { Workshop } from './workshop.ts';

export interface Setting {
  project: Project;
  findings: Findings;
  workshop: Workshop;
  choice: TestChoice;
  /** The most lanes that a trial may use. Default: as for `check`. */
  workers?: number;
  /** For a suite beside which no test can be proved: why. Its trials only tell the tests that fail from the rest. */
  unprovable?: ReadonlyMap<Suites, string>;
  /** With it, a suite that turns red does not end the job. It has to enter that suite in `unprovable`. */
  onRed?: (suites: Suites, refusal: UserError) => void;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Venue {
  /** Its runner's name, where that is known. */
  runner: string | undefined;
  /** Under the standard policy, so never for a model's code. */
  plain: PlainCommand;
  /** Whether the operating system holds processes to the strict policy. */
  isConfined: boolean;
  /**
   * For proposals that stand in these files. It leaves out the mutants that are `killed` by now, and `earlier` has the
   * files that the job has delivered so far. Set `isStrict` when a model wrote any of either: then the plain command
   * too runs under the strict policy.
   */
  court(files: string[], killed: ReadonlySet<Mutant>, earlier: Overlay, terms?: { isStrict?: boolean }): Court;
  /** Runs tests that stand in these files alone, under the strict policy. Close it after use. */
  bench(files: string[]): Bench;
  /** Throws a `UserError` when the suite is red under the strict policy. A strict trial does that too, but later. */
  requireGreenWhenStrict(earlier: Overlay): Promise<void>;
  close(): Promise<void>;
}

/** `file` is any source file that the suite judges. */
export async function openVenue(setting: Setting, { suites, survey }: Surveyed, file: string): Promise<Venue> {
  const { project, findings, workshop, choice, signal, onProgress } = setting;
  const copies = await workshop.copies;
  const commands = new CourtSuites(project, choice, suites, await detectedAs(workshop, suites, file));
  const { runner, script, whole } = commands;
  const common = {
    root: project.root,
    copies,
    signal,
    setAside: survey.baselines.flatMap(({ setAside }) => setAside),
    suiteMs: survey.baselines.reduce((ms, { durationMs }) => ms + durationMs, 0),
  };
  const tests = survey.baselines.flatMap(({ group }) => group.files);
  const inspections = script ? inspectionsOf(project.root, suites.dir, script, tests) : [];
  const command = { ...common, suite: whole, dir: suites.dir, inspections, mayBeEmpty: survey.baselines.length === 0 };
  const plain = new PlainCommand(command);
  const strictPlain = new PlainCommand({ ...command, copies: copies.strict });

  const benches: Bench[] = [];
  const having = (...statuses: Status[]): Mutant[] =>
    [...findings.inScope, ...findings.viaTests.keys()].filter(
      (mutant) =>
        statuses.includes(findings.verdicts.get(mutant)?.status ?? 'Pending') &&
        findings.surveys.get(mutant.file)?.made.some((made) => made.suites === suites),
    );
  const { baselines } = survey;
  const yardsticks = new Map<string, Yardstick>();
  const yardstickFor = (earlier: Overlay): Yardstick =>
    once(yardsticks, JSON.stringify([...earlier]), () => {
      const fault = loudestFault(having('Killed'), findings, baselines);
      return new Yardstick(strictPlain, plain, earlier, fault);
    });
  // Only a sandbox gives each lane ports of its own.
  const { ports, files: shared } = project.config.sandbox;
  const mayBeStateful = baselines.length === 0 && ports.length + shared.length > 0;
  const sharesState = !copies.strict.isConfined || mayBeStateful || baselines.some(({ stateful }) => stateful);
  const lanes = sharesState ? 1 : (setting.workers ?? project.config.workers ?? availableParallelism());
  const benchFor = (files: string[]): Bench => {
    benches.push(new Bench({ ...common, ...commands.alone(files), files }, lanes));
    return benches.at(-1)!;
  };
  return {
    runner,
    plain,
    bench: benchFor,
    isConfined: copies.strict.isConfined,
    court(files, killed, earlier, { isStrict = false } = {}) {
      const bench = benchFor(files);
      const unprovable = setting.unprovable?.get(suites);
      const undetected = having('Survived', 'NoCoverage');
      const missed = undetected.filter((mutant) => !killed.has(mutant));
      const caught = [...undetected.filter((mutant) => killed.has(mutant)), ...having('Killed')];
      const own = new Set([...missed, ...caught].map((mutant) => mutant.file));
      const targets = new Map([...findings.targets].filter(([name]) => own.has(name)));
      const bearsInstrumenting = isStrict && baselines.every((one) => one.coverage && !one.needsPlainSource);
      const yardstick = isStrict && unprovable === undefined ? yardstickFor(earlier) : undefined;
      const terms = { plain: isStrict ? strictPlain : plain, yardstick, unprovable };
      const close = (): Promise<void> => bench.close();
      const mutants = { targets, missed, caught };
      return {
        root: project.root,
        bench,
        ...terms,
        isStrict,
        bearsInstrumenting,
        earlier,
        ...mutants,
        onProgress,
        close,
      };
    },
    async requireGreenWhenStrict(earlier) {
      await yardstickFor(earlier).usual();
    },
    async close() {
      await Promise.all([plain, strictPlain, ...benches].map((one) => one.close()));
    },
  };
}

/** The edit that is likely to fail the most assertions. */
function loudestFault(killed: Mutant[], { targets, verdicts }: Findings, baselines: Baseline[]): Overlay | undefined {
  const loudnessOf = (mutant: Mutant): number => {
    const { site } = placementOf(targets, mutant);
    const verdict = verdicts.get(mutant);
    const tests = baselines.reduce((sum, { coverage }) => sum + (coverage?.switchable.get(site) ?? 0), 1);
    return verdict?.status === 'Killed' && verdict.failure.kind === 'assertion' ? tests : 0;
  };
  const [loudest] = killed.toSorted((a, b) => loudnessOf(b) - loudnessOf(a));
  return loudest && editTogether(targets, [loudest]);
}

/** The suites before `check` arranged them, whose command has every step. */
async function detectedAs({ parts }: Workshop, suites: Suites, file: string): Promise<DetectedSuites> {
  const all = new Legs().of(await parts.of(file)).flatMap((leg) => (leg.suites instanceof UserError ? [] : leg.suites));
  return all.find((one) => one === suites) ?? all.find(({ staging, dir }) => staging && dir === suites.dir) ?? suites;
}
