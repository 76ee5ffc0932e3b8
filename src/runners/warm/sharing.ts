/**
 * Lets workers share one station, a private copy with a warm runner in it, so that the runner starts and compiles
 * the project once. Runs that write nothing go side by side, and any other has the station to itself.
 * A worker that loses too much time waiting moves to a station of its own.
 */

import { Gate } from '../../core/gate.ts';
import type { Site } from '../../core/language.ts';
import { once } from '../../core/once.ts';
import type { Overlay, Plan, Run, TestGroup, Unsure } from '../../core/run.ts';
import type { Copies, Suite, Worker } from '../../core/runner.ts';

/** About what a new station takes to start and warm up. */
const PATIENCE_MS = 1500;

/** A lane is a worker's number. */
export interface Station {
  groups: TestGroup[];
  /** Whether a second station could run without disturbing this one. */
  mayHaveTwin: boolean;
  /** A worker loses its tester when it moves, or writes beside another. With these, it moves before its first run. */
  hasDearTesters: boolean;
  open(overlay: Overlay, signal: AbortSignal): Promise<Unsure | undefined>;
  /** Whether it holds nothing that could disturb other tests, or that has to be torn down. */
  readonly mayStay: boolean;
  /** Goes on as if it had been opened with this overlay. Returns false when only a new station can do that. */
  rebase(overlay: Overlay): boolean;
  /** Resolves to `undefined`, with the copy untouched, when the run turns out to need the station to itself. */
  runBeside(lane: number, plan: Plan, signal: AbortSignal): Promise<Run | Unsure | undefined>;
  runAlone(lane: number, plan: Plan, signal: AbortSignal): Promise<Run | Unsure>;
  leave(lane: number): void;
  close(): Promise<Site[]>;
}

interface Shared {
  station: Station;
  /** What was on disk as the runner started. */
  overlay?: Overlay;
  opened?: Promise<Unsure | undefined>;
  gate: Gate;
  members: number;
  /** The groups that have needed the station to themselves. */
  loners: Set<string>;
}

export function sharingSuite(runner: string, start: (copies: Copies, number: number) => Station): Suite {
  const stations = new Map<Copies, Shared>();
  const sharedIn = (copies: Copies): Shared =>
    once(stations, copies, () => ({ station: start(copies, 1), gate: new Gate(), members: 0, loners: new Set() }));
  return {
    runner,
    parallel: true,
    warmUp: (copies) => void sharedIn(copies),
    async open({ copies, number, overlay }, signal) {
      const known = stations.get(copies);
      if (known?.overlay && known.overlay !== overlay) {
        known.members = 0;
        if (!known.station.rebase(overlay)) {
          stations.delete(copies);
          void known.station.close();
        }
      }
      const shared = sharedIn(copies);
      shared.overlay = overlay;
      shared.members++;
      const unsure = await (shared.opened ??= shared.station.open(overlay, signal));
      if (unsure) return unsure;
      const openOwn = async (): Promise<Station | undefined> => {
        const own = start(copies, number);
        return (await own.open(overlay, signal)) ? undefined : own;
      };
      const member = new Member(shared, number, openOwn, copies.lasting);
      if (number > 1 && shared.station.hasDearTesters) await member.moveOut();
      return member;
    },
  };
}

class Member implements Worker {
  readonly groups: TestGroup[];
  readonly #shared: Shared;
  readonly #lane: number;
  readonly #staysWarm: boolean;
  /** Absent once it has been tried. */
  #openOwn: (() => Promise<Station | undefined>) | undefined;
  #own: Station | undefined;
  #waitedMs = 0;

  constructor(shared: Shared, lane: number, openOwn: () => Promise<Station | undefined>, staysWarm: boolean) {
    this.#staysWarm = staysWarm;
    this.groups = shared.station.groups;
    this.#shared = shared;
    this.#lane = lane;
    this.#openOwn = shared.station.mayHaveTwin ? openOwn : undefined;
  }

  async run(plan: Plan, signal: AbortSignal): Promise<Run | Unsure> {
    if (this.#waitedMs > PATIENCE_MS && this.#shared.members > 1) await this.moveOut();
    if (this.#own) return this.#own.runAlone(this.#lane, plan, signal);

    const { station, loners, members } = this.#shared;
    const isEdit = plan.mutant !== undefined && plan.mutant.site === undefined;
    if (members > 1 && !isEdit && !loners.has(plan.group.id)) {
      const run = await this.#enter(plan.overlay, () => station.runBeside(this.#lane, plan, signal));
      if (run) return run;
      loners.add(plan.group.id);
    }
    return this.#enter(undefined, () => station.runAlone(this.#lane, plan, signal));
  }

  async close(): Promise<Site[]> {
    const { station } = this.#shared;
    const sites = await Promise.all([
      this.#own?.close() ?? [],
      this.#staysWarm && station.mayStay ? [] : station.close(),
    ]);
    return sites.flat();
  }

  #enter<T>(overlay: Overlay | undefined, run: () => Promise<T>): Promise<T> {
    const since = performance.now();
    return this.#shared.gate.pass(overlay, () => {
      this.#waitedMs += performance.now() - since;
      return run();
    });
  }

  async moveOut(): Promise<void> {
    const opening = this.#openOwn?.();
    if (!opening) return;
    this.#openOwn = undefined;
    this.#shared.members--;
    this.#own = await opening;
    if (this.#own) this.#shared.station.leave(this.#lane);
    else this.#shared.members++;
  }
}
