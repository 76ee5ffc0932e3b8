/** Holds the kept tests against each other, and against the rest of the suite. */

import { cannotJudge } from '../core/errors.ts';
import type { Mutant } from '../core/mutant.ts';
import { type Overlay, PLAIN } from '../core/run.ts';
import type { Bench } from './bench.ts';
import { isOfTest } from './evidence.ts';
import type { Hearing } from './hearing.ts';
import type { Objection, PlainCommand } from './plain-command.ts';
import type { Proposal } from './proposal.ts';

/** The whole text of each file, with these tests in it. */
export type Assemble = (proposals: Proposal[]) => Overlay | Promise<Overlay>;

/** The mutants that each test is kept for. */
export type Kept = Map<Hearing, Mutant[]>;

export class Company {
  readonly #bench: Bench;
  readonly #plain: PlainCommand;
  readonly #earlier: Overlay;
  readonly #assemble: Assemble;
  readonly #confirmed = new Map<Mutant, Hearing>();

  constructor(bench: Bench, plain: PlainCommand, earlier: Overlay, assemble: Assemble) {
    this.#bench = bench;
    this.#plain = plain;
    this.#earlier = earlier;
    this.#assemble = assemble;
  }

  async filesOf(hearings: Hearing[]): Promise<Overlay> {
    return this.#plain.tidied(await this.#assemble(hearings.map(({ proposal }) => proposal)));
  }

  /** Whether each passes in the file that it shares, and kills there what it killed alone. Otherwise it loses that. */
  async holdsTogether(kept: Kept, files: Overlay): Promise<boolean> {
    let holds = true;
    for (const [file, text] of files) {
      const own = [...kept.keys()].filter(({ proposal }) => proposal.file === file);
      const { run } = await this.#bench.run({ file, text, isWhole: true });
      const failing = own.filter((hearing) => hearing.read(run, false).kind !== 'passed');
      // What fails them all, such as a load error, is the fault of one.
      const isShared = failing.length === own.length && own.length > 1;
      const culprits = isShared ? [await firstToSpoil(own, (some) => this.#failsTogether(file, some))] : failing;
      for (const culprit of culprits) {
        const evidence = culprit.read(run, false);
        if (evidence.kind !== 'passed')
          culprit.rule('broken', `it passes alone, but not among the other tests of its file: ${evidence.message}`);
      }
      const isSound = culprits.length === 0 && (await this.#stillKill(own, kept, text));
      holds &&= isSound;
    }
    return holds;
  }

  /** Whether the plain command passes with them. Otherwise those to blame are ruled out. */
  async holdsBeside(hearings: Hearing[], files: Overlay): Promise<boolean> {
    const objection = await this.#plain.objectionTo(files, this.#earlier);
    if (!objection) return true;
    const named = namedBy(objection, hearings, files);
    for (const [hearing, message] of named) hearing.rule('broken', message);
    if (named.size > 0) return false;

    const control = await this.#plain.objectionTo(PLAIN, this.#earlier);
    if (control) {
      throw cannotJudge(
        `The tests now fail with no new test among them, so none can be proved beside them.\n  ${control.message}`,
        'If that test is flaky, run testbite again. Otherwise fix or skip it.',
      );
    }
    let { message } = objection;
    const spoils = async (some: Hearing[]): Promise<boolean> => {
      const found = await this.#plain.objectionTo(await this.filesOf(some), this.#earlier);
      message = found?.message ?? message;
      return found !== undefined;
    };
    const culprit = await firstToSpoil(hearings, spoils);
    culprit.rule('broken', `the plain test command fails with it: ${message}`);
    return false;
  }

  async #stillKill(hearings: Hearing[], kept: Kept, text: string): Promise<boolean> {
    let holds = true;
    for (const hearing of hearings) {
      for (const mutant of kept.get(hearing)!) {
        if (this.#confirmed.get(mutant) === hearing) continue;
        if (await hearing.failsOn(mutant, text)) this.#confirmed.set(mutant, hearing);
        else hearing.kills.set(mutant, (holds = false));
      }
    }
    return holds;
  }

  async #failsTogether(file: string, hearings: Hearing[]): Promise<boolean> {
    const { run } = await this.#bench.run({ file, text: (await this.filesOf(hearings)).get(file)!, isWhole: true });
    return hearings.some((hearing) => hearing.read(run, false).kind !== 'passed');
  }
}

/** The tests that failed themselves, or in whose lines an inspection found fault. */
function namedBy({ run, places = [] }: Objection, hearings: Hearing[], files: Overlay): Map<Hearing, string> {
  const named = new Map<Hearing, string>();
  for (const hearing of hearings) {
    const evidence = run?.failures.some((one) => isOfTest(one, hearing.proposal.name)) && hearing.read(run, false);
    if (evidence && evidence.kind !== 'passed')
      named.set(hearing, `it passes alone, but not beside the rest of the suite: ${evidence.message}`);
  }
  for (const { file, line, message } of places) {
    const lines = files.get(file)!.split('\n');
    const above = lines.slice(0, line).join('\n').replaceAll('\\', '');
    const startOf = ({ proposal }: Hearing): number =>
      proposal.file === file ? above.lastIndexOf(proposal.name.replaceAll('\\', '')) : -1;
    const [nearest] = hearings.filter((one) => startOf(one) !== -1).toSorted((a, b) => startOf(b) - startOf(a));
    // A line above the first test, such as an import, is the fault of those that need it.
    const needs = ({ proposal }: Hearing): boolean =>
      proposal.file === file && proposal.text.split('\n').includes(lines[line - 1]!);
    for (const one of nearest ? [nearest] : hearings.filter(needs)) if (!named.has(one)) named.set(one, message);
  }
  return named;
}

/** Given that all of them together spoil a run, and none does not: the last of the shortest start that does. */
async function firstToSpoil<T>(all: T[], spoils: (some: T[]) => Promise<boolean>): Promise<T> {
  let [sound, spoiled] = [0, all.length];
  while (spoiled - sound > 1) {
    const middle = (sound + spoiled) >> 1;
    if (await spoils(all.slice(0, middle))) spoiled = middle;
    else sound = middle;
  }
  return all[spoiled - 1]!;
}
