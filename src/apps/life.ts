/** Starts, resets, watches and stops one app. One that it did not start, it never signals. */

import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isWithin } from '../core/paths.ts';
import { trace } from '../core/trace.ts';
import { baseOf } from './address.ts';
import * as faults from './faults.ts';
import type { AppLog } from './log.ts';
import type { Plan } from './plan.ts';
import type { Running, Stage } from './stage.ts';
import type { Recorder } from './traffic/recorder.ts';
import { awaitReady, type Knock, refuseLeaving } from './visits.ts';
import { isListening } from './wire.ts';

const POLL_MS = 5;
const FREED_MS = 5000;
/** From a dropped connection to a closed port, and from there to the end of the process. */
export const DYING_MS = 300;
const EXIT_MS = 1000;

export interface Setting {
  plan: Plan;
  log: AppLog;
  recorder: Recorder;
  signal: AbortSignal;
  /** Absent when there is no command to run. */
  stage?: Stage;
  start?: () => Running;
  reset?: () => Running;
}

export class Life {
  readonly notes = new Set<string>();
  running: Running | undefined;
  /** Whether testbite itself has sent it more than a knock. */
  isTouched = false;
  readonly #setting: Setting;
  #resetting: Running | undefined;
  #isStopped = false;
  /** Whether `death` has told of the end of the process that was started last. */
  #isDeathKnown = false;
  #printedWhenReady = 0;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  async begin(): Promise<void> {
    const { plan, log, signal, start } = this.#setting;
    if (!start && !(await isListening(plan.url))) throw log.fault(...faults.notRunning(plan));
    const { leadsTo } = await (start ? this.#start(start) : this.#ready());
    if (leadsTo && !plan.allowRemote) await refuseLeaving(plan.url, leadsTo, signal);
    // A reset may be what seeds the data, and the first test has to meet the same state as the rest.
    await this.#runReset();
    log.save();
  }

  async reset(): Promise<void> {
    const { plan, log, recorder, signal, start, reset, stage } = this.#setting;
    signal.throwIfAborted();
    const { sent, unanswered, failed } = recorder.tally;
    const isAlive = await isListening(plan.url);
    if (failed + unanswered > 0 || !isAlive) this.#refuseHindered();
    if (isAlive && sent === 0 && !this.isTouched) return;
    if (!isAlive && !start && !(await this.#isBack())) throw log.fault(...faults.gone(plan));
    // A restart would hide that it has died with no test running.
    if (!isAlive && start && !this.#isDeathKnown) await this.#refuseDead();
    // One that has left a request unanswered may be stuck.
    if (start && (!reset || !isAlive || unanswered > 0)) {
      if (!(await this.#halt())) throw log.fault(...faults.outlived(plan), this.running);
      stage!.copy.restore('unknown');
      await this.#start(start);
    }
    await this.#runReset();
    recorder.startAnew();
    this.isTouched = false;
  }

  async death(): Promise<string | undefined> {
    const { plan, recorder } = this.#setting;
    const { unanswered, failed } = recorder.tally;
    const isDeaf = async (): Promise<boolean> => !(await isListening(plan.url));
    if (!(await until(isDeaf, unanswered > 0 ? DYING_MS : failed > 0 ? 10 * POLL_MS : 0, 10 * POLL_MS)))
      return undefined;
    this.#isDeathKnown = true;
    // A watcher such as nodemon outlives the server that it runs.
    await until(() => !this.running || this.running.end() !== undefined, EXIT_MS);
    return this.running?.end() ?? `stopped listening on ${plan.url.host}`;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#resetting?.stop();
    if (!(await this.#halt())) this.notes.add(faults.outlived(this.#setting.plan).join(' '));
    this.#setting.log.save();
  }

  async #start(start: () => Running): Promise<Knock> {
    const { plan, log } = this.#setting;
    if (await isListening(plan.url)) throw log.fault(...faults.portTaken(plan));
    this.running = this.#launch(start, `start: ${plan.start!.command}`);
    this.#isDeathKnown = false;
    const knock = await this.#ready();
    trace('the app is ready');
    return knock;
  }

  #launch(starter: () => Running, title: string): Running {
    this.#setting.signal.throwIfAborted();
    if (this.#isStopped) throw new Error('The app has been closed.');
    const running = starter();
    this.#setting.log.add(title, running);
    return running;
  }

  async #ready(): Promise<Knock> {
    const { plan, log, signal } = this.#setting;
    const { running } = this;
    let end: string | undefined;
    // A daemon that has rewritten its environment is known only by its port.
    const isLost = async (): Promise<boolean> => {
      end = running?.end();
      if (end !== undefined && (await isListening(plan.url))) end = undefined;
      return end !== undefined;
    };
    const knock = await awaitReady(plan.url, { ms: plan.readyMs, signal, isLost });
    const printed = running?.output() ?? '';
    // A refused write that it got ready without is not why it fails later.
    this.#setting.stage?.copy.readJournal();
    this.#printedWhenReady = printed.length;
    if (knock.isReady) return knock;
    throw log.fault(
      ...(end ? faults.failedToStart(plan, end, printed) : faults.neverReady(plan, knock.said, printed)),
      running,
    );
  }

  /** Says whether its port has come free. */
  async #halt(): Promise<boolean> {
    if (!this.running) return true;
    await this.running.stop();
    return until(async () => !(await isListening(this.#setting.plan.url)), FREED_MS);
  }

  /** A watcher may only be starting its server anew. */
  async #refuseDead(): Promise<void> {
    const death = await this.death();
    if (death !== undefined && (this.running!.end() !== undefined || !(await this.#isBack())))
      throw this.#setting.log.fault(...faults.diedIdle(death), this.running);
  }

  /** The user's own supervisor may start it again. */
  #isBack(): Promise<boolean> {
    const { plan, signal } = this.#setting;
    return until(() => (signal.throwIfAborted(), isListening(plan.url)), Math.min(plan.readyMs, 3 * EXIT_MS), 100);
  }

  async #runReset(): Promise<void> {
    const { plan, log, signal, start, reset, stage } = this.#setting;
    if (!reset) return;
    const resetting = (this.#resetting = this.#launch(reset, `reset: ${plan.reset!.command}`));
    let isLate = false;
    const timer = setTimeout(() => ((isLate = true), void resetting.stop()), plan.readyMs);
    const { code } = await resetting.ended;
    clearTimeout(timer);
    signal.throwIfAborted();
    if (code !== 0) throw log.fault(...faults.resetFailed(plan, isLate ? undefined : resetting.end()), resetting);
    if (!start) {
      const { root } = stage!.copy;
      const { altered, created } = stage!.copy.restore('unknown');
      const [file] = [
        ...altered,
        ...created.filter((path) => isWithin(path, root)).map((path) => relative(root, path)),
      ];
      if (file !== undefined && !file.includes('__pycache__'))
        this.notes.add(faults.resetInVain(file, baseOf(plan.url)));
    }
    await this.#ready();
  }

  /** An app that fails because the sandbox kept it from writing has no bug. */
  #refuseHindered(): void {
    const { log, stage } = this.#setting;
    if (!this.running) return;
    const [path] = stage!.copy.readJournal().blocked;
    if (faults.isHindered(this.running.output().slice(this.#printedWhenReady), path))
      throw log.fault(...faults.hindered(path), this.running);
  }
}

async function until(holds: () => boolean | Promise<boolean>, ms: number, pollMs = POLL_MS): Promise<boolean> {
  for (const deadline = performance.now() + ms; !(await holds()); await sleep(pollMs))
    if (performance.now() >= deadline) return false;
  return true;
}
