/** A fast runner and a reference runner for simulated tests, which write down each run that they are asked for. */

import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Coverage, isAmong, type Plan, type Run, type TestGroup, type Unsure } from '../../../src/core/run.ts';
import type { Suite, Worker } from '../../../src/core/runner.ts';
import type { Targets } from '../../../src/engine/target.ts';
import { INSTRUMENTED } from './code.ts';
import type { Scene, TestFiles } from './tests.ts';

/** An engine that would never end fails instead. */
const MOST_RUNS = 400;

export interface Manner {
  /** All files are one group, as under Mocha. */
  isOneGroup?: boolean;
  /** As for Python: every run is a new process, and may leave out the tests that do not reach its mutant. */
  startsClean?: boolean;
  cannotSkip?: boolean;
  /** Its failures have a title and no file. */
  hidesFiles?: boolean;
  hidesTests?: boolean;
  /** Why it does not start. */
  refusal?: string;
  notes?: string[];
  /** The lines that run as a worker shuts down. */
  teardown?: string[];
}

export class Runners {
  /** Such as `x switch a`, `x edit a+b patient` and `command unmutated`. */
  readonly log: string[] = [];
  readonly plans: Plan[] = [];
  /** The runs that began while another was under way. */
  readonly overlapping: string[] = [];
  /** The workers that have run since they were last closed. */
  readonly awake = new Set<string>();
  /** The time that all runs have taken. */
  now = 0;
  readonly #tests: TestFiles;
  readonly #targets: Targets;
  /** By test, the sites that it ran when last recorded. */
  readonly #reach = new Map<string, number[]>();
  #underWay = 0;
  #processes = 0;

  constructor(tests: TestFiles, targets: Targets) {
    this.#tests = tests;
    this.#targets = targets;
  }

  suite(runner: 'fast' | 'reference', manner: Manner): Suite {
    return {
      runner,
      parallel: runner === 'fast',
      startsClean: runner === 'reference' || manner.startsClean,
      notes: manner.notes && new Set(manner.notes),
      open: ({ number }) =>
        Promise.resolve(manner.refusal ? { unsure: manner.refusal } : this.#worker(runner, number, manner)),
    };
  }

  #worker(runner: string, number: number, manner: Manner): Worker {
    const isFast = runner === 'fast';
    const files = Object.keys(this.#tests);
    const own: TestGroup[] = manner.isOneGroup ? [{ id: 'all', files }] : files.map((id) => ({ id, files: [id] }));
    let warm: { id: string; state: Set<string> } | undefined;
    return {
      groups: isFast ? own : [{ id: 'command', files: [] }],
      run: async (plan) => {
        const entry = this.#describe(plan, isFast, manner);
        if (this.log.push(entry) > MOST_RUNS) throw new Error('The engine does not come to an end.');
        this.plans.push(plan);
        this.awake.add(`${runner} ${number}`);
        if (this.#underWay++ > 0) this.overlapping.push(entry);
        await nextTurn();
        this.#underWay--;

        const staysWarm = isFast && !manner.startsClean;
        const isNew = !warm || !staysWarm || plan.fresh === true;
        const { id, state } = (warm = isNew ? { id: String(++this.#processes), state: new Set() } : warm!);
        const run = this.#run(plan, { isFast, state }, manner);
        if (state.has('retire')) warm = undefined;
        if ('unsure' in run) return run;
        this.now += run.durationMs;
        return staysWarm ? { ...run, process: { id, isNew } } : run;
      },
      close: () => {
        warm = undefined;
        this.awake.delete(`${runner} ${number}`);
        return Promise.resolve((manner.teardown ?? []).map((name) => this.#placeOf(name).site));
      },
    };
  }

  #run(plan: Plan, { isFast, state }: Pick<Scene, 'isFast' | 'state'>, manner: Manner): Run | Unsure {
    const { group, skip = [], only, mutant, record } = plan;
    const files = isFast ? group.files : Object.keys(this.#tests);
    const run: Run = {
      end: 'passed',
      failures: [],
      durationMs: 10,
      contact: 'none',
      inputs: [],
      altered: [],
      blocked: [],
    };
    const coverage: Coverage = { switchable: new Map(), onDisk: [], read: [], bypassed: [], inSetup: [] };
    if (record === 'tests' && !manner.hidesTests) coverage.byTest = [];
    const inputs = new Set(files);
    const isInstrumented = isInstrumentedIn(plan) || (manner.startsClean === true && record !== undefined);
    const edited = editsIn(plan);

    const all = files.flatMap((file) =>
      Object.keys(this.#tests[file]!).map((name, at) => ({ file, name, line: at + 1 })),
    );
    let chosen = all.filter((test) => {
      const failure = { kind: 'throw', message: '', test } as const;
      return (manner.cannotSkip || !isAmong(failure, skip)) && (!only || isAmong(failure, only));
    });
    if (isFast && manner.startsClean && plan.shortcut && mutant) {
      const reaching = chosen.filter(({ name }) => this.#reach.get(name)?.some((site) => mutant.reach.includes(site)));
      if (reaching.length < chosen.length) run.reachedBy = reaching.map((test) => all.indexOf(test));
      chosen = reaching;
    }

    for (const { file, name, line } of chosen) {
      const sites: number[] = [];
      const note = (site: number, where: 'onDisk' | 'inSetup' | undefined): void => {
        if (!isInstrumented) return;
        sites.push(site);
        if (where || !isFast) coverage[where ?? 'onDisk'].push(site);
        else coverage.switchable.set(site, (coverage.switchable.get(site) ?? 0) + 1);
      };
      const loads: Scene['loads'] = (id, where) => {
        inputs.add(this.#placeOf(id).file);
        note(this.#placeOf(id).loadSite, where);
        return edited.includes(id);
      };
      const runs: Scene['runs'] = (id, where) => {
        if (where === 'inSetup' && isFast) return note(this.#placeOf(id).site, where) ?? false;
        note(this.#placeOf(id).site, where === 'onDisk' ? where : undefined);
        return loads(id) || (!where && mutant?.site === this.#placeOf(id).site);
      };
      const outcome = this.#tests[file]![name]!({ plan, isFast, isInstrumented, state, run, coverage, runs, loads });
      if (record) this.#reach.set(name, sites);
      coverage.byTest?.push({ file, name, line, sites });
      if (!outcome) continue;
      if (typeof outcome === 'object' && 'unsure' in outcome) return outcome;
      run.end = typeof outcome === 'string' ? outcome : 'failed';
      if (typeof outcome === 'string') break;
      const who = manner.hidesFiles ? { title: name } : { test: { file, name } };
      run.failures.push({ kind: 'assertion', message: 'wrong', ...who, ...(outcome !== true && outcome) });
      if (plan.bail) break;
    }
    const seen = isFast && run.inputs !== 'unknown' ? [...inputs, ...run.inputs] : 'unknown';
    return { testCount: chosen.length, coverage: record && coverage, ...run, inputs: seen };
  }

  #describe(plan: Plan, isFast: boolean, { startsClean }: Manner): string {
    const { group, mutant, record, limits, fresh, only, shortcut } = plan;
    const placements = [...this.#targets.values()].flatMap(({ instrumented }) => [...instrumented.placements]);
    const switched = placements.find(([, { site }]) => site === mutant?.site);
    const mutation = switched ? `switch ${switched[0]}` : `edit ${editsIn(plan).join('+')}`;
    const isPlain = isFast && !isInstrumentedIn(plan);
    return [
      group.id,
      mutant ? mutation : record ? `record ${record}` : 'unmutated',
      only && `only ${only.map(({ file, name }) => name || file).join('+')}`,
      mutant && limits.patient && 'patient',
      mutant && startsClean && !shortcut && !only && 'whole',
      startsClean ? !isPlain && !record && 'instrumented' : isPlain && !mutant && 'plain',
      fresh && 'fresh',
    ]
      .filter(Boolean)
      .join(' ');
  }

  #placeOf(name: string): { file: string; site: number; loadSite: number } {
    const { source, instrumented } = [...this.#targets.values()].find(({ mutants }) =>
      mutants.some(({ id }) => id === name),
    )!;
    return { file: source.file, site: instrumented.placements.get(name)!.site, loadSite: instrumented.loadSite };
  }
}

function isInstrumentedIn({ overlay }: Plan): boolean {
  return [...overlay.values()].some((text) => text.includes(INSTRUMENTED));
}

function editsIn({ overlay }: Plan): string[] {
  return [...overlay.values()].flatMap((text) => text.match(/^\w+(?=!)/gm) ?? []);
}
