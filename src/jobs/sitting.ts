/** Holds the trials of one job, each on top of what the earlier ones delivered. */

import { ExitCode, UserError } from '../core/errors.ts';
import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Overlay } from '../core/run.ts';
import type { Suites } from '../core/runner.ts';
import type { Grounds } from '../harden/homes.ts';
import type { Change } from '../store/changes.ts';
import type { Assemble } from '../trial/company.ts';
import { type Evidence, evidenceOf, type Subject } from '../trial/evidence.ts';
import type { Proposal, Ruling } from '../trial/proposal.ts';
import { Trial } from '../trial/trial.ts';
import { openVenue, type Setting, type Venue } from './courts.ts';
import type { Surveyed } from './file-results.ts';

/** A suite, and any source file that it judges. */
export interface Seat {
  surveyed: Surveyed;
  file: string;
}

interface Case {
  proposals: Proposal[];
  assemble: Assemble;
  isByModel: boolean;
  /** By file, the text to which `assemble` adds. A new file has none. */
  bases: Map<string, string | undefined>;
  /** Called for each proposal, also when the trial is cut short. */
  record: (ruling: Ruling) => void;
}

export const PASSED_OVER: Evidence = { kind: 'void', message: 'the test command does not run its file' };

export class Sitting {
  readonly setting: Setting;
  readonly changes: Change[] = [];
  readonly killed = new Set<Mutant>();
  readonly #venues = new Map<Suites, Promise<Venue>>();

  constructor(setting: Setting) {
    this.setting = setting;
  }

  /** The files that have gained tests so far. */
  get delivered(): Overlay {
    return new Map(this.changes.map(({ file, text }) => [file, text]));
  }

  venueOf({ surveyed, file }: Seat): Promise<Venue> {
    return once(this.#venues, surveyed.suites, () => openVenue(this.setting, surveyed, file));
  }

  async groundsOf(seat: Seat): Promise<Grounds> {
    const { project, findings } = this.setting;
    const { runner, plain } = await this.venueOf(seat);
    return {
      runner,
      plain,
      root: project.root,
      isSource: (file) => findings.targets.has(file),
      pending: this.delivered,
    };
  }

  async try(seat: Seat, given: Case): Promise<void> {
    const { onRed, unprovable } = this.setting;
    const { suites } = seat.surveyed;
    try {
      await this.#hold(seat, given);
    } catch (error) {
      const isRed = error instanceof UserError && error.problem.exitCode === ExitCode.CannotJudge;
      if (!isRed || !onRed || unprovable?.has(suites)) throw error;
      onRed(suites, error);
      await this.#hold(seat, given);
    }
  }

  async #hold(seat: Seat, { proposals, assemble, isByModel, bases, record }: Case): Promise<void> {
    if (proposals.length === 0) return;
    const files = [...new Set(proposals.map(({ file }) => file))];
    const court = (await this.venueOf(seat)).court(files, this.killed, this.delivered, { isStrict: isByModel });
    const trial = new Trial(court, proposals, assemble);
    try {
      await trial.hold();
    } finally {
      trial.rulings.forEach(record);
      await court.close();
    }
    for (const mutant of trial.rulings.flatMap(({ kills }) => kills)) this.killed.add(mutant);
    for (const [file, text] of trial.files) {
      const earlier = this.changes.find((change) => change.file === file);
      if (earlier) earlier.text = text;
      else this.changes.push({ file, text, before: bases.get(file) });
    }
  }

  /** Runs each test once, alone, on the present code and under the strict policy. It rules on nothing. */
  async rerun(seat: Seat, tests: Subject[]): Promise<Evidence[]> {
    const shown = tests.map(() => PASSED_OVER);
    if (tests.length === 0) return shown;
    const bench = (await this.venueOf(seat)).bench([...new Set(tests.map(({ file }) => file))]);
    try {
      await bench.each([...tests.entries()], async ([at, test], lane) => {
        if (await lane.passesOver(test.file)) return;
        const { run, isAlone } = await lane.run({ file: test.file, text: test.text });
        shown[at] = evidenceOf(run, test, isAlone);
      });
    } finally {
      await bench.close();
    }
    return shown;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#venues.values()].map(async (venue) => (await venue.catch(() => undefined))?.close()));
  }
}
