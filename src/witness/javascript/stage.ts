/** Where probes run: under the project's own runner, so that its transforms and aliases hold, or else under Node.js. */

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isUnsure, type Limits, type Overlay, UNLIMITED } from '../../core/run.ts';
import type { Copies, Copy, Worker } from '../../core/runner.ts';
import { trace } from '../../core/trace.ts';
import { isTypeScript } from '../../languages/javascript/files.ts';
import { textOf } from '../../project/source.ts';
import { runStep } from '../../runners/reference/step.ts';
import { findPackage } from '../../runners/installed.ts';
import { type Answer, ANSWERS_FILE, type Loaded, type Order, ORDER_FILE } from '../../runtime/probe/protocol.cts';
import type { Ground } from '../prober.ts';
import { plainVariables } from '../variables.ts';
import { type Host, probeText } from './probe-text.ts';

const LIMITS: Limits = { ...UNLIMITED, ms: 20_000, patient: false, memoryMb: 1500 };
/** How often one order goes on after a call has ended its process. */
const MOST_RESTARTS = 3;
/** In one run, which has to stay well within its limit. */
const MOST_TASKS = 2500;
const COMPILERS: Record<string, string> = {
  tsx: '--import=tsx',
  'ts-node': '--require=ts-node/register/transpile-only',
};
const DECLARES_TESTS = /\b(?:describe|context|it|specify|suite|test)(?:\.\w+)?\s*\(/;

/** All that leads up to the project's own folder in any copy. */
const COPY_PATH = /(?:file:\/\/)?\/[^'"]*?\/files\/work\//g;

/** A lasting set of copies keeps one. */
const ownCopies = new WeakMap<Copies, Copy>();

export interface Heard {
  /** Absent when the probe did not start. */
  loaded?: Loaded;
  answers: Answer[];
}

export class Stage {
  /** Through which orders and answers pass. */
  readonly folder: string;
  /** Why a probe did not start, or could not load the project's code. */
  fault: string | undefined;
  readonly #ground: Ground;
  /** It is built only if there is no fast runner. */
  readonly #copy: Copy;
  readonly #withheld: string[];
  #worker: Worker | undefined;
  #base: Overlay = new Map();

  constructor(ground: Ground) {
    const { copies } = (this.#ground = ground);
    this.#copy = ownCopies.get(copies) ?? copies.make(1);
    ownCopies.set(copies, this.#copy);
    this.#withheld = plainVariables(ground);
    this.folder = join(this.#copy.cache, 'probe');
    mkdirSync(this.folder, { recursive: true });
  }

  async open(hosts: Host[], sources: Overlay): Promise<void> {
    const { suites, copies, survey, project, signal } = this.#ground;
    const overlayFor = (runner: string, emptied: string[]): Overlay =>
      new Map([
        ...sources,
        ...emptied.map((file): [string, string] => [file, '']),
        ...hosts.map((host): [string, string] => [host.file, probeText(host, runner, this.folder)]),
      ]);
    if (!isUnsure(suites.fast)) {
      const sharing = survey.baselines.flatMap(({ group }) => (group.files.length > 1 ? group.files : []));
      const tests = sharing.filter(
        (file) => !sources.has(file) && DECLARES_TESTS.test(textOf(join(project.root, file))),
      );
      this.#base = overlayFor(suites.fast.runner, tests);
      const worker = await suites.fast.open({ copies, number: 1, overlay: this.#base }, signal);
      if (!isUnsure(worker)) this.#worker = worker;
      else trace(`witnesses: the runner did not start, because ${worker.unsure}`);
    }
    if (!this.#worker) this.#base = overlayFor('node', []);
  }

  /** `edits` go on top of the sources. There is an answer for each task. */
  async ask(given: Omit<Order, 'withheld'>, edits?: Overlay): Promise<Heard> {
    const order = { ...given, withheld: this.#withheld };
    const overlay = edits ? new Map([...this.#base, ...edits]) : this.#base;
    const answers: Answer[] = [];
    let loaded: Loaded | undefined;
    for (let restarts = 0; restarts <= MOST_RESTARTS && answers.length < order.tasks.length;) {
      const tasks = order.tasks.slice(answers.length, answers.length + MOST_TASKS);
      // There is no telling which of them ended a process.
      const bystanders = restarts === 0 ? order.bystanders : [];
      const [first, ...rest] = await this.#run({ ...order, tasks, bystanders, isEdited: edits !== undefined }, overlay);
      if (!first) break;
      loaded = first as Loaded;
      if (!edits && order.on === undefined) this.fault ??= loaded.fault;
      for (const answer of rest) answers.push(answer);
      if (rest.length === tasks.length) continue;
      restarts++;
      // The task that ended the process is passed over, with the others of its mutant.
      const site = order.tasks[answers.length]?.site ?? NaN;
      do answers.push({});
      while (order.tasks[answers.length]?.site === site);
    }
    return { loaded, answers: order.tasks.map((_, at) => answers[at] ?? {}) };
  }

  complaint(): string {
    const cause = this.fault!.split('\n')[0]!.replace(COPY_PATH, '');
    return `No witnesses were sought, because the code under test did not load on its own: ${cause}`;
  }

  async close(): Promise<void> {
    await this.#worker?.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async #run(order: Order, overlay: Overlay): Promise<(Loaded | Answer)[]> {
    const [orderPath, answersPath] = [join(this.folder, ORDER_FILE), join(this.folder, ANSWERS_FILE)];
    writeFileSync(orderPath, JSON.stringify(order));
    writeFileSync(answersPath, '');
    const lastWords = await this.#start(order.host, overlay);
    rmSync(orderPath);
    const lines = readFileSync(answersPath, 'utf8').split('\n').slice(0, -1);
    if (lines.length === 0 && overlay === this.#base && order.on === undefined) this.fault ??= lastWords;
    return lines.map((line) => JSON.parse(line) as Answer);
  }

  /** Resolves to what went wrong, if it can tell. */
  async #start(host: string, overlay: Overlay): Promise<string | undefined> {
    const { suites, project, signal } = this.#ground;
    const group = this.#worker?.groups.find(({ files }) => files.includes(host));
    if (group) {
      const run = await this.#worker!.run({ group, overlay, bail: false, limits: LIMITS }, signal);
      return isUnsure(run) ? run.unsure : run.failures[0]?.message;
    }
    const copy = this.#copy;
    copy.lay(overlay);
    const argv = [process.execPath, ...compilerFor(host, join(project.root, suites.dir)), join(copy.root, host)];
    const { output } = await runStep(copy, { argv, dir: suites.dir }, LIMITS, signal);
    copy.restore('unknown');
    return /^\w*Error\b.*/m.exec(output)?.[0];
  }
}

/** Whichever is installed. Without one, only a new Node.js reads TypeScript. */
function compilerFor(host: string, dir: string): string[] {
  const compiler = isTypeScript(host) && Object.keys(COMPILERS).find((name) => findPackage(name, dir));
  return compiler ? [COMPILERS[compiler]!] : [];
}
