/** What the suite does by itself under the strict policy, which it has to go on doing beside a model's tests. */

import { cannotJudge } from '../core/errors.ts';
import { isUnsure, type Overlay, PLAIN, type Run, testOf, type Unsure } from '../core/run.ts';
import { litterOf } from './conduct.ts';
import { describeRed, type PlainCommand } from './plain-command.ts';

const MOST_NAMED = 5;
const SWALLOWS = 'it keeps other tests from running, or from failing';

export class Yardstick {
  readonly #strict: PlainCommand;
  readonly #standard: PlainCommand;
  readonly #earlier: Overlay;
  /** An edit that the suite notices. */
  readonly #fault: Overlay | undefined;
  #usual: Promise<Run> | undefined;
  #underFault: Promise<Run | Unsure> | undefined;

  constructor(strict: PlainCommand, standard: PlainCommand, earlier: Overlay, fault: Overlay | undefined) {
    this.#strict = strict;
    this.#standard = standard;
    this.#earlier = earlier;
    this.#fault = fault;
  }

  /** The run of the project's own tests, and those delivered earlier. Throws a `UserError` when it is red. */
  usual(): Promise<Run> {
    return (this.#usual ??= this.#measure());
  }

  /** Why a green run of the plain command, with these files, is not to be believed or not to be had. */
  async objectionTo(run: Run, files: Overlay): Promise<string | undefined> {
    const usual = await this.usual();
    if ((run.totalRun ?? 0) < (usual.totalRun ?? 0)) return SWALLOWS;
    const blocked = run.blocked.find((one) => !usual.blocked.includes(one));
    if (blocked !== undefined && usual.blocked.length === 0) return 'the sandbox stopped it';
    return litterOf(run, usual) ?? ((await this.#hidesFault(files)) ? SWALLOWS : undefined);
  }

  async #measure(): Promise<Run> {
    let run = await this.#strict.run(this.#earlier);
    if (isGreen(run)) return run;
    const standard = await this.#standard.run(PLAIN);
    if (!isGreen(standard)) throw redWithoutNewTests(describeRed(standard));
    run = await this.#strict.run(this.#earlier);
    if (isGreen(run)) return run;
    const stopped = isUnsure(run) ? [] : run.blocked.map((what) => `\n  The sandbox stopped ${what}.`);
    throw cannotJudge(
      `The project's tests pass as they are, but fail under the strict policy, in which a model's tests have to run.\n  ${describeRed(run)}${stopped.slice(0, MOST_NAMED).join('')}`,
      'That policy hides the network, secret files and most variables. Name what the tests need under `sandbox.allow` in testbite.config.json.',
    );
  }

  /** Whether the tests that fail with a known fault no longer do. */
  async #hidesFault(files: Overlay): Promise<boolean> {
    const fault = this.#fault;
    if (!fault) return false;
    const runWith = (tests: Overlay): Promise<Run | Unsure> => this.#strict.run(new Map([...tests, ...fault]), true);
    const before = await (this.#underFault ??= runWith(this.#earlier));
    if (isUnsure(before) || before.end !== 'failed') return false;
    const isHidden = async (control: Run | Unsure): Promise<boolean> =>
      !isUnsure(control) && control.end === 'failed' && hasLost(control, await runWith(files));
    // A test that varies may have failed by chance.
    return (await isHidden(before)) && isHidden(await runWith(this.#earlier));
  }
}

export function redWithoutNewTests(message: string): Error {
  return cannotJudge(
    `The tests now fail with no new test among them, so none can be proved beside them.\n  ${message}`,
    'If that test is flaky, run testbite again. Otherwise fix or skip it.',
  );
}

function isGreen(run: Run | Unsure): run is Run & { end: 'passed' } {
  return !isUnsure(run) && run.end === 'passed';
}

function hasLost(before: Run, after: Run | Unsure): boolean {
  if (isUnsure(after) || after.end !== 'failed') return isGreen(after);
  const namesIn = ({ failures }: Run): string[] => failures.flatMap((failure) => testOf(failure)?.name || []);
  const [old, present] = [namesIn(before), namesIn(after)];
  // A command that stops at its first failure may now stop at a new test, and only the end of a long output is kept.
  const isComparable =
    old.length > 1 && present.length < old.length && (after.totalRun ?? 0) >= (before.totalRun ?? Infinity);
  return isComparable && old.some((name) => !present.includes(name));
}
