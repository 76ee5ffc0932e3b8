/** A runner that starts no process. It finds the tests in each file by their titles, and each does as its script says. */

import type { Contact, Coverage, Failure, Overlay, Plan, Run, TestRun, Unsure } from '../../../src/core/run.ts';
import type { Seat, Suite } from '../../../src/core/runner.ts';
import { type Callee, calleeOf, CART, editIn, type Id, IDS, PROBED } from './cart.ts';

/** What a test finds around it in one run. */
export interface Scene {
  mutant?: Id;
  isSwitched: boolean;
  /** A `decoy` is an edit, with the original in a comment. */
  source: 'plain' | 'probed' | 'respaced' | 'edited' | 'decoy';
  trick?: keyof typeof TRICKS;
  /** The other tests of the run, and those of them that come first. */
  beside: string[];
  after: string[];
  /** The plain command runs it. */
  isPlain: boolean;
  isStrict: boolean;
  plan: Plan;
  /** How often it has run before. */
  nth: number;
}

/** What it does to the run. */
export interface Act extends Partial<Run>, Partial<Unsure> {
  /** A `crash` is thrown by the code, and a `slip` by the test. After `load`, no test of its file runs. */
  fails?: 'assertion' | 'crash' | 'slip' | 'load' | false;
  says?: string;
  error?: string;
  /** In place of the functions that it calls as a rule. */
  calls?: Callee[];
  covers?: Partial<Coverage>;
  /** Later tests do not run. */
  isLast?: boolean;
}

export interface Script {
  kills?: Id[];
  /** Default: the functions of its kills, or else `add`. */
  calls?: Callee[];
  contact?: Contact;
  does?: (scene: Scene) => Act | false | undefined;
}

const TRICKS = {
  blind: /is hidden/,
  later: /globalThis\.Date/,
  lowest: /Math\.random = .*\? 0 \+/,
  highest: /Math\.random = /,
};

interface Test {
  file: string;
  name: string;
  line: number;
}

export class Runner {
  /** A line for each run: its tests, and all that set it apart from a plain one. */
  readonly runs: string[] = [];
  readonly plans: Plan[] = [];
  readonly seats: Seat[] = [];
  closed = 0;
  readonly #scripts: Record<string, Script>;
  readonly #onDisk: Overlay;
  readonly #counts = new Map<string, number>();

  constructor(scripts: Record<string, Script>, onDisk: Overlay) {
    this.#scripts = scripts;
    this.#onDisk = onDisk;
  }

  /** The plain command sees no more than a real one: no single test's coverage, and no file of a failure. */
  suite(runner: 'fast' | 'plain'): Suite {
    const open: Suite['open'] = async (seat) => {
      this.seats.push(seat);
      const listed = [...this.#onDisk.keys(), ...seat.overlay.keys()].filter((file) => file.endsWith('.test.js'));
      return {
        groups: [{ id: runner, files: runner === 'fast' ? [...new Set(listed)] : [] }],
        run: async (plan) => this.#run(plan, runner === 'plain', 'isStrict' in seat.copies),
        close: async () => (this.closed++, []),
      };
    };
    return { runner, parallel: true, open };
  }

  #run(plan: Plan, isPlain: boolean, isStrict: boolean): Run | Unsure {
    const isSkipped = (file: string): boolean => plan.skip?.some((one) => one.file === file && !one.name) === true;
    const files = [...new Map([...this.#onDisk, ...plan.overlay])].filter(([file]) => !isSkipped(file));
    const tests = files.flatMap(([file, text]) => testsIn(file, text));
    const names = tests.map(({ name }) => name);
    const common = { ...setUpBy(plan), isPlain, isStrict, plan };
    if (this.plans.push(plan) > 500) throw new Error('The runs do not end.');
    this.runs.push(lineFor(names, common));

    const acts = new Map<Test, Act>();
    for (const [at, test] of tests.entries()) {
      const nth = this.#counts.get(test.name) ?? 0;
      this.#counts.set(test.name, nth + 1);
      const scene = { ...common, nth, beside: names.toSpliced(at, 1), after: names.slice(0, at) };
      const act = actOf(this.#scripts[test.name] ?? {}, scene);
      if (act.unsure !== undefined) return { unsure: act.unsure };
      acts.set(test, act);
      if (act.isLast || (act.fails && plan.bail)) break;
    }
    return runOf(acts, plan, isPlain);
  }
}

function testsIn(file: string, text: string): Test[] {
  return text.split('\n').flatMap((code, at) => {
    const name = /^it(?:\.only)?\('(.*?)'/.exec(code)?.[1];
    return name === undefined ? [] : { file, name, line: at + 1 };
  });
}

function setUpBy({ overlay, mutant }: Plan): Pick<Scene, 'mutant' | 'isSwitched' | 'source' | 'trick'> {
  const text = overlay.get('cart.js') ?? CART;
  const [edit, site] = [editIn(text), mutant?.site];
  const trick = Object.entries(TRICKS).find(([, sign]) => [...overlay.values()].some((one) => sign.test(one)))?.[0];
  const unedited = text === CART ? 'plain' : text === PROBED ? 'probed' : 'respaced';
  return {
    source: edit === undefined ? unedited : text.includes('a + b') && text.includes('\n//') ? 'decoy' : 'edited',
    mutant: site !== undefined && text === PROBED ? IDS[site] : edit,
    isSwitched: site !== undefined,
    trick: trick as Scene['trick'],
  };
}

function lineFor(names: string[], scene: Omit<Scene, 'beside' | 'after' | 'nth'>): string {
  const { source, mutant, isSwitched, trick, isPlain, plan } = scene;
  const who = [isPlain && 'suite', ...names.filter((name) => !name.startsWith('old'))].filter(Boolean).join('+');
  const state = isSwitched ? 'switched' : source !== 'plain' && source;
  const marks = [state, mutant, trick, plan.record && 'recorded', plan.fresh && 'fresh', plan.bail && 'bail'];
  return [who, ...marks].filter(Boolean).join(' ');
}

function actOf({ kills = [], calls, contact, does }: Script, scene: Scene): Act {
  const fails = scene.mutant !== undefined && kills.includes(scene.mutant) && 'assertion';
  const usual: Act = { fails, calls: calls ?? (kills.length > 0 ? kills.map(calleeOf) : ['add']) };
  return { ...usual, ...(contact && { contact }), ...does?.(scene) };
}

function runOf(acts: Map<Test, Act>, { record }: Plan, isPlain: boolean): Run {
  const unloaded = [...acts].filter(([, { fails }]) => fails === 'load');
  const ran = [...acts].filter(([{ file }]) => !unloaded.some(([other]) => other.file === file));
  const failures = [...unloaded, ...ran].flatMap(([test, act]) => (act.fails ? failureOf(test, act, isPlain) : []));
  const byTest = ran.map(([test, { calls = [] }]): TestRun => {
    return { ...test, sites: IDS.flatMap((id, site) => (calls.includes(calleeOf(id)) ? site : [])) };
  });
  const sites = [...new Set(byTest.flatMap((test) => test.sites))];
  const reached = isPlain
    ? { switchable: new Map(), onDisk: sites }
    : { switchable: new Map(sites.map((site) => [site, 1])), onDisk: [], byTest };
  const covers = [...acts.values()].map((act) => act.covers);
  const run: Run = {
    end: failures.length > 0 ? 'failed' : 'passed',
    failures,
    durationMs: 1,
    inputs: [],
    altered: [],
    blocked: [],
    coverage: record && Object.assign({ ...reached, read: [], bypassed: [], inSetup: [] }, ...covers),
    ...(isPlain
      ? { contact: 'shared', selfContained: true, totalRun: ran.length }
      : { contact: 'none', testCount: ran.length }),
  };
  return Object.assign(run, ...acts.values());
}

function failureOf({ file, name, line }: Test, { fails, says = 'no', error }: Act, isPlain: boolean): Failure {
  if (fails === 'load') return { kind: 'load', message: says, test: { file, name: '' } };
  const frames = [...(fails === 'crash' ? [{ file: 'cart.js', line: 1 }] : []), { file, line }];
  const thrown = { error: error ?? (fails === 'assertion' ? 'AssertionError' : 'TypeError'), text: says, frames };
  const named = isPlain ? { title: name } : { test: { file, name } };
  return { kind: fails === 'assertion' ? fails : 'throw', message: says, thrown, ...named };
}
