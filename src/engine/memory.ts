/** Recalls the baselines and verdicts of one suite, where nothing that they depended on has changed. */

import { randomUUID } from 'node:crypto';
import { digestOf, digestOfAll } from '../core/digest.ts';
import type { Site } from '../core/language.ts';
import type { Mutant, Verdict } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Placebos } from '../core/placebo.ts';
import { type Coverage, EVERY_FILE, type Run, type TestGroup } from '../core/run.ts';
import type { Contents } from '../project/state/contents.ts';
import type { Cache } from '../store/cache.ts';
import type { Baseline, Survey } from './survey.ts';
import type { Targets } from './target.ts';
import type { Trail } from './trail.ts';

export interface Remembering {
  cache: Cache;
  contents: Contents;
  /** Tells the suite from the project's others. */
  suite: string;
  /** Stands for all that is no file of the project: versions, installed packages and variables. */
  setting: string;
}

export interface Surveyed {
  baselines: Baseline[];
  inTeardown: Site[];
  notes: string[];
}

/** What the last unmutated run loaded. It holds only paths. */
interface Index {
  setupInputs: string[];
  groups: Pick<Baseline, 'group' | 'inputs'>[];
}

/** What a verdict rests on. With no `killer`, that is every group that reaches the mutant. */
interface Basis {
  killer?: string;
  inputs: Run['inputs'];
}

type StoredBaseline = Omit<Baseline, 'altered' | 'coverage'> & {
  altered: string[];
  coverage?: Omit<Coverage, 'switchable'> & { switchable: [Site, number][] };
};

const LASTING = new Set<Verdict['status']>(['Killed', 'Timeout', 'Survived', 'NoCoverage', 'CompileError']);

export class Memory {
  readonly #given: Remembering;
  readonly #name: string;
  /** By file, the digests of each target as it is and as it was instrumented. */
  readonly #texts = new Map<string, { plain: string; instrumented: string }>();
  readonly #inputDigests = new WeakMap<Baseline, string>();
  #index: Index;
  #background: string;

  constructor(given: Remembering, targets: Targets) {
    this.#given = given;
    this.#name = digestOfAll('index', given.suite);
    for (const [file, { source, instrumented }] of targets) {
      given.contents.assume(file, source.text);
      this.#texts.set(file, { plain: digestOf(source.text), instrumented: digestOf(instrumented.text) });
    }
    this.#index = (given.cache.get(this.#name) as Index | undefined) ?? { setupInputs: [], groups: [] };
    this.#background = this.#backgroundOf(this.#index);
  }

  /** `isWhole` says that no test has to run. For the `detailed` test files, what each single test runs is wanted. */
  recallSurvey(detailed: ReadonlySet<string>): Surveyed & { isWhole: boolean } {
    const { cache } = this.#given;
    const keys = this.#baselineKeys(detailed);
    const baselines = keys.flatMap((key) => revive(cache.open(key) as StoredBaseline | undefined) ?? []);
    const rest = cache.open(digestOfAll('survey', keys)) as Omit<Surveyed, 'baselines'> | undefined;
    return {
      inTeardown: [],
      notes: [],
      ...rest,
      baselines,
      isWhole: rest !== undefined && baselines.length === keys.length,
    };
  }

  rememberSurvey({ baselines, ...rest }: Surveyed, detailed: ReadonlySet<string>): void {
    const { cache, contents } = this.#given;
    const setupInputs = new Set([...this.#index.setupInputs, ...baselines.flatMap((baseline) => baseline.setupInputs)]);
    this.#index = {
      setupInputs: [...setupInputs]
        .filter((file) => file === EVERY_FILE || contents.listing.files.has(file))
        .toSorted(),
      groups: baselines.map(({ group, inputs }) => ({ group, inputs })),
    };
    this.#background = this.#backgroundOf(this.#index);
    cache.set(this.#name, this.#index);
    const keys = this.#baselineKeys(detailed);
    for (const [at, baseline] of baselines.entries()) if (!baseline.volatile) cache.seal(keys[at]!, store(baseline));
    cache.seal(digestOfAll('survey', keys), rest);
  }

  recall(mutant: Mutant, survey: Survey): Verdict | undefined {
    const { cache } = this.#given;
    const basis = cache.get(this.#nameOf(mutant)) as Basis | undefined;
    const key = basis && this.#verdictKey(mutant, basis, survey);
    return key === undefined ? undefined : (cache.open(key) as Verdict | undefined);
  }

  remember(mutant: Mutant, verdict: Verdict, { inputs, killer, volatile }: Trail, survey: Survey): void {
    if (volatile || !LASTING.has(verdict.status)) return;
    const isDetected = verdict.status !== 'Survived' && verdict.status !== 'NoCoverage';
    const basis: Basis =
      inputs === 'unknown'
        ? { inputs }
        : { inputs: ownInputs([...inputs]), killer: isDetected ? killer?.group.id : undefined };
    const key = this.#verdictKey(mutant, basis, survey);
    if (key === undefined) return;
    this.#given.cache.set(this.#nameOf(mutant), basis);
    this.#given.cache.seal(key, verdict);
  }

  /** Stands for the mutants and the changed tests that a search for placebos is about. */
  placeboQuestion(mutants: Mutant[][], changedTests: string[]): string {
    return digestOfAll(
      mutants.map((some) => some.map((mutant) => this.#nameOf(mutant))),
      changedTests,
    );
  }

  recallPlacebos(question: string, baseline: Baseline): Placebos | undefined {
    if (baseline.volatile) return undefined;
    return this.#given.cache.open(this.#placeboKey(question, baseline)) as Placebos | undefined;
  }

  rememberPlacebos(question: string, baseline: Baseline, placebos: Placebos): void {
    if (!baseline.volatile) this.#given.cache.seal(this.#placeboKey(question, baseline), placebos);
  }

  #placeboKey(question: string, baseline: Baseline): string {
    const { cache, contents } = this.#given;
    const { group } = baseline;
    const seen = [group.id, this.#inputsOf(baseline), contents.names(), cache.get(this.#eraName(group))];
    return digestOfAll('placebos', this.#background, question, seen);
  }

  /** A test of this group has been seen to vary, so no later job is to trust what the group has said so far. */
  forget({ group }: Baseline): void {
    this.#given.cache.set(this.#eraName(group), randomUUID());
  }

  #eraName({ id }: TestGroup): string {
    return `era ${this.#name} ${id}`;
  }

  #backgroundOf({ setupInputs, groups }: Index): string {
    const { contents, suite, setting } = this.#given;
    const loaded = groups.flatMap(({ group, inputs }) => (inputs === 'unknown' ? group.files : inputs));
    return digestOfAll(suite, setting, contents.background(setupInputs, new Set(loaded)));
  }

  /** A new file can take the place of an imported one, so every group runs again when the names change. */
  #baselineKeys(detailed: ReadonlySet<string>): string[] {
    const { contents } = this.#given;
    const { setupInputs, groups } = this.#index;
    const names = contents.names();
    const inSetup = setupInputs.some((file) => this.#texts.has(file));
    return groups.map(({ group, inputs }) => {
      const loads = (file: string): boolean => inSetup || inputs === 'unknown' || inputs.includes(file);
      const overlay = [...this.#texts].filter(([file]) => loads(file));
      const isDetailed = group.files.some((file) => detailed.has(file));
      return digestOfAll(this.#background, names, group.id, isDetailed, overlay, contents.of(ownInputs(inputs)));
    });
  }

  #nameOf({ file, span, replacement, fitted }: Mutant): string {
    return digestOfAll(this.#given.suite, file, this.#texts.get(file)!.plain, span, fitted ?? replacement).slice(0, 24);
  }

  /** `undefined` when one of the groups is gone, or uses something outside the project. */
  #verdictKey(mutant: Mutant, { killer, inputs }: Basis, survey: Survey): string | undefined {
    const { cache, contents } = this.#given;
    const eraOf = (group: TestGroup): unknown => cache.get(this.#eraName(group));
    const reaching = [...new Set(survey.steps(mutant).map(({ baseline }) => baseline))];
    const groups = killer === undefined ? reaching : reaching.filter(({ group }) => group.id === killer);
    if ((killer !== undefined && groups.length === 0) || groups.some(({ volatile }) => volatile)) return undefined;
    const extra = inputs.length === 0 ? [] : [contents.of(inputs), inputs === 'unknown' || contents.names()];
    const place = killer === undefined && [survey.runs(mutant), survey.runsInSetup(mutant), survey.isBypassed(mutant)];
    const seen = groups
      .map((baseline) => [baseline.group.id, this.#inputsOf(baseline), eraOf(baseline.group)])
      .toSorted(([a], [b]) => (a! < b! ? -1 : 1));
    return digestOfAll(this.#background, this.#nameOf(mutant), killer, place, seen, extra);
  }

  #inputsOf(baseline: Baseline): string {
    return once(this.#inputDigests, baseline, () => this.#given.contents.of(ownInputs(baseline.inputs)));
  }
}

/** Every package.json is part of the background, and a runner reads it only in its first run. */
function ownInputs(inputs: Run['inputs']): Run['inputs'] {
  return inputs === 'unknown' ? inputs : inputs.filter((file) => !/^(?:[^/].*\/)?package\.json$/.test(file));
}

function store(baseline: Baseline): StoredBaseline {
  const { altered, coverage } = baseline;
  return {
    ...baseline,
    altered: [...altered],
    coverage: coverage && { ...coverage, switchable: [...coverage.switchable] },
  };
}

function revive(stored: StoredBaseline | undefined): Baseline | undefined {
  if (!stored) return undefined;
  const { altered, coverage } = stored;
  return {
    ...stored,
    altered: new Set(altered),
    coverage: coverage && { ...coverage, switchable: new Map(coverage.switchable) },
  };
}
