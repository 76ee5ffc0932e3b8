/** Puts an edit to the plain command of each suite that judges its file, in the order that `check` keeps. */

import { UserError } from '../../core/errors.ts';
import { once } from '../../core/once.ts';
import type { Progress, Replay } from '../../core/result.ts';
import { isUnsure, type Overlay, type Run, type SetAside, type Unsure } from '../../core/run.ts';
import type { Copies } from '../../core/runner.ts';
import type { Source } from '../../core/source.ts';
import { patientLimits } from '../../engine/limits.ts';
import { Reference } from '../../engine/reference.ts';
import { describeFailure } from '../../engine/refusals.ts';
import { type Arrangement, arrange, outputsOf } from '../arrangements.ts';
import { hasNoTests, type Leg, Legs, titleOf } from '../legs.ts';
import type { Parts } from '../parts.ts';
import type { SavedReport } from '../saved/report.ts';

export type Observation = Pick<Replay, 'observed' | 'detail'>;

/** With any test to overlook, the reference runner overrules a config that stops at the first failure. */
const NO_TEST = { file: '.', name: 'no test' };

export interface Setting {
  copies: Copies;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export class Replayer {
  /** By file. */
  readonly #routes: Map<string, { text: string; legs: Leg[] }>;
  /** With none, the tests that are red are found here, and set aside. */
  readonly #report: SavedReport | undefined;
  readonly #arranged = new Map<Leg, Promise<Arrangement[]>>();
  readonly #opened = new Map<Arrangement, Promise<Reference>>();
  readonly #commands = new Set<string>();

  static async of(parts: Parts, sources: Source[], report?: SavedReport): Promise<Replayer> {
    const legs = new Legs();
    const routes = new Map<string, { text: string; legs: Leg[] }>();
    for (const { file, text } of sources) {
      const lineup = await parts.of(file);
      const own = legs.of(lineup.filter(({ pkg }) => !report?.testedFromRoot?.includes(pkg.dir)));
      routes.set(file, { text, legs: own.filter(({ suites }) => suites instanceof UserError || !suites.isRepeated) });
    }
    return new Replayer(routes, report);
  }

  private constructor(routes: Map<string, { text: string; legs: Leg[] }>, report?: SavedReport) {
    this.#routes = routes;
    this.#report = report;
  }

  /** The files that the private copy has to hold as its own. */
  get needed(): string[] {
    const legs = new Set([...this.#routes.values()].flatMap((route) => route.legs));
    return [
      ...this.#routes.keys(),
      ...[...legs].flatMap(({ suites }) => (suites instanceof UserError ? [] : outputsOf(suites))),
    ];
  }

  /** Those that have run, as a person would type them. */
  get command(): string {
    return [...this.#commands].join('; ');
  }

  /** With no `edited` text, it runs the tests unmutated. Throws a `UserError` when the file's first suite cannot judge. */
  async observe(setting: Setting, file: string, edited?: string): Promise<Observation> {
    const { legs } = this.#routes.get(file)!;
    let doubt: Observation | undefined;
    for (const leg of legs) {
      try {
        const reference = await this.#referenceFor(setting, leg, file);
        const seen = observationOf(await reference.run(edited === undefined ? undefined : new Map([[file, edited]])));
        const mayBeSpoiled = edited !== undefined && seen.observed !== 'passed' && reference.baseline.stateful;
        if (mayBeSpoiled && observationOf(await reference.run()).observed !== 'passed')
          return { observed: 'unknown', detail: 'the tests now fail with no mutant' };
        if (seen.observed === 'unknown') doubt ??= seen;
        else if (seen.observed !== 'passed') return seen;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (hasNoTests(leg, error)) continue;
        if (leg === legs[0]) throw error;
        doubt ??= { observed: 'unknown', detail: `the tests of ${titleOf(leg)} cannot judge: ${error.problem.cause}` };
      }
    }
    return doubt ?? { observed: 'passed' };
  }

  /** The plain commands that judge a file. Their runs go on past a failure, so that each test has its say. */
  async *commandsFor(
    setting: Setting,
    file: string,
  ): AsyncGenerator<{ setAside: SetAside[]; run: (edits: Overlay) => Promise<Run | Unsure> }> {
    for (const leg of this.#routes.get(file)!.legs) {
      const reference = await this.#referenceFor(setting, leg, file).catch((error: unknown) => {
        if (!(error instanceof UserError && hasNoTests(leg, error))) throw error;
      });
      if (!reference) continue;
      const { setAside, durationMs } = reference.baseline;
      const plan = {
        mutant: { reach: [] },
        skip: [...setAside, NO_TEST],
        bail: false,
        explains: true,
        limits: patientLimits(durationMs),
      };
      const run = async (overlay: Overlay): Promise<Run | Unsure> => {
        const runs: (Run | Unsure)[] = [];
        await reference.crew.each(reference.crew.groups, async (worker, group) => {
          runs.push(await worker.run({ ...plan, group, overlay }, setting.signal));
        });
        return runs[0]!;
      };
      yield { setAside, run };
    }
  }

  async #referenceFor({ copies, signal, onProgress }: Setting, leg: Leg, file: string): Promise<Reference> {
    const { suites } = leg;
    if (suites instanceof UserError) throw suites;
    const arrangements = await once(this.#arranged, leg, () => {
      onProgress?.({ kind: 'stage', title: 'Running the tests unmutated' });
      const own = [...this.#routes].filter(([, { legs }]) => legs.includes(leg));
      return arrange(suites, new Map(own.map(([name, { text }]) => [name, text])), { copies, signal });
    });
    const arrangement = arrangements.find(({ files }) => files.includes(file))!;
    this.#commands.add(arrangement.suites.command);
    return once(this.#opened, arrangement, () =>
      this.#report
        ? Reference.open(arrangement.suites, copies, signal, this.#report.setAside)
        : Reference.admit(arrangement.suites, copies, signal, { setAside: [], red: [] }),
    );
  }
}

function observationOf(run: Run | Unsure): Observation {
  if (isUnsure(run)) return { observed: 'unknown', detail: run.unsure };
  const {
    end,
    failures: [failure],
    blocked,
  } = run;
  if (blocked.length > 0)
    return { observed: 'unknown', detail: `it was stopped from writing outside the private copy: ${blocked[0]}` };
  if (end === 'passed') return { observed: 'passed' };
  if (!failure) return { observed: 'timed-out' };
  return { observed: failure.kind === 'build' ? 'rejected-by-build' : 'failed', detail: describeFailure(failure) };
}
