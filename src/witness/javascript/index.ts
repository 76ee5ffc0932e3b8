/** The prober for JavaScript and TypeScript. */

import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyMutant, type Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import { isUnsure } from '../../core/run.ts';
import type { CallText, Outcome, Witness } from '../../core/witness.ts';
import { treeOf } from '../../languages/javascript/syntax/tree.ts';
import type { Answer } from '../../runtime/probe/protocol.cts';
import { SITE_FUNCTION } from '../../runtime/sites.ts';
import type { Comparison, Ground, Prober, Reach } from '../prober.ts';
import type { Call, Literal } from '../terms.ts';
import { Asker, type Manner, type Question } from './asking.ts';
import { constantsNear } from './constants.ts';
import { type Mark, markAll } from './marks.ts';
import { costOf, extended, narrow, type Narrowed, outcomeOf } from './narrowing.ts';
import { notation, withTypes } from './notation.ts';
import { findSeeds } from './seeds/index.ts';
import { Stage } from './stage.ts';
import { tidied } from './tidying.ts';

/** Many survivors need fewer calls each, since each call is put to the others too. */
const CALLS = { inAll: 2400, least: 30, most: 300 };

/** Such a message of the engine reads otherwise under a switch than with the edit on disk. */
const QUOTES_SOURCE = /is not (?:a function|a constructor|(?:async )?iterable)|^Cannot destructure/;

export class JavaScriptProber implements Prober {
  readonly notation = notation;
  readonly budget: number;
  readonly notes: string[] = [];
  readonly #ground: Ground;
  readonly #stage: Stage;
  /** There is one once the seeds are known. */
  #asker!: Asker;
  #marks = new Map<Mutant, Mark>();
  /** Those that no switch changes between two calls, and that need a run of their own. */
  readonly #loners = new Set<Mutant>();
  /** How each call that differed did so. */
  readonly #differences = new Map<string, Narrowed>();
  readonly #solved = new Set<Mutant>();
  readonly #confirmed = new Map<string, Promise<Answer[]>>();

  constructor(ground: Ground) {
    this.#ground = ground;
    const share = Math.round(CALLS.inAll / ground.mutants.length);
    this.budget = Math.min(Math.max(share, CALLS.least), CALLS.most);
    this.#stage = new Stage(ground);
  }

  seeds(): Promise<Call[]> {
    const { suites, copies } = this.#ground;
    if (copies.isConfined && !isUnsure(suites.fast)) suites.fast.warmUp?.(copies);
    const { seeds, declarations } = findSeeds({ ...this.#ground, dir: suites.dir, mayCross: copies.isConfined });
    this.#asker = new Asker(this.#stage, seeds, declarations, copies.isConfined);
    return Promise.resolve(seeds);
  }

  constants(mutant: Mutant): Promise<Literal[]> {
    return Promise.resolve(constantsNear(treeOf(this.#ground.targets.get(mutant.file)!.source), mutant));
  }

  isCostly(mutant: Mutant): boolean {
    return this.#loners.has(mutant);
  }

  async explore(calls: CallText[]): Promise<Reach[]> {
    const { targets, mutants } = this.#ground;
    const { sources, marks } = await markAll(targets, mutants);
    this.#marks = marks;
    await this.#asker.open(sources);
    const answers = await this.#asker.ask(calls.map((call) => ({ call, job: 'reach' })));
    const ran = answers.map(({ sites }) => sites && new Set(sites));
    if (this.#stage.fault && ran.every((sites) => !sites)) this.notes.push(this.#stage.complaint());

    const reaches = answers.map(({ path, throws }): Reach => ({ reached: [], near: [], route: `${path} ${throws}` }));
    for (const [mutant, { site, switchable, around }] of marks) {
      const isAtLoad = this.#asker.loadedSites.has(site) && !ran.some((sites) => sites?.has(site));
      if (isAtLoad || !switchable) this.#loners.add(mutant);
      const isUsed = ran.map((sites) => sites !== undefined && around.some((other) => sites.has(other)));
      // What runs as a module loads may bear on any call.
      const isAnyNear = isAtLoad && !isUsed.includes(true);
      for (const [at, sites] of ran.entries()) {
        if (sites?.has(site) || (isAtLoad && isUsed[at])) reaches[at]!.reached.push(mutant);
        else if (isUsed[at] || (isAnyNear && sites)) reaches[at]!.near.push(mutant);
      }
    }
    return reaches;
  }

  async compare(trials: { mutant: Mutant; calls: CallText[] }[]): Promise<Comparison[][]> {
    const unsolved = trials
      .map(({ mutant }) => mutant)
      .filter((one) => !this.#solved.has(one) && !this.#loners.has(one));
    const bySite = new Map(unsolved.map((mutant) => [this.#marks.get(mutant)!.site, mutant]));
    const answers = await this.#asker.ask(
      trials.flatMap(({ mutant, calls }) => {
        const how = this.#loners.has(mutant)
          ? { job: 'show' as const }
          : { job: 'compare' as const, site: this.#marks.get(mutant)!.site };
        return calls.map((call) => ({ call, ...how }));
      }),
      { bystanders: [...bySite.keys()] },
    );
    const comparisons: Comparison[][] = [];
    for (const { mutant, calls } of trials) {
      const own = answers.splice(0, calls.length);
      if (this.#loners.has(mutant)) await this.#addMutated(mutant, calls, own);
      comparisons.push(
        own.map((answer, at) => ({
          ...this.#comparisonOf(answer, mutant, calls[at]!),
          others: answer.others?.map((site) => bySite.get(site)!),
        })),
      );
    }
    return comparisons;
  }

  async confirm(pairs: { mutant: Mutant; call: CallText }[]): Promise<(Witness | undefined)[]> {
    const witnesses: (Witness | undefined)[] = [];
    for (const { mutant, call } of pairs) witnesses.push(await this.#confirm(mutant, call));
    return witnesses;
  }

  close(): Promise<void> {
    return this.#stage.close();
  }

  /** Each version gets a run of its own, and has to give what it gave in the search. */
  async #confirm(mutant: Mutant, found: CallText): Promise<Witness | undefined> {
    const expected = this.#differences.get(keyOf(found, mutant))!;
    const call = tidied({ ...found, expression: extended(found.expression, expected) });
    const questions: Question[] = [{ call, job: 'show', awaits: false }];
    const manner = { isSkewed: true };
    const original = this.#outcomeIn(
      await once(this.#confirmed, keyOf(call), () => this.#asker.ask(questions, manner)),
    );
    if (!original || !isDeepStrictEqual(original, expected.original)) return undefined;

    const quotesSource = expected.mutated.kind === 'throws' && QUOTES_SOURCE.test(expected.mutated.message);
    const isOnDisk = quotesSource || this.#marks.get(mutant)!.recompiles !== undefined;
    const mutated = this.#outcomeIn(await this.#askMutated(mutant, questions, manner, isOnDisk));
    const isAlike = quotesSource
      ? mutated?.kind === 'throws' && QUOTES_SOURCE.test(mutated.message)
      : isDeepStrictEqual(mutated, expected.mutated) || (isOpaque(mutated) && isOpaque(expected.mutated));
    if (!mutated || !isAlike) return undefined;
    return { ...call, setup: call.setup.map(withTypes), expression: withTypes(call.expression), original, mutated };
  }

  /** Nothing for one that holds a path of this machine, or a piece of instrumented code. */
  #outcomeIn([answer]: Answer[]): Outcome | undefined {
    const outcome = answer?.seen && outcomeOf(answer.seen);
    const traces = [dirname(dirname(this.#stage.folder)), this.#ground.project.root, SITE_FUNCTION, '(() => false)('];
    return outcome && !traces.some((trace) => JSON.stringify(outcome).includes(trace)) ? outcome : undefined;
  }

  #comparisonOf({ path, throws, isReached, seen, mutated }: Answer, mutant: Mutant, call: CallText): Comparison {
    if (path === undefined) return { end: 'unfit' };
    const facts = { result: `${path} ${throws}`, throws };
    const narrowed = seen && mutated && narrow(seen, mutated);
    if (!narrowed) return { ...facts, end: isReached ? 'same' : 'unreached' };
    this.#differences.set(keyOf(call, mutant), narrowed);
    this.#solved.add(mutant);
    return { ...facts, end: 'differs', cost: costOf(narrowed) };
  }

  async #addMutated(mutant: Mutant, calls: CallText[], answers: Answer[]): Promise<void> {
    const fit = answers.flatMap(({ seen }, at) => (seen ? { at, call: calls[at]!, awaits: seen.isAwaited } : []));
    const mutated = await this.#askMutated(
      mutant,
      fit.map(({ call, awaits }) => ({ call, awaits, job: 'show' })),
    );
    for (const [place, { at }] of fit.entries())
      Object.assign(answers[at]!, { isReached: true, mutated: mutated[place]!.seen });
  }

  /** A switch that is on from the start is the same as the edit, as it is for a verdict. */
  #askMutated(mutant: Mutant, questions: Question[], manner: Manner = {}, isOnDisk = false): Promise<Answer[]> {
    const { site, switchable } = this.#marks.get(mutant)!;
    const own = questions.map((question) => ({ ...question, site }));
    if (switchable && !isOnDisk) return this.#asker.ask(own, { ...manner, on: site });
    const { text } = this.#ground.targets.get(mutant.file)!.source;
    return this.#asker.ask(own, { ...manner, edits: new Map([[mutant.file, applyMutant(text, mutant)]]) });
  }
}

/** Its text is cut where it grows long, and so depends on what lies around it. */
function isOpaque(outcome: Outcome | undefined): boolean {
  return outcome?.kind === 'returns' && !outcome.isLiteral;
}

function keyOf(call: CallText, mutant?: Mutant): string {
  return JSON.stringify([mutant?.id, call]);
}
