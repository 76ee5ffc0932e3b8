/** Sets up the trial for a hunt, in a project whose suite may be red, or have no test at all. */

import { refuseUnconfined } from '../../copy/strict/refusal.ts';
import { UserError } from '../../core/errors.ts';
import type { Mutant } from '../../core/mutant.ts';
import type { Project } from '../../core/project.ts';
import { LineIndex } from '../../core/source.ts';
import { hasPropertyLibrary } from '../../harden/generators.ts';
import type { Facade, Target } from '../../hunt/target.ts';
import type { Findings } from '../file-results.ts';
import { type Seat, Sitting } from '../sitting.ts';
import { chooseTests } from '../testing.ts';
import { Workshop } from '../workshop.ts';
import { Places } from './ground/places.ts';
import { Seating } from './ground/seats.ts';
import type { HuntOptions } from './options.ts';

/** Where the tests of one target stand and run. */
export interface Stand {
  seat: Seat;
  runner: string | undefined;
  /** A file that the plain command runs, and no delivered test or other target has taken. `existing` is what it holds. */
  fileFor(mode: string): { file: string; existing?: string };
  /** A few lines that show how the project's tests import their tools, declare a test and assert. They test nothing real. */
  sample: string;
  isCommonJs: boolean;
  hasPropertyLibrary: boolean;
  /** The target's mutants that the suite misses. */
  missed: Mutant[];
}

export interface Ground {
  sitting: Sitting;
  /** A text says why a target's tests have nowhere to run. */
  stands: Map<Target, Stand | string>;
  /** A trial may add to them. */
  notes: string[];
  close(): Promise<void>;
}

export interface GroundOptions extends HuntOptions {
  /** With them, a unit that no test can import is told of before a model is asked. */
  facades?: ReadonlyMap<Target, Pick<Facade, 'importFrom'>>;
}

/**
 * Refuses at once where there is no sandbox, unless the options allow that or ask for a dry run. Also throws a
 * `UserError` when the tests of no target can run.
 */
export async function openGround(
  project: Project,
  targets: Target[],
  options: GroundOptions,
  signal: AbortSignal,
): Promise<Ground> {
  const { workers, onProgress } = options;
  const choice = chooseTests(project, options);
  const workshop = new Workshop(project, choice);
  let sitting: Sitting | undefined;
  const close = async (): Promise<void> => {
    try {
      await sitting?.close();
    } finally {
      await workshop.close();
    }
  };
  try {
    if (options.sandbox !== false && !options.dryRun) refuseUnconfined(await workshop.copies);
    const seating = new Seating({ project, options, workshop, signal });
    const { findings, seats } = await seating.of(targets);
    const { unprovable, notes } = seating;
    const onRed = seating.giveUp.bind(seating);
    sitting = new Sitting({ project, findings, workshop, choice, workers, unprovable, onRed, signal, onProgress });
    await seating.checkUnderStrict(sitting);

    const places = new Places(sitting, options, notes);
    const stands = new Map<Target, Stand | UserError>();
    for (const seat of new Set(seats.values())) {
      const own = targets.filter((target) => seats.get(target) === seat);
      if (seat instanceof UserError) own.forEach((target) => stands.set(target, seat));
      else {
        const { runner } = await sitting.venueOf(seat);
        const common = { seat, runner, hasPropertyLibrary: hasPropertyLibrary(project, seat.surveyed.suites) };
        const isProvable = !unprovable.has(seat.surveyed.suites);
        for (const [target, place] of await places.at(seat, own)) {
          const missed = isProvable ? missedOf(target, findings) : [];
          stands.set(target, place instanceof UserError ? place : { ...common, ...place, missed });
        }
      }
    }
    signal.throwIfAborted();
    const all = [...stands.values()];
    if (all[0] instanceof UserError && all.every((stand) => stand instanceof UserError)) throw all[0];
    const told = targets.map((target) => [target, inWords(stands.get(target)!)] as const);
    return { sitting, stands: new Map(told), notes, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function inWords(stand: Stand | UserError): Stand | string {
  return stand instanceof UserError ? stand.message.replaceAll(/\s*\n\s*/g, ' ').replace(/\.$/, '') : stand;
}

function missedOf({ file, lines }: Target, { targets, verdicts }: Findings): Mutant[] {
  const { source, mutants = [] } = targets.get(file) ?? {};
  const index = new LineIndex(source?.text ?? '');
  return mutants.filter((mutant) => {
    const { line } = index.position(mutant.span.start);
    const isMissed = ['Survived', 'NoCoverage'].includes(verdicts.get(mutant)?.status ?? '');
    return isMissed && lines.some(({ first, last }) => first <= line && line <= last);
  });
}
