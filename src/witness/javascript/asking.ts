/** Turns questions about calls into orders for the probes, one for each test file that hosts one. */

import { posix } from 'node:path';
import { once } from '../../core/once.ts';
import type { Overlay } from '../../core/run.ts';
import type { CallText, Import } from '../../core/witness.ts';
import { append } from '../../languages/javascript/lists.ts';
import type { Answer, Order, Task } from '../../runtime/probe/protocol.cts';
import type { Call } from '../terms.ts';
import { withoutTypes } from './notation.ts';
import { type Host, wiredToProbe } from './probe-text.ts';
import type { Declarations } from './seeds/declarations.ts';
import type { Stage } from './stage.ts';

export interface Question extends Pick<Task, 'job' | 'site' | 'awaits'> {
  call: CallText;
}

export interface Manner extends Pick<Order, 'on' | 'isSkewed' | 'bystanders'> {
  edits?: Overlay;
}

export class Asker {
  /** Those that have run as modules loaded. */
  readonly loadedSites = new Set<number>();
  readonly #stage: Stage;
  readonly #sight: Pick<Order, 'runsGetters' | 'hidden'>;
  /** By test file. Those that lie side by side share one. */
  readonly #hosts = new Map<string, Host>();

  constructor(stage: Stage, seeds: Call[], declarations: Declarations, runsGetters: boolean) {
    this.#stage = stage;
    this.#sight = { runsGetters, hidden: declarations.hiddenNames() };
    const byFolder = new Map<string, Host>();
    for (const { beside, imports } of seeds) {
      const host = once(this.#hosts, beside, () => {
        const { body } = declarations.moduleOf(beside)!.program;
        const isModule = body.some(({ type }) => /^(?:Import|Export\w+)Declaration$/.test(type));
        const kin = `${posix.dirname(beside)} ${posix.extname(beside)} ${isModule}`;
        return once(byFolder, kin, () => ({ file: beside, isModule, specifiers: new Map() }));
      });
      for (const { from, isRequired = false } of imports) host.specifiers.set(from, isRequired);
    }
  }

  open(sources: Overlay): Promise<void> {
    const wired = [...sources].map(([file, text]): [string, string] => [file, wiredToProbe(text, this.#stage.folder)]);
    return this.#stage.open([...new Set(this.#hosts.values())], new Map(wired));
  }

  async ask(questions: Question[], { edits, ...manner }: Manner = {}): Promise<Answer[]> {
    const places = new Map<string, number[]>();
    for (const [at, { call }] of questions.entries()) append(places, this.#hosts.get(call.beside)!.file, at);
    const answers: Answer[] = [];
    for (const [host, own] of places) {
      const imports: Import[][] = [];
      const known = new Map<Import[], number>();
      const tasks = own.map((at): Task => {
        const { call, ...how } = questions[at]!;
        const place = once(known, call.imports, () => imports.push(call.imports) - 1);
        const [setup, expression] = [withoutTypes(call.setup.join('; ')), withoutTypes(call.expression)];
        return { ...how, imports: place, setup, expression };
      });
      const heard = await this.#stage.ask({ ...manner, ...this.#sight, host, imports, tasks }, edits);
      for (const site of heard.loaded?.sites ?? []) this.loadedSites.add(site);
      for (const [place, at] of own.entries()) answers[at] = heard.answers[place]!;
    }
    return answers;
  }
}
