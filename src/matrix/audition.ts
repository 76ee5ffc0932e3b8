/** Puts one test to mutants, alone where it can run alone, until it kills one. */

import type { Standing } from '../core/matrix.ts';
import type { Mutant } from '../core/mutant.ts';
import { type Coverage, type Failure, isUnsure, type Run, type TestRef, wholeOf } from '../core/run.ts';
import { LineIndex } from '../core/source.ts';
import { clears } from '../engine/placebos/evidence.ts';
import type { Proof } from '../engine/placebos/proof.ts';
import type { Baseline } from '../engine/survey.ts';
import type { Targets } from '../engine/target.ts';
import type { GridTest } from './tests.ts';

const MOST_MUTANTS = 200;
/** For a test in which reading has found no check. */
const MOST_FOR_SUSPECT = 24;
/** After a kill that touched the clock, chance or the outside. It is uneven, since a test may fail every other time. */
const REPEATS = [false, false, true, true, false, true, false, false, true, true, true, false];
const TIMEOUT = /^Failed: Timeout|(?:timed out (?:in|after)|timeout of) \d+ ?ms|resolution is still pending/i;

export interface Candidate {
  test: GridTest;
  /** The names that it runs under. */
  cases: string[];
  /** Set when another test bears one of those names: the lines by which the runner tells this one from it. */
  ownLines?: number[];
  /** The mutants whose code it is seen to run, the likeliest to be killed first. */
  reached: Mutant[];
  /** Those that may reach it by way of loading, a shared set-up or another process, given what ran with it. */
  further: (coverage: Coverage | undefined) => Mutant[];
}

/** `masked`: it failed, but after a neighbour did. `untold`: the runner could not vouch for the run. */
type Outcome = 'killed' | 'passed' | 'masked' | 'untold';

type Runs = Pick<Proof, 'mutated' | 'firstThatPasses'>;

export class Audition {
  readonly #proof: Runs;
  readonly #targets: Targets;
  readonly #baseline: Baseline;
  readonly #candidate: Candidate;
  /** Whether only a failed check counts. A smoke test is there to see crashes. */
  readonly #isSuspect: boolean;

  constructor(proof: Runs, targets: Targets, baseline: Baseline, candidate: Candidate) {
    this.#proof = proof;
    this.#targets = targets;
    this.#baseline = baseline;
    this.#candidate = candidate;
    this.#isSuspect = candidate.test.suspicion !== undefined && candidate.test.place?.layer !== 'L0';
  }

  async hold(): Promise<Standing> {
    const { test, cases } = this.#candidate;
    const { files } = this.#baseline.group;
    // A test may need those before it.
    const companies = [cases.map((name) => ({ file: test.file, name })), wholeOf([test.file])];
    if (files.length > 1) companies.push(wholeOf(files));
    for (const only of companies) {
      const standing = await this.#among(only, only === companies[0]);
      if (standing) return standing;
    }
    return { status: 'unknown', reason: 'it fails or is skipped when it is run again with no mutant' };
  }

  /** `undefined` when these tests do not pass by themselves. */
  async #among(only: TestRef[], isAlone: boolean): Promise<Standing | undefined> {
    const { test, reached, further } = this.#candidate;
    const isSampled = this.#isSuspect && !test.suspicion!.isUncertain;
    const outcomes: Outcome[] = [];
    const put = async (mutants: Mutant[]): Promise<Standing | 'red' | undefined> => {
      for (const mutant of mutants.slice(0, (isSampled ? MOST_FOR_SUSPECT : MOST_MUTANTS) - outcomes.length)) {
        const { outcome, run } = await this.#face(mutant, only, isAlone);
        if (outcome === 'killed') return this.#confirm(mutant, run!, only, isAlone);
        outcomes.push(outcome);
      }
      return undefined;
    };
    let found = await put(reached);
    let total = reached.length;
    if (!found) {
      // Python's runner records only whole runs.
      const record = test.file.endsWith('.py') ? undefined : 'coverage';
      const control = await this.#proof.firstThatPasses([only], { record });
      if (!control) return undefined;
      const others = isSampled ? [] : further(control.run.coverage);
      total += others.length;
      found = await put(others);
    }
    if (found) return found === 'red' ? undefined : found;
    if (outcomes.includes('masked')) return unknown('it fails only after another test has failed');
    if (outcomes.includes('untold')) return unknown('the runner could not put every mutant to it');
    if (isSampled) return { status: 'unearned', reason: 'it checks nothing that the code does' };
    if (total > outcomes.length) return unknown(`it kills none of the first ${outcomes.length} of ${total} mutants`);
    return { status: 'unearned', reason: total === 0 ? 'it runs no code with a mutant' : 'it kills no mutant' };
  }

  async #face(mutant: Mutant, only: TestRef[], isAlone: boolean): Promise<{ outcome: Outcome; run?: Run }> {
    const run = await this.#proof.mutated(mutant, { only, record: this.#candidate.ownLines && 'tests' });
    if (isUnsure(run) || run.blocked.length > 0) return { outcome: 'untold' };
    // A hang of the test itself counts for nothing, and in company it may be another's.
    if (run.end !== 'failed')
      return { outcome: run.end === 'passed' || isAlone || this.#isSuspect ? 'passed' : 'untold' };
    const kill = run.failures.findIndex((failure) => this.#counts(failure, isAlone));
    if (kill === -1) return { outcome: 'passed' };
    return { outcome: run.failures.slice(0, kill).every((failure) => this.#isOwn(failure)) ? 'killed' : 'masked', run };
  }

  /** The failure has to go away without the mutant. */
  async #confirm(mutant: Mutant, run: Run, only: TestRef[], isAlone: boolean): Promise<Standing | 'red'> {
    const passes = async (): Promise<boolean> => (await this.#proof.firstThatPasses([only])) !== undefined;
    if (!(await passes())) return 'red';
    for (const isMutated of run.contact === 'none' ? [] : REPEATS) {
      const holds = isMutated ? (await this.#face(mutant, only, isAlone)).outcome === 'killed' : await passes();
      if (!holds) return unknown('its result varies from run to run');
    }
    const { id, file, span, replacement } = mutant;
    const { line } = new LineIndex(this.#targets.get(file)!.source.text).position(span.start);
    return { status: 'earned', kill: { id, file, line, replacement } };
  }

  #isOwn({ test, line = -1 }: Failure): boolean {
    const { test: own, cases, ownLines } = this.#candidate;
    return test?.file === own.file && cases.includes(test.name) && ownLines?.includes(line) !== false;
  }

  #counts(failure: Failure, isAlone: boolean): boolean {
    if (TIMEOUT.test(failure.message) || failure.kind === 'load') return false;
    const { test, cases, ownLines, reached } = this.#candidate;
    if (!this.#isSuspect && this.#isOwn(failure) && failure.kind !== 'hook') return true;
    const suspicion = test.suspicion ?? { flaw: 'none', mayRelyOnThrow: false };
    const suspect = {
      ...suspicion,
      file: test.file,
      name: test.name,
      line: test.lines.first,
      cases,
      ownLines,
      reached,
    };
    return clears(failure, suspect, this.#targets, isAlone);
  }
}

function unknown(reason: string): Standing {
  return { status: 'unknown', reason };
}
