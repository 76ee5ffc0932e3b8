/** What `hunt` asks about one unit in one mode: its tests, and then repairs for those that are faulty in themselves. */

import type { Requirement } from '../../core/finding.ts';
import { type Cell, withoutCitations } from '../../core/grid.ts';
import type { Source } from '../../core/source.ts';
import { type Assumption, assumptionsIn } from '../../hunt/assumptions.ts';
import * as prompts from '../../hunt/prompts.ts';
import type { Facade, Target } from '../../hunt/target.ts';
import { namesAll } from '../../hunt/triage/text.ts';
import type { Veil } from '../../hunt/veil.ts';
import { type Faults, Ledger, type Seen } from '../../trial/ledger.ts';
import type { SeatedParty } from '../seated.ts';
import type { Seat } from '../sitting.ts';
import type { Ask, Exchange, Party } from '../waves.ts';
import type { Stand } from './ground.ts';
import type { CodeMode, HuntOptions } from './options.ts';

const MOST_ASSUMPTIONS = 12;
const FIRST_PROMPTS = { spec: prompts.specPrompt, property: prompts.propertyPrompt, baseline: prompts.baselinePrompt };

export interface Quarry {
  target: Target;
  facade: Facade;
  requirements: Requirement[];
  stand: Stand;
}

export interface Terms extends Pick<HuntOptions, 'until'> {
  repairs: number;
  maxTestsPerUnit: number;
  veil: Veil;
  seen: Seen;
  generators: prompts.Brief['generators'];
  /** The cells that the project's tests of a unit have earned. */
  earnedBy: (target: Target) => Promise<Cell[]>;
}

export class HuntParty implements SeatedParty {
  readonly quarry: Quarry;
  readonly mode: CodeMode;
  readonly unit: Party['unit'];
  readonly seat: Seat;
  readonly ledger: Ledger;
  assumptions: Assumption[] | undefined;
  readonly #terms: Terms;
  readonly #code: string | undefined;

  /** Only a white-box mode is given the unit's `code`. */
  constructor(quarry: Quarry, mode: CodeMode, terms: Terms, code?: string) {
    const { file, name } = quarry.target;
    this.quarry = quarry;
    this.mode = mode;
    this.unit = { file, name, key: name };
    this.seat = quarry.stand.seat;
    this.ledger = new Ledger(terms.seen);
    this.#terms = terms;
    this.#code = code;
  }

  async next(last: Exchange | undefined): Promise<Ask | undefined> {
    const { mode } = this;
    if (!last) return mode === 'assumptions' ? this.#askAssumptions() : this.#askTests(FIRST_PROMPTS[mode]);
    if (last.kind === 'assumptions') return this.#askViolations();
    const mends = await this.ledger.faults(this.#terms.repairs);
    return mends && this.#askTests((brief) => this.#repairPrompt(brief, mends), mends);
  }

  #askAssumptions(): Ask {
    const most = Math.min(MOST_ASSUMPTIONS, this.#terms.maxTestsPerUnit);
    return {
      mode: this.mode,
      kind: 'assumptions',
      prompt: prompts.assumptionsPrompt(this.#brief(), most),
      read: (text) => {
        this.assumptions = assumptionsIn(text, this.quarry.target)?.slice(0, most);
        const lapse = { outcome: 'no-test', reason: 'the answer holds no JSON list of assumptions' } as const;
        return Promise.resolve({ proposals: [], lapse: this.assumptions ? undefined : lapse });
      },
    };
  }

  async #askViolations(): Promise<Ask | undefined> {
    const { until, earnedBy } = this.#terms;
    if (until === 'assumptions' || !this.assumptions?.length) return undefined;
    const earned = await earnedBy(this.quarry.target);
    for (const one of this.assumptions)
      one.isBlindSpot = !earned.some(({ layer, direction }) => layer === one.layer && direction === one.direction);
    const blind = this.assumptions.filter(({ isBlindSpot }) => isBlindSpot);
    if (until === 'map' || blind.length === 0) return undefined;
    return this.#askTests((brief) => prompts.violationPrompt(brief, blind));
  }

  #askTests(promptOf: (brief: prompts.Brief) => string, mends?: Faults): Ask {
    const { target, stand } = this.quarry;
    const { maxTestsPerUnit: room } = this.#terms;
    const brief = this.#brief();
    const intake = {
      ...stand.fileFor(this.mode),
      interpreter: target.interpreter,
      subject: this.unit,
      sample: stand.sample,
      aims: stand.missed,
      room,
      limit: `over --max-tests-per-unit ${room}`,
      mends,
      isAbout: (test: Source) => namesAll(test, target.name),
      tidy: withoutCitations,
    };
    return {
      mode: this.mode,
      kind: mends ? 'repair' : 'test',
      testFile: brief.testFile,
      prompt: promptOf(brief),
      read: (text, isCutOff) => this.ledger.take(text, isCutOff, intake),
    };
  }

  #repairPrompt(brief: prompts.Brief, { code, rulings }: Faults): string {
    const { facade, importing, sample, requirements } = brief;
    const shown = [
      facade.text,
      facade.neighbours,
      importing,
      sample,
      ...requirements.flatMap(({ text, context = '' }) => [text, context]),
    ].join('\n');
    const faults = rulings.map(({ proposal, reason }) => ({
      name: proposal.name,
      reason: brief.code === undefined ? this.#terms.veil(reason, proposal, shown) : reason,
    }));
    return prompts.repairPrompt(brief, code, faults);
  }

  #brief(): prompts.Brief {
    const { target, facade, requirements, stand } = this.quarry;
    const { file: testFile } = stand.fileFor(this.mode);
    const isPython = testFile.endsWith('.py');
    return {
      target,
      facade,
      requirements,
      code: this.#code,
      testFile,
      runner: stand.runner,
      importing: facade.importFrom(testFile, stand),
      sample: stand.sample,
      generators: this.#terms.generators.filter(({ file }) => file.endsWith('.py') === isPython),
      mostTests: this.#terms.maxTestsPerUnit,
    };
  }
}
