/** Makes one attempt: a hunt in the buggy version, and then its tests on the correct one. Neither is made twice. */

import { homedir } from 'node:os';
import { accessSync, constants, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { once } from '../../core/once.ts';
import { noCost } from '../../models/account.ts';
import { secretsOf } from '../../project/secrets.ts';
import { chase, type Chased, type Task } from './chase.ts';
import { costIn, holdsAnswer, storeOf } from './contenders.ts';
import type { Unit } from './corpus.ts';
import { Installs } from './installs.ts';
import { digestOfFolder, Memo } from './memo.ts';
import type { BenchmarkOptions } from './options.ts';
import { retryOnProgram } from './programs.ts';
import { withProject } from './projects.ts';
import type { Attempt } from './result.ts';
import { withSharedAnswers } from './shared-answers.ts';
import { type Retried, retry, type TestFile } from './retrial.ts';

export class Arena {
  readonly installs: Installs;
  readonly work = { hunted: 0, reused: 0, usd: 0 };
  readonly #options: BenchmarkOptions;
  readonly #signal: AbortSignal;
  readonly #memo: Memo;
  readonly #originals = new Map<string, Promise<Chased>>();

  constructor(options: BenchmarkOptions, signal: AbortSignal) {
    const dir = cacheFolder(options.cacheDir);
    this.installs = new Installs(join(dir, 'installs'), options.toolchains ?? [], signal);
    this.#options = options;
    this.#signal = signal;
    this.#memo = new Memo(options.cache === false ? undefined : join(dir, 'results'));
  }

  /** Or the requests that it waits for. */
  async attempt(task: Task): Promise<Attempt | Chased['open']> {
    const { unit, mode, contender } = task;
    const store = storeOf(contender, unit, mode);
    if (!contender.choice && !holdsAnswer(storeOf(contender, unit.original ?? unit, mode)))
      return failedAttempt(task, `No answer is recorded in the mode ${mode}.`);
    // The correct version of a program goes first, so that what all versions ask is asked, and repaired, only once.
    const original = unit.mode && (await this.#chasedOriginal(task));
    if (original && !unit.isCorrect && original.open.length > 0) return [];
    if (original?.problem !== undefined && !unit.isCorrect) return failedAttempt(task, original.problem);
    const { tests, findings, open, unrun, notes, problem } = unit.isCorrect ? original! : await this.#chased(task);
    if (open.length > 0) return open;

    const shown = findings.map(({ test }) => test).filter((one) => !tests.some((test) => isSame(test, one)));
    const all = [...tests, ...shown];
    const known = (test: TestFile): Retried['showings'][number] | undefined => {
      const same = original?.tests.find((one) => isSame(one, test));
      return same && { showing: same.onBuggy };
    };
    const unknown = all.filter((test) => !known(test));
    const { showings, mutants } = await this.#retried(task, unknown);
    const onCorrect = (test: TestFile): Retried['showings'][number] =>
      known(test) ?? showings[unknown.findIndex((one) => isSame(one, test))]!;
    return {
      ...failedAttempt(task, problem),
      tests: tests.map((test) => {
        const { showing, message } = onCorrect(test);
        return { name: test.name, onBuggy: test.onBuggy, onCorrect: showing, message };
      }),
      unrun,
      findings: findings.map(({ test, ...finding }) => ({
        ...finding,
        onCorrect: onCorrect(test).showing,
        otherBug: unit.otherBugs.find((bug) => bug.tests.includes(finding.name))?.evidence,
      })),
      mutants,
      cost: costIn(store),
      notes,
    };
  }

  #chasedOriginal(task: Task): Promise<Chased> {
    const unit = task.unit.original ?? task.unit;
    return once(this.#originals, storeOf(task.contender, unit, task.mode), () => this.#chased({ ...task, unit }));
  }

  async #chased(task: Task): Promise<Chased> {
    const { unit, mode, contender } = task;
    const store = storeOf(contender, unit, mode);
    const shared = unit.original && storeOf(contender, unit.original, mode);
    const classify = this.#options.classify === true && mode !== 'baseline';
    const inputs = await this.#inputsOf(unit);
    // The hunt adds to the answers, so it is kept under what they are afterwards.
    const key = (): unknown => {
      const answers = [digestOfFolder(store), shared && digestOfFolder(shared)];
      return ['hunt', inputs, mode, contender.slug, answers];
    };
    const known = this.#memo.read(key()) as Chased | undefined;
    if (known && standsFor(known, classify, contender.choice === undefined)) {
      this.work.reused++;
      return known;
    }
    const onSpent = (usd: number): void => void (this.work.usd += usd);
    const terms = { classify, sandbox: this.#options.sandbox, signal: this.#signal, onSpent };
    const chased = await withProject(unit, 'buggy', this.installs, (site) =>
      withSharedAnswers(store, shared, (both) => chase(site, task, both, terms)),
    );
    this.work.hunted++;
    if (chased.problem === undefined) this.#memo.write(key(), chased);
    return chased;
  }

  async #retried({ unit, mode }: Task, tests: TestFile[]): Promise<Retried> {
    const { sandbox } = this.#options;
    const mutation = this.#options.mutation === true && !unit.mode;
    if (tests.length === 0 && !mutation) return { showings: [] };
    const key = ['retrial', await this.#inputsOf(unit), mode, mutation, tests];
    const known = this.#memo.read(key) as Retried | undefined;
    if (known) return known;
    const isKept = ({ onBuggy }: TestFile): boolean => mode !== 'baseline' || onBuggy === 'passes';
    const terms = { facesMutants: mutation ? isKept : undefined, sandbox, signal: this.#signal };
    const retried = await withProject(unit, 'correct', this.installs, async (site) =>
      (await secretsOf(site.project)).redactData(
        await (unit.mode ? retryOnProgram(site, unit, () => tests, terms) : retry(site, () => tests, terms)),
      ),
    );
    this.#signal.throwIfAborted();
    this.#memo.write(key, retried);
    return retried;
  }

  async #inputsOf(unit: Unit): Promise<unknown> {
    const { file, name, parts, specs, package: release, plant, planted } = unit;
    const tools = await this.installs.toolsFor(unit);
    return [
      file,
      name,
      parts,
      specs,
      release,
      plant,
      planted && digestOfFolder(planted.dir),
      tools,
      this.#options.sandbox,
    ];
  }
}

export function failedAttempt({ unit, mode, contender }: Task, problem: string | undefined): Attempt {
  const nothing = { tests: [], unrun: 0, findings: [], cost: noCost(false), notes: [] };
  return {
    corpus: unit.corpus,
    unit: unit.id,
    mode,
    model: contender.label,
    isCorrect: unit.isCorrect,
    ...nothing,
    problem,
  };
}

/** A replay and a model differ only where an answer is missing, and a classifier has only findings to work on. */
function standsFor(known: Chased, classify: boolean, isReplay: boolean): boolean {
  const isWhole = known.open.length + known.notes.length === 0;
  return (isWhole || known.isReplay === isReplay) && (known.findings.length === 0 || known.isClassified === classify);
}

function isSame(a: TestFile, b: TestFile): boolean {
  return a.file === b.file && a.text === b.text;
}

function cacheFolder(given: string | undefined): string {
  const dir = resolve(given ?? join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'testbite/benchmark'));
  try {
    mkdirSync(dir, { recursive: true });
    accessSync(dir, constants.W_OK);
    return dir;
  } catch (error) {
    throw usageError(`Cannot write to ${dir}: ${(error as Error).message}`, 'Name another folder with --cache-dir.');
  }
}
